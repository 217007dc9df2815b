"""From a name to the places that define and use it, whichever provider knows the name."""

import heapq
from collections.abc import Iterable
from itertools import chain
from operator import attrgetter

from doc_lsp.answers import DocumentLink, Reference, WorkspaceSymbol, matches
from doc_lsp.features.describe import directives, objects, targets
from doc_lsp.features.docstring_cursor import in_shown_scope, readings_at
from doc_lsp.features.references import find_references
from doc_lsp.index.target_index import indexer
from doc_lsp.java.features import providers as java
from doc_lsp.page.page import Page
from doc_lsp.project.buffer_places import in_buffer
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Position
from doc_lsp.workspace.search import all_pages
from doc_lsp.workspace.workspace import Workspace

MAX_SYMBOLS = 200

_DEFINITIONS = (java.definition, objects.definition, directives.definition, targets.definition)
# Each may leave out what does not match the query, to save work.
_WORKSPACE_SYMBOLS = (targets.workspace_symbols, java.workspace_symbols)
_LINKS = (targets.links, java.links)


def definition(page: Page, position: Position) -> Location | None:
    """Return where a name is defined, in the text that the editor has."""
    if not page.has_markup_at(position):
        return None
    for docstring, inner in readings_at(page, position):
        if found := _definition(docstring.page, inner):
            is_own = found.path == docstring.page.path
            return Location(page.path, docstring.source_span(found.span)) if is_own else found
    return _definition(in_shown_scope(page, position), position)


def _definition(page: Page, position: Position) -> Location | None:
    found = next(filter(None, (ask(page, position) for ask in _DEFINITIONS)), None)
    return found and in_buffer(page.project, found)


def references(workspace: Workspace, page: Page, position: Position) -> list[Reference]:
    indexer(page.project).complete()
    pages = chain([page], all_pages(workspace, page.project))
    found = java.find_references(page, position, pages, widely=True)
    return _in_order(find_references(workspace, page, position) if found is None else found)


def highlights(page: Page, position: Position) -> list[Reference]:
    found = java.find_references(page, position, [page], widely=False)
    references = _in_order(find_references(None, page, position) if found is None else found)
    return [reference for reference in references if reference.location.path == page.own.path]


def _in_order(references: Iterable[Reference] | None) -> list[Reference]:
    # A file that several pages include comes along with each.
    return sorted(set(references or ()), key=attrgetter("location.path", "location.span"))


def workspace_symbols(projects: Iterable[Project], query: str) -> list[WorkspaceSymbol]:
    """Return the symbols that match a query, best first."""
    wanted = query.lower()

    def rank(symbol: WorkspaceSymbol) -> tuple[object, ...]:
        name = symbol.name.lower()
        last = name.rpartition(".")[2]
        return wanted not in (name, last), not last.startswith(wanted), wanted not in name, len(name), name

    found = (symbol for project in projects for ask in _WORKSPACE_SYMBOLS for symbol in ask(project, query))
    return heapq.nsmallest(MAX_SYMBOLS, dict.fromkeys(s for s in found if matches(query, s.name)), key=rank)


def links(page: Page) -> list[DocumentLink]:
    return sorted((link for provider in _LINKS for link in provider(page)), key=lambda link: link.span)

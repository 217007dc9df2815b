"""From a name to the places that define and use it, whichever provider knows the name."""

import heapq
from collections.abc import Iterable
from itertools import chain

from doc_lsp.answers import Landmark, Link, Use, matches
from doc_lsp.features.describe import directives, objects, targets
from doc_lsp.features.references import uses
from doc_lsp.index.target_index import catalog
from doc_lsp.java.features import providers as java
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Position
from doc_lsp.workspace.search import all_pages
from doc_lsp.workspace.workspace import Workspace

MAX_LANDMARKS = 200

_DEFINITIONS = (java.definition, objects.definition, directives.definition, targets.definition)
# Each may leave out what does not match the query, to save work.
_LANDMARKS = (targets.landmarks, java.landmarks)
_LINKS = (targets.links, java.links)


def definition(page: Page, position: Position) -> Location | None:
    return next(filter(None, (ask(page, position) for ask in _DEFINITIONS)), None)


def references(workspace: Workspace, page: Page, position: Position) -> list[Use]:
    catalog(page.project).complete()
    return _uses(page, position, chain([page], all_pages(workspace, page.project)), widely=True)


def highlights(page: Page, position: Position) -> list[Use]:
    return [use for use in _uses(page, position, [page], widely=False) if use.location.path == page.own.path]


def _uses(page: Page, position: Position, pages: Iterable[Page], widely: bool) -> list[Use]:
    """Return those in some pages and, `widely`, in docstrings, Markdown and the like."""
    for provider in (java.uses, uses):
        if (found := provider(page, position, pages, widely)) is not None:
            # A file that several pages include comes along with each.
            return sorted(set(found), key=lambda use: (use.location.path, use.location.span))
    return []


def landmarks(projects: Iterable[Project], query: str) -> list[Landmark]:
    """Best first."""
    wanted = query.lower()

    def rank(landmark: Landmark) -> tuple[object, ...]:
        name = landmark.name.lower()
        last = name.rpartition(".")[2]
        return wanted not in (name, last), not last.startswith(wanted), wanted not in name, len(name), name

    found = (mark for project in projects for ask in _LANDMARKS for mark in ask(project, query))
    return heapq.nsmallest(MAX_LANDMARKS, dict.fromkeys(m for m in found if matches(query, m.name)), key=rank)


def links(page: Page) -> list[Link]:
    return sorted((link for provider in _LINKS for link in provider(page)), key=lambda link: link.span)

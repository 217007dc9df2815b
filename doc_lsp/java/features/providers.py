"""What the dispatchers call. Each imports its work only where there is Java."""

from collections.abc import Iterable

from doc_lsp.answers import CompletionItem, DocumentLink, Hover, Reference, WorkspaceSymbol
from doc_lsp.java.links.presence import has_java, has_javadoc, may_hold_java
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Position


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    if not may_hold_java(page):
        return None
    from doc_lsp.java.features import completion

    return completion.complete(page, position)


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    if not may_hold_java(page):
        return None
    from doc_lsp.java.features import descriptions, syntax

    return syntax.hover(page, position, markdown) or descriptions.hover(page, position, markdown)


def definition(page: Page, position: Position) -> Location | None:
    if not may_hold_java(page):
        return None
    from doc_lsp.java.features import places

    return places.definition(page, position)


def find_references(
    page: Page, position: Position, pages: Iterable[Page], widely: bool
) -> Iterable[Reference] | None:
    if not may_hold_java(page):
        return None
    from doc_lsp.java.features import places

    return places.find_references(page, position, pages, widely)


def workspace_symbols(project: Project, query: str) -> Iterable[WorkspaceSymbol]:
    if not (has_java(project) or any(map(may_hold_java, page_cache(project).pages()))):
        return ()
    from doc_lsp.java.features import search

    return search.workspace_symbols(project, query)


def links(page: Page) -> Iterable[DocumentLink]:
    if not has_javadoc(page.project):
        return ()
    from doc_lsp.java.features import places

    return places.web_links(page)

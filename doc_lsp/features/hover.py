"""Hover. The first provider that knows the word at the cursor answers."""

from doc_lsp.answers import Hover
from doc_lsp.features.describe import directives, objects, targets
from doc_lsp.features.docstring_cursor import in_shown_scope, readings_at
from doc_lsp.java.features import providers as java
from doc_lsp.page.page import Page
from doc_lsp.text import Position

_PROVIDERS = (java.hover, objects.hover, directives.hover, targets.hover)


def hover(page: Page, position: Position, markdown: bool = True) -> Hover | None:
    if not page.has_markup_at(position):
        return None
    for docstring, inner in readings_at(page, position):
        if found := _hover(docstring.page, inner, markdown):
            return Hover(found.text, docstring.source_span(found.span))
    # An extension may drop a word that still names something.
    return _hover(in_shown_scope(page, position), position, markdown)


def _hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    return next(filter(None, (ask(page, position, markdown) for ask in _PROVIDERS)), None)

"""Hover. The first provider that knows the word at the cursor answers."""

from doc_lsp.features import destinations, objects, syntax_help
from doc_lsp.features.answers import Hover
from doc_lsp.features.java import providers as java
from doc_lsp.project.page import Page
from doc_lsp.text import Position

_PROVIDERS = (java.hover, objects.hover, syntax_help.hover, destinations.hover)


def hover(page: Page, position: Position, markdown: bool = True) -> Hover | None:
    if not page.has_markup_at(position):
        return None
    return next(filter(None, (ask(page, position, markdown) for ask in _PROVIDERS)), None)

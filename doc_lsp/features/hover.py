"""Hover. The first provider that knows the word at the cursor answers."""

from doc_lsp.answers import Hover
from doc_lsp.features.describe import directives, objects, targets
from doc_lsp.java.features import providers as java
from doc_lsp.page.page import Page
from doc_lsp.text import Position

_PROVIDERS = (java.hover, objects.hover, directives.hover, targets.hover)


def hover(page: Page, position: Position, markdown: bool = True) -> Hover | None:
    if not page.has_markup_at(position):
        return None
    return next(filter(None, (ask(page, position, markdown) for ask in _PROVIDERS)), None)

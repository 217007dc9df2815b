"""Completion. The first provider that knows what is being typed answers."""

from itertools import islice

from doc_lsp.answers import CompletionItem, Completions, matches
from doc_lsp.features.completion import api_names, directives, docstrings, myst, targets
from doc_lsp.index.target_index import indexer
from doc_lsp.java.features import providers as java
from doc_lsp.page.page import Page
from doc_lsp.text import Position

# Sending 5,000 items takes thirty times as long as sending these.
MAX_ITEMS = 200

_PROVIDERS = (
    docstrings.complete,
    java.complete,
    targets.complete,
    myst.complete,
    api_names.complete,
    directives.complete,
)


def complete(page: Page, position: Position) -> Completions:
    def fits(item: CompletionItem) -> bool:
        typed = page.lines[position.line][item.edit.span.start.column : position.column]
        return matches(typed, item.filter_text or item.label)

    # Quotes that are still open make no docstring yet.
    if skeleton := docstrings.complete_skeleton(page, position):
        return Completions((skeleton,))
    shortcuts = page.library.shortcuts
    for provider in _PROVIDERS if page.has_markup_at(position) else ():
        if (items := provider(page, position)) is not None:
            shown = tuple(islice(filter(fits, items), MAX_ITEMS + 1))
            is_early = provider is targets.complete and (
                not indexer(page.project).is_complete or targets.may_grow(page, position)
            )
            # What follows a `#` is asked for anew, since each letter can bring in more.
            is_partial = is_early or provider is myst.complete or page.library.shortcuts > shortcuts
            return Completions(shown[:MAX_ITEMS], incomplete=is_partial or len(shown) > MAX_ITEMS)
    return Completions()

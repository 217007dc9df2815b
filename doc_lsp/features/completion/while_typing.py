"""Completion for an editor that opens lists by itself, and in which Enter takes the first item.

There a list that nobody wanted costs the author a new line, so it opens only where a name is begun.
"""

import re
from dataclasses import replace

from doc_lsp.answers import CompletionItem, Completions, Syntax
from doc_lsp.page.page import Page
from doc_lsp.text import Position


def fit_to_typing(page: Page, position: Position, found: Completions, *, invoked: bool) -> Completions:
    """Return the list to show. It is `invoked` unless a trigger character or a further letter brought it."""
    items = found.items if invoked else _wanted(page, position, found.items)
    if page.is_python:
        # In a string the editor does not type over a closing backquote, so the target brings it.
        items = tuple(replace(item, snippet="") if item.kind is Syntax.ROLE else item for item in items)
    # The editor's own filter would keep open a list that the next letter should close.
    asks_again = page.is_python or any(item.kind is Syntax.DIRECTIVE for item in items)
    return Completions(items, found.incomplete or (asks_again and bool(items)))


def _wanted(page: Page, position: Position, items: tuple[CompletionItem, ...]) -> tuple[CompletionItem, ...]:
    def typed(item: CompletionItem) -> str:
        return page.lines[position.line][item.edit.span.start.column : position.column]

    is_whole_name = any(item.edit.text == typed(item) for item in items)
    is_punctuation = all(
        item.kind in (Syntax.ROLE, Syntax.SUBSTITUTION) and not typed(item) for item in items
    )
    if is_whole_name or is_punctuation:
        return ()
    # Until its colons come, a directive cannot be told from the first word of a comment.
    return tuple(i for i in items if i.kind is not Syntax.DIRECTIVE or _starts_a_word(typed(i), i.label))


def _starts_a_word(typed: str, name: str) -> bool:
    return re.search(rf"\b{re.escape(typed)}", name) is not None

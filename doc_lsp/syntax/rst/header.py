"""The inside of a directive's block: arguments, options and autosummary entries."""

import re
from collections.abc import Sequence

from doc_lsp.syntax.nodes import Directive, Entry, Line, Option
from doc_lsp.text import Word

FIELD = re.compile(r":(?![: ])((?:[^:\\]|\\.|:(?![ `]|$))+)(?<! ):(?:\s+|$)")
_ENTRY = re.compile(r"(?=[~a-zA-Z_])~?(\S*)")


def read_header(directive: Directive, lines: Sequence[Line]) -> list[Word]:
    """Fill in the options from the lines up to the first blank one. Returns the lines before the options."""
    leading: list[Word] = []
    options: list[tuple[Word, list[Word]]] = []
    for line in lines:
        # docutils sees an option only at the left edge of the whole block.
        at_edge = directive.body_indent is None or line.indent <= directive.body_indent
        if at_edge and (field := FIELD.match(line.word.text)):
            options.append((line.word.group(field, 1), [line.word.slice(field.end())]))
        elif not options:
            leading.append(line.word)
        elif at_edge:
            directive.strays.append(line.word)
        else:
            options[-1][1].append(line.word)
    directive.options = [Option(name, tuple(value)) for name, value in options]
    return leading


def read_entries(directive: Directive, lines: Sequence[Word]) -> None:
    for word in lines:
        if entry := _ENTRY.match(word.text):
            directive.entries.append(Entry(word.group(entry, 1), word))
        elif word.text:
            directive.dropped.append(word)

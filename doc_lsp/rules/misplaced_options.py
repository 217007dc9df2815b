"""Lines that were meant as a directive's options and that docutils reads as something else."""

import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile, islice, takewhile

from doc_lsp.diagnostics import Fix
from doc_lsp.page.context import PageFile
from doc_lsp.page.summary_tables import margin
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, Line
from doc_lsp.syntax.rst.header import FIELD
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, OptionType
from doc_lsp.text import Position, Span, Word

_BULLETS = re.compile(r"\s*(?:(?:[-*+]|[\d#]+[.)]) +)*")
_LISTS_ENTRIES = ("autosummary", "toctree")
_STARTS_WITH_NO_FIELD = ("figure", "table", "list-table", "hlist")


def has_unread_field(file: PageFile, directive: Directive) -> bool:
    """Return whether a line looks like an option and is not read as one. This is cheap, and mostly false."""
    read = {option.name.line for option in directive.options}
    rows = range(directive.marker.line + 1, min(directive.last_line + 2, len(file.lines)))
    return any(row not in read and file.lines[row].lstrip().startswith(":") for row in rows)


def misplaced_options(file: PageFile, directive: Directive, spec: DirectiveSpec) -> list[Word]:
    """Return the lines that are indented unlike an option, or that stand below the blank line."""
    marker = directive.marker
    if not _BULLETS.fullmatch(file.lines[marker.line], 0, marker.column):
        return []
    if unindented := list(_leading(_lines(file, marker.line + 1, len(file.lines)), spec.options)):
        edge = len(margin(file.lines, marker.line, marker.column).expandtabs())
        if all(line.indent == edge for line in unindented) and directive.last_line == marker.line:
            return [line.word for line in unindented]
    lines = _lines(file, marker.line + 1, directive.last_line + 1)
    header = list(takewhile(lambda line: line.word.text, lines))
    if directive.kind in _LISTS_ENTRIES:
        header += lines
    else:
        # Below the start of the content, a field may be a nested directive's option.
        own = {word.line for word in _header(directive)}
        header = list(takewhile(lambda line: line.word.line in own or _name(line.word), header))
        content = dropwhile(lambda line: not line.word.text, lines)
        header += _leading(content, _options_that_are_no_fields(directive, spec))
    read = {option.name.line for option in directive.options}
    return [word for word, _ in header if word.line not in read and _name(word) in spec.options]


def _header(directive: Directive) -> list[Word]:
    values = (word for option in directive.options for word in option.lines)
    return [directive.marker, *directive.arguments, *values]


def _options_that_are_no_fields(directive: Directive, spec: DirectiveSpec) -> Mapping[str, OptionSpec]:
    """Return the options that cannot be meant as content, as `:type:` can in a description."""
    if spec.content is Content.NONE or directive.kind in _STARTS_WITH_NO_FIELD:
        return spec.options
    options = spec.options if directive.kind in AUTODOC else {}
    return {
        name: option
        for name, option in options.items()
        if (option.value is not OptionType.TEXT or option.choices) and name != "deprecated"
    }


def _lines(file: PageFile, start: int, end: int) -> Iterator[Line]:
    lines = (Line.at(file.lines[row], row, 0) for row in range(start, end))
    return takewhile(lambda line: file.markup.covers(line.word.span), lines)


def _name(word: Word) -> str:
    field = FIELD.match(word.text)
    return field[1].lower() if field else ""


def _leading(lines: Iterator[Line], options: Mapping[str, OptionSpec]) -> Iterator[Line]:
    return takewhile(lambda line: _name(line.word) in options, lines)


def move_options(file: PageFile, directive: Directive, options: list[Word]) -> Fix:
    """Return the fix that puts these lines under the directive, at the indent of the rest of its block."""
    lines = file.lines
    moved = {row: option for option in options for row in _rows_of(file, option, directive)}
    header_end = max(word.line for word in _header(directive) if word.line not in moved)
    first, last = min(header_end + 1, *moved), max(header_end, *moved)
    space = _block_margin(file, directive, moved)
    rows = sorted({*range(first, header_end + 1), *moved})
    header = [space + lines[row][moved[row].column :] if row in moved else lines[row] for row in rows]

    content = [lines[row] for row in range(header_end + 1, last + 1) if row not in moved]
    content = list(dropwhile(lambda text: not text.strip(), content))
    content_end = directive.last_line - (directive.dialect is Dialect.MYST)
    goes_on = last < content_end and bool(lines[last + 1].strip())
    while content and not (content[-1].strip() or goes_on):
        content.pop()
    texts = [*header, "", *content] if content or goes_on else header
    span = Span(Position(first, 0), Position(last, len(lines[last])))
    what = "option" if len(options) == 1 else "options"
    return Fix.of(f"Put the {what} under the directive", span, "\n".join(texts))


def _rows_of(file: PageFile, option: Word, directive: Directive) -> range:
    """Return the rows of an option, with those on which its value runs on."""
    following = _lines(file, option.line + 1, directive.last_line + 1)
    more = takewhile(lambda line: line.word.column > option.column and not _name(line.word), following)
    return range(option.line, option.line + 1 + len(list(takewhile(lambda line: line.word.text, more))))


def _block_margin(file: PageFile, directive: Directive, moved: Mapping[int, Word]) -> str:
    """Return the least indent of the lines that stay, or else that of the options, or else the usual one."""
    marker = directive.marker
    if directive.dialect is Dialect.MYST:
        return margin(file.lines, marker.line, marker.column)
    block = (Line.at(file.lines[row], row, 0) for row in range(marker.line + 1, directive.last_line + 1))
    staying = [line for line in block if line.word.text and line.word.line not in moved]
    # Options that are not indented end the block, and so its content comes after it.
    below = (word for word, _ in _lines(file, max(moved) + 1, len(file.lines)) if word.text)
    models = (
        [min(staying, key=lambda line: line.indent).word] if staying else [*moved.values(), *islice(below, 1)]
    )
    own = margin(file.lines, marker.line, marker.column)
    spaces = (file.lines[word.line][: word.column] for word in models)
    return next((space for space in spaces if len(space.expandtabs()) > len(own.expandtabs())), own + " " * 3)

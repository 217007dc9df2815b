"""Edits that add lines to a page, at the indent of what they join."""

from collections.abc import Sequence

from doc_lsp.page.context import PageFile
from doc_lsp.page.summary_tables import margin
from doc_lsp.syntax.dialect import EVAL_RST, Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Edit, Span, Word, indent_of

STEP = Dialect.RST.content_indent


def append_inside(file: PageFile, directive: Directive, texts: Sequence[str]) -> Edit:
    """Add lines to the end of a reStructuredText directive's body."""
    row = _written_rows(file, directive)[-1]
    is_followed = row == directive.last_line and any(row + 1 in each.rows for each in file.markup.passages)
    return _below(file, row, _body_margin(file, directive), ["", *texts, *([""] if is_followed else [])])


def last_option(file: PageFile, directive: Directive, flag: str) -> Edit:
    """Add a flag below the argument and the options of a reStructuredText directive."""
    row = max(word.line for word in (*directive.arguments, *(w for o in directive.options for w in o.lines)))
    return _below(file, row, _body_margin(file, directive), [f":{flag}:"])


def after_directive(file: PageFile, directive: Directive, texts: Sequence[str]) -> Edit:
    """Add a block below a directive, as its sibling."""
    space = margin(file.lines, directive.marker.line, directive.marker.column)
    return _below(file, _written_rows(file, directive)[-1], space, [*_gap(file, directive), *texts])


def before_directive(file: PageFile, directive: Directive, texts: Sequence[str]) -> Edit:
    """Add a block above a directive, and above the labels and comments that belong to it."""
    row, column = directive.marker.line, directive.marker.column
    space = margin(file.lines, row, column)
    leading = {label.name.line for label in file.markup.block_labels}
    leading |= {other for other in range(row) if "doc-lsp: ignore" in file.lines[other]}
    while (above := next((r for r in reversed(range(row)) if file.lines[r].strip()), None)) in leading:
        row = above or 0
    return Edit(
        Span.on_line(row, 0, 0),
        "".join(f"{space}{text}\n" if text else "\n" for text in [*texts, *_gap(file, directive)]),
    )


def beside_line(file: PageFile, first: Word, text: str, *, is_after: bool) -> Edit:
    """Add an entry to a table or toctree, above or below the one that starts with a word."""
    space = margin(file.lines, first.line, first.column)
    if is_after:
        return _below(file, first.line, space, [text])
    return Edit(Span.on_line(first.line, 0, 0), f"{space}{text}\n")


def at_end(file: PageFile, texts: Sequence[str]) -> Edit:
    rows = (row for row in reversed(range(len(file.lines))) if file.lines[row].strip())
    return _below(file, next(rows, 0), "", ["", *texts])


def in_dialect(dialect: Dialect, texts: Sequence[str]) -> list[str]:
    """Return lines of reStructuredText as a block that can stand among text of a dialect."""
    return [dialect.directive(EVAL_RST, ""), *texts, "```"] if dialect is Dialect.MYST else [*texts]


def _body_margin(file: PageFile, directive: Directive) -> str:
    lines, marker = file.lines, directive.marker
    margins = (lines[row][: indent_of(lines[row])] for row in _written_rows(file, directive)[1:])
    return min(margins, key=len, default=margin(lines, marker.line, marker.column) + STEP)


def _written_rows(file: PageFile, directive: Directive) -> list[int]:
    return [row for row in range(directive.marker.line, directive.last_line + 1) if file.lines[row].strip()]


def _gap(file: PageFile, directive: Directive) -> list[str]:
    """Return the blank line between directives, unless this one touches a neighbour."""
    row, column = directive.marker.line, directive.marker.column
    rows = {other.marker.line for other in file.markup.directives if other.marker.column == column}
    return [] if directive.dialect is Dialect.RST and rows & {row - 1, row + 1} else [""]


def _below(file: PageFile, row: int, space: str, texts: Sequence[str]) -> Edit:
    end = len(file.lines[row])
    return Edit(Span.on_line(row, end, end), "".join(f"\n{space}{text}" if text else "\n" for text in texts))

"""Between our code-point columns and the units that the editor counts in.

pygls's own codec splits lines at form feeds and U+2028, and clamps positions past the end wrongly.
"""

from collections.abc import Sequence

from lsprotocol import types

from doc_lsp.text import Position, Span, line_starts, split_lines

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, lines: Sequence[str], encoding: str, rows: range | None = None) -> None:
        """With `rows`, the editor's document is only that part of the lines, as a notebook's cell is."""
        self._rows = rows
        self._first = rows.start if rows else 0
        self._lines = lines[rows.start : rows.stop] if rows else lines
        self._codec, self._unit = _UNITS[encoding]

    def _length(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def holds(self, span: Span) -> bool:
        return self._rows is None or (span.start.line in self._rows and span.end.line in self._rows)

    def read(self, position: types.Position) -> Position:
        row, column = self._read(position)
        return Position(self._first + row, column)

    def _read(self, position: types.Position) -> Position:
        if position.line >= len(self._lines):
            return Position(len(self._lines) - 1, len(self._lines[-1]))
        line, units = self._lines[position.line], 0
        if line.isascii():
            return Position(position.line, min(position.character, len(line)))
        for column, character in enumerate(line):
            units += self._length(character)
            if units > position.character:
                return Position(position.line, column)
        return Position(position.line, len(line))

    def read_range(self, span: types.Range) -> Span:
        return Span(self.read(span.start), self.read(span.end))

    def write(self, position: Position) -> types.Position:
        row = max(position.line - self._first, 0)
        line = self._lines[row] if row < len(self._lines) else ""
        return types.Position(row, self._length(line[: position.column]))

    def write_range(self, span: Span) -> types.Range:
        return types.Range(self.write(span.start), self.write(span.end))


def after_change(text: str, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    if not isinstance(change, types.TextDocumentContentChangePartial):
        return change.text
    starts, span = line_starts(text), Positions(split_lines(text), encoding).read_range(change.range)
    start, end = (starts[position.line] + position.column for position in span)
    return text[:start] + change.text + text[end:]

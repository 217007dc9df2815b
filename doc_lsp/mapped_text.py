"""A text that is made from another, with the way back to the places that it came from."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from doc_lsp.text import Edit, Position, Span, Word, indent_of

Piece = str | Word | Edit
"""Text that is made up, that is copied from the source, or that stands for a span of the source."""
Row = Sequence[Piece]


def text_of(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece.text


class MappedText:
    def __init__(self, rows: Sequence[Row], source: Sequence[str]) -> None:
        """Make a line of each row. `source` holds the lines that its pieces refer to."""
        self.rows = rows
        self.source = source
        self.lines = [text_of(row[0]) if len(row) == 1 else "".join(map(text_of, row)) for row in rows]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def words(self) -> list[Word]:
        """Return its lines as words, for making another text from this one."""
        return [Word(line, row, 0) for row, line in enumerate(self.lines)]

    def source_span(self, span: Span) -> Span | None:
        """Return where a span comes from. For made-up text, that is the nearest text that is not."""
        rows = range(span.start.line, min(span.end.line + 1, len(self.rows)))
        parts = [part for row in rows for part in self._sources(row, span)]
        if parts := [part for part in parts if part.start < part.end] or parts:
            return Span(parts[0].start, max(part.end for part in parts))
        nearest = sorted(range(len(self.rows)), key=lambda row: abs(row - span.start.line - 0.25))
        pieces = (piece for row in nearest for _, piece in self._placed(row) if piece.text.strip())
        return next(((p.strip() if isinstance(p, Word) else p).span for p in pieces), None)

    def position_of(self, place: Position) -> Position | None:
        """Return the position that a place in the source has in this text, if it has one."""
        for row in range(len(self.rows)):
            for column, piece in self._placed(row):
                if piece.span.touches(place):
                    offset = place.column - piece.column if isinstance(piece, Word) else 0
                    return Position(row, column + offset)
        return None

    def source_edit(self, edit: Edit) -> Edit | None:
        """Return the edit of the source that has the same effect, or None if there is no such edit."""
        start, end = edit.span
        if start.line >= len(self.rows):
            return None
        if start.line != end.line:
            return self._removal(edit)
        if end.column <= indent_of(self.lines[start.line]) and edit.text.rpartition("\n")[2].strip() == "":
            return self._indent_edit(edit)
        for column, piece in self._placed(start.line):
            if isinstance(piece, Word) and column <= start.column and end.column <= column + len(piece.text):
                first, *rest = edit.text.split("\n")
                lines = self._with_margin(start.line, rest)
                span = piece.slice(start.column - column, end.column - column).span
                return None if lines is None else Edit(span, "\n".join((first, *lines)))
        return None

    def _placed(self, row: int) -> Iterator[tuple[int, Word | Edit]]:
        """Yield the pieces of a row that have a place in the source, each with its own column."""
        column = 0
        for piece in self.rows[row]:
            if not isinstance(piece, str):
                yield column, piece
            column += len(text_of(piece))

    def _sources(self, row: int, span: Span) -> Iterator[Span]:
        first = span.start.column if row == span.start.line else 0
        last = span.end.column if row == span.end.line else len(self.lines[row])
        for column, piece in self._placed(row):
            start, end = max(first - column, 0), min(last - column, len(piece.text))
            if start < end or (start == end and first == last):
                yield piece.slice(start, end).span if isinstance(piece, Word) else piece.span

    def _start(self, row: int) -> Position | None:
        """Return where the text of a row starts in the source, if no other text is before it there."""
        indent = indent_of(self.lines[row])
        for column, piece in self._placed(row):
            if column <= indent < column + len(piece.text):
                start = (
                    piece.slice(indent - column).span.start if isinstance(piece, Word) else piece.span.start
                )
                return start if self.source[start.line][: start.column].strip() in ("", "#:") else None
        return None

    def _with_margin(self, row: int, lines: Sequence[str]) -> list[str] | None:
        """Return new lines next to a row, indented as the source has that row."""
        if not lines:
            return []
        if (start := self._start(row)) is None:
            return None
        lead, indent = self.source[start.line][: start.column], indent_of(self.lines[row])
        moved = (_shifted(lead, indent_of(line) - indent) + line.lstrip() for line in lines)
        return [new if line.strip() else lead.rstrip() for line, new in zip(lines, moved, strict=True)]

    def _indent_edit(self, edit: Edit) -> Edit | None:
        """Return the edit that puts lines above a row, or changes its indent."""
        (row, first), last = edit.span.start, edit.span.end.column
        *above, indent = edit.text.split("\n")
        start, lines = self._start(row), self._with_margin(row, above)
        if start is None or lines is None or (above and first):
            return None
        lead, text = self.source[start.line][: start.column], "".join(f"{line}\n" for line in lines)
        if change := len(indent) - (last - first):
            return Edit(Span.on_line(start.line, 0, start.column), text + _shifted(lead, change))
        return Edit(Span.on_line(start.line, 0, 0), text)

    def _removal(self, edit: Edit) -> Edit | None:
        """Return the edit that takes whole lines away."""
        (first, column), (end, end_column) = edit.span
        if edit.text or column or end_column or end > len(self.rows):
            return None
        starts = [self._start(row) for row in range(first, end) if self.lines[row].strip()]
        lines = [start.line for start in starts if start]
        is_whole = bool(lines) and len(lines) == len(starts)
        return Edit(Span.of_lines(lines[0], lines[-1]), "") if is_whole else None


def _shifted(lead: str, change: int) -> str:
    """Return what stands before a line's text, with more or less space at its end."""
    return lead + " " * change if change >= 0 else lead[: max(len(lead) + change, len(lead.rstrip()))]

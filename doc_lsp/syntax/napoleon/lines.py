"""Lines that can be cut and joined like strings, and that remember where each part comes from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from doc_lsp.mapped_text import Piece, text_of
from doc_lsp.text import Edit, Span, Word, indent_of


@dataclass(frozen=True, slots=True)
class MappedLine:
    text: str = ""
    pieces: tuple[Piece, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def indent(self) -> int:
        return indent_of(self.text)

    @property
    def span(self) -> Span | None:
        """Return where it comes from, unless it is all made up."""
        spans = [piece.span for piece in self.pieces if not isinstance(piece, str)]
        return Span(spans[0].start, spans[-1].end) if spans else None

    def slice(self, start: int, end: int | None = None) -> "MappedLine":
        text, kept = self.text[start:end], list[Piece]()
        first, last = start, start + len(text)
        for piece in self.pieces:
            length = len(text_of(piece))
            if first < length and last > 0:
                kept.append(_cut(piece, max(first, 0), last))
            first, last = first - length, last - length
        return MappedLine(text, tuple(kept))

    def group(self, match: re.Match[str], group: int | str = 0) -> "MappedLine":
        return self.slice(*match.span(group))

    def rstrip(self) -> "MappedLine":
        return self.slice(0, len(self.text.rstrip())) if self.text[-1:].isspace() else self

    def strip(self) -> "MappedLine":
        return self.slice(self.indent).rstrip()

    def split(self, separator: str) -> list["MappedLine"]:
        texts = self.text.split(separator)
        if len(texts) == 1:
            return [self.slice(0)]
        # By halves, since each slice goes through all the pieces.
        middle = len(separator.join(texts[: len(texts) // 2]))
        return self.slice(0, middle).split(separator) + self.slice(middle + len(separator)).split(separator)

    def replaced(self, text: str) -> "MappedLine":
        """Return another text that stands for this one."""
        return MappedLine(text, (Edit(span, text) if (span := self.span) else text,))


BLANK = MappedLine()
Lines = Sequence[MappedLine]


def _cut(piece: Piece, start: int, end: int) -> Piece:
    if isinstance(piece, Word):
        return piece.slice(start, end)
    return piece[start:end] if isinstance(piece, str) else Edit(piece.span, piece.text[start:end])


def line_of(*parts: MappedLine | str) -> MappedLine:
    """Return a line of parts, of which the strings are made up."""
    pieces = (piece for part in parts for piece in ((part,) if isinstance(part, str) else part.pieces))
    return MappedLine("".join(part if isinstance(part, str) else part.text for part in parts), tuple(pieces))


def joined(separator: str, parts: Iterable[MappedLine]) -> MappedLine:
    return line_of(*[each for part in parts for each in (separator, part)][1:])


def indented(lines: Lines, width: int) -> list[MappedLine]:
    """Return lines moved to the right. An empty one then holds spaces, and no longer counts as empty."""
    return [line_of(" " * width, line) for line in lines]


def without_margin(lines: Lines) -> list[MappedLine]:
    margin = min((line.indent for line in lines if line), default=0)
    return [line.slice(margin) if margin and line else line for line in lines]


def trimmed(lines: Lines) -> Lines:
    """Return lines less the empty ones at both ends."""
    filled = [row for row, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def first_indent(lines: Lines, default: int = 0) -> int:
    return next((line.indent for line in lines if line), default)


def hanging(lead: MappedLine, lines: Lines) -> list[MappedLine]:
    """Return lines that start after a lead, and go on in the same column."""
    if not lines:
        return [lead]
    margin = " " * len(lead.text)
    return [line_of(lead, lines[0]).rstrip(), *(line and line_of(margin, line) for line in lines[1:])]

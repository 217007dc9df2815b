"""Positions in text, and edits to it. Lines and columns start at 0, and columns count code points."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple
from unicodedata import combining, east_asian_width

# Editors end lines at these three only; `str.splitlines` knows eight more.
_LINE_END = re.compile(r"\r\n|\r|\n")
# This makes a named tuple in half the time, and words are made by the million.
_new = tuple.__new__


class Position(NamedTuple):
    line: int
    column: int


class Span(NamedTuple):
    """A range whose end is exclusive."""

    start: Position
    end: Position

    @classmethod
    def on_line(cls, line: int, start: int, end: int) -> "Span":
        return cls(Position(line, start), Position(line, end))

    @classmethod
    def of_lines(cls, first: int, last: int) -> "Span":
        """Return whole lines, with their line ends."""
        return cls(Position(first, 0), Position(last + 1, 0))

    def touches(self, position: Position) -> bool:
        """Return whether a cursor is in it. One just after the last character still belongs to the word."""
        return self.start <= position <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end


class Word(NamedTuple):
    """Text from one line, with the place where it starts."""

    text: str
    line: int
    column: int

    @property
    def span(self) -> Span:
        text, line, column = self
        return _new(Span, (_new(Position, (line, column)), _new(Position, (line, column + len(text)))))

    def slice(self, start: int, end: int | None = None) -> "Word":
        return _new(Word, (self.text[start:end], self.line, self.column + start))

    def group(self, match: re.Match[str], group: int | str = 0) -> "Word":
        return self.slice(*match.span(group))

    def last_group(self, match: re.Match[str]) -> "Word":
        return self.group(match, match.lastindex or 0)

    def find_all(self, pattern: str) -> list["Word"]:
        return [self.group(match) for match in re.finditer(pattern, self.text)]

    def strip(self) -> "Word":
        start = indent_of(self.text)
        return self.slice(start, start + len(self.text.strip()))


@dataclass(frozen=True, slots=True)
class Edit:
    """A replacement. Its text ends lines with `\\n`, whatever the document uses."""

    span: Span
    text: str


def split_lines(text: str) -> list[str]:
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def with_line_feeds(text: str) -> str:
    """Return a text as Python and Sphinx read it from a file. Its lines and columns stay the same."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def match_end(pattern: str | re.Pattern[str], line: str, column: int) -> int:
    """Return where a match from a column ends, or that column if there is none."""
    match = re.compile(pattern).match(line, column)
    return match.end() if match else column


def line_starts(text: str) -> list[int]:
    if "\r" in text:
        return [0, *(match.end() for match in _LINE_END.finditer(text))]
    return list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=0))


class Offsets:
    """The way between the positions in a text and the offsets of its characters."""

    def __init__(self, text: str) -> None:
        self._starts, self._length = line_starts(text), len(text)

    def offset(self, position: Position) -> int:
        is_inside = position.line < len(self._starts)
        return self._starts[position.line] + position.column if is_inside else self._length

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, offset - self._starts[line])

    def clamped(self, span: Span) -> Span:
        end = self.position(self._length)
        return Span(min(span.start, end), min(span.end, end))


def line_end_of(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


def column_width(text: str) -> int:
    """Return how many columns a text takes on screen, where a tab takes eight."""
    widths = (8 if c == "\t" else 2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))
    return sum(widths)


def column_widths(line: str) -> list[int]:
    """Return the columns that each character takes for docutils, which counts characters to a tab stop."""
    widths, length = [], 0
    for letter in line:
        step = 8 - length % 8 if letter == "\t" else 1
        widths.append(step if letter == "\t" else column_width(letter))
        length += step
    return widths


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits in document order, less any that reaches into an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit.span):
        if not kept or kept[-1].span.end <= edit.span.start:
            kept.append(edit)
    return kept


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    offset, line_end = Offsets(text).offset, line_end_of(text)
    pieces, done = [], 0
    for edit in without_overlaps(edits):
        pieces += [text[done : offset(edit.span.start)], edit.text.replace("\n", line_end)]
        done = offset(edit.span.end)
    return "".join(pieces) + text[done:]


def common_start(old: list[str], new: list[str]) -> int:
    """Return how many lines two texts begin with alike."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((row for row, (one, other) in pairs if one != other), min(len(old), len(new)))


def line_edits(old: list[str], new: list[str]) -> tuple[Edit, ...]:
    """Return small edits from one text to another, so that an editor keeps its cursor and marks."""
    # Imported here, since every command loads this module and few make edits.
    import difflib

    ended = ([f"{line}\n" for line in lines[:-1]] + lines[-1:] for lines in (old, new))
    before, after = ended

    def position(line: int) -> Position:
        return Position(line, 0) if line < len(old) else Position(len(old) - 1, len(old[-1]))

    return tuple(
        Edit(Span(position(start), position(end)), "".join(after[first:last]))
        for tag, start, end, first, last in difflib.SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    )

"""A notebook as one text, its cells one below the other, and the way from that text back to the JSON.

Each cell starts with a line of its own that no author can write. One that the build leaves out has no other.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from doc_lsp.text import (
    Edit,
    Offsets,
    Position,
    Span,
    apply_edits,
    indent_of,
    line_edits,
    split_lines,
    with_line_feeds,
)

MARKDOWN, RAW, CODE, UNREAD = "markdown", "raw", "code", "unread"

_MARK = "\0"
_REMOVED = ("remove-cell", "remove_cell")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# One character of a JSON string. A line end counts as one, whichever way it is written.
_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|[^\"]")


class NotebookError(ValueError):
    def __init__(self, message: str, position: Position) -> None:
        super().__init__(message)
        self.position = position


class Cell(NamedTuple):
    kind: str
    rows: range
    """Those of its source, in the text of the cells."""


def cell_kind(cell_type: object, metadata: object) -> str:
    """Return how a cell is read. Of one that the build leaves out, we read nothing."""
    tags = metadata.get("tags") if isinstance(metadata, dict) else None
    is_removed = isinstance(tags, list) and any(tag in tags for tag in _REMOVED)
    return str(cell_type) if cell_type in (MARKDOWN, RAW, CODE) and not is_removed else UNREAD


def join_cells(cells: Iterable[tuple[str, str]]) -> str:
    """Return the text of some cells, given the kind and source of each."""
    lines = (
        f"{_MARK}{kind}" + ("" if kind == UNREAD else "\n" + with_line_feeds(source).replace(_MARK, "\ufffd"))
        for kind, source in cells
    )
    return "\n".join(lines)


def find_cells(lines: Sequence[str]) -> list[Cell]:
    starts = [row for row, line in enumerate(lines) if line.startswith(_MARK)]
    ends = [*starts[1:], len(lines)]
    return [Cell(lines[start][1:], range(start + 1, end)) for start, end in zip(starts, ends, strict=False)]


def cell_index(cells: Sequence[Cell], row: int) -> int:
    return max(bisect_right(cells, row + 1, key=lambda cell: cell.rows.start) - 1, 0)


class Notebook:
    def __init__(self, saved: str) -> None:
        """Read the JSON of a notebook. It raises NotebookError."""
        self.saved = saved
        try:
            self.text = join_cells(
                (cell_kind(cell["cell_type"], cell.get("metadata")), "".join(cell["source"]))
                for cell in json.loads(saved)["cells"]
            )
        except json.JSONDecodeError as error:
            position = Offsets(saved).position(error.pos)
            raise NotebookError(f"The notebook is not valid JSON: {error.msg}.", position) from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise NotebookError("This is not a notebook of format 4.", Position(0, 0)) from None
        self._characters: dict[int, list[tuple[int, int]]] = {}

    @cached_property
    def cells(self) -> list[Cell]:
        return find_cells(split_lines(self.text))

    @cached_property
    def _offsets(self) -> Offsets:
        return Offsets(self.text)

    @cached_property
    def _saved_offsets(self) -> Offsets:
        return Offsets(self.saved)

    def saved_span(self, span: Span) -> Span:
        """Return where a part of the cells' text stands in the JSON. It ends in the cell where it starts."""
        if not self.cells:
            return Span.on_line(0, 0, 0)
        index = cell_index(self.cells, span.start.line)
        characters, origin = (
            self._characters_of(index),
            self._offsets.offset(Position(self.cells[index].rows.start, 0)),
        )
        first, last = (min(max(self._offsets.offset(end) - origin, 0), len(characters) - 1) for end in span)
        start = characters[first][0]
        # Whole lines take the quotes between them along, so that no empty string is left.
        is_whole = span.start.column == span.end.column == 0
        end = characters[last][0] if is_whole or last == first else characters[last - 1][1]
        return Span(self._saved_offsets.position(start), self._saved_offsets.position(end))

    def saved_edit(self, edit: Edit) -> Edit:
        """Return the edit of the JSON. In a list of lines, a new line gets a string of its own."""
        span, index = self.saved_span(edit.span), cell_index(self.cells, edit.span.start.line)
        is_ascii = self.saved.isascii() and "\\u" in self.saved
        pieces = [json.dumps(piece, ensure_ascii=is_ascii)[1:-1] for piece in edit.text.split("\n")]
        line_start = self._saved_offsets.offset(Position(span.start.line, 0))
        before = self.saved[line_start : self._saved_offsets.offset(span.start)]
        source = self._sources[index]
        is_listed = self.saved[source] == "[" and source < line_start
        return Edit(span, (f'\\n",\n{before[: indent_of(before)]}"' if is_listed else "\\n").join(pieces))

    def saved_with(self, text: str) -> str:
        """Return the JSON with another text in the same cells. All that is not changed keeps its bytes."""
        old, new, edits = split_lines(self.text), split_lines(text), []
        for before, after in zip(self.cells, find_cells(new), strict=True):
            first = before.rows.start
            for edit in line_edits(old[first : before.rows.stop], new[after.rows.start : after.rows.stop]):
                span = Span(*(Position(row + first, column) for row, column in edit.span))
                edits.append(self.saved_edit(Edit(span, edit.text)))
        return apply_edits(self.saved, edits)

    def _characters_of(self, index: int) -> list[tuple[int, int]]:
        """Return the offsets of each character of a cell's source, and lastly those of its end."""
        if index not in self._characters:
            source, found = self._sources[index], []
            end = source
            for quote in _values(self.saved, source) if self.saved[source] == "[" else [source]:
                end = quote + 1
                while character := _CHARACTER.match(self.saved, end):
                    found.append(character.span())
                    end = character.end()
            self._characters[index] = [*found, (end, end)]
        return self._characters[index]

    @cached_property
    def _sources(self) -> list[int]:
        cells = _member(self.saved, self.saved.index("{"), "cells")
        return [_member(self.saved, cell, "source") for cell in _values(self.saved, cells)]


def _values(text: str, start: int) -> Iterator[int]:
    """Yield where each item of an array starts, or each key and value of an object."""
    decoder, end = json.JSONDecoder(), start + 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        yield gap.end()
        end = decoder.raw_decode(text, gap.end())[1]


def _member(text: str, start: int, key: str) -> int:
    starts, decoder = list(_values(text, start)), json.JSONDecoder()
    return dict(zip((decoder.raw_decode(text, at)[0] for at in starts[::2]), starts[1::2], strict=True))[key]

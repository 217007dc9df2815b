"""Keeping headings and tables well formed when the text in them changes its length."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from doc_lsp.syntax.rst.tables import GRID_BORDER, SIMPLE_BORDER
from doc_lsp.text import Edit, Span, column_width, without_overlaps

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_RULE = re.compile(r"\s*\+[-=]+|[\s=]*==|[\s-]*--")


def keeping_layout(lines: Sequence[str], edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits, with those that lengthen an underline or realign a table for their sake."""
    by_row: dict[int, list[Edit]] = defaultdict(list)
    others: list[Edit] = []
    crossed: set[int] = set()
    for edit in without_overlaps(edits):
        first, last = edit.span.start.line, edit.span.end.line
        if first == last < len(lines) and "\n" not in edit.text:
            by_row[first].append(edit)
        else:
            others.append(edit)
            crossed.update(range(first, last + 1))
    for rows in _tables(lines) if by_row else ():
        if any(row in by_row for row in rows) and crossed.isdisjoint(rows):
            others += _realigned(lines, rows, {row: by_row.pop(row, []) for row in rows})
    for row, found in by_row.items():
        others += [*found, *_adornments(lines, row, found)]
    return without_overlaps(others)


def _edited(line: str, edits: Iterable[Edit], start: int, end: int) -> str:
    pieces = []
    for edit in edits:
        if start <= edit.span.start.column < end or edit.span.start.column == end == len(line):
            pieces += [line[start : edit.span.start.column], edit.text]
            start = edit.span.end.column
    return "".join(pieces) + line[start:end]


def _adornments(lines: Sequence[str], row: int, edits: list[Edit]) -> Iterator[Edit]:
    old, under = lines[row].rstrip(), lines[row + 1].rstrip() if row + 1 < len(lines) else ""
    lack = column_width(_edited(lines[row], edits, 0, len(lines[row])).rstrip()) - len(under)
    if lack > 0 and _ADORNMENT.fullmatch(under.lstrip()) and len(under) >= column_width(old):
        for other in (row - 1, row + 1):
            if other >= 0 and lines[other].rstrip() == under:
                yield Edit(Span.on_line(other, len(under), len(under)), under[-1] * lack)


def _tables(lines: Sequence[str]) -> Iterator[range]:
    start, is_grid = None, False
    for row, text in enumerate([*(line.strip() for line in lines), ""]):
        if start is None:
            is_grid = bool(GRID_BORDER.match(text))
            start = row if is_grid or SIMPLE_BORDER.match(text) else None
        elif not text.startswith(("+", "|")) if is_grid else not text and _is_border(lines, row - 1, start):
            yield range(start, row)
            start = None


def _is_border(lines: Sequence[str], row: int, top: int) -> bool:
    return row > top and bool(SIMPLE_BORDER.match(lines[row].strip()))


class _Piece(NamedTuple):
    """A line's text between two of the table's edges, after the edits."""

    left: int
    right: int | None
    """None for the rest of the line."""
    text: str
    margin: int
    """How much space it keeps at its end."""

    @property
    def filler(self) -> str:
        return self.text[-1] if not self.margin and _RULE.fullmatch(self.text) else " "


def _realigned(lines: Sequence[str], rows: range, edits: Mapping[int, list[Edit]]) -> Iterator[Edit]:
    """Yield the edits of a table. A column is widened only if its text does not fit, and never narrowed."""
    top = lines[rows[0]].rstrip()
    if is_grid := top.endswith("+"):
        borders = (lines[row] for row in rows if lines[row].lstrip().startswith("+"))
        edges = sorted({plus.start() for border in borders for plus in re.finditer(r"\+", border)})
    else:
        edges = [run.end() for run in re.finditer(r"=+(?= )", top)]
    pieces = {row: list(_pieces(lines[row], edits[row], edges, is_grid)) for row in rows}
    ending_at: dict[int | None, list[_Piece]] = defaultdict(list)
    for piece in (piece for row in rows for piece in pieces[row]):
        ending_at[piece.right].append(piece)
    places = {0: 0}
    for before, edge in pairwise([0, *edges]):
        needs = (places[p.left] + column_width(p.text) + p.margin for p in ending_at[edge])
        places[edge] = max([places[before] + edge - before, *needs])
    for row in rows:
        text = ""
        for piece in pieces[row]:
            text += piece.text
            if piece.right is not None:
                text += piece.filler * (places[piece.right] - column_width(text))
        if text.rstrip() != lines[row].rstrip():
            yield Edit(Span.on_line(row, 0, len(lines[row])), text.rstrip())


def _pieces(line: str, edits: list[Edit], edges: list[int], is_grid: bool) -> Iterator[_Piece]:
    """Yield a line's text between the edges. A cell that spans columns is one piece."""
    offsets = {column: offset for offset, column in enumerate(accumulate(map(column_width, line), initial=0))}
    start, left, width = 0, 0, column_width(line)
    for edge in edges:
        end = offsets.get(edge, len(line))
        is_inside = any(edit.span.start.column < end < edit.span.end.column for edit in edits)
        is_edge = edge >= width or (edge in offsets and line[end] in ("+|" if is_grid else " "))
        if end > start and is_edge and not is_inside:
            margin = int(is_grid and line[end - 1] == " ")
            yield _Piece(left, edge, _edited(line, edits, start, end).rstrip(), margin)
            start, left = end, edge
    if start < len(line):
        yield _Piece(left, None, _edited(line, edits, start, len(line)), 0)

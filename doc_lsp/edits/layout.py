"""Keeping headings and tables well formed when the text in them changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, pairwise
from typing import NamedTuple

from doc_lsp.edits.change import EditError
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import CsvCell, Line
from doc_lsp.syntax.rst import tables
from doc_lsp.syntax.rst.scanner import scan_lines
from doc_lsp.text import Edit, Span, Word, column_width, column_widths, without_overlaps

Table = Sequence[Line]


def keeping_layout(text: str, passage: Sequence[Line], edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits, with those that quote a cell, lengthen an underline or realign a table for them.

    `passage` is the part of the file's text that is reStructuredText. Nothing outside it is touched.
    """
    scan_lines(list(passage), markup := Markup(text))
    return laid_out(markup, edits)


def laid_out(markup: Markup, edits: Iterable[Edit]) -> list[Edit]:
    """Do the same for a text that is already scanned."""
    edits = keeping_cells(markup.csv_cells, without_overlaps(edits))
    edits += _adornments(markup, [line for passage in markup.passages for line in passage.lines], edits)
    for nest in _nests(markup.tables):
        edits = _realigning(markup, nest, edits)
    return without_overlaps(edits)


def keeping_cells(cells: Iterable[CsvCell], edits: list[Edit]) -> list[Edit]:
    """Return the edits, with the quotes and escapes that keep each cell whole."""
    for cell in cells if edits else ():
        edits = _quoting(cell, edits)
    return edits


def _within(span: Span, edits: Iterable[Edit]) -> list[Edit]:
    return [edit for edit in edits if span.start <= edit.span.start and edit.span.end <= span.end]


def _replacing(edits: list[Edit], old: list[Edit], new: Iterable[Edit]) -> list[Edit]:
    return [*filterfalse(set(old).__contains__, edits), *new]


def _quoting(cell: CsvCell, edits: list[Edit]) -> list[Edit]:
    own, (start, end) = _within(cell.phrase.span, edits), cell.phrase.span
    if not own:
        return edits
    dialect, quote = cell.dialect, cell.dialect.quote
    if not cell.is_quoted and dialect.escape:
        marks = re.compile(f"[{re.escape(dialect.delimiter + dialect.escape)}]")
        escaped = (Edit(edit.span, marks.sub(lambda m: dialect.escape + m[0], edit.text)) for edit in own)
        return _replacing(edits, own, escaped)
    if not (cell.is_quoted or any(dialect.delimiter in edit.text for edit in own)):
        return edits
    quoted = [Edit(edit.span, dialect.escaped(edit.text)) for edit in own]
    if not cell.is_quoted:
        spans = (mark.span for word in cell.phrase.words for mark in word.find_all(quote))
        doubled = (Edit(span, quote * 2) for span in spans)
        quoted += (edit for edit in doubled if not any(_within(other.span, [edit]) for other in own))
        quoted += [Edit(Span(start, start), quote), Edit(Span(end, end), quote)]
    return _replacing(edits, own, quoted)


def _adornments(markup: Markup, passage: Sequence[Line], edits: list[Edit]) -> list[Edit]:
    rows, edited = {line.word.line: line for line in passage}, {edit.span.start.line for edit in edits}
    added: list[Edit] = []
    for section in (section for section in markup.sections if section.title.line in edited):
        title, below = section.title, rows.get(section.title.line + 1)
        own = _within(title.span, edits)
        if below and own and title.line in rows and section.title.line + 1 not in edited:
            old = rows[title.line].indent - below.indent + column_width(title.text)
            growth = sum(column_width(edit.text) - column_width(_text_in(title, edit)) for edit in own)
            if old <= len(below.word.text) < old + growth:
                rules = (rows[row].word for row in {section.first_line, title.line + 1} - {title.line})
                lack = below.word.text[0] * (old + growth - len(below.word.text))
                added += (Edit(Span(rule.span.end, rule.span.end), lack) for rule in rules)
    return added


def _text_in(word: Word, edit: Edit) -> str:
    return word.text[edit.span.start.column - word.column : edit.span.end.column - word.column]


def _nests(found: Sequence[Table]) -> list[list[Table]]:
    """Return each table that is in no other, followed by the tables inside it."""
    nests: list[list[Table]] = []
    for table in found:
        if nests and table[0].word.line <= nests[-1][0][-1].word.line:
            nests[-1].append(table)
        else:
            nests.append([table])
    return nests


class _Row:
    """A line of the file, as one string for each column that it took on screen before the edits."""

    def __init__(self, line: str) -> None:
        self.old: list[str] = []
        self.columns: list[int] = []
        """Where each character starts, and where the last ends."""
        for letter, width in zip(line, column_widths(line), strict=True):
            self.columns.append(len(self.old))
            if letter == "\t":
                self.old += " " * width
            elif width or not self.old:
                self.old += [letter, ""][:width]
            else:
                self.old[-1] += letter
        self.columns.append(len(self.old))
        self.new = list(self.old)

    def extent(self, span: Span) -> range:
        return range(self.columns[span.start.column], self.columns[span.end.column])

    def put(self, columns: range, text: str) -> None:
        self.new[columns.start : columns.stop] = [text] + [""] * (len(columns) - 1)

    def text(self, columns: range) -> str:
        return "".join(self.new[columns.start : columns.stop])

    def edit(self, edit: Edit) -> None:
        columns = self.extent(edit.span)
        if columns:
            self.put(columns, edit.text)
        elif self.old[columns.start - 1] != " ":
            self.new[columns.start - 1] += edit.text
        else:
            self.new[columns.start] = edit.text + self.new[columns.start]


def _realigning(markup: Markup, nest: list[Table], edits: list[Edit]) -> list[Edit]:
    outer = [line for line in nest[0] if line.word.text]
    first, last = outer[0].word.line, outer[-1].word.line
    near = [edit for edit in edits if edit.span.start.line <= last and first <= edit.span.end.line]
    crossing = [edit for edit in near if edit.span.start.line != edit.span.end.line or "\n" in edit.text]
    if any(_cuts_cells(tables.cells(table, markup), edit.span) for table in nest for edit in crossing):
        raise EditError(f"the text to change runs over several lines of the table on line {first + 1}")
    own = {word.line: _within(word.span, near) for word, _ in outer}
    if crossing or not any(own.values()) or any(line.indent < outer[0].indent for line in outer):
        return edits
    rows = {row: _Row(markup.lines[row]) for row in own}
    for row, found in own.items():
        # What replaces text goes first, since it would overwrite an insertion at its start.
        for edit in sorted(found, key=lambda edit: edit.span.start == edit.span.end):
            rows[row].edit(edit)
    for table in reversed(nest):
        _realign(table, tables.cells(table, markup), rows)
    rewritten = []
    for word, indent in outer:
        columns, inset = rows[word.line].extent(word.span), indent - outer[0].indent
        old = "".join(rows[word.line].old[columns.start : columns.stop])
        if (new := rows[word.line].text(range(columns.start - inset, columns.stop))[inset:]) != old:
            rewritten.append(Edit(word.span, new))
    return _replacing(edits, [edit for found in own.values() for edit in found], rewritten)


def _cuts_cells(cells: Iterable[list[Line]], span: Span) -> bool:
    def is_in(word: Word) -> bool:
        return bool(word.text) and word.span.start < span.end and span.start < word.span.end

    return sum(any(is_in(line.word) for line in cell) for cell in cells) > 1


class _Piece(NamedTuple):
    """A line's text between two of the table's edges, after the edits."""

    left: int
    right: int | None
    """None for the rest of the line."""
    text: str
    margin: int = 0
    """How much space it keeps at its end."""
    filler: str = " "


def _realign(table: Table, cells: Iterable[list[Line]], rows: dict[int, _Row]) -> None:
    """Rewrite the rows of a table. A column is widened only if its text does not fit, and never narrowed."""
    texts: dict[int, set[int]] = defaultdict(set)
    for word, _ in (line for cell in cells for line in cell if line.word.text):
        texts[word.line].update(rows[word.line].extent(word.span))
    extents = {}
    for word, indent in (line for line in table if line.word.text):
        columns = rows[word.line].extent(word.span)
        extents[word.line] = range(columns.start - (indent - table[0].indent), columns.stop)
    is_grid = table[0].word.text.startswith("+")
    if is_grid:
        corners = (
            column - extent.start
            for row, extent in extents.items()
            for column in extent
            if rows[row].old[column] == "+" and column not in texts[row]
        )
        edges = sorted(set(corners))
    else:
        top = table[0].word.line
        edges = [run.end() for run in re.finditer(r"=+(?= )", rows[top].text(extents[top]))]
    pieces = {row: list(_pieces(rows[row], extents[row], texts[row], edges, is_grid)) for row in extents}
    ending_at: dict[int | None, list[_Piece]] = defaultdict(list)
    for piece in (piece for row in pieces.values() for piece in row):
        ending_at[piece.right].append(piece)
    places = {0: 0}
    for before, edge in pairwise([0, *edges]):
        needs = (places[p.left] + column_width(p.text) + p.margin for p in ending_at[edge])
        places[edge] = max([places[before] + edge - before, *needs])
    for row, extent in extents.items():
        text = ""
        for piece in pieces[row]:
            text += piece.text
            if piece.right is not None:
                text += piece.filler * (places[piece.right] - column_width(text))
        rows[row].put(extent, text.rstrip())


def _pieces(row: _Row, extent: range, texts: set[int], edges: list[int], is_grid: bool) -> Iterator[_Piece]:
    """Yield a line's text between the edges. `texts` are the columns that the text of its cells takes."""
    left = 0
    for edge in edges:
        columns, at = extent[left:edge], extent.start + edge
        is_edge = at not in extent or (at not in texts and row.old[at] in ("+|" if is_grid else " "))
        if columns and is_edge:
            last = row.old[columns[-1]]
            filler = last if last in ("-", "=") and columns[-1] not in texts else " "
            yield _Piece(left, edge, row.text(columns).rstrip(), int(is_grid and last == " "), filler)
            left = edge
    yield _Piece(left, None, row.text(extent[left:]))

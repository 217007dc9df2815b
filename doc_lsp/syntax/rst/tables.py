"""The cells of tables.

docutils' table parsers give no columns, and importing them takes longer than checking a page.
"""

import re
from collections.abc import Iterator, Sequence

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import CsvCell, CsvDialect, Directive, Line, Phrase
from doc_lsp.text import Word, indent_of

GRID_BORDER = re.compile(r"\+-[-+]+-\+$")
SIMPLE_BORDER = re.compile(r"=+(?:[ \t]+=+)+$")
_COLUMN_SPANS = re.compile(r"-[- ]*$|=[= ]*$")


class _TableLine:
    """A line of a table, with one character for each column that it takes on screen."""

    def __init__(self, line: Line, margin: int, markup: Markup) -> None:
        self.word, inset = line.word, line.indent - margin
        self.text = " " * inset + line.word.text
        self._offsets: Sequence[int] = range(-inset, len(line.word.text))
        if "\t" in self.text or not self.text.isascii():
            self._offsets = offsets = list(range(-inset, 0))
            for offset, width in enumerate(markup.widths(line.word)):
                offsets += [offset] * width
            letters = (line.word.text[offset] if offset >= 0 else " " for offset in offsets)
            self.text = "".join(letters).replace("\t", " ")

    def cell(self, left: int, right: int | None) -> Line:
        text = self.text[left:right]
        indent = indent_of(text)
        if indent == len(text):
            return Line(self.word.slice(0, 0), 0)
        end = None if right is None or right >= len(self.text) else self._offsets[right]
        return Line(self.word.slice(self._offsets[left + indent], end).strip(), indent)


def cells(table: Sequence[Line], markup: Markup) -> Iterator[list[Line]]:
    """Yield the lines of each cell of a grid or simple table, as far as the table is well formed."""
    rows = [_TableLine(line, table[0].indent, markup) for line in table]
    return _grid_cells(rows) if rows[0].text.startswith("+") else _simple_cells(rows)


def _grid_cells(rows: list[_TableLine]) -> Iterator[list[Line]]:
    if any(len(row.text) != len(rows[0].text) for row in rows):
        return
    # For each column, the border down to which its cells are done.
    done = [0] * len(rows[0].text)
    for top, row in enumerate(rows[:-1]):
        below = rows[top + 1].text
        corners = [plus.start() for plus in re.finditer(r"\+", row.text) if below[plus.start()] in "|+"]
        left = None
        for right in corners:
            if left is not None:
                borders = (at for at in range(top + 1, len(rows)) if _closes(rows[at].text, left, right))
                if (bottom := next(borders, None)) is None:
                    return
                done[left:right] = [bottom] * (right - left)
                yield [inner.cell(left + 1, right) for inner in rows[top + 1 : bottom]]
            left = right if done[right] == top else None


def _closes(text: str, left: int, right: int) -> bool:
    return text[left] == text[right] == "+" and not text[left:right].strip("+-=")


def _simple_cells(rows: list[_TableLine]) -> Iterator[list[Line]]:
    columns = _column_starts(rows[0])
    first_column = slice(rows[0].text.index(" "))
    pending: list[_TableLine] = []
    for row in rows[1:]:
        is_border = _COLUMN_SPANS.match(row.text)
        if is_border or row.text[first_column].strip():
            starts = _column_starts(row) if is_border else columns
            width = max((len(line.text) for line in pending), default=0)
            for left, right in zip(starts, [*starts[1:], None], strict=True):
                if left >= width:
                    break
                yield [line.cell(left, right) for line in pending if left < len(line.text) or not line.text]
            pending = []
        if not is_border and (pending or row.text):
            pending.append(row)


def _column_starts(border: _TableLine) -> list[int]:
    return [run.start() for run in re.finditer(r"\S+", border.text)]


def csv_dialect(directive: Directive) -> CsvDialect:
    options = (directive.option(name) for name in ("delim", "quote", "escape"))
    delimiter, quote, escape = (option.value if option else "" for option in options)
    delimiter = {"tab": "\t", "space": " "}.get(delimiter, delimiter[:1] or ",")
    return CsvDialect(delimiter, quote[:1] or '"', escape[:1])


def csv_cells(content: Phrase, dialect: CsvDialect) -> Iterator[CsvCell]:
    """Yield the cells of a `csv-table`, less those with more than paragraphs or with an escape in a name."""
    mark = dialect.escape or dialect.quote * 2
    delimiter, quote = re.escape(dialect.delimiter), re.escape(dialect.quote)
    pair = re.escape(mark) + ("." if dialect.escape else "")
    quoted = rf"{quote}((?:{pair}|[^{quote}])*+){quote}"
    for cell in re.finditer(rf"{quoted}|((?!\s)(?:{pair}|[^\n{delimiter}])++)", content.text):
        is_escaped = any(mark in name for name in re.findall("`[^`]*`", cell[0]))
        if not (is_escaped or re.search(r"::(?!\w)", cell[0])):
            phrase = content.slice(*cell.span(cell.lastindex or 0)).strip()
            yield CsvCell(phrase, dialect, cell.lastindex == 1)


def as_csv_table(options: Sequence[Line], rows: Sequence[Line]) -> list[Line]:
    """Return the lines of a `csv-table` whose options and rows stand elsewhere than in reStructuredText."""
    head, blank = Line(Word(".. csv-table::", 0, 0), 0), Line(Word("", 0, 0), 0)
    return [head, *(Line(word, 3) for word, _ in (*options, blank, *rows))]

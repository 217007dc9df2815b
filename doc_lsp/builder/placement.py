"""Moving a warning from the start of a block, where Sphinx gives it, to the word that it blames."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from doc_lsp.builder.locations import SphinxLocation, docstring_rows, parse_location
from doc_lsp.builder.records import BuildReport, BuildSpec, BuildWarning
from doc_lsp.project.ownership import is_own_file
from doc_lsp.project.project import Project
from doc_lsp.text import Offsets, Span, indent_of


class Placement(NamedTuple):
    path: Path
    span: Span
    rows: range
    """The block or docstring around it. It is empty if nothing tells where in the file the cause is."""
    is_exact: bool
    """Whether the span is the blamed name."""


class _Region(NamedTuple):
    path: Path
    rows: range = range(0)
    row: int = 0
    """The likeliest."""
    is_code: bool = False


class Placer:
    def __init__(self, project: Project, spec: BuildSpec, report: BuildReport) -> None:
        self._project, self._spec, self._documents = project, spec, report.documents
        self._lines = cache(project.lines_of)
        self._text = cache(lambda path: "\n".join(self._lines(path)))
        self._offsets = cache(lambda path: Offsets(self._text(path)))
        self._docstring = cache(partial(docstring_rows, project))
        self._taken: dict[BuildWarning, set[Span]] = defaultdict(set)

    def place(self, warning: BuildWarning, name: str) -> Placement:
        regions, taken = list(self._regions(warning)), self._taken[warning]
        found = [(region, span) for region in regions for span in self._occurrences(region, name)]
        if found:
            # A block that has one mistake twice gets the same warning twice.
            region, span = min(
                found, key=lambda each: (each[1].start.line not in each[0].rows, each[1] in taken)
            )
            taken.add(span)
            return Placement(region.path, span, region.rows, is_exact=True)
        path, rows, row, _ = min(regions, key=lambda region: (not region.is_code, not region.rows))
        return Placement(path, line_span(self._lines(path), row), rows, is_exact=False)

    def _regions(self, warning: BuildWarning) -> Iterator[_Region]:
        """Yield where the cause may be, best first. The last resort is the page, or `conf.py`."""
        locations = [
            parse_location(self._spec, each) for each in (warning.location, warning.directive) if each
        ]
        blocks = [block for location in locations for block in self._blocks(location)]
        in_docstring = next((each for each in locations[:1] if each.owner), None)
        owner = in_docstring or SphinxLocation(None, None, warning.owner)
        in_code = list(self._code_of(owner, warning.line)) if owner.owner else []
        yield from in_code if in_docstring and in_code else [*blocks[:1], *in_code]
        page = self._documents.get(warning.document)
        if not blocks and not in_code:
            # An extension may have removed a page that it generated.
            yield self._showing(page, owner.owner) if page and self._lines(page) else _Region(self._spec.conf)

    def _code_of(self, location: SphinxLocation, line: str) -> Iterator[_Region]:
        """Yield an object's signature and docstring, and then its body if that can hold more annotations."""
        if found := self._docstring(location._replace(row=None)):
            row = found.definition if location.row is None else found.row(location)
            row = self._row_like(found.path, found.rows, line) if line else row
            yield _Region(found.path, range(found.definition, found.rows.stop), row, is_code=True)
            if found.has_more:
                yield _Region(
                    found.path, _block(self._lines(found.path), found.definition), row, is_code=True
                )

    def _blocks(self, location: SphinxLocation) -> Iterator[_Region]:
        path, row, owner, is_in_summary = location
        if path and not owner and self._is_own(path) and (lines := self._lines(path)):
            if is_in_summary and row:
                above = range(min(row, len(lines)) - 1, -1, -1)
                row = next((each for each in above if "autosummary::" in lines[each]), row)
            yield (
                _Region(path) if row is None or row >= len(lines) else _Region(path, _block(lines, row), row)
            )

    def _is_own(self, path: Path) -> bool:
        return path.is_relative_to(self._spec.source_folder) or is_own_file(self._project, path)

    def _showing(self, page: Path, owner: str) -> _Region:
        """Return the place in a page that names an object, or else its class or module."""
        whole, names = _Region(page), owner.split(".")
        spans = (
            s for end in range(len(names), 0, -1) for s in self._occurrences(whole, ".".join(names[:end]))
        )
        span = next(spans, None)
        return _Region(page, _block(self._lines(page), span.start.line), span.start.line) if span else whole

    def _row_like(self, path: Path, rows: range, text: str) -> int:
        """Return the row that a line comes from, which napoleon or a handler may have rewritten."""
        lines = self._lines(path)
        return max(rows, key=lambda row: SequenceMatcher(None, lines[row].strip(), text.strip()).ratio())

    def _occurrences(self, region: _Region, name: str) -> Iterator[Span]:
        """Yield the spans that may be a name, best first. Sphinx has made it absolute, and may lower it."""
        lines, offsets = self._lines(region.path), self._offsets(region.path)
        text, ranked = self._text(region.path), []
        starts = [0, *(separator.end() for separator in re.finditer(r"[./\\](?=\w)", name))] if name else []
        for rank, start in enumerate(starts):
            words = r"\s+".join(map(re.escape, name[start:].split()))
            for match in re.finditer(rf"(?<![\w-]){words}(?![\w-])", text, re.IGNORECASE):
                span = Span(offsets.position(match.start()), offsets.position(match.end()))
                row, is_markup = span.start.line, _is_markup(lines[span.start.line], span.start.column)
                # The lines of an included file can be off by all that the include skips.
                is_telling = (is_markup and not rank) if region.rows else (is_markup or not rank)
                if row in region.rows or (is_telling and not region.is_code):
                    distance = row < region.row - 1, abs(row - region.row)
                    ranked.append((row not in region.rows, rank, not is_markup, distance, span))
        best = min(ranked)[:3] if ranked else None
        return (each[-1] for each in sorted(ranked) if each[:3] == best)


def line_span(lines: list[str], row: int) -> Span:
    """Return the span of a line's text, which is empty for a row past the end."""
    line = "".join(lines[row : row + 1]).rstrip()
    return Span.on_line(row, indent_of(line), len(line))


def _is_markup(line: str, column: int) -> bool:
    """Return whether a word stands in a role, a link or a directive, or on a line of its own."""
    return bool(re.search(r"(?:[`<(|#{]|(?:^|::|\})\s*|(?:^|\s):)[~.!/]*$", line[:column]))


def _block(lines: list[str], first: int) -> range:
    """Return the rows of a paragraph, or of a directive with its content."""
    indent, last = indent_of(lines[first]), first
    fence = re.match(r"\s*(```+|~~~+|:::+)", lines[first])
    for row in range(first + 1, len(lines)):
        if not lines[row].strip():
            continue
        if not fence and row > last + 1 and indent_of(lines[row]) <= indent:
            break
        last = row
        if fence and lines[row].strip() == fence[1]:
            break
    # The line of a title is that of its underline.
    return range(max(first - 1, 0), last + 1)

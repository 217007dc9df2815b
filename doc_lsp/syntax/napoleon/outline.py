"""Where napoleon sees sections begin and end."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from doc_lsp.syntax.napoleon.lines import Lines, MappedLine

_RULE = r"""[-=`:'"~^_*+#<>]{2,}+"""
_UNDERLINE = re.compile(_RULE)
_GOOGLE_TITLE = re.compile(r"[\w\s]++:")
_INDEX = re.compile(r"\.\. index::", re.IGNORECASE)
_ANY_TITLE = re.compile(rf"[\w ]:[^\S\n]*+$|^[^\S\n]*+{_RULE}[^\S\n]*+$|\.\. (?i:index)::", re.MULTILINE)


class NapoleonSection(NamedTuple):
    title: MappedLine
    body: Lines
    gap: Lines
    """The empty lines after a NumPy section that two of them have ended."""

    @property
    def is_index(self) -> bool:
        return bool(_INDEX.match(self.title.text))


def may_have_sections(text: str) -> bool:
    """Return whether a text holds anything that could be a title, whatever the settings."""
    return bool(_ANY_TITLE.search(text))


class Outline:
    """The sections of one style in lines that have no space at their ends."""

    def __init__(self, lines: Lines, titles: Container[str], is_numpy: bool) -> None:
        self._lines = lines
        self._titles = titles
        self._is_numpy = is_numpy

    def __iter__(self) -> Iterator[NapoleonSection | MappedLine]:
        """Yield the sections, and the lines between them."""
        lines, row = self._lines, 0
        while row < len(lines):
            if not (height := self._title_height(row)):
                yield lines[row]
                row += 1
                continue
            start = self._next_text(row + height)
            end = next(stop for stop in range(start, len(lines) + 1) if self._ends(stop, start))
            title = lines[row] if self._is_numpy else lines[row].slice(0, -1)
            row = self._next_text(end)
            yield NapoleonSection(title, lines[start:end], lines[end:row])

    def _next_text(self, row: int) -> int:
        while row < len(self._lines) and not self._lines[row]:
            row += 1
        return row

    def _title_height(self, row: int) -> int:
        """Return how many lines the title takes that starts in a row, or 0 if none does."""
        lines, text = self._lines, self._lines[row].text.lower()
        if self._is_numpy:
            if text in self._titles and row + 1 < len(lines):
                return 2 if _UNDERLINE.fullmatch(lines[row + 1].text) else 0
            return 1 if _INDEX.match(text) else 0
        if text[:-1] not in self._titles or not _GOOGLE_TITLE.fullmatch(text):
            return 0
        body = self._next_text(row + 1)
        return 1 if body < len(lines) and lines[body].indent > lines[row].indent else 0

    def _ends(self, row: int, start: int) -> bool:
        """Return whether the body that starts in one row is over in another."""
        lines = self._lines
        if row == len(lines):
            return True
        if lines[row]:
            return lines[row].indent < lines[start].indent or bool(self._title_height(row))
        return self._is_numpy and row + 1 < len(lines) and not lines[row + 1]

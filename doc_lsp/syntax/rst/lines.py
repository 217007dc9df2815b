"""Lines as docutils sees them, tied to the positions where an editor shows them."""

import re
from collections.abc import Sequence

from doc_lsp.syntax.nodes import Line
from doc_lsp.text import split_lines

# docutils starts a new line at these, and editors do not.
_HIDDEN_BREAK = re.compile("[\x1c-\x1e\x85\u2028\u2029]")


def read_lines(text: str) -> list[Line]:
    raws = split_lines(text.replace("\v", " ").replace("\f", " "))
    if not (_HIDDEN_BREAK.search(text) or text.startswith("\ufeff")):
        return [Line.at(raw, number, 0) for number, raw in enumerate(raws)]
    lines = []
    for number, raw in enumerate(raws):
        column = 0
        if number == 0 and raw.startswith("\ufeff"):
            raw, column = raw[1:], 1
        for piece in _HIDDEN_BREAK.split(raw):
            lines.append(Line.at(piece, number, column))
            column += len(piece) + 1
    return lines


class Indentation:
    """The extent of indented blocks, found without reading any line twice."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._blank = [not line.word.text for line in lines]
        # For each line, the next one that is neither blank nor indented under it.
        self._next = [len(lines)] * len(lines)
        following: list[int] = []
        for index in reversed(range(len(lines))):
            line = lines[index]
            while line.word.text and following and lines[following[-1]].indent > line.indent:
                following.pop()
            if following:
                self._next[index] = following[-1]
            if line.word.text:
                following.append(index)

    def is_blank(self, index: int) -> bool:
        """Return whether a line was written blank. The scanner blanks those it takes out of a block."""
        return self._blank[index]

    def skip_blank(self, index: int) -> int:
        while index < len(self._lines) and not self._lines[index].word.text:
            index = self._next[index] if self._blank[index] else index + 1
        return index

    def block(self, start: int, parent_indent: int) -> tuple[int, int | None]:
        """Return where the lines from `start` stop being deeper than the parent, and their least indent."""
        index, least = self.skip_blank(start), None
        while index < len(self._lines) and self._lines[index].indent > parent_indent:
            least = self._lines[index].indent
            index = self._next[index]
        return index, least


def block_text(lines: Sequence[Line], margin: int | None = None) -> list[str]:
    """Return the lines of a block as docutils hands them on, less a margin or else their least indent."""
    if margin is None:
        margin = min((indent for word, indent in lines if word.text), default=0)
    texts = [(" " * indent + word.text).expandtabs(8)[margin:].rstrip() for word, indent in lines]
    while texts and not texts[-1]:
        texts.pop()
    return texts

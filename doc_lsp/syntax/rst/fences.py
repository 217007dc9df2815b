"""Code blocks that are written as in Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Line, Prose
from doc_lsp.text import Edit, Span, Word

MESSAGE = "This is a code block in Markdown."
_FENCE = re.compile(r"```[\w+-]*")


class CodeFence(NamedTuple):
    opening: Word
    closing: Word
    paragraph: Prose
    """The one in which it opens."""

    @property
    def is_one_paragraph(self) -> bool:
        return self.closing.line <= self.paragraph.phrase.words[-1].line


def code_fences(markup: Markup) -> Iterator[CodeFence]:
    """Yield the fences that open in running text, and that close before any line is indented less."""
    if "```" not in markup.source:
        return
    texts = (prose for prose in markup.prose if not (prose.parent and prose.parent.kind == "parsed-literal"))
    starts = {word: prose for prose in texts if not prose.tentative for word in prose.phrase.words}
    opening = None
    for word in (Line.at(line, row, 0).word for row, line in enumerate(markup.lines) if line.strip()):
        if opening and word.text == "```" and word.column == opening.column:
            yield CodeFence(opening, word, starts[opening])
            opening = None
        elif opening is None or word.column < opening.column:
            opening = word if word in starts and _FENCE.fullmatch(word.text) else None


def as_code_block(markup: Markup, fence: CodeFence) -> Iterator[Edit]:
    """Yield the edits that make a directive of a fence."""
    opening, closing, paragraph = fence
    if paragraph.phrase.words[0] != opening:
        yield Edit(Span.on_line(opening.line, 0, 0), "\n")
    yield Edit(opening.span, f".. code-block:: {opening.text[3:] or 'text'}\n")
    for row in (row for row in range(opening.line + 1, closing.line) if markup.lines[row].strip()):
        yield Edit(Span.on_line(row, opening.column, opening.column), "   ")
    if closing.line + 1 == len(markup.lines):
        yield Edit(Span(Span.on_line(closing.line - 1, 0, len(markup.lines[-2])).end, closing.span.end), "")
        return
    yield Edit(Span.of_lines(closing.line, closing.line), "")
    if markup.lines[closing.line + 1].strip():
        yield Edit(Span.on_line(closing.line + 1, 0, 0), "\n")

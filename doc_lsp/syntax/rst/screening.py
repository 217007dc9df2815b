"""Which stretches of a page may hold a syntax error, so that docutils need not read the rest.

The only errors that reach across the top-level blocks of a page are about titles and names. Inside a block,
docutils objects to unclosed inline markup, to a directive out of shape, to a construct of a rare form, or to
one that starts directly below another which it does not continue. A property test holds us to that.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Block, Form, Line, Passage, Prose
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS
from doc_lsp.syntax.rst.shapes import is_in_shape
from doc_lsp.syntax.tokens import Inline, Token

_NUMBER = re.compile(r"(\(?)(\d{1,9}|#)([.)])")


class Stretch(NamedTuple):
    """Top-level blocks with no blank line between them, and all that is nested in them."""

    lines: list[Line]
    blocks: int
    margin: int = 0

    @property
    def text(self) -> str:
        lines = (" " * (indent - self.margin) + word.text for word, indent in self.lines)
        return "\n".join(line.expandtabs(8).rstrip() for line in lines)


def unclosed(markup: Markup) -> list[tuple[Prose, list[Token]]]:
    """Return the paragraphs with unclosed inline markup: more than are ever reported, but not all."""
    texts = (prose for prose in markup.prose if prose.dialect is Dialect.RST and not prose.tentative)
    found = ((prose, [token for token in prose.tokens if token.kind is Inline.BROKEN]) for prose in texts)
    return list(islice(((prose, broken) for prose, broken in found if broken), 10 * MAX_PROBLEMS))


def suspects(markup: Markup) -> list[Stretch]:
    rows = {block.line.word.line for passage in markup.passages for block in _doubtful(passage.blocks)}
    directives = (d for d in markup.directives if d.dialect is Dialect.RST and not d.tentative)
    rows |= {directive.name.line for directive in directives if not is_in_shape(directive)}
    rows |= {prose.phrase.words[0].line for prose, _ in unclosed(markup)}
    ordered = sorted(rows)
    return (
        [stretch for passage in markup.passages for stretch in _stretches(passage, ordered)] if rows else []
    )


def _stretches(passage: Passage, rows: list[int]) -> list[Stretch]:
    """Return the stretches that hold any of these rows."""
    lines, blocks, margin = passage
    rows = rows[bisect_left(rows, passage.rows.start) : bisect_left(rows, passage.rows.stop)]
    if not (rows and blocks) or (blocks[0].parent and blocks[0].parent.hides_content):
        return []
    # A block that starts a line at the margin, below a blank one, owes nothing to what came before.
    starts = [
        number
        for number, block in enumerate(blocks)
        if number == 0 or (block.line.indent == margin and not block.touches)
    ]
    found = {bisect_right(starts, row, key=lambda number: blocks[number].line.word.line) - 1 for row in rows}
    ends = [*starts[1:], len(blocks)]
    indexes = [*(block.index for block in blocks), len(lines)]
    return [
        Stretch(lines[indexes[start] : indexes[end]], sum(block.size for block in blocks[start:end]), margin)
        for start, end in ((starts[at], ends[at]) for at in sorted(found))
    ]


def _doubtful(blocks: list[Block]) -> Iterator[Block]:
    around: list[Block] = []
    previous = None
    for block in blocks:
        indent, sibling = block.line.indent, None
        while around and (around[-1].inner is None or indent < around[-1].inner):
            sibling = around.pop()
        is_plain = block.form is not Form.OTHER and "\t" not in block.line.word.text
        if block.touches and previous:
            is_first = bool(around) and around[-1] is previous
            is_plain &= is_first or previous.form is Form.TITLE or _continues(sibling, block)
        if not (is_plain or (block.parent and block.parent.hides_content)):
            yield block
        around.append(previous := block)


def _continues(above: Block | None, block: Block) -> bool:
    """Return whether the two are items of one list."""
    if above is None or above.line.indent != block.line.indent or above.form is not block.form:
        return False
    first, second = above.line.word.text, block.line.word.text
    if block.form is Form.ENUMERATED and (one := _NUMBER.match(first)) and (other := _NUMBER.match(second)):
        following = "#" if one[2] == "#" else str(int(one[2]) + 1)
        return other.groups() == (one[1], following, one[3])
    return block.form in (Form.TERM, Form.FIELD, Form.EXPLICIT) or (
        block.form is Form.BULLET and first[0] == second[0]
    )

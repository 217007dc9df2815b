"""The Google and NumPy sections of a docstring, with their places.

docstring-parser would drop sections it does not know, such as torch's `Shape:`, and all text after `Args:`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from doc_lsp.text import Word, indent_of, split_lines

PARAMETER_SECTIONS = frozenset(
    "args, arguments, parameters, params, other parameters, keyword args, keyword arguments".split(", ")
)
NAME_SECTIONS = PARAMETER_SECTIONS | {"attributes", "methods", "receives", "variables"}
"""The sections whose items start with a name."""
TYPE_SECTIONS = frozenset({"returns", "return", "yields", "yield", "raises", "warns"})
"""The sections whose items may be a type alone."""

KNOWN_SECTIONS = NAME_SECTIONS | TYPE_SECTIONS
_GOOGLE_TITLE = re.compile(rf"[A-Z][a-z]+(?: [A-Za-z]+)?::?|(?i:{'|'.join(sorted(KNOWN_SECTIONS))}):")
_GOOGLE_ITEM = re.compile(r"(?P<name>[\w*\\.\[\], |]++)(?:\((?P<type>.*?)\) *+)?:(?: +|$)")
_NUMPY_ITEM = re.compile(r"(?P<name>.+?)(?:(?<! ) ++: *+(?P<type>.*))?$")


class SectionItem(NamedTuple):
    lines: Sequence[Word]
    """Its first line, and those indented under it."""
    name: Word | None = None
    """None for a line that has not the form of an item."""
    type: Word | None = None
    text: str = ""
    """What follows them on the first line."""


class DocstringSection(NamedTuple):
    title: str
    """It ends in a colon if the body is a literal block, as under `Example::`."""
    is_numpy: bool
    rows: range
    """Where it stands among the lines that were given, with its title."""
    body: Sequence[Word]

    @property
    def items(self) -> Iterator[SectionItem]:
        starts = [index for index, line in enumerate(self.body) if line.text[:1].strip()]
        for start, end in pairwise([*starts, len(self.body)]):
            head, lines = self.body[start], self.body[start:end]
            item = (_NUMPY_ITEM if self.is_numpy else _GOOGLE_ITEM).match(head.text)
            if item is None or head.text.startswith(("..", ":", "- ", "* ")):
                yield SectionItem(lines)
            else:
                type = head.group(item, "type") if item["type"] else None
                yield SectionItem(lines, head.group(item, "name").strip(), type, head.text[item.end() :])


def docstring_lines(docstring: str) -> list[Word]:
    return [Word(line.rstrip(), row, 0) for row, line in enumerate(split_lines(docstring))]


def dedented(lines: Sequence[Word]) -> list[Word]:
    margin = min((indent_of(line.text) for line in lines if line.text), default=0)
    return [line.slice(margin) for line in lines]


def read_sections(lines: Sequence[Word]) -> Iterator[DocstringSection]:
    """Yield the sections in lines that have neither the docstring's margin nor space at their ends."""
    texts = [*(line.text for line in lines), ""]

    def is_numpy_title(row: int) -> bool:
        rule = r"-{3,}|={3,}" if texts[row].lower() in KNOWN_SECTIONS else r"-{3,}"
        return texts[row][:1].isalpha() and bool(re.fullmatch(rule, texts[row + 1]))

    def ends_numpy_section(row: int) -> bool:
        text = texts[row]
        is_google = text[:1].isupper() and text.lower()[:-1] in KNOWN_SECTIONS and text[-1] == ":"
        return (is_google and not texts[row - 1]) or is_numpy_title(row)

    start = 0
    while start < len(lines):
        end = start + 1
        if is_numpy_title(start):
            end = next(filter(ends_numpy_section, range(start + 2, len(lines))), len(lines))
            yield DocstringSection(texts[start], True, range(start, end), lines[start + 2 : end])
        elif _GOOGLE_TITLE.fullmatch(texts[start]):
            end = next((row for row in range(end, len(lines)) if texts[row][:1].strip()), len(lines))
            yield DocstringSection(
                texts[start][:-1], False, range(start, end), dedented(lines[start + 1 : end])
            )
        start = end

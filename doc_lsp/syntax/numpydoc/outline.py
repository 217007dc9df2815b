"""The parts into which numpydoc cuts a docstring. It only looks for a title at the top of a paragraph."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from doc_lsp.syntax.docstring_sections import dedented
from doc_lsp.text import Word

NAMED_LISTS = ("Parameters", "Other Parameters", "Attributes", "Methods")
"""The sections in which an entry without ` : ` is a name."""
TYPED_LISTS = ("Returns", "Yields", "Receives", "Raises", "Warns")
"""Those in which it is a type."""
TITLES = (*NAMED_LISTS, *TYPED_LISTS, "Warnings", "See Also", "Notes", "References", "Examples")
EXTENDED_SUMMARY = "Extended Summary"
UNTITLED = ("Signature", "Summary", EXTENDED_SUMMARY)
"""The parts that need no title, though numpydoc knows one for each."""
INDEX = ".. index::"

_SIGNATURE = re.compile(r"(?:[\w., ]++=)?\s*+[\w.]++\(.*\)")

Paragraph = list[Word]


class TitledPart(NamedTuple):
    title: Word
    underline: Word | None
    """None below an index directive, which starts a part as a title does."""
    body: list[Word]

    @property
    def name(self) -> str:
        return INDEX if self.title.text.startswith(INDEX) else section_name(self.title.text)


class DocstringOutline(NamedTuple):
    paragraphs: list[Paragraph]
    summary: list[Word]
    extended_summary: list[Word]
    parts: list[TitledPart]

    def body_of(self, name: str) -> list[Word]:
        return next((part.body for part in reversed(self.parts) if part.name == name), [])


def read_outline(lines: Sequence[Word], dedents: bool = True) -> DocstringOutline:
    """Cut up a docstring. With `dedents`, each part loses its margin, as it does since numpydoc 1.11."""
    lines = dedented([line if line.text.strip() else line.slice(0, 0) for line in lines])
    paragraphs = [list(run) for is_text, run in groupby(lines, lambda line: bool(line.text)) if is_text]
    groups: list[list[Paragraph]] = [[]]
    for paragraph in paragraphs:
        groups += [[]] if is_titled(paragraph) else []
        groups[-1].append(paragraph)
    # A signature is only kept as the summary if a title comes next.
    lead, last = groups[0], len(groups[0]) - (len(groups) > 1)
    start = next((at for at, each in enumerate(lead) if at == last or not _is_signature(each)), len(lead))
    summary, *texts = map(_joined, (lead[start : start + 1], lead[start + 1 :], *groups[1:]))
    extended, *titled = map(dedented, texts) if dedents else texts
    return DocstringOutline(paragraphs, summary, extended, list(map(_part, titled)))


def section_name(title: str) -> str:
    return " ".join(map(str.capitalize, title.split(" ")))


def is_titled(paragraph: Paragraph) -> bool:
    title, below = paragraph[0].text.strip(), paragraph[1].text.strip() if paragraph[1:] else ""
    return title.startswith(INDEX) or below.startswith(("-" * len(title), "=" * len(title)))


def trimmed(lines: Sequence[Word]) -> list[Word]:
    """Return some lines without the blank ones at their ends."""
    rows = [row for row, line in enumerate(lines) if line.text]
    return list(lines[rows[0] : rows[-1] + 1]) if rows else []


def _is_signature(paragraph: Paragraph) -> bool:
    return bool(_SIGNATURE.fullmatch(" ".join(line.text.strip() for line in paragraph)))


def _joined(paragraphs: Sequence[Paragraph]) -> list[Word]:
    """Return the lines of some paragraphs, with one blank line between each two."""
    return [line for each in paragraphs for line in (*each, Word("", each[-1].line + 1, 0))][:-1]


def _part(lines: list[Word]) -> TitledPart:
    title = lines[0].strip()
    if title.text.startswith(INDEX):
        return TitledPart(title, None, lines[1:])
    return TitledPart(title, lines[1].strip(), trimmed(lines[2:]))

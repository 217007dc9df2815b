"""The entries in numpydoc's lists of parameters, and in its See Also section."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from doc_lsp.syntax.docstring_sections import dedented
from doc_lsp.syntax.numpydoc.outline import trimmed
from doc_lsp.text import Word

_PLAIN_NAME = r"[A-Za-z0-9_.-]++"
_NAME = rf":(?:py:)?\w++:`(?:~\w++\.)?{_PLAIN_NAME}`|{_PLAIN_NAME}"
SEE_ALSO_LINE = re.compile(
    rf"\s*+(?P<names>(?:{_NAME})(?:,\s++(?:{_NAME}))*+)(?P<stop>[,.])?(?:\s*+:(?:\s++(?P<text>.+))?)?\s*+"
)


class ListEntry(NamedTuple):
    name: Word | None
    type: Word | None
    description: list[Word]


class SeeAlsoEntry(NamedTuple):
    line: Word
    names: list[Word]
    """Each with its role, if it has one. There is none in a line that numpydoc rejects."""
    description: list[Word]


def list_entries(body: Sequence[Word], is_typed: bool) -> Iterator[ListEntry]:
    """Yield a section's entries. With `is_typed`, one without ` : ` is a type, and otherwise a name."""
    lines = dedented(body)
    starts = [row for row, line in enumerate(lines) if row == 0 or line.text[:1].strip()]
    for start, end in pairwise([*starts, len(lines)]):
        head, description = lines[start].strip(), trimmed(dedented(lines[start + 1 : end]))
        if (colon := head.text.find(" : ")) >= 0:
            yield ListEntry(head.slice(0, colon).strip(), head.slice(colon + 3), description)
        else:
            word = head.slice(0, len(head.text.removesuffix(" :"))).strip()
            yield ListEntry(None, word, description) if is_typed else ListEntry(word, None, description)


def see_also_entries(body: Sequence[Word]) -> list[SeeAlsoEntry]:
    entries: list[SeeAlsoEntry] = []
    for line in (line for line in dedented(body) if line.text):
        match = SEE_ALSO_LINE.fullmatch(line.text)
        description = [line.group(match, "text")] if match and match["text"] else []
        if description or not line.text.startswith(" "):
            names = line.group(match, "names").find_all(_NAME) if match else []
            entries.append(SeeAlsoEntry(line, names, description))
        elif entries:
            entries[-1].description.append(line.strip())
    return entries

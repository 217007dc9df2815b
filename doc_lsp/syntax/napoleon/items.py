"""The names, types and descriptions that napoleon reads in a section."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from doc_lsp.syntax.napoleon.lines import BLANK, Lines, MappedLine, joined, line_of, without_margin

# A colon in a role, a literal, a `:meta:` field or a link with a target parts nothing.
_MARKUP = re.compile(
    r":[^\W_]++(?:[-_+:.][^\W_]++)*:`.+?`|``.+?``|:meta .+:.*|`.[^<]*+<.*?>`",
    re.ASCII,
)
_LONE_COLON = re.compile(r"(?<!:):(?!:)")
_MAX_HEAD = 1000
"""How far into a line a colon is looked for, since the search takes more than linear time."""


class NapoleonItem(NamedTuple):
    name: MappedLine
    type: MappedLine
    description: Lines


def split_at_colon(line: MappedLine) -> tuple[MappedLine, MappedLine | None]:
    """Return what stands before the first colon and, if there is one, after it."""
    head = line.text[:_MAX_HEAD]
    bounds = [0, *(bound for markup in _MARKUP.finditer(head) for bound in markup.span()), len(head)]
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        if colon := _LONE_COLON.search(head[start:end]):
            return line.slice(0, start + colon.start()).strip(), line.slice(start + colon.end()).strip()
    return line.strip(), None


def google_items(body: Lines, has_types: bool) -> Iterator[NapoleonItem]:
    """Yield the items of the form `name (type): description`."""
    for head, rest in _entries(body):
        name, text = split_at_colon(head)
        type, opening, closing = BLANK, name.text.find("(", 1), name.text.rfind(")")
        if has_types and 0 < opening < closing and (type := name.slice(opening + 1, closing).strip()):
            name = name.slice(0, opening).strip()
        yield NapoleonItem(_escaped(name), type, [text or BLANK, *rest])


def google_result(body: Lines) -> NapoleonItem:
    """Return the one item of a section such as Returns, which has the form `type: description`."""
    first, *rest = without_margin(body)
    type, text = split_at_colon(first)
    if text is None:
        return NapoleonItem(BLANK, BLANK, [first, *rest])
    return NapoleonItem(BLANK, type, [text, *rest] if text else rest)


def numpy_items(body: Lines, has_types: bool) -> Iterator[NapoleonItem]:
    """Yield the items of the form `name : type`, whose description is indented below."""
    for head, rest in _entries(body):
        name, type = split_at_colon(head) if has_types else (head.strip(), None)
        if "*" in name.text:
            name = joined(", ", map(_escaped, name.split(", ")))
        yield NapoleonItem(name, type or BLANK, rest)


def _entries(body: Lines) -> Iterator[tuple[MappedLine, Lines]]:
    heads = [row for row, line in enumerate(body) if line and line.indent == body[0].indent]
    for start, end in pairwise([*heads, len(body)]):
        yield body[start], without_margin(body[start + 1 : end])


def _escaped(name: MappedLine) -> MappedLine:
    if name.text.startswith("**"):
        return line_of("\\", name.slice(0, 1), "\\", name.slice(1))
    return line_of("\\", name) if name.text.startswith("*") else name

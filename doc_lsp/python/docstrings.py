"""Where the docstrings of a Python file are.

`ast` would refuse the half-typed files that an editor sends, and takes five times as long.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from doc_lsp.python.tokens import TOKEN, quote_of
from doc_lsp.text import indent_of

DOC_COMMENT = re.compile(r"\s*#: ?(.*)")
_DEFINITION = re.compile(r"[ \t]*+(?:async\s+)?(?P<keyword>class|def)\s+(?P<name>\w+)")
_ASSIGNMENT = re.compile(
    r"(?!(?:else|try|finally|except)\b)(?:type\s+|self\.)?(?P<name>[\w.]+)\s*(?:=(?!=)|:)"
)
_LEAD = re.compile(r"(?P<assigned>(?:(?P<object>\w+)\.)?__doc__\s*\+?=\s*)?(?P<prefix>[rRuU]?)")


class Enclosing(NamedTuple):
    name: str
    is_class: bool
    indent: int


class Quoting(Enum):
    PLAIN = auto()
    RAW = auto()
    COMMENT = auto()


class Docstring(NamedTuple):
    start: int
    end: int
    """Offsets of the text between the quotes, or from after the first `#:` to the end of the last."""
    owners: tuple[Enclosing, ...]
    """The definitions around it, outermost first."""
    quoting: Quoting
    attribute: str = ""
    """The variable that it documents, if it is not about the last of its owners."""

    @property
    def names(self) -> tuple[str, ...]:
        """Return the name of its object within the module. An attribute of `self` is one of the class."""
        owners = self.owners
        if self.attribute and owners and not owners[-1].is_class:
            owners = owners[:-1]
        return (*(owner.name for owner in owners), *filter(None, [self.attribute]))


class _Statement(NamedTuple):
    indent: int
    code: str
    """Up to its first string."""
    string: re.Match[str] | None
    """That string, if nothing follows it."""
    comment: tuple[int, int] | None
    """The offsets of the `#:` comment beside it, or else of those above it."""


def _statements(text: str) -> Iterator[_Statement]:
    start, depth, first, comment = 0, 0, None, None
    above: tuple[int, int] | None = None
    text += "\n"
    for token in TOKEN.finditer(text):
        kind = token.lastgroup
        depth = max(depth + (kind == "open") - (kind == "close"), 0)
        if kind == "string":
            first = first or token
        elif kind == "comment" and not depth:
            comment = token
        # A definition also ends a statement whose bracket was left open.
        elif kind == "end" and (not depth or _DEFINITION.match(text, token.end())):
            end = comment.start() if comment else token.start()
            code = text[start : first.start() if first else end].lstrip("\ufeff")
            note = comment and DOC_COMMENT.match(text, comment.start(), comment.end())
            if first or code.strip():
                is_last = first and not text[first.end() : end].strip()
                beside = note.span(1) if note else above
                yield _Statement(indent_of(code), code.strip(), first if is_last else None, beside)
                note = None
            above = ((above or note.span(1))[0], note.end()) if note else None
            start, depth, first, comment = token.end(), 0, None, None


def find_docstrings(text: str) -> Iterator[Docstring]:
    """Yield the docstrings of the module, its classes and functions, and those of its assignments."""
    owners: list[Enclosing] = []
    is_expected, attribute = True, ""
    for indent, code, string, comment in _statements(text):
        while owners and owners[-1].indent >= indent:
            owners.pop()
            is_expected = False
        if definition := _DEFINITION.match(code):
            owners.append(Enclosing(definition["name"], definition["keyword"] == "class", indent))
            # A docstring can share the line of its definition.
            code, is_expected, attribute = code.rpartition(":")[2].strip(), True, ""
            if not string:
                continue
        lead = _LEAD.fullmatch(code) if string else None
        if string and lead and (is_expected or lead["assigned"]):
            quote = quote_of(string[0])
            start, end = string.start() + len(quote), string.end() - len(quote)
            if start <= end and string[0].endswith(quote):
                quoting = Quoting.RAW if lead["prefix"].lower() == "r" else Quoting.PLAIN
                name = (lead["object"] or "") if lead["assigned"] else attribute
                yield Docstring(start, end, tuple(owners), quoting, name)
        assignment = _ASSIGNMENT.match(code) if not (lead and lead["assigned"]) else None
        is_documentable = not owners or owners[-1].is_class or code.startswith("self.")
        attribute = assignment["name"] if assignment and is_documentable else ""
        is_expected = bool(attribute)
        if attribute and comment:
            yield Docstring(*comment, tuple(owners), Quoting.COMMENT, attribute)

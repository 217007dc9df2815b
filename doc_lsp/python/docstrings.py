"""Where the docstrings of a Python file are.

`ast` would refuse the half-typed files that an editor sends, and takes five times as long.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.python.tokens import TOKEN, quote_of
from doc_lsp.text import indent_of

_DEFINITION = re.compile(r"[ \t]*+(?:async\s+)?(?P<keyword>class|def)\s+(?P<name>\w+)")
_ASSIGNMENT = re.compile(r"(?!(?:else|try|finally|except)\b)[\w.]+\s*(?:=(?!=)|:)")
_LEAD = re.compile(r"(?P<assigned>(?:\w+\.)?__doc__\s*\+?=\s*)?(?P<prefix>[rRuU]?)")


class Enclosing(NamedTuple):
    name: str
    is_class: bool
    indent: int


class Docstring(NamedTuple):
    start: int
    end: int
    """Offsets of the text between the quotes."""
    owners: tuple[Enclosing, ...]
    """The definitions around it, outermost first."""
    is_raw: bool


class _Statement(NamedTuple):
    indent: int
    code: str
    """Up to its first string."""
    string: re.Match[str] | None
    """That string, if nothing follows it."""


def _statements(text: str) -> Iterator[_Statement]:
    start, depth, first, comment = 0, 0, None, None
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
            if first or code.strip():
                is_last = first and not text[first.end() : end].strip()
                yield _Statement(indent_of(code), code.strip(), first if is_last else None)
            start, depth, first, comment = token.end(), 0, None, None


def find_docstrings(text: str) -> Iterator[Docstring]:
    """Yield the docstrings of the module, its classes and functions, and those below an assignment."""
    owners: list[Enclosing] = []
    is_expected = True
    for indent, code, string in _statements(text):
        while owners and owners[-1].indent >= indent:
            owners.pop()
            is_expected = False
        if definition := _DEFINITION.match(code):
            owners.append(Enclosing(definition["name"], definition["keyword"] == "class", indent))
            # A docstring can share the line of its definition.
            code, is_expected = code.rpartition(":")[2].strip(), True
            if not string:
                continue
        lead = _LEAD.fullmatch(code) if string else None
        if string and lead and (is_expected or lead["assigned"]):
            quote = quote_of(string[0])
            start, end = string.start() + len(quote), string.end() - len(quote)
            if start <= end and string[0].endswith(quote):
                yield Docstring(start, end, tuple(owners), lead["prefix"].lower() == "r")
        is_documentable = not owners or owners[-1].is_class or code.startswith("self.")
        is_expected = is_documentable and bool(_ASSIGNMENT.match(code))

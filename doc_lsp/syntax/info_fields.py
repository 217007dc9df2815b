"""The types in the info fields of a Python description, and the parts of each that Sphinx links."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.syntax.nodes import Field, FieldList, Phrase
from doc_lsp.syntax.rst.inline import plain_text, tokens
from doc_lsp.syntax.tokens import Inline

_PARAMETERS = dict.fromkeys(("param", "parameter", "arg", "argument"), "parameter")
_VARIABLES = dict.fromkeys(("var", "ivar", "cvar"), "variable")
_KEYWORDS = ("keyword", "kwarg", "kwparam")
_RAISES = ("raises", "raise", "exception", "except")
# The list that each field adds an item to, or gives a type in. Napoleon lists keywords apart.
_ITEMS = {
    False: _PARAMETERS | _VARIABLES | dict.fromkeys(_KEYWORDS, "parameter"),
    True: _PARAMETERS | _VARIABLES | dict.fromkeys(_KEYWORDS, "keyword"),
}
_TYPES = {
    False: {"type": "parameter", "vartype": "variable", "paramtype": "parameter"},
    True: {"type": "parameter", "vartype": "variable", "paramtype": "keyword", "kwtype": "keyword"},
}
_SEPARATOR = re.compile(r"[][(),](?:\s*+o[rf]\s)?|(?<=\s)o[rf](?=\s)|\||\.\.\.")
_ADDRESS = re.compile(r"\w@\w|\b(?:https?|ftp|file|mailto|data|urn|tel):\S", re.IGNORECASE)


class FieldType(NamedTuple):
    phrase: Phrase
    role: str = "py:class"
    is_linked: bool = True
    """False if it holds markup, which leaves the links to the author, or if Sphinx drops it."""
    keeps_roles: bool = False
    """Whether the roles in it reach the page."""


def field_types(fields: FieldList, napoleon: bool) -> Iterator[FieldType]:
    items, types = _ITEMS[napoleon], _TYPES[napoleon]
    described: set[tuple[str, str]] = set()
    given: list[tuple[tuple[str, str], FieldType]] = []
    for field in fields.fields:
        kind, *words = field.name.find_all(r"\S+") or [field.name]
        argument = Phrase((field.name.slice(len(kind.text)).strip(),))
        if kind.text in items and words:
            described.add(key := (items[kind.text], plain_text(words[-1].text)))
            if words[1:]:
                given.append((key, _in_name(argument.slice(0, len(argument.text) - len(words[-1].text)))))
        elif kind.text in _RAISES and words:
            yield _in_name(argument, "py:exc")
        elif field.body and kind.text in types and words:
            type = _in_body(field)._replace(keeps_roles=field.is_paragraph)
            given.append(((types[kind.text], plain_text(argument.text)), type))
        elif field.body and (kind.text in types or kind.text == "rtype") and not words:
            yield _in_body(field)
    last = dict(given)
    for key, type in given:
        # Sphinx drops the type of what no field describes.
        yield type if key in described and last[key] is type else FieldType(type.phrase, is_linked=False)


def _in_name(phrase: Phrase, role: str = "py:class") -> FieldType:
    """Return a type in a field's name, of which Sphinx takes the text without its markup."""
    phrase = phrase.strip()
    found = [token for token in tokens(phrase.text) if token.kind is not Inline.BROKEN]
    if len(found) == 1 and found[0].whole == (0, len(phrase.text)):
        return FieldType(phrase.slice(*found[0].content), role)
    return FieldType(phrase, role, is_linked=not found)


def _in_body(field: Field) -> FieldType:
    phrase = Phrase(field.body)
    has_markup = any(tokens(phrase.text)) or _ADDRESS.search(phrase.text)
    return FieldType(phrase, is_linked=field.is_paragraph and not has_markup, keeps_roles=True)


def linked_words(type: Phrase) -> Iterator[Phrase]:
    """Yield what stands between brackets, commas, bars, `or` and `of`, up to the first `Literal`."""
    start = 0
    for end, following in (*(mark.span() for mark in _SEPARATOR.finditer(type.text)), (len(type.text), 0)):
        part = type.slice(start, end).strip()
        if part.value:
            yield part
        if part.text in ("Literal", "typing.Literal", "~typing.Literal"):
            return
        start = following

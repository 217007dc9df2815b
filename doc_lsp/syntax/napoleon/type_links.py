"""The markup that `napoleon_preprocess_types` puts into a type such as `list of int, optional`."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from doc_lsp.syntax.napoleon.lines import MappedLine, line_of
from doc_lsp.syntax.napoleon.settings import NapoleonSettings

ROLE = re.compile(r"(?::[^\W_]++(?:[-_+:.][^\W_]++)*:)?`.+?`", re.ASCII)
_TOKEN = re.compile(r""",?\s(?:or|and)\s|\s(?:of|to)\s|[:,]\s|[{}]|"(?:\\"|[^"])*"|'(?:\\'|[^'])*'""")
_DEFAULT = re.compile(r"default\W", re.ASCII)
_KEYWORDS = ("optional", "default")
_CONSTANTS = ("None", "True", "False", "Ellipsis")


class OpenValue(NamedTuple):
    token: MappedLine
    lacks: str


def linked_type(type: MappedLine, settings: NapoleonSettings, is_numpy: bool) -> MappedLine:
    if not (type and settings.preprocess_types):
        return type
    if tokens := _linked_tokens(type, settings, is_numpy):
        return line_of(*(_marked(token, settings) for token in tokens))
    # Older versions take a Google type as one name.
    if (alias := settings.alias_of(type.text)) is not None:
        return type.replaced(alias)
    return line_of(":py:obj:`" if type.text == "None" else ":py:class:`", type, "`")


def open_values(type: MappedLine, settings: NapoleonSettings, is_numpy: bool) -> Iterator[OpenValue]:
    """Yield the sets and strings in a type that lack one end, of which napoleon warns."""
    for token in _linked_tokens(type, settings, is_numpy):
        first, last = token.text[0], token.text[-1]
        if " " in (first, last) or first + last in ("{}", "''", '""'):
            continue
        if first == "{" or last == "}":
            yield OpenValue(token, "closing brace" if first == "{" else "opening brace")
        elif first in "'\"" or last in "'\"":
            yield OpenValue(token, "closing quote" if first in "'\"" else "opening quote")


def _linked_tokens(type: MappedLine, settings: NapoleonSettings, is_numpy: bool) -> list[MappedLine]:
    is_split = settings.preprocess_types and (is_numpy or settings.sphinx_version >= (8, 2))
    return list(_with_whole_sets(_tokens(type))) if is_split else []


def _tokens(type: MappedLine) -> Iterator[MappedLine]:
    bounds = [0, *(bound for token in _TOKEN.finditer(type.text) for bound in token.span()), len(type.text)]
    for token in (type.slice(start, end) for start, end in pairwise(bounds)):
        if _DEFAULT.match(token.text):
            yield from filter(None, (token.slice(0, 7), line_of(" "), token.slice(8)))
        elif token:
            yield token


def _with_whole_sets(tokens: Iterable[MappedLine]) -> Iterator[MappedLine]:
    """Yield the tokens, with each set of values as one. A keyword ends a set that was left open."""
    members: list[MappedLine] = []
    comma: list[MappedLine] = []
    depth = 0
    for token in tokens:
        if not depth and token.text != "{":
            yield token
        elif token.text == ", ":
            comma = [token]
        elif token.text in _KEYWORDS:
            yield from (line_of(*members), *comma, token)
            members, comma, depth = [], [], 0
        elif token.text.strip():
            members += (*comma, token)
            comma, depth = [], depth + (token.text == "{") - (token.text == "}")
            if not depth:
                yield line_of(*members)
                members = []
    if members:
        yield line_of(*members)


def _marked(token: MappedLine, settings: NapoleonSettings) -> MappedLine:
    text = token.text
    if " " in (text[0], text[-1]):
        return token
    if text[0] in "{'\"" or text[-1] in "}'\"" or _is_number(text):
        return line_of("``", token, "``")
    if text in _KEYWORDS:
        return line_of("*", token, "*")
    if not ROLE.match(text) and (alias := settings.alias_of(text)) is not None:
        token = token.replaced(alias)
    if ROLE.match(token.text):
        return token
    if token.text == "...":
        return line_of(f":{settings.domain}obj:`", token, " <Ellipsis>`")
    return line_of(f":{settings.domain}{'obj' if token.text in _CONSTANTS else 'class'}:`", token, "`")


def _is_number(text: str) -> bool:
    try:
        complex(text)
    except ValueError:
        return False
    return True

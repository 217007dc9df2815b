"""The signatures of `py:function` and its relatives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Word

_SIGNATURE = re.compile(r"([\w.]*\w)\s*(?:\[.*\])?(?:\(.*\)(?:\s*->.*)?)?")
_MAX_LENGTH = 2_000


class Signature(NamedTuple):
    name: Word
    text: str

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(self.name.text.split("."))


def read_signatures(directive: Directive) -> list[Signature]:
    """Return the signatures that Sphinx can parse. Several of one name describe it once."""
    firsts: dict[str, Signature] = {}
    for word, text in _joined(directive.arguments):
        head = text if len(text) < _MAX_LENGTH else text.partition("(")[0][:_MAX_LENGTH]
        if match := _SIGNATURE.fullmatch(head):
            firsts.setdefault(match[1], Signature(Word(match[1], word.line, word.column), text))
    return list(firsts.values())


def within(cls: tuple[str, ...], path: tuple[str, ...]) -> tuple[str, ...]:
    """Return the name of what is described in the body of a class, whether or not it is a member."""
    return path if path[:-1][: len(cls)] == cls else cls + path


def _joined(lines: list[Word]) -> Iterator[tuple[Word, str]]:
    """Yield the signatures, which stand one to a line unless a backslash joins it to the next."""
    groups: list[list[Word]] = []
    for word in lines:
        if groups and groups[-1][-1].text.endswith("\\"):
            groups[-1].append(word)
        else:
            groups.append([word])
    return ((words[0], "".join(word.text.removesuffix("\\") for word in words)) for words in groups)

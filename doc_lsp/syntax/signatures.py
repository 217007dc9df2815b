"""The signatures of `py:function` and its relatives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.syntax.nodes import Directive, Phrase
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
    for signature in joined_signatures(directive):
        word, text = signature.words[0], signature.text.replace("\n", "")
        head = text if len(text) < _MAX_LENGTH else text.partition("(")[0][:_MAX_LENGTH]
        if match := _SIGNATURE.fullmatch(head):
            firsts.setdefault(match[1], Signature(Word(match[1], word.line, word.column), text))
    return list(firsts.values())


def within(cls: tuple[str, ...], path: tuple[str, ...]) -> tuple[str, ...]:
    """Return the name of what is described in the body of a class, whether or not it is a member."""
    return path if path[:-1][: len(cls)] == cls else cls + path


def joined_signatures(directive: Directive) -> Iterator[Phrase]:
    """Yield the signatures, which stand one to a line unless a backslash joins it to the next."""
    groups: list[list[Word]] = []
    for word in directive.arguments:
        if groups and groups[-1][-1].text.endswith("\\"):
            groups[-1].append(word)
        else:
            groups.append([word])
    for words in groups:
        yield Phrase(tuple(word._replace(text=word.text.removesuffix("\\")) for word in words))

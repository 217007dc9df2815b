"""What a class page says, whether it is HTML or text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from doc_lsp.java.javadoc.members import ANNOTATION, PACKAGE_PREFIX, JavaMember
from doc_lsp.render.html import Node

_STRING_OR_PACKAGE = re.compile(rf'("(?:[^"\\]|\\.)*+"?)|(?<![\w.]){PACKAGE_PREFIX}')


class DamageError(Exception):
    """A file cannot be used. The message is the cause, in a few words."""


@dataclass(slots=True)
class ClassPage:
    """All that checking a link needs, without the page's text."""

    name: str
    """Dotted for a nested type."""
    package: str
    members: list[JavaMember] = field(default_factory=list)
    nested: dict[str, str] = field(default_factory=dict)
    """Own and inherited nested types: the simple name, and as much of the full name as the page gives."""
    anchors: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    """The names before a parenthesis in a page of text. One may be a method that was not recognised."""
    cut_short: bool = False


@dataclass(frozen=True, slots=True)
class Details:
    """What a page says about one package, type or member."""

    line: int = 0
    signature: str = ""
    deprecation: Sequence[Node] = ()
    description: Sequence[Node] = ()


def tidy_signature(text: str) -> str:
    """Spell a signature alike for all JDKs, with simple names and each leading annotation on its own line."""
    text = _STRING_OR_PACKAGE.sub(lambda match: match[1] or "", " ".join(text.split()))
    text = re.sub(r'("[^"]*")|, ?', lambda match: match[1] or ", ", text)
    lines = []
    while annotation := ANNOTATION.match(text):
        lines.append(re.sub(r"\(value=(?=[^=]*$)", "(", annotation[0]))
        text = text[annotation.end() :].removeprefix(" ")
    return "\n".join([*lines, text])

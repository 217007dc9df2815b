"""The tokens of inline markup, and the escapes and titles in them, for any format."""

import re
from enum import Enum, auto
from typing import NamedTuple

_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)


class Inline(Enum):
    EMPHASIS = auto()
    LITERAL = auto()
    INTERPRETED = auto()
    LINK = auto()
    ANONYMOUS_LINK = auto()
    FOOTNOTE = auto()
    TARGET = auto()
    SUBSTITUTION = auto()
    BROKEN = auto()
    """A start-string that nothing closes, or a role with a second role or a link's underscore."""


class Token(NamedTuple):
    kind: Inline
    whole: tuple[int, int]
    content: tuple[int, int]
    role: tuple[int, int] | None = None


def masked(text: str) -> str:
    """Return the text with a NUL in place of each backslash that escapes."""
    return _ESCAPE.sub("\0\\1", text) if "\\" in text else text


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[1].strip(), text)


def title_end(text: str) -> int | None:
    """Return where the `<` of `title <target>` stands, if the text has that form."""
    text = masked(text)
    bracket = re.compile(r"(?<!\0)<").search(text, 1) if text.endswith(">") else None
    return bracket.start() if bracket else None

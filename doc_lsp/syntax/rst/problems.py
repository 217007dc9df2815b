"""What docutils says of a stretch of text, as plain data."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_PROBLEMS = 100
"""For one file. Past that many, more of them help nobody."""


class Problem(NamedTuple):
    line: int
    """From 1, within the stretch."""
    level: int
    """2 for a warning, and more for an error."""
    message: str


@dataclass(frozen=True, slots=True)
class SyntaxReport:
    problems: list[Problem] = field(default_factory=list)
    inline: dict[str, list[str]] = field(default_factory=dict)
    """The messages about a paragraph, by its gist. docutils gives them no position of their own."""

    @property
    def is_clean(self) -> bool:
        return not (self.problems or self.inline)


def gist(text: str) -> str:
    """Return what our paragraph shares with docutils', which lacks the outer spaces and a closing `::`."""
    return " ".join(text.rstrip(": \n").split())

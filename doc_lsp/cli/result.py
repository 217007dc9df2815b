"""What a run of `check` found, as plain data: it is printed the same whether fresh or from the cache."""

from collections.abc import Sequence
from typing import NamedTuple


class Finding(NamedTuple):
    """A finding as users see it, with lines and columns that start at 1."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    code: str
    severity: str
    message: str
    suggestions: Sequence[str]
    excerpt: Sequence[str]
    """From its first line: some text before it, its own, and some after it."""
    remedy: str
    """The title of its best fix."""
    fixable: bool
    """Whether `--fix` would mend it."""
    cell: int | None = None
    """In a notebook, which cell it is in, from 1. Its position is that in the JSON."""


class Unchecked(NamedTuple):
    """One cause for which something could not be checked."""

    sentences: str
    place: str

    @property
    def line(self) -> str:
        return f"{self.sentences} ({self.place})"


class CheckResult(NamedTuple):
    findings: Sequence[Finding]
    unchecked: Sequence[Unchecked]
    pages: int
    names: int
    links: int
    """These two count what was checked."""
    unknown: Sequence[tuple[str, int]]
    """Why names could not be judged, and how many for each reason."""
    notes: Sequence[str] = ()
    """What the user should know about the run, though it is no failure."""
    fixed: int = 0
    patches: Sequence[str] = ()
    troubles: Sequence[str] = ()
    """What kept the run from being complete."""
    docstrings: int = 0
    """How many of those that pages show were checked."""

"""What `check` or `coverage` found, as plain data, which prints the same fresh or from the cache."""

from collections.abc import Sequence
from typing import Any, NamedTuple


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


class BaselineUse(NamedTuple):
    """How many findings a baseline held that are still there, and that are mended."""

    path: str
    known: int
    mended: int
    added: int | None
    """None unless it was updated."""


class CheckResult(NamedTuple):
    findings: Sequence[Finding]
    unchecked: Sequence[Unchecked]
    baselines: Sequence[BaselineUse]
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

    @classmethod
    def from_json(cls, fields: list[Any]) -> "CheckResult":
        findings, unchecked, baselines, *counts = fields
        return cls(
            [Finding(*row) for row in findings],
            [Unchecked(*row) for row in unchecked],
            [BaselineUse(*row) for row in baselines],
            *counts,
        )


class UndocumentedName(NamedTuple):
    """These are the fields of the JSON report. Lines and columns start at 1."""

    name: str
    kind: str
    path: str
    line: int
    column: int


class ModuleCount(NamedTuple):
    """How many objects have their public name in a module, members included."""

    name: str
    documented: int
    undocumented: int
    unknown: int

    @property
    def public(self) -> int:
        return self.documented + self.undocumented + self.unknown

    @property
    def percent(self) -> float | None:
        """Return the documented share of the objects that could be judged, if any could."""
        judged = self.documented + self.undocumented
        return 100 * self.documented / judged if judged else None


class CoverageResult(NamedTuple):
    modules: Sequence[ModuleCount]
    undocumented: Sequence[UndocumentedName]
    unchecked: Sequence[Unchecked]
    notes: Sequence[str] = ()
    changed: Sequence[str] = ()
    """The files that `--fix` has written."""
    patches: Sequence[str] = ()
    troubles: Sequence[str] = ()

    @property
    def total(self) -> ModuleCount:
        return ModuleCount("Total", *(sum(int(row[column]) for row in self.modules) for column in (1, 2, 3)))

    @classmethod
    def from_json(cls, fields: list[Any]) -> "CoverageResult":
        modules, undocumented, unchecked, *rest = fields
        return cls(
            [ModuleCount(*row) for row in modules],
            [UndocumentedName(*row) for row in undocumented],
            [Unchecked(*row) for row in unchecked],
            *rest,
        )

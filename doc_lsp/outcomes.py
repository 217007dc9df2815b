"""The three outcomes of every lookup: of a Python name, a link, a Java name or a setting."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    value: T


@dataclass(frozen=True, slots=True)
class Missing(Generic[T]):
    """Every place that could hold it is known, and none does. Only this becomes a diagnostic."""

    cause: T


@dataclass(frozen=True, slots=True)
class Unknown:
    """Only a build could tell."""

    reason: str
    name: tuple[str, ...] = ()
    """The full name that was tried, if the lookup was of a Python name."""
    remedy: str = ""
    """A sentence on what the user can do about it."""
    place: tuple[Path, int] | None = None
    """The file and line of the cause."""

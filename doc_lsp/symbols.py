"""What is known about a documented object, whichever source it came from."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from doc_lsp.text import Span

_START = Span.on_line(0, 0, 0)


class Kind(StrEnum):
    MODULE = "module"
    CLASS = "class"
    EXCEPTION = "exception"
    FUNCTION = "function"
    METHOD = "method"
    PROPERTY = "property"
    ATTRIBUTE = "attribute"
    DATA = "data"


CLASS_KINDS = (Kind.CLASS, Kind.EXCEPTION)


@dataclass(frozen=True, slots=True)
class Location:
    path: Path
    span: Span = _START


@dataclass(frozen=True, slots=True)
class Deprecation:
    """The arguments of a `@deprecated` decorator, as far as they are given and known."""

    message: str = ""
    since: str = ""


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    """The full dotted name by which it was reached."""
    kind: Kind
    signature: str = ""
    """A declaration in Python syntax, such as `def f(x: int) -> str`."""
    docstring: str = ""
    inherited_from: str = ""
    location: Location | None = None
    deprecation: Deprecation | None = None

"""A name as a page writes it, the places where Sphinx would look for it, and what can come of that."""

from dataclasses import dataclass
from typing import NamedTuple

from doc_lsp.library.interpreter.values import Member, Value, Values
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.symbols import Symbol

Dotted = tuple[str, ...]

ENTRY = "autosummary"
LISTED = "members"
MODULE = "automodule"
CLASS_DIRECTIVES = frozenset({"autoclass", "autoexception"})
MEMBER_DIRECTIVES = frozenset({"automethod", "autoattribute", "autoproperty"})


class Route(NamedTuple):
    """One full name to try."""

    path: Dotted
    supplied: int = 0
    """How many leading components come from the context."""
    module_length: int = 0
    """How many components autodoc first tries to import. Autosummary tries them all."""


class Query(NamedTuple):
    directive: str
    """The directive's name, or LISTED for an item of a member list."""
    name: Dotted
    module: Dotted = ()
    cls: Dotted = ()
    module_length: int = 0
    """How many components stand before `::`."""

    @property
    def prefixes(self) -> list[Dotted]:
        """Return what autosummary puts before an entry, in its order."""
        return list(dict.fromkeys((self.module + self.cls, self.module, ())))

    @property
    def repeated_prefix(self) -> Dotted:
        return next((prefix for prefix in self.prefixes if self._repeats(prefix)), ())

    def _repeats(self, prefix: Dotted) -> bool:
        return 0 < len(prefix) < len(self.name) and self.name[: len(prefix)] == prefix

    def with_component(self, index: int, text: str) -> "Query":
        return self._replace(name=(*self.name[:index], *text.split("."), *self.name[index + 1 :]))

    def routes(self) -> list[Route]:
        """Return the full names to try. There is none if Sphinx "does not know which module to import"."""
        name = self.name
        if self.directive == ENTRY:
            return [
                Route(prefix + name, len(prefix)) for prefix in self.prefixes if not self._repeats(prefix)
            ]
        if self.directive == LISTED:
            return [Route(self.module + self.cls + name, len(self.module + self.cls), len(self.module))]
        if self.directive == MODULE or self.module_length:
            return [Route(name, 0, len(name) if self.directive == MODULE else self.module_length)]
        own = 2 if self.directive in MEMBER_DIRECTIVES else 1
        path = self.cls + name if len(name) < own else name
        if len(path) == own:
            path = self.module + path
        return [Route(path, len(path) - len(name), len(path) - own)] if len(path) > own else []


@dataclass(frozen=True, slots=True)
class Definition:
    """What a name leads to."""

    route: Route
    member: Member | Symbol
    """A Symbol if the answer came from importing."""
    parent: Value | None = None


@dataclass(frozen=True, slots=True)
class Absence:
    """Where a name breaks off."""

    route: Route
    depth: int
    """How many components of the route's path exist."""
    owners: Values = ()
    note: str = ""
    """Why, if a reader would expect the name to be there."""
    known: tuple[str, ...] = ()
    """The owner's members, if the answer came from importing."""

    @property
    def index(self) -> int:
        """Return which written component is wrong. It is negative if the context is."""
        return self.depth - self.route.supplied


Outcome = Found[Definition] | Missing[Absence] | Unknown


def path_of(outcome: Outcome) -> Dotted:
    """Return the full name by which the outcome was reached."""
    if isinstance(outcome, Unknown):
        return outcome.name
    return (outcome.value if isinstance(outcome, Found) else outcome.cause).route.path

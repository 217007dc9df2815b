"""What a Java link leads to. A `Word` here is a piece of the link's text, and its column an offset."""

from dataclasses import dataclass
from enum import StrEnum

from doc_lsp.java.javadoc.members import JavaMember, element_type
from doc_lsp.java.javadoc.source import JavaType
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.symbols import Location
from doc_lsp.text import Word

Identity = tuple[str, tuple[str, ...] | None]
"""Equal for one thing, whether Javadoc or a page describes it."""


class Sort(StrEnum):
    PACKAGE = "package"
    TYPE = "type"
    FIELD = "field"
    CONSTRUCTOR = "constructor"
    METHOD = "method"


def _identity(name: str, parameters: tuple[str, ...] | None) -> Identity:
    def simple(parameter: str) -> str:
        element = element_type(parameter)
        return element.rpartition(".")[2] + parameter[len(element) :].replace("...", "[]")

    return name, parameters and tuple(map(simple, parameters))


@dataclass(frozen=True, slots=True)
class Entity:
    """A package, type or member in Javadoc."""

    package: str
    type: JavaType | None = None
    member: JavaMember | None = None

    @property
    def sort(self) -> Sort:
        if self.type is None or self.member is None:
            return Sort.TYPE if self.type else Sort.PACKAGE
        if not self.member.is_method:
            return Sort.FIELD
        return Sort.CONSTRUCTOR if self.member.name == self.type.name.rpartition(".")[2] else Sort.METHOD

    @property
    def identity(self) -> Identity:
        if self.type is None or self.member is None:
            return self.type.full_name if self.type else self.package, None
        owner = self.member.inherited_from or self.type.full_name
        return _identity(f"{owner}.{self.member.name}", self.member.parameters)


@dataclass(frozen=True, slots=True)
class Declaration:
    """What a `java:*` directive describes."""

    sort: Sort
    owner: str
    name: str
    parameters: tuple[str, ...] | None
    signature: str
    description: str
    location: Location

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")

    @property
    def spelling(self) -> str:
        """Return the name as javasphinx registers it, which is without the dots of varargs."""
        if self.parameters is None:
            return self.name
        return f"{self.name}({', '.join(parameter.removesuffix('...') for parameter in self.parameters)})"

    @property
    def identity(self) -> Identity:
        return _identity(self.full_name, self.parameters)


Thing = Entity | Declaration


@dataclass(frozen=True, slots=True)
class Mistake:
    word: Word
    message: str
    suggestions: tuple[str, ...] = ()
    """Replacements for the word."""
    elsewhere: tuple[tuple[Word, str], ...] = ()
    """Longer pieces of the link, each with a replacement that leads to where the name does exist."""


JavaOutcome = Found[Thing] | Missing[Mistake] | Unknown


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: JavaOutcome
    trail: tuple[tuple[Word, Thing], ...] = ()
    """The packages and types that the link passes through, each with the last word of its name."""

    @property
    def types(self) -> list[JavaType]:
        things = [thing for _, thing in self.trail]
        things += [self.outcome.value] if isinstance(self.outcome, Found) else []
        return [thing.type for thing in things if isinstance(thing, Entity) and thing.type]

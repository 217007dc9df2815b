"""The records that describe a directive, an option and a role."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

DOMAIN_NAMES = ("py", "c", "cpp", "js", "rst", "math")


class OptionType(Enum):
    FLAG = auto()
    TEXT = auto()
    NUMBER = auto()
    OPTIONAL = auto()
    """Text that is often left out."""
    MEMBERS = auto()
    BASES = auto()


class Content(Enum):
    NONE = auto()
    OPTIONAL = auto()
    EXPECTED = auto()
    """The directive is pointless without, but Sphinx does not object."""
    REQUIRED = auto()


@dataclass(frozen=True, slots=True)
class OptionSpec:
    summary: str
    value: OptionType = OptionType.FLAG
    choices: tuple[str, ...] = ()
    deprecated: bool = False


@dataclass(frozen=True, slots=True)
class DirectiveSpec:
    summary: str
    options: Mapping[str, OptionSpec] = field(default_factory=dict)
    usage: str = "name..."
    """Its arguments. Those in brackets are optional, and one with dots may hold spaces."""
    content: Content = Content.OPTIONAL
    deprecated: bool = False

    @property
    def required_arguments(self) -> int:
        return len(self.usage.split()) - self.optional_arguments

    @property
    def optional_arguments(self) -> int:
        return self.usage.count("[")

    @property
    def takes_spaces(self) -> bool:
        return "..." in self.usage


@dataclass(frozen=True, slots=True)
class RoleSpec:
    summary: str
    usage: str = "text"
    """What goes between the backquotes."""
    deprecated: bool = False


def text(summary: str, choices: str = "") -> OptionSpec:
    return OptionSpec(summary, OptionType.TEXT, tuple(choices.split()))


def number(summary: str) -> OptionSpec:
    return OptionSpec(summary, OptionType.NUMBER)


def former(name: str) -> OptionSpec:
    return OptionSpec(f"The older spelling of `{name}`.", deprecated=True)

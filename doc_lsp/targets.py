"""What a cross-reference can lead to, and what can come of following one. All of it is plain data."""

import fnmatch
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.symbols import Location

ANY = "*"
"""In a name, a part that we cannot tell."""
LABEL = "std:label"
DOCUMENT = "std:doc"
TERM = "std:term"
OPTION = "std:cmdoption"
EQUATION = "math:equation"
ANCHOR = "anchor"
"""What a Markdown link to a page may have after its `#`. Its name is `document#anchor`."""
SUBSTITUTION = "substitution"
"""One belongs to a document, so a doubt about it goes by the name `document|name`."""
ROLE = "role"
"""Defined by a `role` directive, which also holds for the pages that Sphinx reads later."""
FILE = "file"
LISTING = "listing"
"""Only for doubts: the documents that a toctree which we cannot see may list."""
PYTHON = "py"
"""All `py:*` types, which share one namespace."""
OTHER = "other"
"""What only `:any:` reaches: the objects of domains that we do not index."""
NAMESPACES = (LABEL, DOCUMENT, TERM, PYTHON, OTHER, OPTION, EQUATION, "std:envvar", "std:confval")


def namespace_of(type: str) -> str:
    return PYTHON if type.startswith("py:") else type


class TargetOrigin(StrEnum):
    """What makes a target."""

    WRITTEN = "written"
    """A label, term or description whose name stands at the target's location, or a file."""
    SECTION = "section"
    """A heading, through autosectionlabel."""
    AUTODOC = "autodoc"
    """An auto* directive, whose argument is the location."""
    IMPLIED = "implied"
    """A member list or a docstring. The location is the argument of the directive that brings it in."""
    GENERATED = "generated"
    """A page that autosummary writes. The location is the entry."""
    BUILT_IN = "built-in"
    EXTERNAL = "external"


@dataclass(frozen=True, slots=True)
class Target:
    type: str
    """As in `objects.inv`, such as `py:function` or `std:label`; or SUBSTITUTION or FILE."""
    name: str
    document: str = ""
    """The name of the page that holds it. For another project's, that project, such as "Python 3.12"."""
    location: Location | None = None
    title: str = ""
    """What a link without a title shows: a heading or caption. For a `py:*` directive, its signature."""
    origin: TargetOrigin = TargetOrigin.WRITTEN
    alias_of: str = ""
    """For a canonical name, the name under which the object is described."""
    url: str = ""
    certain: bool = True
    """False if only a build could tell whether it is there, or what its type is."""

    @property
    def python_name(self) -> tuple[str, ...]:
        """Return the object to look up in the library. It is empty outside the Python domain."""
        return tuple((self.alias_of or self.name).split(".")) if self.type.startswith("py:") else ()


def fits(name: str, pattern: str) -> bool:
    """Return whether a name fits a pattern in which only ANY is special."""
    return fnmatch.fnmatchcase(name, pattern.replace("[", "[[]").replace("?", "[?]"))


class Basis(Enum):
    """What a doubt rests on, which decides the evidence that outweighs it."""

    NAMED = auto()
    """We know which names are in question. Nothing outweighs it."""
    COMPUTED = auto()
    """Code that we have read puts names together, of words that it has or that it finds in the project."""
    UNREAD = auto()
    """Code or a file that we do not have may make any name."""


@dataclass(frozen=True, slots=True)
class Doubt:
    """Targets that a build may make, and that we cannot list."""

    namespace: str
    reason: str
    prefix: str = ""
    if_exists: bool = False
    """Whether it is only about objects that the library has."""
    judged: frozenset[str] = frozenset()
    """The words after the prefix that it is not about."""
    suffix: str = ""
    pattern: str = ANY
    basis: Basis = Basis.NAMED
    remedy: str = ""
    place: Location | None = None
    is_about_text: bool = False
    """Whether it only says that text which we do not see may hold any markup."""

    @classmethod
    def matching(cls, namespace: str, reason: str, pattern: str) -> "Doubt":
        basis = Basis.COMPUTED if ANY in pattern else Basis.NAMED
        return cls(namespace, reason, pattern.partition(ANY)[0], pattern=pattern, basis=basis)

    @property
    def unknown(self) -> Unknown:
        place = (self.place.path, self.place.span.start.line) if self.place else None
        return Unknown(self.reason, remedy=self.remedy, place=place)

    def covers(self, namespace: str, name: str) -> bool:
        word = name[len(self.prefix) :].partition(".")[0]
        has_ends = name.startswith(self.prefix) and name.endswith(self.suffix)
        return (
            namespace == self.namespace and has_ends and word not in self.judged and fits(name, self.pattern)
        )


def doubt_all(reason: str, basis: Basis = Basis.NAMED) -> list[Doubt]:
    return [
        Doubt(space, reason, basis=basis, is_about_text=True)
        for space in (*NAMESPACES, SUBSTITUTION, LISTING)
    ]


Resolution = Found[tuple[Target, ...]] | Missing[str] | Unknown
"""What comes of following a link. A glob or an ambiguous name finds several targets."""

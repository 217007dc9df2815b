"""What conf.py and its extensions register and may do. Questions and answers are plain data."""

import re
from dataclasses import dataclass, field
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple, Protocol

from doc_lsp.symbols import Location
from doc_lsp.targets import Doubt

CONF = "conf.py"
NAPOLEON, NUMPYDOC = "sphinx.ext.napoleon", "numpydoc"
EVERYTHING = re.compile(r".+", re.DOTALL)

JINJA = re.compile(r"\{%.{0,2000}?%\}|\{#.{0,20000}?#\}|\{\{.{0,2000}?\}\}", re.DOTALL)


class Reading(IntEnum):
    """What a directive does with its content."""

    UNKNOWN = auto()
    ALTERED = auto()
    """It parses it as a template, or in the scope of the object that it describes."""
    PARSED = auto()


class PendingXref(NamedTuple):
    """A link as Sphinx hands it to a handler. A part that we cannot tell is empty."""

    domain: str
    type: str
    target: str
    document: str


class Rescue(NamedTuple):
    """A way in which a handler may spare a dead link its warning."""

    retry: PendingXref | None = None
    """The link that it looks up instead. Without one, it makes a node of its own."""
    is_vague: bool = False
    """Whether that turns on the name, in a way that we cannot follow."""


class Rewrite(NamedTuple):
    """How a handler may change a page before Sphinx parses it."""

    marks: tuple[re.Pattern[str], ...]
    """What it looks for, and so may replace."""
    additions: tuple[str, ...]
    """The texts that it puts in, as far as they are known."""
    adds_text: bool
    """Whether it also changes a page that holds none of the marks."""

    def touches(self, text: str) -> bool:
        return self.adds_text or any(mark.search(text) for mark in self.marks)


class LineCut(NamedTuple):
    """What autodoc's `cut_lines` takes from the top and the bottom of a docstring."""

    pre: int
    post: int
    what: tuple[str, ...]
    """The types of object that it applies to. It is empty for all."""


Marks = tuple[re.Pattern[str], ...]


class Handler(Protocol):
    cause: Doubt
    """Whose it is, where it stands, and what the user can do."""


class LinkHandler(Handler, Protocol):
    def rescues(self, link: PendingXref) -> list[Rescue]: ...


class SourceHandler(Handler, Protocol):
    doubts: list[Doubt]
    """The targets that its code may put into a page."""

    def rewrite(self, document: str, text: str) -> Rewrite | None: ...


class DocstringHandler(Handler, Protocol):
    @property
    def cut(self) -> LineCut | None: ...

    def marks(self, what: str, name: str, text: str) -> Marks:
        """Return what in a docstring may make it do more than add lines. That can be EVERYTHING."""


@dataclass(frozen=True, slots=True)
class Addition:
    """A directive or role that an extension adds, as far as its class or function describes it."""

    extension: str
    docstring: str = ""
    location: Location | None = None
    options: tuple[str, ...] = ()
    has_other_options: bool = True


@dataclass(slots=True)
class Extensions:
    """A name in `directives` or `roles` is in lower case, and may hold ANY."""

    loaded: set[str] = field(default_factory=set)
    unread: set[str] = field(default_factory=set)
    """The extensions that are not installed or cannot be read. Any of them may add anything."""
    directives: dict[str, Addition] = field(default_factory=dict)
    roles: dict[str, Addition] = field(default_factory=dict)
    lexers: set[str] = field(default_factory=set)
    """The languages that code adds to those of Pygments."""
    doubts: list[Doubt] = field(default_factory=list)
    adds_options: bool = False
    """Whether code may give further options to a directive that it does not register itself."""
    adds_text: bool = False
    """Whether an extension may add to `rst_prolog` or `rst_epilog`."""
    rewrites_source: bool = False
    """Whether code may change a page before docutils sees it, as Jinja does."""
    skips_members: bool = False
    """Whether code decides which members autodoc or autoapi takes."""
    changers: dict[str, str] = field(default_factory=dict)
    """For each setting that code changes during the build, whose code that is."""
    made_by: dict[str, list[Doubt]] = field(default_factory=dict)
    """For a directive or role, without its domain, the targets that it may make if it is used."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """The same for what each directive does with its content."""
    written: list[Doubt] = field(default_factory=list)
    """The files and folders that a build may write. Each pattern is what a path ends in."""
    api_folders: list[str] = field(default_factory=list)
    """The paths among those that get an `automodule` for each module, from apidoc or from like code."""
    suffixes: dict[str, Doubt] = field(default_factory=dict)
    """The suffixes of documents that only an extension can parse."""
    link_handlers: list[LinkHandler] = field(default_factory=list)
    source_handlers: list[SourceHandler] = field(default_factory=list)
    docstring_handlers: list[DocstringHandler] = field(default_factory=list)
    patched_sections: set[str] = field(default_factory=set)
    """Patterns for the titles, in lower case, of the sections that code makes napoleon or numpydoc change."""
    files: list[Path] = field(default_factory=list)
    """The code that was read."""
    custom_files: list[Path] = field(default_factory=list)
    """The part of it whose effects we work out, since we do not know it by name."""

    def may_load(self, name: str) -> bool:
        return name in self.loaded or bool(self.unread)

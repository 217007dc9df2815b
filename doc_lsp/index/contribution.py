"""What a text adds to the project's targets, as plain data."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from doc_lsp.library.member_filter import Selection
from doc_lsp.library.queries import Dotted, Query
from doc_lsp.page.context import Default
from doc_lsp.page.descriptions import Description
from doc_lsp.symbols import Location
from doc_lsp.syntax.signatures import within
from doc_lsp.targets import Doubt, Target


@dataclass(frozen=True)
class Autodoc:
    """What an auto* directive makes of its object, or else of that object's members."""

    query: Query
    document: str
    indexed: bool
    certain: bool
    members: Selection | None = None
    defaults: tuple[Default, Default] | None = None
    """The default domain and role at the directive. None stands for those of conf.py."""
    class_doc_from: str = ""
    has_signature: bool = False
    shows_bases: bool = False

    @property
    def path(self) -> Dotted:
        return self.query.routes()[0].path

    @cached_property
    def name(self) -> str:
        return self.name_of(self.path)

    def name_of(self, path: Dotted) -> str:
        """Return the target's name for the object or a member, which takes in the class around it."""
        route, cls = self.query.routes()[0], self.query.cls
        for end in range(len(route.path), len(path) + 1):
            cls = within(cls, path[route.module_length : end])
        return ".".join(path[: route.module_length] + cls)

    def doubted(self) -> "Autodoc":
        return replace(self, certain=False)

    @property
    def prefix(self) -> str:
        """Return what the names of its Python targets start with."""
        return self.name + ("." if self.members else "")


@dataclass(frozen=True, slots=True)
class GeneratedPage:
    """A page that autosummary generates for an entry."""

    name: str
    folder: str
    template: str
    recursive: bool

    def doubted(self) -> "GeneratedPage":
        return self


Request = Autodoc | GeneratedPage
"""Targets that take Python source to work out. It has no position, so that it outlives edits."""


@dataclass(slots=True)
class Contribution:
    targets: list[Target] = field(default_factory=list)
    requests: list[tuple[Request, Location | None]] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    """The documents and patterns in its toctrees."""
    included: list[str] = field(default_factory=list)
    """The documents that it includes, which need no toctree."""
    docstrings: list[str | None] = field(default_factory=list)
    """Those that a request puts into its page. None stands for one that only a build can tell."""
    descriptions: list[Description] = field(default_factory=list)
    title: str = ""
    is_orphan: bool = False

    def add(self, other: "Contribution") -> None:
        self.targets += other.targets
        self.requests += other.requests
        self.doubts += other.doubts
        self.listed += other.listed
        self.included += other.included

    def doubt(self) -> None:
        """Take nothing in it for certain."""
        self.targets = [replace(target, certain=False) for target in self.targets]
        self.requests = [(request.doubted(), place) for request, place in self.requests]

    def outline(self) -> object:
        """Return all that other pages' findings depend on."""
        targets = [(target.type, target.name, bool(target.title), target.certain) for target in self.targets]
        requests = [request for request, _ in self.requests]
        return targets, requests, self.doubts, self.listed, self.included

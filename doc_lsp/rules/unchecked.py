"""How much was checked, and why the rest could not be."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from doc_lsp.diagnostics import Code
from doc_lsp.known_extensions import known_extension
from doc_lsp.outcomes import Missing, Unknown
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.signature_page import SignaturePage
from doc_lsp.project import registry
from doc_lsp.project.project import Project
from doc_lsp.rules.certainty import knows_syntax
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import plural
from doc_lsp.syntax.myst_nodes import Hyperlink
from doc_lsp.syntax.nodes import Directive, Nested, Role, TocEntry
from doc_lsp.targets import Doubt
from doc_lsp.text import Position, Span
from doc_lsp.workspace.workspace import Workspace

NAME, LINK, PAGE, DOCSTRING = "name", "link", "page", "docstring"
_IMPORT = "--allow-import settles it."
_INSTALL = "Install it, or choose the environment that builds the docs."


class Cause(NamedTuple):
    noun: str
    size: int
    unknown: Unknown
    """Its place is that of the cause or, failing that, of the first thing that it kept from being checked."""

    @property
    def sentences(self) -> str:
        fact = f"{plural(self.size, self.noun)} not checked: {self.unknown.reason}."
        return f"{fact} {self.unknown.remedy}".rstrip()


@dataclass(slots=True)
class Tally:
    """What several pages include counts once."""

    _seen: dict[tuple[str, Path, Position], Unknown | None] = field(default_factory=dict)

    def note(self, noun: str, path: Path, position: Position, unknown: Unknown | None) -> None:
        self._seen.setdefault((noun, path, position), unknown)

    def add(self, context: RuleContext) -> None:
        settings, docstring = context.page.project.settings, context.docstring
        if isinstance(docstring, SignaturePage):
            for position, why in docstring.unknown:
                self.note(LINK, docstring.path, position, why)
        elif not knows_syntax(context.page):
            self.note(
                PAGE,
                context.page.path,
                Position(0, 0),
                Unknown("conf.py computes which of MyST's syntax is on"),
            )
            return
        elif docstring and docstring.description.document is not None:
            self.note(DOCSTRING, docstring.path, docstring.span.start, docstring.processed.doubt)
        for noun, file, position, unknown in (*_names(context), *_links(context), *_markup(context.page)):
            if docstring and file is context.page.own:
                self.note(
                    noun, docstring.path, docstring.source_span(Span(position, position)).start, unknown
                )
            elif not settings.excludes(file.path):
                self.note(noun, file.path, position, unknown)
        if Code.NOT_IN_TOCTREE not in (settings.ignore or ()) and isinstance(doubt := context.listing, Doubt):
            reason = f"no toctree that we can see lists it, but {doubt.reason}"
            self.note(PAGE, context.page.path, Position(0, 0), replace(doubt.unknown, reason=reason))

    def add_other_formats(self, workspace: Workspace, folder: Path) -> None:
        """Add the documents under a folder that are neither reStructuredText nor MyST."""
        unknown = Unknown(
            "only reStructuredText and MyST are checked", remedy="List other pages in 'exclude'."
        )
        for path in workspace.documents_under(folder):
            conf, settings = (project := workspace.project(path.parent)).conf, project.settings
            if not (path.name.endswith(conf.page_suffixes) or conf.excludes(path) or settings.excludes(path)):
                self.note(PAGE, path, Position(0, 0), unknown)

    def settle(self, files: Collection[Path], left: Mapping[str, Unknown]) -> None:
        """Count all in some files as checked. For a noun in `left`, only the reason changes."""
        for key, unknown in self._seen.items():
            if unknown and key[1] in files:
                self._seen[key] = left.get(key[0])

    def checked(self, noun: str) -> int:
        return sum(key[0] == noun and unknown is None for key, unknown in self._seen.items())

    def causes(self) -> list[Cause]:
        """Return the causes, the largest first."""
        found: dict[tuple[str, str], Cause] = {}
        for (noun, path, position), unknown in self._seen.items():
            if unknown:
                first = Cause(noun, 0, replace(unknown, place=unknown.place or (path, position.line)))
                cause = found.get((noun, unknown.reason), first)
                found[noun, unknown.reason] = cause._replace(size=cause.size + 1)
        return sorted(found.values(), key=lambda cause: -cause.size)


TallyNote = tuple[str, Path, Position, Unknown | None]


class Notes(Tally):
    """A tally that only keeps what it is told, to pass that on later."""

    def __init__(self) -> None:
        super().__init__()
        self.told: list[TallyNote] = []

    def note(self, noun: str, path: Path, position: Position, unknown: Unknown | None) -> None:
        self.told.append((noun, path, position, unknown))


_Item = tuple[str, PageFile, Position, Unknown | None]


def absent_extensions(project: Project) -> list[str]:
    """Return the extensions that are not installed, and of which we know nothing. This parses no code."""
    names = (name for name in project.conf.extensions.known if not name.startswith("sphinx."))
    return [name for name in names if not (known_extension(name) or project.finder.find(name))]


def _names(context: RuleContext) -> Iterator[_Item]:
    absent = {failure.absent_package for failure in context.failures}
    for name, (_, outcome) in context.page.verdicts.items():
        unknown = _hidden(name.directive)
        if isinstance(outcome, Unknown):
            unknown = unknown or replace(outcome, remedy=outcome.remedy or _IMPORT)
        elif isinstance(outcome, Missing) and (package := outcome.cause.route.path[0]) in absent:
            unknown = Unknown(f"the package '{package}' is not installed", remedy=_INSTALL)
        if name.checked or name.directive.tentative:
            yield NAME, name.file, name.word.span.start, unknown


def _links(context: RuleContext) -> Iterator[_Item]:
    for xref, verdict in context.verdicts.items():
        yield LINK, xref.file, xref.span.start, verdict if isinstance(verdict, Unknown) else None
    for xref in context.page.xrefs:
        node = xref.node.directive if isinstance(xref.node, TocEntry) else xref.node
        if (
            xref not in context.verdicts
            and (xref.is_tentative or not isinstance(node, Role | Hyperlink))
            and (unknown := _hidden(node))
        ):
            yield LINK, xref.file, xref.span.start, unknown


def _hidden(node: Directive | Nested) -> Unknown | None:
    """Return why Sphinx may never read something: it stands in a directive that we do not know."""
    outer = node.parent if node.tentative else None
    while outer and outer.tentative:
        outer = outer.parent
    return Unknown(f"the directive '{outer.kind}' may not parse its content") if outer else None


def _markup(page: Page) -> Iterator[_Item]:
    """Yield the directives and roles that only an absent extension could define."""
    project = page.project
    if not (absent := absent_extensions(project)):
        return
    unknown = Unknown(f"the extension '{absent[0]}' is not installed", remedy=_INSTALL)
    for file in page.files:
        roles = (role for role in file.markup.roles if role.kind not in page.defined_roles)
        nodes: list[Directive | Role] = [*file.markup.directives]
        nodes += (role for role in roles if not role.kind.startswith("external"))
        for node in nodes:
            registered = registry.roles(project) if isinstance(node, Role) else registry.directives(project)
            if node.name and not node.tentative:
                start = node.name.span.start
                if not registered.find(node.kind, file.context_at(start).domain.name):
                    yield "role" if isinstance(node, Role) else "directive", file, start, unknown

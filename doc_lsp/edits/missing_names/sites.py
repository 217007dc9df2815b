"""The directive or table entry in a written page that makes a target, and beside which more can stand."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.page.context import ObjectName, PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.summary_tables import stands_alone
from doc_lsp.project.documents import document_name
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.project.project import Project
from doc_lsp.resolve.occurrences import meant_name
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.signatures import read_signatures, within
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import DOCUMENT, PYTHON, Basis, TargetOrigin
from doc_lsp.text import Position
from doc_lsp.workspace.includers import includers_of
from doc_lsp.workspace.workspace import Workspace


class TargetSite(NamedTuple):
    page: Page
    """With the file that holds it in view."""
    directive: Directive
    path: Dotted
    """The object that it names, which may be the module or class around that of the target."""
    name: ObjectName | None
    """None in a hand-written description."""

    @property
    def file(self) -> PageFile:
        return self.page.own

    @property
    def is_entry(self) -> bool:
        return self.name is not None and self.name.entry is not None


class TargetSites:
    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._workspace, self._index = workspace, target_index(project)
        self._pages: dict[Path, Page | None] = {}
        self._sites: dict[str, TargetSite | None] = {}

    def of(self, name: str) -> TargetSite | None:
        """Return the site of a Python target, unless a build would overwrite it or no line can be added."""
        if name not in self._sites:
            places = (target.location for target in self._index.find(PYTHON, name) if target.location)
            sites = (_site_at(page, place.span.start) for place in places if (page := self._page(place.path)))
            self._sites[name] = next(filter(None, sites), None)
        return self._sites[name]

    def _page(self, path: Path) -> Page | None:
        if path not in self._pages:
            self._pages[path] = None
            with contextlib.suppress(UnreadableError):
                page = self._workspace.page(path)
                page = next(iter(includers_of(self._workspace, page)), page).viewing(path)
                if path.suffix not in (".py", NOTEBOOK_SUFFIX) and not is_built(page.project, path):
                    self._pages[path] = page
        return self._pages[path]


def is_built(project: Project, path: Path) -> bool:
    """Return whether a build makes a file, so that an edit of it would be lost."""
    name, generator = document_name(project, path), generator_of(project, path)
    origins = (target.origin for target in (target_index(project).find(DOCUMENT, name) if name else ()))
    # A step that may write any file at all is no sign of that.
    is_named = generator is not None and generator.basis is Basis.NAMED
    return is_named or TargetOrigin.GENERATED in origins or is_ignored(project, path)


def sites_in(page: Page, directive: Directive) -> Iterator[TargetSite]:
    """Yield the site of a directive, or those of a table's entries."""
    lines, marker = page.own.lines, directive.marker
    if directive.tentative or lines[marker.line][: marker.column].strip():
        return
    if directive.kind.removeprefix("py:") in PYTHON_OBJECTS and directive in page.inner_scopes:
        module, cls = page.inner_scopes[directive].module, page.scopes[directive].cls
        for signature in read_signatures(directive)[:1]:
            yield TargetSite(page, directive, module + within(cls, signature.path), None)
        return
    names = page.by_directive[directive]
    for name in names if directive.entries else names[:1]:
        if name.entry is None or stands_alone(lines, name.entry):
            yield TargetSite(page, directive, meant_name(page, name), name)


def _site_at(page: Page, position: Position) -> TargetSite | None:
    directive = page.own.markup.directive_at(position)
    for site in sites_in(page, directive) if directive else ():
        if not (site.name and site.name.entry) or site.name.word.line == position.line:
            return site
    return None

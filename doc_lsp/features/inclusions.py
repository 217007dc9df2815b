"""A file that is no page, read through a page that includes it.

That page decides its current module, its default role and where its relative paths start.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.disk import Disk
from doc_lsp.interruption import checkpoint
from doc_lsp.project import includes
from doc_lsp.project.catalog import catalog
from doc_lsp.project.discovery import find_docs
from doc_lsp.project.documents import written_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.page import Page
from doc_lsp.project.project import Project
from doc_lsp.project.references import Part
from doc_lsp.project.workspace import Workspace
from doc_lsp.rules.checker import check_page

_INCLUDE = re.compile(r"\.\. +include:: +(\S.*)")


class Inclusion(Page):
    """The including page, with an included file as its `own` part: positions are those of that file."""

    def __init__(self, includer: Page, part: Part) -> None:
        vars(self).update(vars(includer))
        self._part = part

    @property
    def own(self) -> Part:
        return self._part


def includer_of(workspace: Workspace, page: Page) -> Page | None:
    """Of several, an open one. A README or changelog lies outside the project that includes it."""
    project = page.project
    if page.is_python or (project.conf.path and not page.is_fragment):
        return None
    if project.conf.path is None:
        docs = find_docs(project.disk, page.path.parent)
        if docs is None:
            return None
        project = workspace.project(docs)
    index = catalog(project)
    opened = (path for path in project.buffers if path in index.documents)
    for path in (*opened, *project.derived(_Includers).of(page.path)):
        with contextlib.suppress(UnreadableError):
            if any(part.path == page.path for part in index.page(path).parts[1:]):
                return index.page(path)
    return None


def seen_from(includer: Page | None, page: Page) -> Page:
    """A file that is included only in part stays by itself, since the rest of it needs help too."""
    if includer is None or _is_clipped(includer, page.own):
        return page
    return Inclusion(includer, next(part for part in includer.parts if part.path == page.path))


def findings(
    page: Page, includer: Page | None, on_fault: Callable[[str, Exception], None]
) -> list[Diagnostic]:
    """Without an includer, also those in the files that the page includes."""
    if includer is None:
        return check_page(page, on_fault, at_once=True)
    readings = (page, includer) if _is_clipped(includer, page.own) else (includer,)
    found = (d for reading in readings for d in check_page(reading, on_fault, at_once=True))
    merged = {(d.span, d.code): d for d in found if d.path == page.path}
    return [merged[place] for place in sorted(merged)]


def _is_clipped(includer: Page, file: Part) -> bool:
    directives = (d for part in includer.parts for d in part.markup.directives if d.kind == "include")
    return any(
        includes.clipped(file.text, directive).split() != file.text.split()
        for directive in directives
        if directive.options
        and includes.included_path(includer.project, includer.path, directive) == file.path
    )


class _Includers:
    """Which saved pages may include each file. A search of their text costs far less than reading them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._searched: Disk | None = None
        self._pages: dict[Path, list[Path]] = {}

    def of(self, file: Path) -> list[Path]:
        if self._searched is not self._project.pages:
            pages = defaultdict(list)
            for included, page in self._search():
                pages[included].append(page)
            self._searched, self._pages = self._project.pages, pages
        return self._pages.get(file, [])

    def _search(self) -> Iterator[tuple[Path, Path]]:
        project = self._project

        @cache
        def names_in(path: Path) -> list[str]:
            checkpoint()
            return _INCLUDE.findall(project.pages.read_text(path))

        for page in sorted(catalog(project).documents):
            seen, waiting = {page}, [page] if page.name.endswith(project.conf.suffixes) else []
            while waiting:
                found = {written_path(project, page, name.strip()) for name in names_in(waiting.pop())} - seen
                seen |= found
                waiting += found
                yield from ((path, page) for path in found)

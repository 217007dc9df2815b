"""A file that is no page, read through a page that includes it.

That page decides its current module, its default role and where its relative paths start.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.documents import document_name, written_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.text import split_lines
from doc_lsp.workspace.workspace import Workspace

_INCLUDE = re.compile(r"(?:\.\. +include::|\{include\}) +(\S.*)")
# Each is read again on every keystroke in the file.
_MAX_INCLUDERS = 10


def is_checked(workspace: Workspace, path: Path) -> bool:
    """Return whether we have anything to say of a file. Of Markdown, only if Sphinx reads it as MyST."""
    project = workspace.project_of(path)
    if not project.conf.is_markdown(path):
        return True
    is_page = path.name.endswith(project.conf.myst_suffixes) and document_name(project, path) is not None
    return is_page or any(_including_pages(workspace, project, path))


def is_read_alone(project: Project, file: Path) -> bool:
    """Return whether a file is surely a document, and so needs no page that includes it."""
    conf = project.conf
    return bool(conf.path and conf.knows_documents and file.suffix != ".py" and document_name(project, file))


def includers_of(workspace: Workspace, page: Page) -> list[Page]:
    """Return the pages through which Sphinx reads a file: one, unless each takes only a part of it."""
    found = []
    for includer in islice(_including_pages(workspace, page.project, page.path), _MAX_INCLUDERS):
        found.append(includer)
        if not rows_left_out(page, found):
            break
    return found


def rows_left_out(page: Page, includers: Sequence[Page]) -> set[int]:
    """Return the rows of a file that none of these pages includes."""
    texts = (file.markup.source for other in includers for file in other.files if file.path == page.path)
    taken = {row for text in texts for row, line in enumerate(split_lines(text)) if line.strip()}
    return {row for row, line in enumerate(page.lines) if line.strip()} - taken


def seen_from(includers: Sequence[Page], page: Page) -> Page:
    """Return the page to edit a file in. reStructuredText that is included in part stays alone."""
    is_covered = includers and (page.own.markup.myst or not rows_left_out(page, includers[:1]))
    return includers[0].viewing(page.path) if is_covered else page


def _including_pages(workspace: Workspace, project: Project, file: Path) -> Iterator[Page]:
    """Yield open ones first. A README or changelog lies outside the project that includes it."""
    if file.suffix == ".py" or is_read_alone(project, file):
        return
    if project.conf.path is None:
        docs = workspace.docs_for(file.parent)
        if docs is None:
            return
        project = workspace.project(docs)
    cache = page_cache(project)
    opened = (
        p for p in project.buffers if p in cache.documents and p.name.endswith(project.conf.page_suffixes)
    )
    for path in dict.fromkeys((*opened, *project.derived(_Includers).of(file))):
        with contextlib.suppress(UnreadableError):
            if any(included.path == file for included in cache.get(path).files[1:]):
                yield cache.get(path)


class _Includers:
    """Which saved pages may include each file. A search of their text costs far less than reading them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._generation = -1
        self._pages: dict[Path, list[Path]] = {}

    def of(self, file: Path) -> list[Path]:
        if self._generation != self._project.page_disk.generation:
            pages = defaultdict(list)
            for included, page in self._search():
                pages[included].append(page)
            self._generation, self._pages = self._project.page_disk.generation, pages
        return self._pages.get(file, [])

    def _search(self) -> Iterator[tuple[Path, Path]]:
        project = self._project

        @cache
        def names_in(path: Path) -> list[str]:
            checkpoint()
            return _INCLUDE.findall(project.page_disk.read_text(path))

        for page in sorted(page_cache(project).documents):
            seen, waiting = {page}, [page] if page.name.endswith(project.conf.page_suffixes) else []
            while waiting:
                found = {written_path(project, page, name.strip()) for name in names_in(waiting.pop())} - seen
                seen |= found
                waiting += found
                yield from ((path, page) for path in found)

"""The documents of a project, and each page as it was last read."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.dependencies import Answers, question_by
from doc_lsp.page.page import Page
from doc_lsp.project.discovery import find_documents, is_bounded
from doc_lsp.project.documents import possible_name
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.recorded_io import Stamp
from doc_lsp.spelling import Spellings


def page_cache(project: Project) -> "PageCache":
    return project.derived(PageCache)


class PageCache:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._documents: dict[Path, str] | None = None
        self.tracker = project.tracker
        self.tracker.attach(self)
        self._pages = Answers[Path, Page](project.tracker)
        self._names: tuple[object, Spellings] = None, Spellings()
        self._stamps: dict[Path, Stamp] = {}

    @property
    def documents(self) -> dict[Path, str]:
        """Return the files that Sphinx may read, saved or not and in any format, each with its name."""
        return self._listed()

    @question_by(lambda documents: sorted(map(str, documents)))
    def _listed(self) -> dict[Path, str]:
        if self._documents is None:
            self._documents = self._find_documents()
        return self._documents

    @property
    def names(self) -> Spellings:
        """Return the names of `documents`."""
        if self._names[0] is not (documents := self.documents):
            self._names = documents, Spellings(documents.values())
        return self._names[1]

    def _find_documents(self) -> dict[Path, str]:
        project = self._project
        saved = find_documents(project.folder, project.conf, project.page_disk.listing)
        paths = (*project.buffers, *(saved if project.conf.path or is_bounded(project.root) else ()))
        return {path: name for path in paths if (name := possible_name(project, path))}

    def get(self, path: Path) -> Page:
        """Return any file as a page. It raises UnreadableError."""

        def read() -> Page:
            self.watch(path)
            page = Page(self._project, path, self._project.text_of(path))
            self.watch(*page.included_paths)
            return page

        return self._pages.get(path, read)

    def watch(self, *paths: Path) -> None:
        self._stamps |= {path: self._project.page_disk.watch(path) for path in paths}

    def pages(self) -> Iterator[Page]:
        """Yield every document that we check and that can be read."""
        for path in list(self.documents):
            if path.name.endswith(self._project.conf.page_suffixes):
                with contextlib.suppress(UnreadableError):
                    yield self.get(path)

    def forget(self, path: Path) -> list[Path]:
        """Drop a file that has changed, come or gone. Return the pages that had read it."""
        project, pages = self._project, self._pages.known
        stale = [other for other, (page, _) in pages.items() if other == path or path in page.included_paths]
        for other in stale:
            del pages[other]
        if self._documents is not None:
            exists = path in project.buffers or project.page_disk.exists(path)
            name = possible_name(project, path) if exists else None
            if name and path not in self._documents:
                self._documents = {**self._documents, path: name}
            elif not name and path in self._documents:
                self._documents = {other: name for other, name in self._documents.items() if other != path}
        return stale

    def changed(self) -> list[Path]:
        """Return the files that have changed on disk, once `project.page_disk` has forgotten what it saw."""
        before = dict(self._stamps)
        self.watch(*before)
        listed = self._documents.keys() ^ self._find_documents().keys() if self._documents is not None else ()
        return [*(path for path in before if before[path] != self._stamps[path]), *listed]

"""Filling the index of targets, and keeping it up to date.

It fills in two kinds of step: reading a page, and working out one request of a page from Python source.
"""

import contextlib
import math
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.index.collect import documents
from doc_lsp.index.collect.autosummary_pages import document_of
from doc_lsp.index.contribution import Autodoc, Contribution, GeneratedPage, Request
from doc_lsp.index.doubts_by_use import DoubtsByUse
from doc_lsp.index.table import Contributor, TargetTable
from doc_lsp.page.cache import page_cache
from doc_lsp.page.descriptions import Description
from doc_lsp.page.page import Page
from doc_lsp.project.documents import possible_paths
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.markup_sources import find_in_markup_sources
from doc_lsp.project.ownership import is_third_party
from doc_lsp.project.project import Project
from doc_lsp.targets import DOCUMENT, PYTHON

# Past this many searches through the unread pages, reading them all is cheaper.
_MAX_SEARCHES = 100
_FEW = 50
_seconds_left: ContextVar[float] = ContextVar("seconds_left", default=math.inf)


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Let the questions in the block spend that long on indexing. What they then lack is unknown."""
    token = _seconds_left.set(seconds)
    try:
        yield
    finally:
        _seconds_left.reset(token)


def _has_other_toctrees(project: Project) -> bool:
    return bool(find_in_markup_sources(project, " toctree::"))


class Indexer:
    def __init__(self, project: Project, only: Page | None) -> None:
        self._project = project
        self._only = only
        self._readers: dict[Path, dict[Path, None]] = defaultdict(dict)
        """For a file, the documents whose contribution has rested on it."""
        self._pages = page_cache(project)
        self.table = TargetTable()
        self._is_third_party = cache(partial(is_third_party, project))
        self.by_use = DoubtsByUse(project)
        self._is_started = self._is_restored = False
        self.unread: dict[Path, str | None] = {}
        """The documents that are not indexed, each with its text in lower case once it has been searched."""
        self._edited: dict[Path, None] = {}
        self._searched: set[tuple[str, ...]] = set()
        self._steps = 0
        self._has_news = False

    def shown_by(self, pages: Iterable[Path] | None) -> Iterator[Description]:
        """Yield the objects of the project's own that some pages show, or all pages and extensions."""
        self.catch_up()
        waiting: list[Contributor] = [None, *self._documents] if pages is None else [*pages]
        seen = set(waiting)
        for contributor in waiting:
            if contributor in self.unread or contributor in self.table.pending:
                self.index(contributor)
            contribution = self.table.contribution(contributor) or Contribution()
            yield from contribution.descriptions
            asked = dict.fromkeys(r for r, _ in contribution.requests if r not in seen and self.is_own(r))
            seen.update(asked)
            waiting += asked

    def is_own(self, request: Request) -> bool:
        return not self._is_third_party(request.name.partition(".")[0])

    @property
    def is_complete(self) -> bool:
        return self._is_started and not (self._edited or self.unread or self.table.pending)

    def restore(self) -> None:
        """Take up the stored contributions that still hold, once. If few others are left, add those too."""
        if self._is_restored or self._project.results.is_empty:
            return
        was_asked = self._is_started
        self.catch_up()
        waiting: list[Contributor] = [*self.unread, *self.table.pending]
        seen = set(waiting)
        for contributor in waiting:
            checkpoint()
            if contributor in self.unread or contributor in self.table.pending:
                if isinstance(contributor, Path):
                    if self._project.results.recall(("contribution", contributor)):
                        self.index(contributor)
                elif found := self._project.results.recall(("contribution", contributor)):
                    self.table.add(contributor, found[0])
                requests = (self.table.contribution(contributor) or Contribution()).requests
                waiting += (fresh := dict.fromkeys(r for r, _ in requests if r not in seen))
                seen.update(fresh)
        if len(self.unread) + len(self.table.pending) <= max(len(seen) // 10, _FEW):
            self.finish(PYTHON)
        self._is_restored = True
        self._has_news &= was_asked

    def complete(self) -> None:
        """Index the rest, however long it takes."""
        self.catch_up()
        with time_limit(math.inf):
            self.finish(PYTHON)
        self._project.results.settle()

    def step(self) -> tuple[int, int] | None:
        """Index a little. Return how far it has come, or None if no page's findings have changed."""
        self.catch_up()
        if contributor := self._next():
            self.index(contributor)
        elif not self._has_news:
            self._steps = 0
            return None
        self._has_news = False
        return self._steps, self._steps + len(self.unread) + len(self.table.pending)

    def forget(self, path: Path) -> list[Path]:
        """Drop a file that has changed, come or gone. Return the pages that had read it."""
        self._project.results.unsettle()
        stale = list(dict.fromkeys([*self._pages.forget(path), *self._readers.pop(path, ())]))
        self.by_use.forget(path, *stale)
        for other in (path, *stale) if self._is_started else ():
            if other in self._documents or other in self.unread or self.table.contribution(other):
                self._edited[other] = None
        return stale

    def refresh(self) -> None:
        """Take in what has changed on disk."""
        self._project.results.unsettle()
        self.unread = dict.fromkeys(self.unread)
        self._searched.clear()
        for path in self._pages.changed():
            self.forget(path)

    @property
    def _documents(self) -> dict[Path, str]:
        return {self._only.path: self._only.document} if self._only else self._pages.documents

    def page(self, path: Path) -> Page:
        return self._only or self._pages.get(path)

    def approach(self, namespace: str, names: list[str], expand: bool = True) -> None:
        """Index the pages that may name a target, and with `expand` the requests that may make it."""
        if namespace == DOCUMENT:
            paths = (path for name in names if self.unread for path in possible_paths(self._project, name))
            self.work(path for path in paths if path in self.unread)
            if any(self.table.named(DOCUMENT, name) for name in names):
                return
            names = [name.rpartition("/")[2] for name in names]
        for name in names if self.unread else ():
            is_python = namespace in (PYTHON, DOCUMENT)
            *owners, last = name.lower().split("." if is_python else ":")
            self.read_holding(*re.findall(r"[^\W_]+", last))
            for owner in owners if is_python else ():
                self.read_holding(owner, self.members_mark)
                self.read_holding(owner, ":toctree:")
                self.read_holding(owner, "automodapi::")
        if expand and namespace in (PYTHON, DOCUMENT):
            self.expand_above(names)

    def expand_listers(self, name: str) -> None:
        """Index all that may list a page. Unless it is named after an object, that takes a `toctree`."""
        is_generated = "." in name or bool(self._project.conf.autosummary_filename_map.known)
        if is_generated or self._project.derived(_has_other_toctrees):
            self.finish(PYTHON)
        else:
            self.work(list(self.unread))

    def is_claimed_twice(self, name: str) -> bool:
        table = self.table
        documents = [target.document for target in table.named(PYTHON, name)]
        pending = [request for request in table.requests_above(name) if request in table.pending]
        for request in pending:
            if isinstance(request, Autodoc) and (request.members is None) == (request.name == name):
                documents += [request.document] * len(table.places(request))
        generated = {document_of(self._project, r) for r in pending if isinstance(r, GeneratedPage)}
        return len(documents) + len(generated - set(documents)) > 1

    @property
    def members_mark(self) -> str:
        """Return what a page must hold to document members that it does not name."""
        return "members:" if self._project.conf.autodoc_default_options == {} else " auto"

    def expand_above(self, names: list[str]) -> None:
        """Work out the requests for some objects, and for those that hold them."""
        while (requests := self.table.pending_above(names)) and self.work(requests):
            pass

    def read_holding(self, *words: str) -> None:
        if words not in self._searched:
            is_cheaper = len(self._searched) > _MAX_SEARCHES
            if self.work(path for path in list(self.unread) if is_cheaper or self.may_hold(path, words)):
                self._searched.add(words)

    def may_hold(self, path: Path, words: tuple[str, ...]) -> bool:
        if (text := self.unread[path]) is None:
            self._project.page_disk.watch(path)
            try:
                text = self.unread[path] = self._project.text_of(path).lower()
            except UnreadableError:
                return True
        return " include::" in text or "{include}" in text or all(word in text for word in words)

    def finish(self, namespace: str) -> None:
        """Index all that can add to a namespace."""
        if namespace != DOCUMENT:
            self.work(iter(self._next, None))
        elif self.work(list(self.unread)):
            while (
                generated_pages := [r for r in self.table.pending if isinstance(r, GeneratedPage)]
            ) and self.work(generated_pages):
                pass

    def _next(self) -> Contributor:
        return next(reversed(self.unread), None) or next(reversed(self.table.pending), None)

    def work(self, contributors: Iterable[Contributor]) -> bool:
        """Index some pages and requests, and return whether there was time for all."""
        for contributor in contributors:
            if _seconds_left.get() <= 0:
                self._has_news = True
                return False
            start = time.monotonic()
            self.index(contributor)
            _seconds_left.set(_seconds_left.get() - (time.monotonic() - start))
        return True

    def index(self, contributor: Contributor) -> None:
        """Index a page or request. Nothing is recorded before the end, since it can be interrupted."""
        checkpoint()
        if isinstance(contributor, Path):
            self.table.add(contributor, self._collect(contributor))
            self.unread.pop(contributor, None)
        elif contributor is not None:
            expand = partial(documents.expand, self._project, contributor)
            self.table.add(contributor, self._project.results.get(("contribution", contributor), expand))
        self._steps += 1
        self._has_news = True

    def _collect(self, path: Path) -> Contribution:
        self._pages.watch(path)
        collect = partial(documents.collect, self._project, path, self._documents[path], self.page)
        if self._only:
            return collect()
        contribution, dependencies = self._project.results.traced(("contribution", path), collect)
        for other in dependencies.files(Project.text_of) - {path}:
            self._pages.watch(other)
            self._readers[other][path] = None
        return contribution

    def catch_up(self) -> None:
        """Start, or read again the pages that have changed since they were indexed."""
        if not self._is_started:
            built_in = partial(
                self._project.results.get, ("contribution",), partial(documents.built_in, self._project)
            )
            self.table.add(None, Contribution() if self._only else built_in())
            self.unread, self._is_started = dict.fromkeys(self._documents), True
        for path in list(self._edited):
            old = self.table.contribution(path)
            new = self._collect(path) if path in self._documents else Contribution()
            self.table.add(path, new)
            self._has_news |= old is None or old.outline() != new.outline()
            self.unread.pop(path, None)
            del self._edited[path]

    @property
    def is_out_of_time(self) -> bool:
        return _seconds_left.get() <= 0 and not self.is_complete

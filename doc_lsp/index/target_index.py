"""The index of what a project documents.

It fills in two kinds of step: reading a page, and working out one request of a page from Python source. A
question takes only the steps that are likely to answer it, and the rest only if they do not.
"""

import contextlib
import math
import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import Enum, auto
from functools import cache, partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import Tracker, question, question_by
from doc_lsp.index.collect import documents
from doc_lsp.index.collect.autosummary_pages import document_of
from doc_lsp.index.contribution import Autodoc, Contribution, GeneratedPage, Request
from doc_lsp.index.doubts_by_use import DoubtsByUse
from doc_lsp.index.table import Contributor, TargetTable
from doc_lsp.page.cache import page_cache
from doc_lsp.page.descriptions import Description
from doc_lsp.page.page import Page
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import extension_doubts
from doc_lsp.project.markup_sources import find_in_markup_sources
from doc_lsp.project.ownership import is_third_party
from doc_lsp.project.project import Project
from doc_lsp.spelling import Spellings, near_misses
from doc_lsp.targets import DOCUMENT, PYTHON, Doubt, Target, TargetOrigin

# Past this many searches through the unread pages, reading them all is cheaper.
_MAX_SEARCHES = 100
_FEW = 50
_seconds_left: ContextVar[float] = ContextVar("seconds_left", default=math.inf)


class Effort(Enum):
    """How much indexing a question is worth."""

    NONE = auto()
    NEAR = auto()
    """Only what mentions the name. That misses what the docstring or template of another object makes."""
    ALL = auto()


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Let the questions in the block spend that long on indexing. What they then lack is unknown."""
    token = _seconds_left.set(seconds)
    try:
        yield
    finally:
        _seconds_left.reset(token)


def target_index(project: Project) -> "TargetIndex":
    return project.derived(TargetIndex)


def _has_other_toctrees(project: Project) -> bool:
    return bool(find_in_markup_sources(project, " toctree::"))


def _unplaced(targets: list[Target]) -> object:
    """Return targets without their lines, so that a new line in a page does not outdate each link into it.

    A heading is known by its place.
    """

    def place(target: Target) -> object:
        is_heading = target.origin is TargetOrigin.SECTION
        return target.location and (target.location if is_heading else str(target.location.path))

    return [
        [t.type, t.name, t.document, t.title, t.origin.value, t.alias_of, t.certain, place(t)]
        for t in targets
    ]


class TargetIndex:
    """What callers learn from it are questions of the tracker, and so is each step that they make it take."""

    def __init__(self, project: Project, only: Page | None = None) -> None:
        """Start an empty index. With `only`, that page is the whole project."""
        self._project = project
        self._only = only
        self.tracker = Tracker(is_on=False) if only else project.tracker
        self.tracker.attach(self)
        self._readers: dict[Path, dict[Path, None]] = defaultdict(dict)
        """For a file, the documents whose contribution has rested on it."""
        self._pages = page_cache(project)
        self._table = TargetTable()
        self._is_third_party = cache(partial(is_third_party, project))
        self._by_use = DoubtsByUse(project)
        self._is_started = self._is_restored = False
        self._generated: tuple[object, set[str]] = None, set()
        self._unread: dict[Path, str | None] = {}
        """The documents that are not indexed, each with its text in lower case once it has been searched."""
        self._edited: dict[Path, None] = {}
        self._searched: set[tuple[str, ...]] = set()
        self._steps = 0
        self._has_news = False

    def find(self, namespace: str, name: str, effort: Effort = Effort.NONE) -> list[Target]:
        """Return the targets of a name, with certain ones first and aliases last."""
        return self.search(namespace, [name], lambda: self._named(namespace, name), effort)

    @question_by(_unplaced)
    def _named(self, namespace: str, name: str) -> list[Target]:
        self._catch_up()
        return self._table.named(namespace, name)

    def search(
        self, namespace: str, names: list[str], look: Callable[[], list[Target]], effort: Effort
    ) -> list[Target]:
        """Index ever more widely for some names, until `look` finds a target or the effort is spent."""
        if effort is not Effort.NONE:
            self._widen(namespace, tuple(names), False)
        if (found := look()) or effort is not Effort.ALL:
            return found
        # A page that a generated page asks for is named after a member or a submodule.
        is_dotted = any("." in name.rpartition("/")[2] for name in names)
        if namespace == DOCUMENT and not (is_dotted or self._project.conf.autosummary_filename_map.known):
            return []
        self._widen(namespace, tuple(names), True)
        if not (found := look()):
            self.finish(namespace)
        return found or look()

    @question
    def _widen(self, namespace: str, names: tuple[str, ...], reads_all: bool) -> None:
        self._catch_up()
        if reads_all:
            self._work(list(self._unread))
        if not self.is_complete:
            self._approach(namespace, list(names))

    @question
    def finish(self, namespace: str) -> None:
        """Index all that can add to a namespace, as far as time allows."""
        self._catch_up()
        self._finish(namespace)

    @question_by(_unplaced)
    def ending_in(self, name: str, effort: Effort = Effort.NONE) -> list[Target]:
        """Return the Python targets whose names end in a dot and this."""
        self._catch_up()
        if effort is not Effort.NONE:
            last = name.rpartition(".")[2]
            self._approach(PYTHON, [last])
            self._read_holding(self._members_mark)
            while (requests := self._table.pending_around(last)) and self._work(requests):
                pass
        return self._table.ending_in(name)

    @question_by(sorted)
    def names(self, namespace: str, effort: Effort = Effort.NONE) -> Spellings:
        """Return the names in a namespace. Terms are in lower case, and a Python name may have just gone."""
        self._catch_up()
        if effort is Effort.ALL:
            self._finish(namespace)
        elif effort is Effort.NEAR:
            self._work(list(self._unread))
        return self._table.names(namespace)

    @question
    def near_misses(self, namespace: str, word: str, length: int = 0) -> tuple[str, ...]:
        """Return the names that a word may be a slip for or, with `length`, their last components."""
        self._catch_up()
        return near_misses(word, self._table.names(namespace, length))

    @question
    def has_typo(self, namespace: str, word: str, length: int = 0) -> bool:
        """Return whether a word is surely a slip for a name that the pages spell out. See `near_misses`."""
        self.names(namespace, Effort.NEAR)
        return self._table.names(namespace, length).has_typo(word)

    @question
    def prefixed(self, namespace: str, name: str) -> list[str]:
        """Return the names that end in a colon and this, as autosectionlabel's can."""
        found = self.names(namespace).with_last(":", name.rpartition(":")[2])
        return [other for other in found if other.endswith(f":{name}")]

    @question_by(_unplaced)
    def targets(self, namespace: str, effort: Effort = Effort.NONE) -> list[Target]:
        """Return the first target of each name."""
        return [t for name in self.names(namespace, effort) for t in self._table.named(namespace, name)[:1]]

    @question
    def generates_in(self, folder: str) -> bool:
        """Return whether we know of a generated page in a folder."""
        names = self.names(DOCUMENT, Effort.ALL)
        if self._generated[0] is not names:
            found = (t for name in names for t in self._table.named(DOCUMENT, name))
            self._generated = (
                names,
                {posixpath.dirname(t.name) for t in found if t.origin is TargetOrigin.GENERATED},
            )
        return folder in self._generated[1]

    def why_unknown(self, namespace: str, name: str | None) -> Iterator[Doubt]:
        """Yield the doubts that cover a name, or for None any name."""
        if self.is_out_of_time:
            yield Doubt(namespace, "the project is still being indexed")
        yield from self._doubts(namespace, name)
        if name is not None:
            yield from (d for d in self._project.derived(extension_doubts) if d.covers(namespace, name))
            yield from (d for d in self._doubts_by_use(namespace) if d.covers(namespace, name))

    @question
    def _doubts(self, namespace: str, name: str | None) -> list[Doubt]:
        return self._table.doubts(namespace, name)

    @question
    def _doubts_by_use(self, namespace: str) -> list[Doubt]:
        return self._by_use.doubts(namespace)

    @question_by(lambda found: found if len(found) > 1 else _unplaced(found))
    def definitions(self, namespace: str, name: str) -> list[Target]:
        """Return every target of a name, reading Python source only if there may be two."""
        self._catch_up()
        self._approach(namespace, [name], expand=False)
        if namespace == PYTHON and self._is_claimed_twice(name):
            self._expand_above([name])
        return self._table.named(namespace, name)

    def contribution(self, page: Page) -> Contribution | None:
        """Return what a page adds to the index, or None for a text that its file does not have."""
        return self._contribution(page.path) if self._page(page.path).own.text == page.own.text else None

    @question
    def _contribution(self, path: Path) -> Contribution | None:
        self._catch_up()
        if path in self._unread:
            self._index(path)
        return self._table.contribution(path)

    @question
    def docstrings(self, document: str | None) -> list[str | None]:
        """Return the docstrings that a document shows, or all documents. None is one that we cannot tell."""
        self._catch_up()
        if document is None:
            self._finish(PYTHON)
        else:
            self._approach(DOCUMENT, [document], expand=False)
            while (requests := self._table.pending_in(document)) and self._work(requests):
                pass
        return [None] if self.is_out_of_time else self._table.docstrings(document)

    @question
    def descriptions(self, path: Path) -> list[Description]:
        """Return the objects that documents show with text from a Python file, as far as time allows."""
        self._catch_up()
        self._work(list(self._unread))
        while (requests := list(filter(self._is_own, self._table.pending))) and self._work(requests):
            pass
        return self._table.descriptions(path)

    def shown_by(self, pages: Iterable[Path] | None) -> Iterator[Description]:
        """Yield the objects of the project's own that some pages show, or all pages and extensions."""
        self._catch_up()
        waiting: list[Contributor] = [None, *self._documents] if pages is None else [*pages]
        seen = set(waiting)
        for contributor in waiting:
            if contributor in self._unread or contributor in self._table.pending:
                self._index(contributor)
            contribution = self._table.contribution(contributor) or Contribution()
            yield from contribution.descriptions
            asked = dict.fromkeys(r for r, _ in contribution.requests if r not in seen and self._is_own(r))
            seen.update(asked)
            waiting += asked

    def _is_own(self, request: Request) -> bool:
        return not self._is_third_party(request.name.partition(".")[0])

    @question
    def covers(self, package: str) -> bool:
        """Return whether the project documents a package, or anything in it."""
        self._catch_up()
        kinds = ("module", "class", "function")
        marks = [(f"{kind}{end} {package.lower()}",) for kind in kinds for end in ("::", "}")]
        likely = (path for path in list(self._unread) if any(self._may_hold(path, mark) for mark in marks))
        while not (found := package in self._table.packages()) and (path := next(likely, None)):
            if not self._work([path]):
                break
        return found

    def packages(self) -> set[str]:
        """Return the top-level packages that the pages document, as far as time allows."""
        self._catch_up()
        self._work(list(self._unread))
        return self._table.packages()

    def listed(self) -> list[str]:
        """Return what the toctrees indexed so far list. It is the same list until the index changes.

        No result can rest on this.
        """
        return self._table.listed()

    @question
    def listed_by(self, document: str) -> list[str]:
        """Return the documents and patterns in the toctrees of a page that the author wrote."""
        written = (t for t in self.find(DOCUMENT, document, Effort.NEAR) if t.origin is TargetOrigin.WRITTEN)
        found = (self._table.contribution(t.location.path) for t in written if t.location and t.certain)
        return next((contribution.listed for contribution in found if contribution), [])

    @question
    def is_listed(self, document: str) -> bool:
        """Return whether a toctree lists a document, or a page includes it."""
        self._catch_up()
        name = document.rpartition("/")[2].lower()
        searches = [(name, "toctree"), (":glob:",), (name.rpartition(".")[2],)]
        steps = [
            *(partial(self._read_holding, *words) for words in searches),
            partial(self._expand_listers, name),
        ]
        while not (found := self._table.is_listed(document)) and steps:
            steps.pop(0)()
        return found

    @property
    def is_complete(self) -> bool:
        return self._is_started and not (self._edited or self._unread or self._table.pending)

    @property
    def is_out_of_time(self) -> bool:
        if is_out := self._is_out_of_time():
            self._project.tracker.hurry()
        return is_out

    @question
    def _is_out_of_time(self) -> bool:
        return _seconds_left.get() <= 0 and not self.is_complete

    def restore(self) -> None:
        """Take up the stored contributions that still hold, once. If few others are left, add those too."""
        if self._is_restored or self._project.results.is_empty:
            return
        was_asked = self._is_started
        self._catch_up()
        waiting: list[Contributor] = [*self._unread, *self._table.pending]
        seen = set(waiting)
        for contributor in waiting:
            checkpoint()
            if contributor in self._unread or contributor in self._table.pending:
                if isinstance(contributor, Path):
                    if self._project.results.recall(("contribution", contributor)):
                        self._index(contributor)
                elif found := self._project.results.recall(("contribution", contributor)):
                    self._table.add(contributor, found[0])
                requests = (self._table.contribution(contributor) or Contribution()).requests
                waiting += (fresh := dict.fromkeys(r for r, _ in requests if r not in seen))
                seen.update(fresh)
        if len(self._unread) + len(self._table.pending) <= max(len(seen) // 10, _FEW):
            self._finish(PYTHON)
        self._is_restored = True
        self._has_news &= was_asked

    def complete(self) -> None:
        """Index the rest, however long it takes."""
        self._catch_up()
        with time_limit(math.inf):
            self._finish(PYTHON)
        self._project.results.settle()

    def step(self) -> tuple[int, int] | None:
        """Index a little. Return how far it has come, or None if no page's findings have changed."""
        self._catch_up()
        if contributor := self._next():
            self._index(contributor)
        elif not self._has_news:
            self._steps = 0
            return None
        self._has_news = False
        return self._steps, self._steps + len(self._unread) + len(self._table.pending)

    def forget(self, path: Path) -> list[Path]:
        """Drop a file that has changed, come or gone. Return the pages that had read it."""
        self._project.results.unsettle()
        stale = list(dict.fromkeys([*self._pages.forget(path), *self._readers.pop(path, ())]))
        self._by_use.forget(path, *stale)
        for other in (path, *stale) if self._is_started else ():
            if other in self._documents or other in self._unread or self._table.contribution(other):
                self._edited[other] = None
        return stale

    def refresh(self) -> None:
        """Take in what has changed on disk."""
        self._project.results.unsettle()
        self._unread = dict.fromkeys(self._unread)
        self._searched.clear()
        for path in self._pages.changed():
            self.forget(path)

    @property
    def _documents(self) -> dict[Path, str]:
        return {self._only.path: self._only.document} if self._only else self._pages.documents

    def _page(self, path: Path) -> Page:
        return self._only or self._pages.get(path)

    def _approach(self, namespace: str, names: list[str], expand: bool = True) -> None:
        """Index the pages that may name a target, and with `expand` the requests that may make it."""
        if namespace == DOCUMENT:
            folder, suffixes = self._project.folder, self._project.conf.all_suffixes
            paths = (folder / f"{name}{suffix}" for name in names if self._unread for suffix in suffixes)
            self._work(path for path in paths if path in self._unread)
            if any(self._table.named(DOCUMENT, name) for name in names):
                return
            names = [name.rpartition("/")[2] for name in names]
        for name in names if self._unread else ():
            is_python = namespace in (PYTHON, DOCUMENT)
            *owners, last = name.lower().split("." if is_python else ":")
            self._read_holding(*re.findall(r"[^\W_]+", last))
            for owner in owners if is_python else ():
                self._read_holding(owner, self._members_mark)
                self._read_holding(owner, ":toctree:")
                self._read_holding(owner, "automodapi::")
        if expand and namespace in (PYTHON, DOCUMENT):
            self._expand_above(names)

    def _expand_listers(self, name: str) -> None:
        """Index all that may list a page. Unless it is named after an object, that takes a `toctree`."""
        is_generated = "." in name or bool(self._project.conf.autosummary_filename_map.known)
        if is_generated or self._project.derived(_has_other_toctrees):
            self._finish(PYTHON)
        else:
            self._work(list(self._unread))

    def _is_claimed_twice(self, name: str) -> bool:
        table = self._table
        documents = [target.document for target in table.named(PYTHON, name)]
        pending = [request for request in table.requests_above(name) if request in table.pending]
        for request in pending:
            if isinstance(request, Autodoc) and (request.members is None) == (request.name == name):
                documents += [request.document] * len(table.places(request))
        generated = {document_of(self._project, r) for r in pending if isinstance(r, GeneratedPage)}
        return len(documents) + len(generated - set(documents)) > 1

    @property
    def _members_mark(self) -> str:
        """Return what a page must hold to document members that it does not name."""
        return "members:" if self._project.conf.autodoc_default_options == {} else " auto"

    def _expand_above(self, names: list[str]) -> None:
        """Work out the requests for some objects, and for those that hold them."""
        while (requests := self._table.pending_above(names)) and self._work(requests):
            pass

    def _read_holding(self, *words: str) -> None:
        if words not in self._searched:
            is_cheaper = len(self._searched) > _MAX_SEARCHES
            if self._work(path for path in list(self._unread) if is_cheaper or self._may_hold(path, words)):
                self._searched.add(words)

    def _may_hold(self, path: Path, words: tuple[str, ...]) -> bool:
        if (text := self._unread[path]) is None:
            self._project.page_disk.watch(path)
            try:
                text = self._unread[path] = self._project.text_of(path).lower()
            except UnreadableError:
                return True
        return " include::" in text or "{include}" in text or all(word in text for word in words)

    def _finish(self, namespace: str) -> None:
        """Index all that can add to a namespace."""
        if namespace != DOCUMENT:
            self._work(iter(self._next, None))
        elif self._work(list(self._unread)):
            while (
                generated_pages := [r for r in self._table.pending if isinstance(r, GeneratedPage)]
            ) and self._work(generated_pages):
                pass

    def _next(self) -> Contributor:
        return next(reversed(self._unread), None) or next(reversed(self._table.pending), None)

    def _work(self, contributors: Iterable[Contributor]) -> bool:
        """Index some pages and requests, and return whether there was time for all."""
        for contributor in contributors:
            if _seconds_left.get() <= 0:
                self._has_news = True
                return False
            start = time.monotonic()
            self._index(contributor)
            _seconds_left.set(_seconds_left.get() - (time.monotonic() - start))
        return True

    def _index(self, contributor: Contributor) -> None:
        """Index a page or request. Nothing is recorded before the end, since it can be interrupted."""
        checkpoint()
        if isinstance(contributor, Path):
            self._table.add(contributor, self._collect(contributor))
            self._unread.pop(contributor, None)
        elif contributor is not None:
            expand = partial(documents.expand, self._project, contributor)
            self._table.add(contributor, self._project.results.get(("contribution", contributor), expand))
        self._steps += 1
        self._has_news = True

    def _collect(self, path: Path) -> Contribution:
        self._pages.watch(path)
        collect = partial(documents.collect, self._project, path, self._documents[path], self._page)
        if self._only:
            return collect()
        contribution, dependencies = self._project.results.traced(("contribution", path), collect)
        for other in dependencies.files(Project.text_of) - {path}:
            self._pages.watch(other)
            self._readers[other][path] = None
        return contribution

    def _catch_up(self) -> None:
        """Start, or read again the pages that have changed since they were indexed."""
        if not self._is_started:
            built_in = partial(
                self._project.results.get, ("contribution",), partial(documents.built_in, self._project)
            )
            self._table.add(None, Contribution() if self._only else built_in())
            self._unread, self._is_started = dict.fromkeys(self._documents), True
        for path in list(self._edited):
            old = self._table.contribution(path)
            new = self._collect(path) if path in self._documents else Contribution()
            self._table.add(path, new)
            self._has_news |= old is None or old.outline() != new.outline()
            self._unread.pop(path, None)
            del self._edited[path]

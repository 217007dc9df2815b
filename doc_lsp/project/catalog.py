"""The index of what a project documents.

It fills in two kinds of step: reading a page, and working out one request of a page from Python source. A
question takes only the steps that are likely to answer it, and the rest only if they do not.
"""

import contextlib
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from doc_lsp.interruption import checkpoint
from doc_lsp.machine import Stamp
from doc_lsp.project.documents import find_documents, possible_name
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.harvest import pages
from doc_lsp.project.harvest.summary import Stub, Summary
from doc_lsp.project.ledger import Ledger, Owner
from doc_lsp.project.page import Page
from doc_lsp.project.project import Project
from doc_lsp.targets import DOCUMENT, PYTHON, Doubt, Target

# Past this many searches through the unread pages, reading them all is cheaper.
_MAX_SEARCHES = 100


def catalog(project: Project) -> "Catalog":
    return project.derived(Catalog)


class Catalog:
    def __init__(self, project: Project, only: Page | None = None) -> None:
        """With `only`, that page is the whole project."""
        self.project = project
        self.ledger = Ledger()
        """What has been indexed so far."""
        self.allowance: float | None = None
        """How many more seconds questions may spend on indexing. None for no limit."""
        self._names: dict[Path, str] | None = None
        self._pages: dict[Path, Page] = {}
        self._stamps: dict[Path, Stamp] = {}
        self._unread: dict[Path, str | None] = {}
        """With its text in lower case, once it has been searched."""
        self._edited: dict[Path, None] = {}
        self._searched: set[tuple[str, ...]] = set()
        self._steps = 0
        self._has_news = False
        if only:
            self._names, self._unread = {only.path: only.document}, {only.path: None}
            self._pages[only.path] = only

    @property
    def documents(self) -> dict[Path, str]:
        """The files that Sphinx reads, in any format, each with its name."""
        if self._names is None:
            self.ledger.add(None, pages.built_in(self.project))
            self._names = {path: name for name, path in find_documents(self.project)}
            self._unread = dict.fromkeys(self._names)
        return self._names

    def page(self, path: Path) -> Page:
        """Any file, read as reStructuredText. Raises UnreadableError."""
        if path not in self._pages:
            self._stamps[path] = self.project.pages.watch(path)
            page = Page(self.project, path, self.project.text_of(path))
            self._stamps |= {other: self.project.pages.watch(other) for other in page.files}
            self._pages[path] = page
        return self._pages[path]

    def summary(self, page: Page) -> Summary | None:
        """What a page adds to the index. None for a text that its file does not have."""
        if self.page(page.path).own.text != page.own.text:
            return None
        self._catch_up()
        if page.path in self._unread:
            self._index(page.path)
        return self.ledger.summary(page.path)

    def pages(self) -> Iterator[Page]:
        """Every reStructuredText document that can be read."""
        for path in list(self.documents):
            if path.name.endswith(self.project.conf.suffixes):
                with contextlib.suppress(UnreadableError):
                    yield self.page(path)

    def targets(self, namespace: str, exhaustive: bool = True) -> Iterator[Target]:
        """All that there is time to find, or else those that are indexed already."""
        if exhaustive:
            self.finish(namespace)
        else:
            self._catch_up()
        return self.ledger.targets(namespace)

    def named(self, namespace: str, name: str, exhaustive: bool = True) -> list[Target]:
        found = (self.ledger.named(namespace, name) for _ in self.widening(namespace, [name], exhaustive))
        return next(filter(None, found), [])

    def doubt(self, namespace: str, name: str) -> Iterator[Doubt]:
        if self.allowance is not None and self.allowance <= 0 and not self.is_complete:
            yield Doubt(namespace, "the project is still being indexed")
        yield from self.ledger.doubts(namespace, name)
        yield from (doubt for doubt in self.project.extensions.doubts if doubt.covers(namespace, name))

    def widening(self, namespace: str, names: list[str], exhaustive: bool = True) -> Iterator[None]:
        """Pauses after each of three ever wider rounds of indexing, for the caller to look for some names.

        Unless `exhaustive`, it ends after the first. That misses only what is made far from any mention of
        its name, by the docstring or the template of an unrelated object.
        """
        self.approach(namespace, names)
        yield
        if namespace == DOCUMENT:
            # A page that a generated page asks for is named after a member or a submodule.
            renamed = self.project.conf.autosummary_filename_map
            exhaustive &= (
                bool(renamed.known)
                or not renamed.complete
                or any("." in name.rpartition("/")[2] for name in names)
            )
        if exhaustive and self._unread:
            self._work(list(self._unread))
            self.approach(namespace, names)
            yield
        if exhaustive and not self.is_complete:
            self.finish(namespace)
            yield

    def approach(self, namespace: str, names: list[str], expand: bool = True) -> None:
        """Index the pages that may name a target, and with `expand` the requests that may make it."""
        self._catch_up()
        if namespace == DOCUMENT:
            self._work(path for path in list(self._unread) if self.documents[path] in names)
            if any(self.ledger.named(DOCUMENT, name) for name in names):
                return
            names = [name.rpartition("/")[2] for name in names]
        for name in names if self._unread else ():
            is_python = namespace in (PYTHON, DOCUMENT)
            *owners, last = name.lower().split("." if is_python else ":")
            self._search(*re.findall(r"[^\W_]+", last))
            for owner in owners if is_python else ():
                self._search(owner, self._members_mark)
                self._search(owner, ":toctree:")
        if expand and namespace in (PYTHON, DOCUMENT):
            self.expand_above(names)

    @property
    def _members_mark(self) -> str:
        """What a page must hold to document members that it does not name."""
        return "members:" if self.project.conf.autodoc_default_options == {} else " auto"

    def expand_above(self, names: list[str]) -> None:
        """Work out the requests for some objects, and for those that hold them."""
        while (requests := self.ledger.pending_above(names)) and self._work(requests):
            pass

    def approach_ending(self, last: str) -> None:
        """Index what may make a Python target whose name ends in a word."""
        self.approach(PYTHON, [last])
        self._search(self._members_mark)
        while (requests := self.ledger.pending_around(last)) and self._work(requests):
            pass

    def covers(self, package: str) -> bool:
        """Whether the project documents a package, or anything in it."""
        self._catch_up()
        marks = [(f"{name}:: {package.lower()}",) for name in ("module", "class", "function")]
        likely = (path for path in list(self._unread) if any(self._may_hold(path, mark) for mark in marks))
        while not (found := self.ledger.covers(package)) and (path := next(likely, None)):
            if not self._work([path]):
                break
        return found

    def _search(self, *words: str) -> None:
        if words not in self._searched:
            is_cheaper = len(self._searched) > _MAX_SEARCHES
            if self._work(path for path in list(self._unread) if is_cheaper or self._may_hold(path, words)):
                self._searched.add(words)

    def _may_hold(self, path: Path, words: tuple[str, ...]) -> bool:
        if (text := self._unread[path]) is None:
            self.project.pages.watch(path)
            try:
                text = self._unread[path] = self.project.text_of(path).lower()
            except UnreadableError:
                return True
        return " include::" in text or "{include}" in text or all(word in text for word in words)

    @property
    def is_complete(self) -> bool:
        return self._names is not None and not (self._edited or self._unread or self.ledger.pending)

    def finish(self, namespace: str | None = None) -> None:
        """Index the rest, or all of it that can add to one namespace, as far as the allowance goes."""
        self._catch_up()
        if namespace != DOCUMENT:
            self._work(iter(self._next, None))
        elif self._work(list(self._unread)):
            while (stubs := [r for r in self.ledger.pending if isinstance(r, Stub)]) and self._work(stubs):
                pass

    def complete(self) -> None:
        """Index the rest, however long it takes."""
        self._catch_up()
        for owner in iter(self._next, None):
            self._index(owner)

    def step(self) -> tuple[int, int] | None:
        """Index a little. Returns how far it has come, or None if no page's findings have changed."""
        self._catch_up()
        if owner := self._next():
            self._index(owner)
        elif not self._has_news:
            self._steps = 0
            return None
        self._has_news = False
        return self._steps, self._steps + len(self._unread) + len(self.ledger.pending)

    def _next(self) -> Owner:
        return next(reversed(self._unread), None) or next(reversed(self.ledger.pending), None)

    def _work(self, owners: Iterable[Owner]) -> bool:
        """Returns whether the allowance sufficed."""
        for owner in owners:
            if self.allowance is None:
                self._index(owner)
            elif self.allowance > 0:
                start = time.monotonic()
                self._index(owner)
                self.allowance -= time.monotonic() - start
            else:
                self._has_news = True
                return False
        return True

    def _index(self, owner: Owner) -> None:
        """Nothing is recorded until the work is done, since a waiting request can interrupt it."""
        checkpoint()
        if isinstance(owner, Path):
            self.ledger.add(owner, self._summarise(owner))
            self._unread.pop(owner, None)
        elif owner is not None:
            self.ledger.add(owner, pages.expand(self.project, owner))
        self._steps += 1

    def _summarise(self, path: Path) -> Summary:
        self._stamps[path] = self.project.pages.watch(path)
        return pages.summarise(self.project, path, self.documents[path], self.page)

    def _catch_up(self) -> None:
        """Read again the pages that have changed since they were indexed."""
        documents = self.documents
        for path in list(self._edited):
            old = self.ledger.summary(path)
            new = self._summarise(path) if path in documents else Summary()
            self.ledger.add(path, new)
            self._has_news |= old is None or old.outline() != new.outline()
            self._unread.pop(path, None)
            del self._edited[path]

    def forget(self, path: Path) -> list[Path]:
        """A file's text has changed, or it has come or gone. Returns the pages that had read it."""
        stale = [other for other, page in self._pages.items() if other == path or path in page.files]
        for other in stale:
            del self._pages[other]
        if self._names is not None:
            exists = path in self.project.buffers or self.project.pages.exists(path)
            if exists and (name := possible_name(self.project, path)):
                self._names[path] = name
            elif self._names.pop(path, None):
                self._edited[path] = None
            self._edited |= dict.fromkeys(p for p in (path, *stale) if p in self._names)
        return stale

    def refresh(self) -> None:
        """Take in what has changed since `project.pages` was replaced."""
        disk = self.project.pages
        changed = [path for path, stamp in self._stamps.items() if disk.watch(path) != stamp]
        self._stamps = {path: disk.watch(path) for path in self._stamps}
        if self._names is not None:
            changed += self._names.keys() ^ {path for _, path in find_documents(self.project)}
            self._unread = dict.fromkeys(self._unread)
            self._searched.clear()
        for path in changed:
            self.forget(path)

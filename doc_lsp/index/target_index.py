"""The index of what a project documents.

A question takes only the steps of indexing that are likely to answer it, and the rest only if they do not.
"""

import posixpath
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from pathlib import Path

from doc_lsp.dependencies import Tracker, question, question_by
from doc_lsp.index.contribution import Contribution
from doc_lsp.index.indexer import Indexer
from doc_lsp.page.descriptions import Description
from doc_lsp.page.page import Page
from doc_lsp.project.generated_files import extension_doubts
from doc_lsp.project.project import Project
from doc_lsp.spelling import Spellings, near_misses
from doc_lsp.targets import DOCUMENT, PYTHON, Doubt, Target, TargetOrigin


class Effort(Enum):
    """How much indexing a question is worth."""

    NONE = auto()
    NEAR = auto()
    """Only what mentions the name. That misses what the docstring or template of another object makes."""
    ALL = auto()


def target_index(project: Project) -> "TargetIndex":
    return project.derived(TargetIndex)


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
        self.indexer = Indexer(project, only)
        """No result can rest on what is asked of this directly."""
        self._table = self.indexer.table
        self.tracker = Tracker(is_on=False) if only else project.tracker
        self.tracker.attach(self)
        self._generated: tuple[object, set[str]] = None, set()

    def find(self, namespace: str, name: str, effort: Effort = Effort.NONE) -> list[Target]:
        """Return the targets of a name, with certain ones first and aliases last."""
        return self.search(namespace, [name], lambda: self._named(namespace, name), effort)

    @question_by(_unplaced)
    def _named(self, namespace: str, name: str) -> list[Target]:
        self.indexer.catch_up()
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
        self.indexer.catch_up()
        if reads_all:
            self.indexer.work(list(self.indexer.unread))
        if not self.indexer.is_complete:
            self.indexer.approach(namespace, list(names))

    @question
    def finish(self, namespace: str) -> None:
        """Index all that can add to a namespace, as far as time allows."""
        self.indexer.catch_up()
        self.indexer.finish(namespace)

    @question_by(_unplaced)
    def ending_in(self, name: str, effort: Effort = Effort.NONE) -> list[Target]:
        """Return the Python targets whose names end in a dot and this."""
        self.indexer.catch_up()
        if effort is not Effort.NONE:
            last = name.rpartition(".")[2]
            self.indexer.approach(PYTHON, [last])
            self.indexer.read_holding(self.indexer.members_mark)
            while (requests := self._table.pending_around(last)) and self.indexer.work(requests):
                pass
        return self._table.ending_in(name)

    @question_by(sorted)
    def names(self, namespace: str, effort: Effort = Effort.NONE) -> Spellings:
        """Return the names in a namespace. Terms are in lower case, and a Python name may have just gone."""
        self.indexer.catch_up()
        if effort is Effort.ALL:
            self.indexer.finish(namespace)
        elif effort is Effort.NEAR:
            self.indexer.work(list(self.indexer.unread))
        return self._table.names(namespace)

    @question
    def near_misses(self, namespace: str, word: str, length: int = 0) -> tuple[str, ...]:
        """Return the names that a word may be a slip for or, with `length`, their last components."""
        self.indexer.catch_up()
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
        return self.indexer.by_use.doubts(namespace)

    @question_by(lambda found: found if len(found) > 1 else _unplaced(found))
    def definitions(self, namespace: str, name: str) -> list[Target]:
        """Return every target of a name, reading Python source only if there may be two."""
        self.indexer.catch_up()
        self.indexer.approach(namespace, [name], expand=False)
        if namespace == PYTHON and self.indexer.is_claimed_twice(name):
            self.indexer.expand_above([name])
        return self._table.named(namespace, name)

    def contribution(self, page: Page) -> Contribution | None:
        """Return what a page adds to the index, or None for a text that its file does not have."""
        return (
            self._contribution(page.path) if self.indexer.page(page.path).own.text == page.own.text else None
        )

    @question
    def _contribution(self, path: Path) -> Contribution | None:
        self.indexer.catch_up()
        if path in self.indexer.unread:
            self.indexer.index(path)
        return self._table.contribution(path)

    @question
    def docstrings(self, document: str | None) -> list[str | None]:
        """Return the docstrings that a document shows, or all documents. None is one that we cannot tell."""
        self.indexer.catch_up()
        if document is None:
            self.indexer.finish(PYTHON)
        else:
            self.indexer.approach(DOCUMENT, [document], expand=False)
            while (requests := self._table.pending_in(document)) and self.indexer.work(requests):
                pass
        return [None] if self.is_out_of_time else self._table.docstrings(document)

    @question
    def descriptions(self, path: Path) -> list[Description]:
        """Return the objects that documents show with text from a Python file, as far as time allows."""
        self.indexer.catch_up()
        self.indexer.work(list(self.indexer.unread))
        while (requests := list(filter(self.indexer.is_own, self._table.pending))) and self.indexer.work(
            requests
        ):
            pass
        return self._table.descriptions(path)

    @question
    def covers(self, package: str) -> bool:
        """Return whether the project documents a package, or anything in it."""
        self.indexer.catch_up()
        kinds = ("module", "class", "function")
        marks = [(f"{kind}{end} {package.lower()}",) for kind in kinds for end in ("::", "}")]
        likely = (
            path
            for path in list(self.indexer.unread)
            if any(self.indexer.may_hold(path, mark) for mark in marks)
        )
        while not (found := package in self._table.packages()) and (path := next(likely, None)):
            if not self.indexer.work([path]):
                break
        return found

    def packages(self) -> set[str]:
        """Return the top-level packages that the pages document, as far as time allows."""
        self.indexer.catch_up()
        self.indexer.work(list(self.indexer.unread))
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
        self.indexer.catch_up()
        name = document.rpartition("/")[2].lower()
        searches = [(name, "toctree"), (":glob:",), (name.rpartition(".")[2],)]
        steps = [
            *(partial(self.indexer.read_holding, *words) for words in searches),
            partial(self.indexer.expand_listers, name),
        ]
        while not (found := self._table.is_listed(document)) and steps:
            steps.pop(0)()
        return found

    @property
    def is_out_of_time(self) -> bool:
        if is_out := self._is_out_of_time():
            self._project.tracker.hurry()
        return is_out

    @question
    def _is_out_of_time(self) -> bool:
        return self.indexer.is_out_of_time


def indexer(project: Project) -> Indexer:
    return target_index(project).indexer

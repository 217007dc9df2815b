"""The occurrences in each file, kept so that a search reads only the files that have changed."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from doc_lsp.cancellation import checkpoint
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.resolve.occurrences import OBJECT, Occurrence, doubtful_names, occurrences
from doc_lsp.workspace.search import Filter, SearchedFile, lower_text, other_paths, page_paths, readings
from doc_lsp.workspace.workspace import Workspace

# No name holds this, so none of the doubtful ones is looked up.
_NO_WORD = "\0"


class _InFile(NamedTuple):
    occurrences: list[Occurrence]
    """At their true places."""
    doubtful: str
    """The names that are looked up only for a search of a word that they hold."""


def in_pages(workspace: Workspace, project: Project, type: str, word: str) -> Iterator[Occurrence]:
    """Yield what `occurrences` would for each page."""

    def read(path: Path) -> list[SearchedFile]:
        return [SearchedFile(path, workspace.page(path))]

    return _in_files(project, page_paths(workspace, project), read, type, word)


def in_other_files(project: Project, wanted: Filter, type: str, word: str) -> Iterator[Occurrence]:
    """Yield what `occurrences` would for the other files whose text can end up in the build."""

    def is_wanted(path: Path) -> bool:
        checkpoint()
        return wanted(path, lower_text(project, path))

    def read(path: Path) -> Iterator[SearchedFile]:
        return readings(project, path, project.text_of(path))

    return _in_files(project, filter(is_wanted, other_paths(project)), read, type, word)


def _in_files(
    project: Project,
    paths: Iterable[Path],
    read: Callable[[Path], Iterable[SearchedFile]],
    type: str,
    word: str,
) -> Iterator[Occurrence]:
    # All types but this one are found together.
    type = type if type == OBJECT else ""

    def find(path: Path, word: str) -> _InFile:
        found, doubtful = list[Occurrence](), list[str]()
        with contextlib.suppress(UnreadableError):
            for searched in read(path):
                for each in occurrences(searched.page, type, word=word):
                    found.append(replace(each, location=searched.locate(each.location)))
                doubtful += doubtful_names(searched.page, type)
        return _InFile(found, "\n".join(dict.fromkeys(doubtful)))

    def stored(path: Path, word: str) -> _InFile:
        checkpoint()
        return project.results.get(("occurrences", path, type, word), partial(find, path, word))

    for path in paths:
        found = stored(path, _NO_WORD)
        yield from (stored(path, word) if word in found.doubtful else found).occurrences

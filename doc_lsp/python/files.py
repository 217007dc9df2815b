"""The Python files that the library is read from. All that is learnt of one is a fact of the tracker."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import Tracker, fact, fact_by
from doc_lsp.disk import Disk
from doc_lsp.plain_data import digest
from doc_lsp.python.import_search import TopLevel, find_top_level
from doc_lsp.python.patch_search import find_patch_lines
from doc_lsp.python.source import SourceFile, decode
from doc_lsp.python.star_search import StarExports, find_star_exports
from doc_lsp.python.tracked_source import TrackedSource

T = TypeVar("T")


class PythonFiles:
    """Trees and searches outlive what was derived from them, so an edit has only its own file read again."""

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self._disk = Disk()
        self._known: dict[Path, tuple[object, dict[object, object]]] = {}

    def read_from(self, disk: Disk) -> None:
        """Look at the files anew, once the tracker has been renewed."""
        self._disk = disk
        self.tracker.attach(self)

    def get(self, path: Path) -> SourceFile:
        """Return a file. The caller rests on its outline, and on whatever else it goes on to read."""
        return self._outlined(path)

    @fact_by(TrackedSource.outline)
    def _outlined(self, path: Path) -> TrackedSource:
        return self._parsed(path)

    @fact
    def part(self, path: Path, number: int) -> str:
        return digest(self._parsed(path).part(number))

    @fact
    def text(self, path: Path) -> str:
        return self._text(path)

    @fact
    def findall(self, path: Path, pattern: str) -> list[Any]:
        """Return the matches in a file's text, with a line break before it."""
        return self._remembered(path, pattern, lambda: re.findall(pattern, "\n" + self._text(path)))

    @fact_by(lambda found: {word: len(lines) for word, lines in sorted(found.items())})
    def patch_lines(self, path: Path) -> dict[str, list[int]]:
        """Return the lines of `find_patch_lines`. The caller must read each that it makes use of."""
        return self._searched(path, find_patch_lines)

    @fact_by(lambda found: ([source for _, source in found.imports], found.names))
    def top_level(self, path: Path) -> TopLevel:
        return self._searched(path, find_top_level)

    @fact
    def star_exports(self, path: Path) -> StarExports:
        return self._searched(path, find_star_exports)

    @fact
    def _version(self, path: Path) -> object:
        return self._disk.version(path)

    def _parsed(self, path: Path) -> TrackedSource:
        return self._remembered(path, TrackedSource, lambda: TrackedSource(path, self._disk.read(path), self))

    def _text(self, path: Path) -> str:
        return self._remembered(path, decode, lambda: decode(self._disk.read(path) or b""))

    def _searched(self, path: Path, search: Callable[[str], T]) -> T:
        return self._remembered(path, search, lambda: search(self._text(path)))

    def _remembered(self, path: Path, key: object, compute: Callable[[], T]) -> T:
        version = self._version(path)
        if path not in self._known or self._known[path][0] != version:
            self._known[path] = version, {}
        known = self._known[path][1]
        if key not in known:
            checkpoint()
            known[key] = compute()
        return cast(T, known[key])

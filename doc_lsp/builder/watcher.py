"""Noticing the changes on disk that matter to a build, and passing over those that the build makes."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.builder.records import BuildSpec
from doc_lsp.plain_data import digest
from doc_lsp.project.discovery import files_under
from doc_lsp.recorded_io import is_folder, list_folder, read_file, stamp_of

_INSTALLED = (".dist-info", ".egg-info", ".pth")


class BuildWatcher:
    """Any thread may call it."""

    def __init__(self, spec: BuildSpec) -> None:
        self._spec = spec
        self._lock = threading.Lock()
        self._loaded = {spec.conf, *(path for _, path in spec.inventories)}
        self._read: set[Path] = set()
        self._written: set[Path] = set()
        self._contents: dict[Path, str] = {}
        self._stamps = self._now()
        self.changed: set[Path] = set()
        """What `look` has found, and `take` has not yet handed on."""

    def note(self, use: str, paths: list[Path]) -> None:
        """Take a builder's word on the files that it has `loaded` or `read`, or that it `wrote`."""
        with self._lock:
            {"loaded": self._loaded, "read": self._read, "wrote": self._written}[use].update(paths)
            for file in () if use == "wrote" else (file for path in paths for file in _files(path)):
                if file not in self._stamps:
                    self._stamps[file] = stamp_of(file)

    def look(self) -> set[Path]:
        """Return the files that have changed since the last look."""
        with self._lock:
            before, self._stamps = self._stamps, self._now()
            found = {path for path in {*before, *self._stamps} if before.get(path) != self._stamps.get(path)}
            found, self._written = found - self._written, self._written - found
            found = set(filter(self._has_new_content, found))
            self.changed |= found
            return found

    def take(self) -> set[Path]:
        with self._lock:
            changed, self.changed = self.changed, set()
            return changed

    def needs_restart(self, path: Path) -> bool:
        """Return whether Sphinx takes a file up only once. Python never imports a module again."""
        is_code = path.suffix == ".py" and (
            path in self._read or any(map(path.is_relative_to, self._spec.packages))
        )
        return (
            is_code or path in self._spec.site_folders or not self._loaded.isdisjoint((path, *path.parents))
        )

    def _has_new_content(self, path: Path) -> bool:
        """Return False for a file that is only written again, as a program that the build starts may do."""
        content = repr(self._stamps.get(path))
        with contextlib.suppress(OSError, ValueError):
            content = digest(read_file(path))
        earlier, self._contents[path] = self._contents.get(path), content
        return earlier != content

    def _now(self) -> dict[Path, object]:
        spec = self._spec
        files = {file for path in (spec.source_folder, *self._loaded, *self._read) for file in _files(path)}
        files.update(file for path in spec.packages for file in _files(path, ".py"))
        stamps: dict[Path, object] = {file: stamp_of(file) for file in files}
        for folder in spec.site_folders:
            stamps[folder] = [name for name in list_folder(folder) if name.endswith(_INSTALLED)]
        return stamps


def _files(path: Path, ending: str = "") -> Iterator[Path]:
    """Yield a file, or those in a folder but for the ones that editors keep beside them."""
    found = files_under(path, list_folder, ending) if is_folder(path) else [path]
    return (file for file in found if file == path or not (file.name[0] in ".#" or file.name[-1] == "~"))

"""The view of pages and of the files that they name. Each look is a question, which results can rest on."""

from collections.abc import Mapping
from pathlib import Path

from doc_lsp.dependencies import Tracker, question
from doc_lsp.disk import Disk
from doc_lsp.file_names import are_spelt_alike
from doc_lsp.recorded_io import Stamp


class PageDisk:
    def __init__(self, disk: Disk, buffers: Mapping[Path, str], tracker: Tracker) -> None:
        self.tracker = tracker
        self.disk = disk
        """For the editor's features, whose answers are not stored."""
        self._buffers = buffers
        tracker.attach(self)

    @property
    def generation(self) -> int:
        return self.disk.generation

    def watch(self, path: Path) -> Stamp:
        """Have the editor notice when a file changes. No result rests on this."""
        return self.disk.watch(path)

    @question
    def exists(self, path: Path) -> bool:
        return self.disk.exists(path)

    @question
    def has_file(self, path: Path) -> bool:
        """Return whether there is such a file, saved or not."""
        # A listing has the true case of each name, also where the file system ignores case.
        is_open = path in self._buffers and any(are_spelt_alike(path, other) for other in self._buffers)
        return is_open or self.disk.listing(path.parent).get(path.name) is False

    @question
    def listing(self, folder: Path) -> Mapping[str, bool]:
        return self.disk.listing(folder)

    @question
    def read(self, path: Path) -> bytes | None:
        return self.disk.read(path)

    @question
    def read_text(self, path: Path) -> str:
        return self.disk.read_text(path)

    @question
    def current_text(self, path: Path) -> str:
        """Return the unsaved text of a file, or else do as `read_text` does."""
        return self._buffers[path] if path in self._buffers else self.disk.read_text(path)

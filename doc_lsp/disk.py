"""Reads from the file system, remembered so that any later change to what was read can be noticed."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.plain_data import digest
from doc_lsp.recorded_io import Stamp, is_link, list_folder, read_file, stamp_of


class Disk:
    """One view of the file system. Whatever is derived from it holds until `changed()`."""

    def __init__(self, unsaved: Mapping[Path, bytes] | None = None) -> None:
        """Start afresh. `unsaved` is read in place of some files, and its owner must notice its changes."""
        self._unsaved = {} if unsaved is None else unsaved
        self._stamps: dict[Path, Stamp] = {}
        self._listings: dict[Path, tuple[Stamp, dict[str, bool]]] = {}
        self.generation = 0

    def forget(self) -> None:
        self._stamps, self._listings, self.generation = {}, {}, self.generation + 1

    def watch(self, path: Path) -> Stamp:
        if path not in self._stamps:
            self._stamps[path] = stamp_of(path)
        return self._stamps[path]

    def is_watched(self, path: Path) -> bool:
        return path in self._stamps

    def version(self, path: Path) -> object:
        """Return what stays equal as long as the content of a file does."""
        stamp = self.watch(path)
        return self._unsaved.get(path, stamp)

    def exists(self, path: Path) -> bool:
        return self.watch(path) is not None or path in self._unsaved

    def read(self, path: Path) -> bytes | None:
        self.watch(path)
        if path in self._unsaved:
            return self._unsaved[path]
        try:
            return read_file(path)
        except (OSError, ValueError):
            return None

    def read_text(self, path: Path) -> str:
        return (self.read(path) or b"").decode("utf-8-sig", "replace")

    def listing(self, folder: Path) -> Mapping[str, bool]:
        """Return the names in a folder, each with whether it is a folder itself."""
        if folder not in self._listings:
            self._listings[folder] = stamp_of(folder), list_folder(folder)
        return self._listings[folder][1]

    def files_below(
        self, folder: Path, skip: frozenset[str] = frozenset(), *, endings: tuple[str, ...] = ("",)
    ) -> Iterator[Path]:
        """Yield the files of a Python package. Linked folders are left out, since they can form a cycle."""
        checkpoint()
        for name, is_folder in self.listing(folder).items():
            if not is_folder and name.endswith(endings):
                yield folder / name
            elif is_folder and name.isidentifier() and name not in skip and not is_link(folder / name):
                yield from self.files_below(folder / name, skip, endings=endings)

    def up_to_repository(self, folder: Path) -> Iterator[Path]:
        """Yield a folder and those above it, as far as the top of its git repository."""
        for parent in (folder, *folder.parents):
            yield parent
            if self.exists(parent / ".git/HEAD"):
                break

    def reads(self) -> list[tuple[Path, bool, str]]:
        """Return each path that has been read, whether as a folder, and a digest of what was found."""
        files = [(path, False, digest(self.version(path))) for path in self._stamps]
        return files + [(path, True, digest(self.listing(path))) for path in self._listings]

    def take_over(self, reads: list[tuple[Path, bool, str]]) -> bool:
        """Watch what another `Disk` has read, if all of it is as it was. Return whether it is."""
        other = Disk(self._unsaved)
        for path, is_folder, _ in reads:
            if is_folder:
                other._listings[path] = self._listings.get(path) or (stamp_of(path), list_folder(path))
            else:
                other._stamps[path] = self._stamps[path] if path in self._stamps else stamp_of(path)
        if is_same := other.reads() == reads:
            self._stamps |= other._stamps
            self._listings |= other._listings
        return is_same

    def changed(self) -> bool:
        for folder, (stamp, names) in self._listings.items():
            checkpoint()
            if (now := stamp_of(folder)) != stamp:
                if list_folder(folder) != names:
                    return True
                self._listings[folder] = now, names
        for path, stamp in self._stamps.items():
            checkpoint()
            if stamp_of(path) != stamp:
                return True
        return False

    def has_respelt_name(self) -> bool:
        """Return whether a file or folder has been renamed by letter case alone."""
        for folder, (stamp, names) in self._listings.items():
            now = list_folder(folder).keys() if stamp_of(folder) != stamp else names.keys()
            if {name.casefold() for name in names.keys() - now} & {
                name.casefold() for name in now - names.keys()
            }:
                return True
        return False

"""Where the files of a Javadoc tree are: in a folder, in an archive, or fetched from a site."""

import contextlib
import hashlib
import io
import os
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from doc_lsp.atomic import write_atomically
from doc_lsp.cache import cache_folder
from doc_lsp.disk import Disk
from doc_lsp.download import cached_copy, without_credentials
from doc_lsp.java.javadoc.outline import DamageError
from doc_lsp.recorded_io import read_file

MAX_BYTES = 50_000_000
PACKAGE_LISTS = ("element-list", "package-list")
_TOO_LARGE = f"larger than the limit of {MAX_BYTES // 1_000_000} MB"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class Store(ABC):
    """The files of one tree. Their names are relative to its top, with `/`."""

    @abstractmethod
    def content(self, name: str) -> bytes | None:
        """Return a file's bytes, or None if there is no such file. It raises DamageError."""

    @abstractmethod
    def listing(self, folder: str) -> Collection[str] | None:
        """Return the names in a folder, or None if folders cannot be listed."""

    def path(self, name: str) -> Path | None:
        """Return a file that an editor can open. By default it is a copy in the cache, of the same name."""
        with contextlib.suppress(DamageError, OSError):
            if (content := self.content(name)) is not None:
                key = hashlib.sha256(self.address(name).encode(errors="replace")).hexdigest()[:16]
                path = cache_folder() / "javadoc-pages-1" / key / name.rpartition("/")[2]
                if not path.is_file() or path.read_bytes() != content:
                    write_atomically(path, content)
                return path
        return None

    @abstractmethod
    def address(self, name: str = "") -> str:
        """Return how a message names a file."""

    def text(self, name: str) -> str | None:
        content = self.content(name)
        if content is None:
            return None
        try:
            return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        except UnicodeDecodeError:
            # Before JDK 18, javadoc writes in the platform's encoding, and JDK 8 does not say which.
            return content.decode("cp1252", "replace")

    def readable_text(self, name: str) -> str:
        """Return a file's text, which is empty if the file is absent or damaged."""
        with contextlib.suppress(DamageError):
            return self.text(name) or ""
        return ""


def _read(disk: Disk, path: Path) -> bytes | None:
    try:
        return read_file(path, MAX_BYTES) if disk.exists(path) else None
    except OSError as error:
        raise DamageError(error.strerror) from None


class Folder(Store):
    def __init__(self, disk: Disk, root: Path) -> None:
        self._disk = disk
        self._root = root

    def content(self, name: str) -> bytes | None:
        return _read(self._disk, self._root / name)

    def listing(self, folder: str) -> Collection[str]:
        return self._disk.listing(self._root / folder)

    def path(self, name: str) -> Path | None:
        return self._root / name if self._disk.exists(self._root / name) else None

    def address(self, name: str = "") -> str:
        return str(self._root / name)


class FetchedSite(Store):
    """What `doc-lsp fetch` has downloaded from below a URL."""

    def __init__(self, disk: Disk, root: str) -> None:
        self._disk = disk
        self.root = root.rstrip("/") + "/"

    def url(self, name: str) -> str:
        return self.root + quote(name, safe="/%$")

    def content(self, name: str) -> bytes | None:
        return _read(self._disk, cached_copy(self.url(name)))

    def listing(self, folder: str) -> None:
        return None

    def address(self, name: str = "") -> str:
        return without_credentials(self.url(name))


class _Reopened(io.RawIOBase):
    """A file that is open only during a read, so that a build on Windows can replace it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = path.stat().st_size
        self._position = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = max(0, self._size - self._position)
        size = left if size < 0 else min(size, left)
        # zipfile reads the whole table of contents at once, and makes an object of every 46 bytes.
        if size > MAX_BYTES // 2:
            raise DamageError(f"its table of contents is larger than {MAX_BYTES // 2_000_000} MB")
        with self._path.open("rb") as file:
            file.seek(self._position)
            content = file.read(size)
        self._position += len(content)
        return content


class Archive(Store):
    """A jar or zip. Its tree starts where the topmost list of packages is."""

    def __init__(self, path: Path, address: str) -> None:
        self._address = address
        try:
            if not path.is_file():
                raise DamageError("not a regular file")
            self._zip = zipfile.ZipFile(_Reopened(path))
        except OSError as error:
            raise DamageError(error.strerror) from None
        except _ZIP_ERRORS:
            raise DamageError("it is not a zip archive, or it is cut short") from None
        self._folders: dict[str, set[str]] = {}
        for entry in self._zip.namelist():
            folder, _, name = entry.rpartition("/")
            self._folders.setdefault(folder, set()).add(name)
        tops = (folder for folder, names in self._folders.items() if names.intersection(PACKAGE_LISTS))
        self._top = min(tops, key=len, default="")

    def _entry(self, name: str) -> str:
        return f"{self._top}/{name}".strip("/")

    def content(self, name: str) -> bytes | None:
        try:
            entry = self._zip.getinfo(self._entry(name))
        except KeyError:
            return None
        if entry.file_size > MAX_BYTES:
            raise DamageError(_TOO_LARGE)
        # zipfile bounds the output of no other method.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamageError("it is compressed by a method other than deflate")
        try:
            with self._zip.open(entry) as file:
                return b"".join(iter(lambda: file.read(1 << 20), b""))
        except (OSError, *_ZIP_ERRORS) as error:
            raise DamageError(f"it cannot be unpacked ({error})") from None

    def listing(self, folder: str) -> Collection[str]:
        return self._folders.get(self._entry(folder), ())

    def address(self, name: str = "") -> str:
        return f"{self._address}!/{self._entry(name)}" if name else self._address

"""Every look at files and the environment that can change a finding.

Looks can be recorded and repeated. If each gives what it gave before, so would the run that made them,
which is what lets `check` reuse a result. Code that goes round this module makes the cache lie.
"""

import contextlib
import functools
import os
import stat
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

MAX_FILE_BYTES = 20_000_000
_SECOND = 1_000_000_000

Stamp = tuple[int, ...] | None
RecordedRead = tuple[str, str, str]
"""The function, its argument, and its answer in print."""

_READERS: dict[str, Callable[[str], object]] = {}
_recordings: list[set[RecordedRead]] = []
_young: dict[str, Stamp] = {}


def _recorded(reader: Callable[[str], T]) -> Callable[[Path | str], T]:
    _READERS[reader.__name__] = reader

    @functools.wraps(reader)
    def read(argument: Path | str) -> T:
        answer = reader(str(argument))
        for recording in _recordings:
            recording.add((reader.__name__, str(argument), repr(answer)))
        return answer

    return read


@contextlib.contextmanager
def recording() -> Iterator[set[RecordedRead]]:
    _recordings.append(set())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def still_hold(reads: Iterable[RecordedRead]) -> bool:
    return all(repr(_READERS[reader](argument)) == answer for reader, argument, answer in reads)


@_recorded
def stamp_of(path: str) -> Stamp:
    """Return a value that changes whenever the file does, or None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    # Within one tick of the file system's clock, a second write could leave all four as they are.
    tick = _SECOND // 50 if status.st_mtime_ns % (_SECOND // 100) else 2 * _SECOND
    now = time.time_ns()
    if abs(now - stamp[0]) < tick or abs(now - stamp[1]) < tick or _young.get(path) == stamp:
        _young[path] = stamp
        with contextlib.suppress(OSError):
            is_folder = stat.S_ISDIR(status.st_mode)
            return (*stamp, zlib.crc32(ascii(_list(path)).encode() if is_folder else _read(path)))
    return stamp


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the file's content. It raises OSError also for a pipe or device, which could block for ever."""
    if _recordings:
        stamp_of(path)
    return _read(str(path), limit)


def _read(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "not a regular file")
    if status.st_size > limit:
        raise OSError(0, f"larger than the limit of {limit // 1_000_000} MB")
    with open(path, "rb") as file:
        return file.read()


@_recorded
def list_folder(folder: str) -> dict[str, bool]:
    """Return the names in a folder, sorted, each with whether it is a folder itself."""
    return _list(folder)


def _list(folder: str) -> dict[str, bool]:
    try:
        with os.scandir(folder) as entries:
            # Editors' swap files and Python's bytecode come and go without changing any answer.
            kept = [
                e for e in entries if e.name != "__pycache__" and not e.name.endswith((".swp", ".swx", "~"))
            ]
    except (OSError, ValueError):
        return {}
    # A link in a loop makes `is_dir` raise.
    return dict(sorted((e.name, os.path.isdir(e) if e.is_symlink() else e.is_dir()) for e in kept))


@_recorded
def exists(path: str) -> bool:
    return os.path.exists(path)


@_recorded
def is_folder(path: str) -> bool:
    return os.path.isdir(path)


@_recorded
def is_link(path: str) -> bool:
    return os.path.islink(path)


@_recorded
def real_path(path: str) -> Path:
    return Path(os.path.realpath(path))


@_recorded
def with_home(path: str) -> str:
    """Return the path with a leading `~` spelt out."""
    return os.path.expanduser(path)


@_recorded
def variable(name: str) -> str:
    return os.environ.get(name, "")


@_recorded
def on_path(command: str) -> list[Path]:
    """Return each file on PATH that a command can mean, in order."""
    import shutil

    found = (shutil.which(command, path=folder or os.curdir) for folder in os.get_exec_path())
    return list(dict.fromkeys(Path(os.path.abspath(file)) for file in found if file))


@_recorded
def user_folder(which: str) -> str:
    """Return a program's folder by its kind and name, as in `cache pypoetry`."""
    from platformdirs import PlatformDirs

    kind, program = which.split()
    folders = PlatformDirs(program, appauthor=False, roaming=kind == "roaming")
    return str(getattr(folders, f"user_{'config' if folders.roaming else kind}_dir"))

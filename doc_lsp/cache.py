"""The cache folder. All in it is disposable, and any of it may be missing, foreign or cut short."""

import contextlib
import hashlib
import json
import os
import sys
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.atomic import write_atomically

MAX_BYTES = 100_000_000
MAX_ENTRIES = 500
# Downloads are kept beside this folder and never trimmed, since findings depend on them.
_RESULTS = "results-1"

_own_stamps: dict[str, recorded_io.RecordedRead] = {}


def cache_folder() -> Path:
    if chosen := os.environ.get("DOC_LSP_CACHE_DIR"):
        return Path(os.path.abspath(chosen))
    from platformdirs import user_cache_path

    return user_cache_path("doc-lsp", appauthor=False)


def load(key: str) -> bytes | None:
    """Return what was stored under the key, or None for anything else that may be in its place."""
    path = _path(key)
    try:
        entry = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_BYTES else b""
    except OSError:
        return None
    seal, _, content = entry.partition(b"\n")
    if seal != _seal(key, content):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content


def store(key: str, content: bytes) -> None:
    """Keep content under a key. A folder that is read-only or full costs time, and nothing else."""
    with contextlib.suppress(OSError):
        write_atomically(_path(key), _seal(key, content) + b"\n" + content)
        _trim(_path(key).parent)


def load_own(key: str) -> bytes | None:
    """Return what `store_own` stored, unless our code or that of a library has changed since."""
    _own_source()
    own, _, content = (load(_own_key(key)) or b"").partition(b"\n")
    return content if own and recorded_io.still_hold(json.loads(own)) else None


def store_own(key: str, content: bytes) -> None:
    store(_own_key(key), json.dumps(_own_source()).encode() + b"\n" + content)


def _own_key(key: str) -> str:
    return f"{key} by {sys.executable} {sys.version} {__file__}"


def _own_source() -> list[recorded_io.RecordedRead]:
    """Return the stamps of the loaded modules as first seen, since a server can outlive an upgrade."""
    for name, module in list(sys.modules.items()):
        is_ours = name.startswith("doc_lsp.") or not ("." in name or name in sys.stdlib_module_names)
        if is_ours and name not in _own_stamps and (file := vars(module).get("__file__")):
            _own_stamps[name] = "stamp_of", file, repr(recorded_io.stamp_of(file))
    return sorted(_own_stamps.values())


def _path(key: str) -> Path:
    return cache_folder() / _RESULTS / _seal(key, b"").decode()


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(key) + b"\0" + content).hexdigest()[:32].encode()


def _trim(folder: Path) -> None:
    """Drop what was used longest ago. That includes, in time, whatever a killed process left."""
    files = sorted(((file.stat(), file) for file in folder.iterdir()), key=lambda pair: -pair[0].st_mtime_ns)
    size = 0
    for count, (status, file) in enumerate(files, 1):
        size += status.st_size
        if size > MAX_BYTES or count > MAX_ENTRIES:
            file.unlink(missing_ok=True)

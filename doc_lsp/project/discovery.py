"""Finding the pages under a folder."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.recorded_io import list_folder, real_path

_ListFolder = Callable[[Path], Mapping[str, bool]]

CONF_FOLDERS = ("conf", "config", "_conf", "_config", "sphinx")
"""What a folder is usually called that holds only `conf.py` and its helpers."""
_USUAL_PLACES = (
    *("docs", "doc", "docs/source", "doc/source", "docs/src", "doc/src", "documentation"),
    *(f"{top}/{name}" for top in ("docs", "doc") for name in CONF_FOLDERS),
)
_SKIPPED = frozenset({"_build", "_templates", "node_modules", "site-packages", "__pycache__"})
# Files that mark an environment or the output of a build.
_FOREIGN = frozenset(
    {"pyvenv.cfg", "conda-meta", ".buildinfo", ".doctrees", "doctrees", "environment.pickle"}
)


def find_documents(top: Path, conf: Config, listing: _ListFolder = list_folder) -> Iterator[Path]:
    """Yield the files under a folder that Sphinx may read."""
    return (path for folder, names in walk(top, listing) for path in documents_in(folder, names, conf))


def documents_in(folder: Path, names: Mapping[str, bool], conf: Config) -> Iterator[Path]:
    return filter(conf.may_read, (folder / name for name in files_in(names, *conf.all_suffixes)))


def files_in(names: Mapping[str, bool], *endings: str) -> list[str]:
    return [name for name, is_folder in names.items() if not is_folder and name.endswith(endings)]


def is_bounded(folder: Path) -> bool:
    """Return whether a folder is ours to search. That of a lone file can be a home directory."""
    return folder != Path.home() and len(folder.parts) > 2


def walk(top: Path, listing: _ListFolder = list_folder) -> Iterator[tuple[Path, Mapping[str, bool]]]:
    """Yield each folder that may hold pages, with its listing."""
    seen, waiting = set(), [top]
    while waiting:
        folder = waiting.pop()
        if (real := real_path(folder)) in seen:
            continue
        names = listing(folder)
        is_output = folder.name == "build" and (names.get("lib") or names.get("html"))
        if folder != top and (is_output or _FOREIGN.intersection(names)):
            continue
        seen.add(real)
        inner = [name for name, is_folder in names.items() if is_folder and name not in _SKIPPED]
        waiting += (folder / name for name in reversed(inner) if not name.startswith("."))
        yield folder, names


def files_under(top: Path, listing: _ListFolder, *endings: str) -> Iterator[Path]:
    return (folder / name for folder, names in walk(top, listing) for name in files_in(names, *endings))


def find_docs(disk: Disk, folder: Path) -> Path | None:
    """Return the folder of the `conf.py` that documents the Python source in `folder`."""
    places = (parent / name for parent in disk.up_to_repository(folder) for name in _USUAL_PLACES)
    return next((place for place in places if disk.exists(place / "conf.py")), None)

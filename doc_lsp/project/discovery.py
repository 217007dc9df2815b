"""Finding the pages under a folder."""

from collections.abc import Callable, Iterator
from pathlib import Path

from doc_lsp.disk import Disk
from doc_lsp.machine import list_folder, real_path
from doc_lsp.settings import Settings
from doc_lsp.sources.sphinx_conf import Config

_USUAL_PLACES = ("docs", "doc", "docs/source", "doc/source", "docs/src", "doc/src", "documentation")
_SKIPPED = frozenset({"_build", "_templates", "node_modules", "site-packages", "__pycache__"})
# Files that mark an environment or the output of a build.
_FOREIGN = frozenset(
    {"pyvenv.cfg", "conda-meta", ".buildinfo", ".doctrees", "doctrees", "environment.pickle"}
)


def find_pages(top: Path, rules_for: Callable[[Path], tuple[Config, Settings]]) -> Iterator[Path]:
    """`rules_for` gives what governs a folder: one tree can hold several Sphinx projects."""
    for folder, files in walk(top):
        if files:
            conf, settings = rules_for(folder)
            pages = (folder / file for file in files if file.endswith(conf.suffixes))
            yield from (path for path in pages if not (conf.excludes(path) or settings.excludes(path)))


def is_bounded(folder: Path) -> bool:
    """A lone file's folder can be a home directory, which is not ours to search."""
    return folder != Path.home() and len(folder.parts) > 2


def walk(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder that may hold pages, with its files."""
    seen, waiting = set(), [top]
    while waiting:
        folder = waiting.pop()
        if (real := real_path(folder)) in seen:
            continue
        names = list_folder(folder)
        is_output = folder.name == "build" and (names.get("lib") or names.get("html"))
        if folder != top and (is_output or _FOREIGN.intersection(names)):
            continue
        seen.add(real)
        inner = [name for name, is_folder in names.items() if is_folder and name not in _SKIPPED]
        waiting += (folder / name for name in reversed(inner) if not name.startswith("."))
        yield folder, [name for name, is_folder in names.items() if not is_folder]


def find_docs(disk: Disk, folder: Path) -> Path | None:
    """The folder of the `conf.py` that documents the Python source in `folder`."""
    for parent in (folder, *folder.parents):
        for place in (parent / name for name in _USUAL_PLACES):
            if disk.exists(place / "conf.py"):
                return place
        if disk.exists(parent / ".git/HEAD"):
            break
    return None

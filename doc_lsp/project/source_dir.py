"""Finding a source folder that is not the folder of `conf.py`, as with `sphinx-build -c`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.project.discovery import CONF_FOLDERS, find_documents, is_bounded, walk

BESIDE = (*CONF_FOLDERS, "docs", "doc")
"""The folders in which a `conf.py` may be meant for the pages around them."""
_MAX_FOLDERS = 2_000
_NO_SOURCES = (".html", ".js", ".ts", ".css", ".php", ".json")


def confs_beside(disk: Disk, folder: Path) -> Iterator[Path]:
    """Yield each `conf.py` that may be meant for the pages in a folder, though it is not above them."""
    paths = (parent / name / "conf.py" for parent in disk.up_to_repository(folder) for name in BESIDE)
    return (path for path in paths if disk.exists(path) and not disk.exists(path.with_name("__init__.py")))


def find_source_dir(disk: Disk, conf: Config, root: Path, search_all: bool) -> Path | None:
    """Return the one folder that holds the root document, if that of `conf.py` does not.

    It is looked for below `conf.py` and around it, or with `search_all` in the whole project. Pages are not
    watched through `disk`, since saving one would then cost all that we know.
    """
    if conf.path is None or not isinstance(name := conf.root_doc, str):
        return None
    home = conf.path.parent
    if has_root_doc(home, name):
        return None
    if "/" in name and has_root_doc(home.parent, name) and home.name == name.partition("/")[0]:
        return home.parent
    for suffix in conf.all_suffixes:
        disk.watch(home / f"{name}{suffix}")
    hints = (conf.path, home / "Makefile", home / ".gitignore", root / ".gitignore")
    if any(f"{name}{conf.suffixes[0]}" in disk.read_text(path) for path in hints):
        return None  # The build may make it.
    pages = (page for page in find_documents(home, conf) if page.stem.lower() != "readme")
    own = list(islice(pages, _MAX_FOLDERS))
    around = root if search_all else home.parent if home.name in CONF_FOLDERS or home != root else home
    found = folders_with_root_doc(home if own and not search_all else around, name)
    if len(found) != 1 or not all(page.is_relative_to(found[0]) for page in own):
        return None
    return None if recorded_io.exists(found[0] / "conf.py") else found[0]


def folders_with_root_doc(top: Path, name: str) -> list[Path]:
    """Return the outermost folders at or below `top` that hold a document of that name."""
    found: list[Path] = []
    for folder, _ in islice(walk(top), _MAX_FOLDERS if is_bounded(top) else 0):
        if not any(map(folder.is_relative_to, found)) and has_root_doc(folder, name):
            found.append(folder)
    return found


def has_root_doc(folder: Path, name: str) -> bool:
    """Return whether a folder holds a document, in any format that an extension may parse."""
    path = folder / name
    files = (Path(file) for file, is_folder in recorded_io.list_folder(path.parent).items() if not is_folder)
    return any(file.name.startswith(f"{path.name}.") and file.suffix not in _NO_SOURCES for file in files)

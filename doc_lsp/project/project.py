"""One Sphinx project, or one folder of loose pages, with everything that its names depend on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from doc_lsp.config.conf import Config
from doc_lsp.config.extensions.reader import read_extensions
from doc_lsp.config.extensions.records import Extensions
from doc_lsp.config.host import Host
from doc_lsp.dependencies import Answers, question
from doc_lsp.disk import Disk
from doc_lsp.library.interpreter.interpreter import Interpreter
from doc_lsp.library.library import Library
from doc_lsp.project.files import UnreadableError, read_notebook, read_page
from doc_lsp.project.page_disk import PageDisk
from doc_lsp.project.store import ProjectStore
from doc_lsp.python.environment import find_environment
from doc_lsp.python.importer import Importer, SearchPath
from doc_lsp.python.prefixes import Environment
from doc_lsp.python.source import SourceCache
from doc_lsp.recorded_io import exists
from doc_lsp.settings import Settings
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.text import split_lines

T = TypeVar("T")

_CHORES = frozenset({"conf.py", "conftest.py", "noxfile.py", "setup.py", "test", "tests"})
_ROOT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "doc-lsp.toml", ".git")


def find_root(folder: Path) -> Path:
    """Return the nearest folder that looks like the top of a Python project."""
    marked = (p for p in (folder, *folder.parents) if any(exists(p / name) for name in _ROOT_MARKERS))
    return next(marked, None) or next(_above_docs(folder), folder)


def _above_docs(folder: Path) -> Iterator[Path]:
    return (path.parent for path in (folder, *folder.parents) if path.name in ("doc", "docs"))


def conf_host(
    disk: Disk,
    sources: SourceCache,
    folder: Path,
    settings: Settings,
    environment: Callable[[], Environment | None],
) -> Host:
    """Return what the `conf.py` in a folder would be run by."""
    root = find_root(folder)
    # Docs can sit beside their library without being at the top of a repository.
    roots = [root, *(p for p in _above_docs(folder) if p.is_relative_to(root))]
    fallbacks = tuple(dict.fromkeys(place for root in roots for place in (root, root / "src")))
    return Host(disk, sources, root, settings.source_roots or (), fallbacks, environment)


@dataclass(eq=False, repr=False)
class Project:
    folder: Path
    """The source folder, or without a `conf.py` the project's root."""
    conf: Config
    settings: Settings
    settings_file: Path | None
    disk: Disk
    """The view of the setup: `conf.py`, extensions, templates, inventories, and where modules are."""
    page_disk: PageDisk
    store: ProjectStore
    sources: SourceCache
    buffers: Mapping[Path, str]
    """The unsaved text of each open file."""
    on_answer: Callable[[], None] | None

    def __post_init__(self) -> None:
        conf, settings, disk = self.conf, self.settings, self.disk
        self.conf_folder = folder = conf.path.parent if conf.path else self.folder
        self.root = find_root(folder)
        self.environment = environment = find_environment(disk, folder, settings.python)
        self.tracker, self.results = self.store.tracker, self.store.results
        self.python_files = self.store.python_files
        self.tracker.attach(self)
        self._derived = Answers[object, Any](self.tracker)
        self.host = host = conf_host(disk, self.sources, folder, settings, lambda: environment)
        self.finder = host.finder(conf.path_before, conf.path_after)
        self.importer = None
        if settings.allow_import:
            additions = SearchPath([*conf.path_before, *host.source_roots], conf.path_after, host.fallbacks)
            self.importer = Importer(environment.executable, folder, additions, self.on_answer)
        program = Interpreter(
            disk,
            self.finder,
            conf,
            environment.version,
            environment.stdlib,
            self.python_files,
            self._companions,
        )
        self.library = Library(program, self.importer)

    @cached_property
    def extensions(self) -> Extensions:
        """Return what the extensions do. That parses their code, so ask only when an answer depends on it."""
        return read_extensions(
            self.finder, self.conf, self.sources, self.root, self.settings.no_targets or ()
        )

    def keep_setup_of(self, earlier: "Project") -> None:
        """Take over what an earlier project with the same setup has worked out from that alone."""
        if "extensions" in vars(earlier):
            self.extensions = earlier.extensions

    def own_packages(self) -> set[str]:
        """Return the top-level packages and modules whose source is in the project."""
        root, disk = self.root, self.disk
        folders = (root, root / "src", *self.conf.path_before, *(self.settings.source_roots or ()))
        return {
            name.removesuffix(".py")
            for folder in folders
            if folder.is_relative_to(root)
            for name, is_folder in disk.listing(folder).items()
            if name not in _CHORES
            and (disk.exists(folder / name / "__init__.py") if is_folder else name.endswith(".py"))
        }

    def _companions(self) -> set[str]:
        named = (*self.conf.imports, *self.conf.extensions.known)
        return self.own_packages() | {name.partition(".")[0] for name in named}

    def derived(self, make: Callable[["Project"], T]) -> T:
        """Return `make(self)`, computed once. It lasts until the setup or Python source changes."""
        return cast(T, self._derived.get(make, lambda: make(self)))

    @question
    def text_of(self, path: Path) -> str:
        """Return a page as the editor has it, or else as saved. It raises UnreadableError.

        The text of a notebook is that of its cells.
        """
        if path in self.buffers:
            return self.buffers[path]
        self.page_disk.watch(path)
        return (
            read_notebook(path).text
            if path.suffix == NOTEBOOK_SUFFIX
            else read_page(path, self.conf.encoding)
        )

    def lines_of(self, path: Path) -> list[str]:
        """Return the lines of `text_of`, or none for a file that cannot be read."""
        try:
            return split_lines(self.text_of(path))
        except UnreadableError:
            return []

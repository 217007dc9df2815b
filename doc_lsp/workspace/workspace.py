"""All projects in view, the editor's unsaved text, and what a change on disk invalidates."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.config.reader import find_conf, read_conf
from doc_lsp.disk import Disk
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.discovery import documents_in, files_in, find_docs, walk
from doc_lsp.project.page_disk import PageDisk
from doc_lsp.project.project import Project, conf_host, find_root
from doc_lsp.project.source_dir import BESIDE, confs_beside, find_source_dir
from doc_lsp.project.store import ProjectStore
from doc_lsp.python.environment import Environment, find_environment
from doc_lsp.python.source import SourceCache
from doc_lsp.settings import Settings, SettingsError, find_settings
from doc_lsp.workspace.unsaved_code import UnsavedCode

# Each half-typed name leaves its lookups behind, in many places. Starting afresh is what drops them all.
_MAX_MISSES = 1_000
_STEP_SECONDS = 0.02
_MAY_CONFIGURE = frozenset({"conf.py", "doc-lsp.toml", "pyproject.toml", ".git", *BESIDE})

_ProjectKey = tuple[Path, Path | None, Path | None, Settings]


class Workspace:
    """One thread owns this, since it is not thread-safe."""

    def __init__(
        self,
        overrides: Settings,
        on_problem: Callable[[str], None] | None = None,
        on_answer: Callable[[], None] | None = None,
        stepwise: bool = False,
        cached: bool = False,
    ) -> None:
        """Start empty. With `on_problem`, a bad setting is reported there instead of being raised.

        With `stepwise`, as for an editor, results outlast the changes that they do not rest on. With
        `cached`, those in the cache are taken up, and `save` stores them.
        """
        self.notes: list[str] = []
        """Without `on_problem`, the problems that are no reason to stop."""
        self._is_stepwise, self._is_cached = stepwise, cached
        self._overrides = overrides
        self._by_folder: Mapping[Path, Settings] = {}
        self._on_problem = on_problem
        self._on_answer = on_answer
        self._sources = SourceCache()
        self._buffers: dict[Path, str] = {}
        self._code = UnsavedCode(self._buffers, self.project_of)
        self._projects: dict[_ProjectKey, Project] = {}
        self._stores: dict[_ProjectKey, ProjectStore] = {}
        self._earlier: dict[_ProjectKey, Project] = {}
        """The projects as they were before Python source changed."""
        self._reset()

    def _reset(self) -> None:
        """Forget all but the parsed Python files, since the setup has changed."""
        self._renew()
        self._earlier.clear()
        self._disk, self._page_disk = Disk(self._code.contents), Disk()
        self._no_conf = Config()
        self._confs: dict[tuple[Path, Path | None, bool], Config] = {}
        self._governing: dict[Path, Config] = {}
        self._found: dict[Path, list[Path]] = {}
        self._docs: dict[Path, Path | None] = {}
        self._settings: dict[Path, tuple[Path | None, Settings]] = {}

    def _renew(self) -> None:
        """Start the projects anew, since Python source has changed. Their stored results are kept."""
        self.close()
        self._edits = 0
        self._code_disk = Disk(self._code.contents)
        self._earlier |= self._projects
        self._projects = {}
        self._by_path: dict[Path, Project] = {}
        self._in_folder: dict[Path, Project] = {}

    def save(self) -> bool:
        """Store the results in the cache, and return whether any was new."""
        return sum(project.store.save(self._disk) for project in self._projects.values()) > 0

    def close(self) -> None:
        for project in self._projects.values():
            if project.importer:
                project.importer.close()

    def configure(self, overrides: Settings, by_folder: Mapping[Path, Settings]) -> bool:
        """Take new settings. Inside a folder of `by_folder`, its own take the place of `overrides`.

        Returns, like `refresh` and `forget_verdicts`, whether open pages need checking again.
        """
        if all(own == overrides for own in by_folder.values()):
            by_folder = {}
        if changed := (overrides, by_folder) != (self._overrides, self._by_folder):
            self._overrides, self._by_folder = overrides, by_folder
            self._stores.clear()
            self._reset()
        return changed

    def refresh(self) -> bool:
        """Forget what rests on the files that have changed on disk."""
        # Looking can be interrupted, so it all comes before anything is forgotten.
        setup, code, pages = self._disk.changed(), self._code_disk.changed(), self._page_disk.changed()
        saved = self._reset_for(self._code.forget_saved())
        if setup:
            self._reset()
        elif code:
            self._renew()
        if pages:
            self._page_disk.forget()
            for project in self._projects.values():
                target_index(project).refresh()
        return saved or setup or code or pages

    def has_new_code(self, path: Path) -> bool:
        """Return whether what has been typed in a Python file may change verdicts, once it is taken in."""
        return (self._disk.is_watched(path) or self._code_disk.is_watched(path)) and self._code.is_new(path)

    def take_in_code(self) -> bool:
        """Let the library read the unsaved text of Python files."""
        return self._reset_for(self._code.take_in())

    def _reset_for(self, changed: list[Path]) -> bool:
        if any(map(self._disk.is_watched, changed)):
            self._reset()
        elif any(map(self._code_disk.is_watched, changed)):
            self._renew()
        else:
            return False
        return True

    def forget_verdicts(self) -> bool:
        for project in self._projects.values():
            for path in self._buffers:
                target_index(project).forget(path)
        return bool(self._buffers)

    def edit(self, path: Path, text: str | None) -> list[Path]:
        """Set a file's unsaved text, or drop it. Returns the open pages that this outdates."""
        if text is None:
            self._buffers.pop(path, None)
            if self._reset_for(self._code.forget(path)):
                return list(self._buffers)
        else:
            self._buffers[path] = text
            self._code.note_edit(path)
        self._edits += 1
        misses = sum(project.library.misses for project in self._projects.values())
        if min(self._edits, misses) >= _MAX_MISSES:
            self._renew()
            return [other for other in self._buffers if other != path]
        stale = [other for project in self._projects.values() for other in target_index(project).forget(path)]
        return [other for other in stale if other != path and other in self._buffers]

    def index_step(self) -> tuple[int, int] | None:
        """Index a little of the projects with an open page. Returns the steps done and the steps known of.

        None means that nothing is left, and that no open page's findings have changed since the last step.
        """
        projects = dict.fromkeys(self.project_of(path) for path in self._buffers)
        for index in map(target_index, projects):
            state, end = index.step(), time.monotonic() + _STEP_SECONDS
            while state and not index.is_complete and time.monotonic() < end:
                state = index.step()
            if state:
                return state
        return None

    def note(self, problem: str) -> None:
        (self._on_problem or self.notes.append)(problem)

    def _conf_in(self, folder: Path) -> Config:
        """Return the settings of the Sphinx project that a folder belongs to."""
        if folder not in self._governing:
            self._governing[folder] = self._find_governing(folder)
        return self._governing[folder]

    def _find_governing(self, folder: Path) -> Config:
        disk, settings = self._disk, self._settings_in(folder)
        named, nearest = _named_conf(disk, settings), find_conf(disk, folder)
        is_inside = settings.source_dir and folder.is_relative_to(settings.source_dir)
        # A project can lie within the source folder of another.
        is_nested = nearest and settings.source_dir and settings.source_dir in nearest.parent.parents
        if named and (named == nearest or (is_inside and not is_nested)):
            return self._read_conf(named, settings, is_named=True)
        if nearest:
            return self._read_conf(nearest, settings)
        for path in filter(None, (named, *confs_beside(disk, folder))):
            conf = self._read_conf(path, settings, is_named=path == named)
            if conf.source_dir and folder.is_relative_to(conf.source_dir):
                return conf
        return self._no_conf

    def _read_conf(self, path: Path, settings: Settings, is_named: bool = False) -> Config:
        key = path, settings.source_dir if is_named else None, is_named
        if key not in self._confs:
            home = path.parent
            environment = cache(partial(self._environment, home))
            host = conf_host(self._disk, self._sources, home, self._settings_in(home), environment)
            conf = read_conf(host, path)
            folder = key[1] or find_source_dir(self._disk, conf, host.root, search_all=is_named)
            self._confs[key] = conf if folder in (None, home) else replace(conf, source_dir=folder)
            if conf.problem:
                self.note(conf.problem)
        return self._confs[key]

    def _settings_in(self, folder: Path) -> Settings:
        if folder not in self._settings:
            self._settings[folder] = None, Settings()
            with self._tolerating():
                self._settings[folder] = find_settings(self._disk, folder)
        return self._overrides_in(folder).over(self._settings[folder][1])

    def _environment(self, folder: Path) -> Environment | None:
        with self._tolerating():
            return find_environment(self._disk, folder, self._settings_in(folder).python)
        return None

    def _overrides_in(self, folder: Path) -> Settings:
        above = (folder, *folder.parents) if self._by_folder else ()
        return next((self._by_folder[place] for place in above if place in self._by_folder), self._overrides)

    @contextlib.contextmanager
    def _tolerating(self) -> Iterator[None]:
        try:
            yield
        except SettingsError as error:
            if self._on_problem is None:
                raise
            self._on_problem(str(error))

    def project(self, folder: Path) -> Project:
        if folder not in self._in_folder:
            conf, settings = self._conf_in(folder), self._settings_in(folder)
            home, settings_file = conf.source_folder or find_root(folder), self._settings[folder][0]
            key = home, conf.path, settings_file, self._overrides_in(folder)
            # If the chosen interpreter is unusable, the editor goes on without it.
            for attempt in (settings, replace(settings, python=None, allow_import=None)):
                if key not in self._projects:
                    with self._tolerating():
                        self._projects[key] = self._open(key, conf, attempt)
            self._in_folder[folder] = self._projects[key]
        return self._in_folder[folder]

    def _open(self, key: _ProjectKey, conf: Config, settings: Settings) -> Project:
        home, _, settings_file, _ = key
        store, earlier = (
            self._stores.setdefault(key, ProjectStore(self._is_stepwise or self._is_cached)),
            self._earlier.get(key),
        )
        if earlier:
            store.results.renew()
        else:
            store.results.clear()
        store.python_files.read_from(self._code_disk)
        views = self._disk, PageDisk(self._page_disk, self._buffers, store.tracker), store, self._sources
        project = Project(home, conf, settings, settings_file, *views, self._buffers, self._on_answer)
        if earlier:
            project.keep_setup_of(self._earlier.pop(key))
            return project
        if problem := project.environment.problem:
            self.note(problem)
        if self._is_cached and not settings.allow_import:
            # The editor and the shell can come by one environment in different ways.
            environment = replace(project.environment, reason="", executable=project.environment.prefix)
            name = home, conf.path, environment.prefix, replace(settings, python=None, allow_import=None)
            setup = repr(conf), conf.imports, environment, project.root, project.finder.path
            store.load(name, setup, self._disk)
        return project

    def project_of(self, path: Path) -> Project:
        """Return a file's project. That of a Python file documents it, and usually lies beside it."""
        if path not in self._by_path:
            folder = path.parent
            is_source = path.suffix == ".py" and find_conf(self._disk, folder) is None
            self._by_path[path] = self.project((is_source and self.docs_for(folder)) or folder)
        return self._by_path[path]

    def docs_for(self, folder: Path) -> Path | None:
        """Return the folder of the project that documents the code in a folder, or may include its files."""
        if folder not in self._docs:
            settings = self._settings_in(folder)
            self._docs[folder] = settings.source_dir or settings.conf_dir or find_docs(self._disk, folder)
        return self._docs[folder]

    def documents_under(self, folder: Path) -> list[Path]:
        """Return the files under a folder that Sphinx may read, in any format."""
        # A command walks the folder once. An editor is not told of every new file.
        if self._is_stepwise or folder not in self._found:
            self._found[folder] = list(self._find_documents(folder))
        return self._found[folder]

    def _find_documents(self, top: Path) -> Iterator[Path]:
        """Look for a folder's settings only if it has a file that some project so far would read."""
        for folder, names in walk(top):
            if folder == top or not _MAY_CONFIGURE.isdisjoint(names):
                self._conf_in(folder)
                self._conf_in(self._settings_in(folder).source_dir or folder)
            suffixes = {
                suffix for conf in (self._no_conf, *self._confs.values()) for suffix in conf.all_suffixes
            }
            if files_in(names, *suffixes):
                yield from documents_in(folder, names, self._conf_in(folder))

    def pages_under(self, folder: Path) -> Iterator[Path]:
        """Yield the pages that a check of a folder covers. It can hold several Sphinx projects."""
        for path in self.documents_under(folder):
            conf, settings = self._conf_in(path.parent), self._settings_in(path.parent)
            if path.name.endswith(conf.page_suffixes) and not (
                conf.excludes(path) or settings.excludes(path)
            ):
                yield path

    def projects_under(self, folder: Path) -> list[Project]:
        """Return the Sphinx projects whose `conf.py` a check of a folder covers."""
        folders = {folder, *(page.parent for page in self.pages_under(folder))}
        projects = {project.conf.path: project for project in map(self.project, sorted(folders))}
        return [
            project
            for path, project in projects.items()
            if path and (path.is_relative_to(folder) or project.folder.is_relative_to(folder))
        ]

    def page(self, path: Path) -> Page:
        """Return a file as a page. It raises UnreadableError."""
        return page_cache(self.project_of(path)).get(path)


def _named_conf(disk: Disk, settings: Settings) -> Path | None:
    """Return the `conf.py` that the settings name, or that belongs to the source folder which they name."""
    if settings.conf_dir or not settings.source_dir:
        return settings.conf_dir and settings.conf_dir / "conf.py"
    return find_conf(disk, settings.source_dir) or next(confs_beside(disk, settings.source_dir), None)

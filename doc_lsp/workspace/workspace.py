"""All projects in view, the editor's unsaved text, and what a change on disk invalidates."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from doc_lsp.config.built import BuiltConfig
from doc_lsp.config.conf import Config
from doc_lsp.config.reader import completed, find_conf
from doc_lsp.disk import Disk
from doc_lsp.index.target_index import indexer
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.page_disk import PageDisk
from doc_lsp.project.project import Project, find_root
from doc_lsp.project.store import ProjectStore
from doc_lsp.python.source import SourceCache, encode
from doc_lsp.recorded_io import is_folder
from doc_lsp.settings import Settings
from doc_lsp.workspace.setups import Setups
from doc_lsp.workspace.unsaved_code import UnsavedCode

# Each half-typed name leaves its lookups behind, in many places. Starting afresh is what drops them all.
_MAX_MISSES = 1_000
_STEP_SECONDS = 0.02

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
        self._built: dict[Path, BuiltConfig] = {}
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
        is_tolerant = self._on_problem is not None
        self._setups = Setups(
            self._disk, self._sources, self._overrides, self._by_folder, self._built, self.note, is_tolerant
        )
        self._found: dict[Path, list[Path]] = {}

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

    def take_built(self, conf: Path, built: BuiltConfig | None) -> bool:
        """Take or drop the settings that a build has got from a `conf.py`. Returns whether they matter."""
        earlier = self._built.pop(conf, None)
        if built:
            self._built[conf] = built
        if earlier == built:
            return False
        before = self._setups.conf_in(conf.parent)
        if earlier is None and built and repr(completed(before, built)) == repr(before):
            return False
        self._reset()
        return True

    def refresh(self) -> bool:
        """Forget what rests on the files that have changed on disk."""
        # Looking can be interrupted, so it all comes before anything is forgotten.
        setup, code, pages = self._disk.changed(), self._code_disk.changed(), self._page_disk.changed()
        is_respelt = pages and self._page_disk.has_respelt_name()
        saved = self._reset_for(self._code.forget_saved())
        if is_respelt:
            # On Windows the old path equals the new one, so what is stored under it would seem to hold.
            self._stores.clear()
        if setup or is_respelt:
            self._reset()
        elif code:
            self._renew()
        if pages:
            self._page_disk.forget()
            for project in self._projects.values():
                indexer(project).refresh()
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
                indexer(project).forget(path)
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
        stale = [other for project in self._projects.values() for other in indexer(project).forget(path)]
        return [other for other in stale if other != path and other in self._buffers]

    def assume_conf(self, path: Path, text: str) -> None:
        """Read a `conf.py` as if it had been saved with a text, to try that out."""
        self._buffers[path], self._code.contents[path] = text, encode(text)
        self._reset()

    def index_step(self) -> tuple[int, int] | None:
        """Index a little of the projects with an open page. Returns the steps done and the steps known of.

        None means that nothing is left, and that no open page's findings have changed since the last step.
        """
        projects = dict.fromkeys(self.project_of(path) for path in self._buffers)
        for index in map(indexer, projects):
            state, end = index.step(), time.monotonic() + _STEP_SECONDS
            while state and not index.is_complete and time.monotonic() < end:
                state = index.step()
            if state:
                return state
        return None

    def note(self, problem: str) -> None:
        (self._on_problem or self.notes.append)(problem)

    def project(self, folder: Path) -> Project:
        if folder not in self._in_folder:
            conf, settings = self._setups.conf_in(folder), self._setups.settings_in(folder)
            home, settings_file = conf.source_folder or find_root(folder), self._setups.settings_file(folder)
            key = home, conf.path, settings_file, self._setups.overrides_in(folder)
            # If the chosen interpreter is unusable, the editor goes on without it.
            for attempt in (settings, replace(settings, python=None, allow_import=None, allow_build=None)):
                if key not in self._projects:
                    with self._setups.tolerating():
                        self._projects[key] = self._open(key, conf, attempt)
            self._in_folder[folder] = self._projects[key]
        return self._in_folder[folder]

    def _open(self, key: _ProjectKey, conf: Config, settings: Settings) -> Project:
        home, _, settings_file, _ = key
        store = self._stores.setdefault(key, ProjectStore(self._is_stepwise or self._is_cached))
        earlier = self._earlier.get(key)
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
            name = (
                home,
                conf.path,
                environment.prefix,
                replace(settings, python=None, allow_build=None, allow_import=None, baseline=None),
            )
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

    def project_around(self, path: Path) -> Project:
        """Return the project of a file or folder or, if that has no `conf.py`, the one that documents it."""
        folder = path if is_folder(path) else path.parent
        project = self.project(folder) if folder == path else self.project_of(path)
        return project if project.conf.path else self.project(self.docs_for(folder) or folder)

    def docs_for(self, folder: Path) -> Path | None:
        return self._setups.docs_for(folder)

    def documents_under(self, folder: Path) -> list[Path]:
        """Return the files under a folder that Sphinx may read, in any format."""
        # A command walks the folder once. An editor is not told of every new file.
        if self._is_stepwise or folder not in self._found:
            self._found[folder] = list(self._setups.find_documents(folder))
        return self._found[folder]

    def pages_under(self, folder: Path) -> Iterator[Path]:
        """Yield the pages that a check of a folder covers. It can hold several Sphinx projects."""
        for path in self.documents_under(folder):
            conf, settings = self._setups.conf_in(path.parent), self._setups.settings_in(path.parent)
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

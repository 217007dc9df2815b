"""All projects in view, the editor's unsaved text, and what a change on disk invalidates."""

import contextlib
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
from doc_lsp.project.discovery import find_docs, find_documents
from doc_lsp.project.project import Project, conf_host, find_root
from doc_lsp.python.environment import Environment, find_environment
from doc_lsp.python.source import SourceCache
from doc_lsp.settings import Settings, SettingsError, find_settings

# Each half-typed name leaves its lookups behind, in many places. Starting afresh is what drops them all.
_MAX_MISSES = 1_000


class Workspace:
    """One thread owns this, since it is not thread-safe."""

    def __init__(
        self,
        overrides: Settings,
        on_problem: Callable[[str], None] | None = None,
        on_answer: Callable[[], None] | None = None,
        stepwise: bool = False,
    ) -> None:
        """Start empty. With `on_problem`, a bad setting is reported there instead of being raised.

        With `stepwise`, as for an editor, a saved page costs only its own part of the index.
        """
        self.notes: list[str] = []
        """Without `on_problem`, the problems that are no reason to stop."""
        self._stepwise = stepwise
        self._overrides = overrides
        self._by_folder: Mapping[Path, Settings] = {}
        self._on_problem = on_problem
        self._on_answer = on_answer
        self._sources = SourceCache()
        self._buffers: dict[Path, str] = {}
        self._projects: dict[tuple[Path, Path | None, Settings], Project] = {}
        self._reset()

    def _reset(self) -> None:
        self.close()
        self._edits = 0
        self._disk = Disk()
        self._projects = {}
        self._confs: dict[Path | None, Config] = {None: Config()}
        self._settings: dict[Path, tuple[Path | None, Settings]] = {}
        self._page_disk = Disk() if self._stepwise else self._disk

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
            self._reset()
        return changed

    def refresh(self) -> bool:
        """Forget everything derived if a file behind it changed. Parsed Python files are kept."""
        if self._disk.changed():
            self._reset()
            return True
        if changed := self._stepwise and self._page_disk.changed():
            self._page_disk.forget()
            for project in self._projects.values():
                target_index(project).refresh()
        return changed

    def forget_verdicts(self) -> bool:
        for project in self._projects.values():
            for path in self._buffers:
                target_index(project).forget(path)
        return bool(self._buffers)

    def edit(self, path: Path, text: str | None) -> list[Path]:
        """Set a file's unsaved text, or drop it. Returns the open pages that include it."""
        if text is None:
            self._buffers.pop(path, None)
        else:
            self._buffers[path] = text
        self._edits += 1
        misses = sum(project.library.misses for project in self._projects.values())
        if min(self._edits, misses) >= _MAX_MISSES:
            self._reset()
            return [other for other in self._buffers if other != path]
        stale = [other for project in self._projects.values() for other in target_index(project).forget(path)]
        return [other for other in stale if other != path and other in self._buffers]

    def index_step(self) -> tuple[int, int] | None:
        """Index a little of the projects with an open page. Returns the steps done and the steps known of.

        None means that nothing is left, and that no open page's findings have changed since the last step.
        """
        projects = dict.fromkeys(self.project_of(path) for path in self._buffers)
        return next(filter(None, (target_index(project).step() for project in projects)), None)

    def note(self, problem: str) -> None:
        (self._on_problem or self.notes.append)(problem)

    def _conf_in(self, folder: Path) -> Config:
        conf_path = find_conf(self._disk, folder)
        if conf_path and conf_path not in self._confs:
            home = conf_path.parent
            environment = cache(partial(self._environment, home))
            host = conf_host(self._disk, self._sources, home, self._settings_in(home), environment)
            conf = self._confs[conf_path] = read_conf(host, conf_path)
            if conf.problem:
                self.note(conf.problem)
        return self._confs[conf_path]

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
        conf, settings = self._conf_in(folder), self._settings_in(folder)
        home, settings_file = conf.source_folder or find_root(folder), self._settings[folder][0]
        key = home, settings_file, self._overrides_in(folder)
        shared = self._disk, self._page_disk, self._sources, self._buffers, self._on_answer
        # If the chosen interpreter is unusable, the editor goes on without it.
        for attempt in (settings, replace(settings, python=None, allow_import=None)):
            if key not in self._projects:
                with self._tolerating():
                    self._projects[key] = Project(home, conf, attempt, settings_file, *shared)
                    if problem := self._projects[key].environment.problem:
                        self.note(problem)
        return self._projects[key]

    def project_of(self, path: Path) -> Project:
        """Return a file's project. That of a Python file documents it, and usually lies beside it."""
        is_source = path.suffix == ".py" and find_conf(self._disk, path.parent) is None
        return self.project((is_source and find_docs(self._disk, path.parent)) or path.parent)

    def pages_under(self, folder: Path) -> Iterator[Path]:
        """Yield the pages that a check of a folder covers. It can hold several Sphinx projects."""
        conf_in = cache(self._conf_in)
        for path in find_documents(folder, conf_in):
            conf, settings = conf_in(path.parent), self._settings_in(path.parent)
            if path.name.endswith(conf.suffixes) and not (conf.excludes(path) or settings.excludes(path)):
                yield path

    def page(self, path: Path) -> Page:
        """Return a file as a page. It raises UnreadableError."""
        return page_cache(self.project_of(path)).get(path)

"""Which `conf.py` and which settings hold in each folder."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from doc_lsp.config.built import BuiltConfig
from doc_lsp.config.conf import Config
from doc_lsp.config.reader import completed, find_conf, read_conf
from doc_lsp.disk import Disk
from doc_lsp.project.discovery import documents_in, files_in, find_docs, walk
from doc_lsp.project.project import conf_host
from doc_lsp.project.source_dir import BESIDE, confs_beside, find_source_dir
from doc_lsp.python.environment import find_environment
from doc_lsp.python.prefixes import Environment
from doc_lsp.python.source import SourceCache
from doc_lsp.settings import Settings, SettingsError, find_settings

_MAY_CONFIGURE = frozenset({"conf.py", "doc-lsp.toml", "pyproject.toml", ".git", *BESIDE})


class Setups:
    """Its answers hold until something that `disk` has read changes."""

    def __init__(
        self,
        disk: Disk,
        sources: SourceCache,
        overrides: Settings,
        by_folder: Mapping[Path, Settings],
        built: Mapping[Path, BuiltConfig],
        note: Callable[[str], None],
        is_tolerant: bool,
    ) -> None:
        """Problems go to `note`. A bad setting is raised instead, unless it `is_tolerant`."""
        self._disk, self._sources = disk, sources
        self._overrides, self._by_folder, self._built = overrides, by_folder, built
        self._note, self._is_tolerant = note, is_tolerant
        self._no_conf = Config()
        self._confs: dict[tuple[Path, Path | None, bool], Config] = {}
        self._governing: dict[Path, Config] = {}
        self._docs: dict[Path, Path | None] = {}
        self._settings: dict[Path, tuple[Path | None, Settings]] = {}

    def settings_file(self, folder: Path) -> Path | None:
        self.settings_in(folder)
        return self._settings[folder][0]

    def conf_in(self, folder: Path) -> Config:
        """Return the settings of the Sphinx project that a folder belongs to."""
        if folder not in self._governing:
            self._governing[folder] = self._find_governing(folder)
        return self._governing[folder]

    def _find_governing(self, folder: Path) -> Config:
        disk, settings = self._disk, self.settings_in(folder)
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
            host = conf_host(self._disk, self._sources, home, self.settings_in(home), environment)
            conf = read_conf(host, path)
            conf = completed(conf, self._built[path]) if path in self._built else conf
            folder = key[1] or find_source_dir(self._disk, conf, host.root, search_all=is_named)
            self._confs[key] = conf if folder in (None, home) else replace(conf, source_dir=folder)
            if conf.problem:
                self._note(conf.problem)
        return self._confs[key]

    def settings_in(self, folder: Path) -> Settings:
        if folder not in self._settings:
            self._settings[folder] = None, Settings()
            with self.tolerating():
                self._settings[folder] = find_settings(self._disk, folder)
        return self.overrides_in(folder).over(self._settings[folder][1])

    def _environment(self, folder: Path) -> Environment | None:
        with self.tolerating():
            return find_environment(self._disk, folder, self.settings_in(folder).python)
        return None

    def overrides_in(self, folder: Path) -> Settings:
        above = (folder, *folder.parents) if self._by_folder else ()
        return next((self._by_folder[place] for place in above if place in self._by_folder), self._overrides)

    @contextlib.contextmanager
    def tolerating(self) -> Iterator[None]:
        try:
            yield
        except SettingsError as error:
            if not self._is_tolerant:
                raise
            self._note(str(error))

    def docs_for(self, folder: Path) -> Path | None:
        """Return the folder of the project that documents the code in a folder, or may include its files."""
        if folder not in self._docs:
            settings = self.settings_in(folder)
            self._docs[folder] = settings.source_dir or settings.conf_dir or find_docs(self._disk, folder)
        return self._docs[folder]

    def find_documents(self, top: Path) -> Iterator[Path]:
        """Look for a folder's settings only if it has a file that some project so far would read."""
        for folder, names in walk(top):
            if folder == top or not _MAY_CONFIGURE.isdisjoint(names):
                self.conf_in(folder)
                self.conf_in(self.settings_in(folder).source_dir or folder)
            suffixes = {
                suffix for conf in (self._no_conf, *self._confs.values()) for suffix in conf.all_suffixes
            }
            if files_in(names, *suffixes):
                yield from documents_in(folder, names, self.conf_in(folder))


def _named_conf(disk: Disk, settings: Settings) -> Path | None:
    """Return the `conf.py` that the settings name, or that belongs to the source folder which they name."""
    if settings.conf_dir or not settings.source_dir:
        return settings.conf_dir and settings.conf_dir / "conf.py"
    return find_conf(disk, settings.source_dir) or next(confs_beside(disk, settings.source_dir), None)

"""The languages that a project's Sphinx can highlight. Its Pygments and its plugins are read, never run."""

import re
from collections.abc import Iterator
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from doc_lsp.known_extensions import known_extension
from doc_lsp.project.project import Project
from doc_lsp.targets import ANY, fits

SPHINX_LANGUAGES = ("none", "default", "guess", "pycon3", "rest", "python3", "py3")
_LEXER = re.compile(r"Lexer': \('pygments\.lexers\.([\w.]+)', .*?, \(([^)]*)\)")
_QUOTED = re.compile(r"""["']([^"']+)["']""")
_ENTRY_POINTS = re.compile(r"^\[pygments\.lexers\]([^\[]*)", re.MULTILINE)
_ENTRY_POINT = re.compile(r"^\s*(\S+?)\s*=\s*([\w.]+)", re.MULTILINE)
_ALIASES = re.compile(r"\baliases\b(?::[^=\n]*)? *= *(?:[\[(]([^\])]*))?")


def lexers(project: Project) -> "Lexers":
    return project.derived(Lexers)


def _own_folder() -> Path:
    spec = find_spec("pygments")
    return Path(spec.origin if spec and spec.origin else "").parent / "lexers"


class Lexers:
    def __init__(self, project: Project) -> None:
        self._project = project
        spec = project.finder.find("pygments.lexers._mapping")
        self._is_installed = bool(spec and spec.source)
        self._folder = spec.source.parent if spec and spec.source else _own_folder()

    @cached_property
    def modules(self) -> dict[str, str]:
        """Return Pygments' own languages, each with the module of its lexer."""
        table = self._project.disk.read_text(self._folder / "_mapping.py")
        return {name: module for module, names in _LEXER.findall(table) for name in _QUOTED.findall(names)}

    def has(self, language: str) -> bool:
        """Return whether there is a lexer for it, or code that may add one under this very name."""
        if language in SPHINX_LANGUAGES or language.lower() in self.modules:
            return True
        return language.lower() in self._plugged or self.is_added(language)

    def is_added(self, language: str) -> bool:
        return any(name != ANY and fits(language, name) for name in self._project.extensions.lexers)

    @property
    def may_add_any(self) -> bool:
        """Return whether conf.py or an extension may add or replace a lexer under any name."""
        return bool(self._project.extensions.unread) or ANY in self._project.extensions.lexers

    @cached_property
    def is_complete(self) -> bool:
        """Return whether we see every language. An extension that we know by name may be absent."""
        named = (name for name in self._project.conf.extensions.known if not name.startswith("sphinx."))
        lacks_one = any(known_extension(name) and not self._project.finder.find(name) for name in named)
        return self._is_installed and not (self.may_add_any or lacks_one or ANY in self._plugged)

    def is_like_ours(self, language: str) -> bool:
        """Return whether our Pygments, which does the lexing, has the same source for a language."""
        name, read = f"{self.modules.get(language.lower())}.py", self._project.disk.read
        return read(self._folder / name) == read(_own_folder() / name)

    @cached_property
    def _plugged(self) -> set[str]:
        disk = self._project.disk
        return {
            alias.lower()
            for site in self._project.environment.sites.folders
            for folder in disk.listing(site)
            if folder.endswith((".dist-info", ".egg-info"))
            for section in _ENTRY_POINTS.findall(disk.read_text(site / folder / "entry_points.txt"))
            for name, module in _ENTRY_POINT.findall(section)
            for alias in (name, *self._aliases(module))
        }

    def _aliases(self, module: str) -> Iterator[str]:
        spec = self._project.finder.find(module)
        lists = _ALIASES.findall(self._project.disk.read_text(spec.source)) if spec and spec.source else []
        for written in lists or [""]:
            yield from _QUOTED.findall(written) or [ANY]

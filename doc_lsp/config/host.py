"""The Python that would run a `conf.py`, and where it finds modules."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doc_lsp.disk import Disk
from doc_lsp.python.finder import Finder
from doc_lsp.python.prefixes import Environment
from doc_lsp.python.source import SourceCache
from doc_lsp.recorded_io import variable


@dataclass(frozen=True, eq=False)
class Host:
    disk: Disk
    sources: SourceCache
    root: Path
    """The top of the project."""
    source_roots: tuple[Path, ...]
    fallbacks: tuple[Path, ...]
    """Where the project's own packages are looked for if they are not installed."""
    environment: Callable[[], Environment | None]
    """It is a function because a plain conf.py is read without it."""
    _finders: dict[tuple[Path, ...], Finder] = field(default_factory=dict, init=False)

    def finder(self, before: Sequence[Path], after: Sequence[Path]) -> Finder:
        """Return the finder for what conf.py has put before and after the environment's search path."""
        environment = self.environment()
        inherited = [Path(os.path.abspath(p)) for p in variable("PYTHONPATH").split(os.pathsep) if p]
        installed = [environment.stdlib, *environment.sites.folders] if environment else []
        path = (*before, *self.source_roots, *inherited, *installed, *after)
        if path not in self._finders:
            redirects = environment.sites.redirects if environment else {}
            self._finders[path] = Finder(self.disk, path, redirects, self.fallbacks)
        return self._finders[path]


def is_absent(finder: Finder, module: str) -> bool:
    """Return whether the package of a module is certainly not there for a build.

    An environment without Sphinx is not the one that builds, and so proves nothing. A module that a
    package lacks may be generated, or be put into `sys.modules` by it.
    """
    parts = module.split(".")
    specs = (finder.find(".".join(parts[:end])) for end in range(1, len(parts) + 1))
    if next((spec for spec in specs if spec is None or not spec.is_namespace), True) is not None:
        return False
    has_archive = any(entry.suffix in (".zip", ".egg", ".whl") for entry in finder.path)
    return has_sphinx(finder) and not has_archive


def has_sphinx(finder: Finder) -> bool:
    return finder.find("sphinx.application") is not None

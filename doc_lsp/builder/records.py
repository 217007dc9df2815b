"""What the builder is given, and what it answers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from doc_lsp.config.built import BuiltConfig


@dataclass(frozen=True)
class BuildSpec:
    """All that a builder is started with. It has to start again if any of it changes."""

    executable: Path
    conf: Path
    source_folder: Path
    root: Path
    path_before: tuple[Path, ...]
    path_after: tuple[Path, ...]
    inventories: tuple[tuple[str, Path], ...]
    nitpicky: bool | None
    packages: tuple[Path, ...]
    """The folders and files of the project's own code."""
    site_folders: tuple[Path, ...]

    def spelt(self, name: str) -> Path:
        """Return a path of Sphinx's as we spell it. Sphinx resolves the links on the way to its folders."""
        path = Path(os.path.normpath(self.conf.parent / name))
        for folder, real in self._real_folders:
            if path.is_relative_to(real):
                return folder / path.relative_to(real)
        return path

    @cached_property
    def _real_folders(self) -> list[tuple[Path, Path]]:
        return [(f, real) for f in (self.source_folder, self.root) if (real := f.resolve()) != f]


class BuildError(Exception):
    """Sphinx could not do what was asked. The message is for the user, and may have several lines."""

    def __init__(self, message: str, place: tuple[Path, int] | None = None) -> None:
        super().__init__(message)
        self.place = place
        """The project's own file and line that is nearest to the cause."""


class NoSphinxError(BuildError):
    """The environment has no Sphinx that we can run."""


class BuildWarning(NamedTuple):
    document: str
    """The one that Sphinx was reading or writing, if any."""
    location: str
    """As Sphinx prints it."""
    directive: str
    """The location of the page's directive that was running, if any."""
    level: str
    message: str
    line: str = ""
    """If the location is in a docstring, the text there as docutils got it."""
    owner: str = ""
    """For a dead link, the object in whose description it stands, if any."""


class BuildStart(NamedTuple):
    root_doc: str
    config: BuiltConfig
    warnings: list[BuildWarning]
    absent_inventories: list[str]


class BuiltPage(NamedTuple):
    html: str
    locations: list[str]
    """For each mark in the HTML, where its element comes from, as Sphinx prints a location."""
    warnings: list[BuildWarning]
    is_saved: bool


@dataclass(slots=True)
class BuildReport:
    """What Sphinx says of some documents."""

    documents: Mapping[str, Path]
    """All of the project's."""
    absent_inventories: list[str]
    warnings: list[BuildWarning] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    """The targets of their roles, as written."""
    dead_links: set[str] = field(default_factory=set)
    """Those that lead nowhere in some place, whether Sphinx warns of that or not."""
    objects: set[str] = field(default_factory=set)
    """Those that autodoc has imported."""
    files: set[Path] = field(default_factory=set)
    """Those that it has read for them."""

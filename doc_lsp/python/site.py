"""What `site-packages` adds to the search path. Its `.pth` and `.start` files are read, never run."""

import ast
import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doc_lsp.disk import Disk
from doc_lsp.python import editables
from doc_lsp.python.tokens import PLAIN_STRING

_IMPORT = re.compile(r"import\s+(\w+)")
_ENTRY_POINT = re.compile(r"^[ \t]*(\w+):", re.MULTILINE)
_ADDED_SITE = re.compile(rf"""addsitedir\((?:__import__\(.os.\)\.fsdecode\()?([rb]?(?:{PLAIN_STRING}))\)""")


@dataclass(slots=True)
class Sites:
    folders: list[Path] = field(default_factory=list)
    redirects: dict[str, Path] = field(default_factory=dict)
    """Modules that an editable install's import hook maps to a folder, or to a file without its suffix."""


def read_sites(disk: Disk, folders: Sequence[Path]) -> Sites:
    reader = _SiteReader(disk)
    for site in folders:
        reader.add_site(site)
    return Sites(list(dict.fromkeys(reader.folders)), reader.redirects)


class _SiteReader:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._sites: set[Path] = set()
        self.folders: list[Path] = []
        self.redirects: dict[str, Path] = {}

    def add_site(self, site: Path) -> None:
        if site in self._sites:
            return
        self._sites.add(site)
        self.folders.append(site)
        for name in (name for name in self._disk.listing(site) if not name.startswith(".")):
            if name.endswith((".pth", ".egg-link")):
                for line in self._disk.read_text(site / name).splitlines():
                    self._read_line(site, line.rstrip())
            elif name.endswith(".start"):
                for module in _ENTRY_POINT.findall(self._disk.read_text(site / name)):
                    self._read_hook(site / f"{module}.py")

    def _read_line(self, site: Path, line: str) -> None:
        if hook := _IMPORT.match(line):
            self._read_hook(site / f"{hook[1]}.py")
            for literal in _ADDED_SITE.findall(line):
                with contextlib.suppress(SyntaxError, ValueError):
                    self.add_site(Path(os.path.normpath(site / os.fsdecode(ast.literal_eval(literal)))))
        elif line and not line.startswith("#"):
            self.folders.append(Path(os.path.normpath(site / line)))

    def _read_hook(self, hook: Path) -> None:
        found = editables.redirects(self._disk, hook)
        self.redirects.update(found)
        if not found and "editable" in hook.stem:
            for tree in editables.source_trees(self._disk, hook):
                self.folders += [tree / "src", tree]

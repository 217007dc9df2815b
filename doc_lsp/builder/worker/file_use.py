"""Which of the project's files the build rests on, and which it writes itself."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Callable, Iterable
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
_REMOVALS = ("os.remove", "os.rmdir", "shutil.rmtree")
_INSTALLED = ("site-packages", "dist-packages")


class FileUse:
    def __init__(self, root: str, send: Callable[[dict[str, Any]], None]) -> None:
        self._root, self._send = os.path.join(os.path.realpath(root), ""), send
        self._stdlib = sysconfig.get_path("stdlib")
        self._told: set[tuple[str, str]] = set()
        self._modules = 0
        self.is_configuring = True
        """While it is, each file that is read counts as a part of `conf.py`."""
        self.kept_folder = ""
        """While it is set, nothing in it can be removed."""
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            if arguments[2] & _WRITING:
                self._report_own("wrote", arguments[0])
            elif self.is_configuring:
                self._report_own("loaded", arguments[0])
        elif event == "os.rename":
            self._report_own("wrote", arguments[1])
        elif self.kept_folder and event in _REMOVALS:
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if path.startswith(os.path.join(self.kept_folder, "")):
                raise PermissionError(f"the preview still needs {path}")

    def _report_own(self, use: str, name: str) -> None:
        path = os.path.abspath(os.fsdecode(name))
        if path.startswith(self._root) and "__pycache__" not in path:
            self.report(use, [path])

    def report_modules(self) -> None:
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            # A lazy module would load if it were asked for an attribute.
            modules = (m for m in list(sys.modules.values()) if type(m) is type(sys))
            files = (vars(module).get("__file__") for module in modules)
            self.report("loaded", (file for file in files if isinstance(file, str)))

    def report(self, use: str, paths: Iterable[str]) -> None:
        """Report files or folders as `loaded`, `read` or `wrote`. Installed ones are left out."""
        new = [p for p in map(os.path.abspath, paths) if (use, p) not in self._told and self._is_own(p)]
        if new:
            self._told.update((use, path) for path in new if use != "wrote")
            self._send({use: new})

    def _is_own(self, path: str) -> bool:
        return not (path.startswith(self._stdlib) or any(name in path for name in _INSTALLED))

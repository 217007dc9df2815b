"""A project of builds.toml, and the folder in which it is built and checked."""

import contextlib
import fcntl
import os
import shutil
import time
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(os.environ.get("DOC_LSP_BUILDS", Path.home() / ".cache/doc-lsp-builds")).resolve()
NO_NETWORK = ["unshare", "-r", "-n"]


@dataclass(frozen=True)
class Project:
    """The head of builds.toml explains the fields."""

    name: str
    release: str
    docs: str
    package: str
    install: list[str]
    builder: str = "dummy"
    append: str = ""
    lacking: dict[str, str] = field(default_factory=dict)
    spared: list[str] = field(default_factory=list)
    listed: dict[str, list[str]] = field(default_factory=dict)

    @property
    def home(self):
        """Holds `env`, the untouched `release`, the tree `project`, and Sphinx's verdicts in `truth.json`."""
        return ROOT / self.name

    def lay(self, files):
        """Renew and return the tree that the environment imports: the release, with these files replaced."""
        tree = self.home / "project"
        shutil.rmtree(tree, ignore_errors=True)
        shutil.copytree(self.home / "release", tree, symlinks=True)
        for name, text in files.items():
            (tree / name).write_text(text, encoding="utf-8")
        return tree

    @contextlib.contextmanager
    def locked(self):
        """Wait for other runs: there is one tree, and each run lays it anew."""
        ROOT.mkdir(parents=True, exist_ok=True)
        with (ROOT / f"{self.name}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


def read_projects(path):
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: Project(name, **table) for name, table in tables.items()}


def clock():
    """Return the wall time, and the CPU time of finished child processes."""
    times = os.times()
    return Counter(wall=time.perf_counter(), cpu=times.children_user + times.children_system)

"""Which Python a project uses."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.disk import Disk
from doc_lsp.python.launchers import launched_by
from doc_lsp.python.managers import environments_of
from doc_lsp.python.prefixes import OWN_STDLIB, Environment, read_environment
from doc_lsp.python.site import Sites
from doc_lsp.settings import SettingsError

_INTERPRETER = re.compile(r"(?:py|python|pypy)[\d.]*t?(?:\.exe|\.bat)?", re.IGNORECASE)
_FOR_DOCS = re.compile(r"\bdocs?\b")
_CHOSEN = "chosen by flag or setting"


def find_environment(disk: Disk, project: Path, chosen: Path | None) -> Environment:
    if chosen is None:
        return _discover(disk, project)
    if not disk.exists(chosen):
        raise SettingsError(f"the Python environment '{chosen}' does not exist")
    seen: set[Path] = set()
    if found := _follow(disk, chosen, _CHOSEN, seen):
        return found
    remedy = "A launcher is never run, so name the environment that it starts"
    commands = recorded_io.on_path(chosen.name) if _INTERPRETER.fullmatch(chosen.name) else []
    if chosen not in commands:
        hint = "" if recorded_io.is_folder(chosen) else f". {remedy}"
        raise SettingsError(f"'{chosen}' is neither a Python interpreter nor a virtual environment{hint}")
    # A team shares the setting, so one member's unusual launcher must not make it an error.
    others = (_follow(disk, command, _CHOSEN, seen) for command in commands)
    found = next(filter(None, others), None) or _discover(disk, project)
    return replace(found, problem=f"'{chosen}' cannot be read, so '{found.executable}' is used. {remedy}")


def other_environments(disk: Disk, project: Path, in_use: Environment) -> dict[Path, str]:
    """Return the project's own environments, but for the one in use, each with how it was found."""
    found = (pair for folder in (project, *project.parents) for pair in environments_of(disk, folder).items())
    return {path: reason for path, reason in found if path != in_use.prefix}


def _discover(disk: Disk, project: Path) -> Environment:
    for group in _candidates(disk, project):
        found = (_follow(disk, path, reason, set()) for path, reason in group.items())
        if readable := list(filter(None, found)):
            return max(readable, key=lambda environment: _fitness(disk, environment))
    own = read_environment(disk, Path(sys.executable), "doc-lsp's own, for want of another")
    return own or Environment(
        Path(sys.prefix), Path(sys.executable), "none found", sys.version_info[:2], OWN_STDLIB, Sites()
    )


def _fitness(disk: Disk, environment: Environment) -> tuple[bool, bool]:
    has_sphinx = any("sphinx" in disk.listing(site) for site in environment.sites.folders)
    return has_sphinx, has_sphinx and bool(_FOR_DOCS.search(environment.prefix.name))


def _candidates(disk: Disk, project: Path) -> Iterator[dict[Path, str]]:
    """Yield the places to try, in groups that rank alike, each place with the reason for it."""
    active = [
        (Path(os.path.abspath(value)), f"named by {variable}")
        for variable in ("VIRTUAL_ENV", "CONDA_PREFIX")
        if (value := recorded_io.variable(variable))
    ]
    # Conda activates its base environment in every shell, so that says nothing about the project.
    base = {path: reason for path, reason in active if disk.exists(path / "condabin")}
    yield from ({path: reason} for path, reason in active if path not in base)
    yield from (environments_of(disk, folder) for folder in (project, *project.parents))
    yield base
    for name in ("python", "python3"):
        yield dict.fromkeys(recorded_io.on_path(name)[:1], f"'{name}' on PATH")


def _follow(disk: Disk, path: Path, reason: str, seen: set[Path]) -> Environment | None:
    """Read an environment, or else the one that a launcher leads to."""
    if path in seen or not recorded_io.exists(path):
        return None
    seen.add(path)
    behind = (_follow(disk, command, reason, seen) for command in launched_by(disk, path))
    return read_environment(disk, path, reason) or next(filter(None, behind), None)

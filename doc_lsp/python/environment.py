"""Which Python a project uses, and where that Python imports from, read from its layout."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.disk import Disk
from doc_lsp.python.launchers import is_shim, launched_by
from doc_lsp.python.site import Sites, read_sites
from doc_lsp.settings import SettingsError

_VERSIONED = re.compile(r"(?:python|pypy)(\d)\.(\d+)t?")
_INTERPRETER = re.compile(r"(?:py|python|pypy)[\d.]*t?(?:\.exe|\.bat)?", re.IGNORECASE)
_CHOSEN = "chosen by flag or setting"
_OWN_STDLIB = Path(sysconfig.get_path("stdlib"))


@dataclass(frozen=True, slots=True)
class Environment:
    prefix: Path
    executable: Path
    reason: str
    """Why this one was chosen."""
    version: tuple[int, int]
    stdlib: Path
    sites: Sites
    problem: str = ""
    """What to tell the user, if it only stands in for the one that they chose."""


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


def _discover(disk: Disk, project: Path) -> Environment:
    for path, reason in _candidates(disk, project):
        if found := _follow(disk, path, reason, set()):
            return found
    own = _read(disk, Path(sys.executable), "doc-lsp's own, for want of another")
    return own or Environment(
        Path(sys.prefix), Path(sys.executable), "none found", sys.version_info[:2], _OWN_STDLIB, Sites()
    )


def _candidates(disk: Disk, project: Path) -> Iterator[tuple[Path, str]]:
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if value := recorded_io.variable(variable):
            yield Path(os.path.abspath(value)), f"named by {variable}"
    for folder in (project, *project.parents):
        for name in (".venv", "venv"):
            if disk.exists(folder / name / "pyvenv.cfg") or disk.exists(folder / name / "conda-meta"):
                yield folder / name, f"'{name}' at or above the project"
    for name in ("python", "python3"):
        for command in recorded_io.on_path(name)[:1]:
            yield command, f"'{name}' on PATH"


def _follow(disk: Disk, path: Path, reason: str, seen: set[Path]) -> Environment | None:
    """Read an environment, or else the one that a launcher leads to."""
    if path in seen or not recorded_io.exists(path):
        return None
    seen.add(path)
    behind = (_follow(disk, command, reason, seen) for command in launched_by(disk, path))
    return _read(disk, path, reason) or next(filter(None, behind), None)


def _read(disk: Disk, path: Path, reason: str) -> Environment | None:
    if recorded_io.is_folder(path):
        commands = [path / name for name in ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")]
        return _read_prefix(disk, path, next(filter(recorded_io.exists, commands), commands[0]), reason)
    # A shim of mise is a link to mise, which can lie beside the system's Python.
    if is_shim(path) or not path.name.lower().startswith(("python", "pypy")):
        return None
    real = recorded_io.real_path(path)
    venvs = [prefix for prefix in path.parents[:2] if disk.exists(prefix / "pyvenv.cfg")]
    found = (_read_prefix(disk, prefix, path, reason) for prefix in venvs or real.parents[:2])
    return next(filter(None, found), None)


def _read_prefix(disk: Disk, prefix: Path, executable: Path, reason: str) -> Environment | None:
    pairs = (line.partition("=") for line in disk.read_text(prefix / "pyvenv.cfg").splitlines())
    venv = {key.strip(): value.strip() for key, _, value in pairs}
    real = recorded_io.real_path(executable)
    libraries = _libraries(disk, prefix)
    hints = (venv.get("version", ""), venv.get("version_info", ""), real.name, *(p.name for p in libraries))
    number = next(filter(None, (re.search(r"(\d)\.(\d+)", hint) for hint in hints)), None)
    version = (int(number[1]), int(number[2])) if number else sys.version_info[:2]

    homes = [prefix]
    if venv:
        home = Path(venv.get("home", ""))
        homes = [home.parent, home, real.parent.parent]
    stdlibs = (library for home in homes for library in _libraries(disk, home, version))
    stdlib = next((library for library in stdlibs if "os.py" in disk.listing(library)), None)
    if stdlib is None and not venv:
        return None

    folders = [library / "site-packages" for library in _libraries(disk, prefix, version)] if venv else []
    if stdlib and (not venv or venv.get("include-system-site-packages") == "true"):
        folders += _system_sites(stdlib, version)
    # `lib64` is often a link to `lib`.
    distinct = {recorded_io.real_path(folder): folder for folder in reversed(folders) if disk.listing(folder)}
    sites = read_sites(disk, [folder for folder in folders if folder in distinct.values()])
    return Environment(prefix, executable, reason, version, stdlib or _OWN_STDLIB, sites)


def _libraries(disk: Disk, prefix: Path, version: tuple[int, int] | None = None) -> list[Path]:
    """Return the `lib/python3.x` folders of a prefix, newest first, or `Lib` on Windows."""
    found = {
        prefix / lib / name: (int(match[1]), int(match[2]))
        for lib in ("lib", "lib64")
        for name in disk.listing(prefix / lib)
        if (match := _VERSIONED.fullmatch(name))
    }
    fitting = [
        path for path in sorted(found, key=found.__getitem__, reverse=True) if version in (None, found[path])
    ]
    return fitting or ([prefix / "Lib"] if "Lib" in disk.listing(prefix) else [])


def _system_sites(stdlib: Path, version: tuple[int, int]) -> list[Path]:
    major, minor = version
    home, prefix = Path(recorded_io.with_home("~")), stdlib.parent.parent
    return [
        home / ".local/lib" / stdlib.name / "site-packages",
        home / f"Library/Python/{major}.{minor}/lib/python/site-packages",
        home / f"AppData/Roaming/Python/Python{major}{minor}/site-packages",
        prefix / "local/lib" / stdlib.name / "dist-packages",
        prefix / "local/lib" / stdlib.name / "site-packages",
        prefix / "lib/python3/dist-packages",
        stdlib / "site-packages",
        prefix / "lib" / stdlib.name / "site-packages",
    ]

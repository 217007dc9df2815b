"""The version of an installed Python or a virtual environment, and where it imports from."""

import re
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.disk import Disk
from doc_lsp.python.launchers import is_shim
from doc_lsp.python.site import Sites, read_sites

OWN_STDLIB = Path(sysconfig.get_path("stdlib"))

_VERSIONED = re.compile(r"(?:python|pypy)(\d)\.(\d+)t?")
_WINDOWS_LIBRARY = re.compile(r"python(3)(\d+)t?\.dll", re.IGNORECASE)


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


def read_environment(disk: Disk, path: Path, reason: str) -> Environment | None:
    """Read an interpreter, or the folder of an environment."""
    if recorded_io.is_folder(path):
        commands = [path / name for name in ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")]
        command = next(filter(recorded_io.exists, commands), commands[0])
        found = _read_prefix(disk, path, command, reason)
        # Homebrew's own prefix holds nothing but links into a framework.
        return found or (_read_command(disk, command, reason) if recorded_io.is_link(command) else None)
    return _read_command(disk, path, reason)


def _read_command(disk: Disk, path: Path, reason: str) -> Environment | None:
    # A shim of mise is a link to mise, which can lie beside the system's Python.
    if is_shim(path) or not path.name.lower().startswith(("python", "pypy")):
        return None
    real = recorded_io.real_path(path)
    venvs = [prefix for prefix in path.parents[:2] if disk.exists(prefix / "pyvenv.cfg")]
    found = (_read_prefix(disk, prefix, path, reason) for prefix in venvs or real.parents[:2])
    return next(filter(None, found), None)


def _read_prefix(disk: Disk, prefix: Path, executable: Path, reason: str) -> Environment | None:
    venv, real = _settings(disk, prefix), recorded_io.real_path(executable)
    version = _version(disk, prefix, venv, real)
    homes = [prefix]
    if venv:
        home = Path(venv.get("home", ""))
        # The `python3.12` of Homebrew is a link into a framework.
        linked = recorded_io.real_path(home / "python{}.{}".format(*version))
        homes = [home.parent, home, real.parent.parent, linked.parent.parent]
    stdlibs = (library for home in homes for library in _libraries(disk, home, version))
    stdlib = next((library for library in stdlibs if "os.py" in disk.listing(library)), None)
    if stdlib is None and not venv:
        return None

    # `uv run --with` lays an environment over that of the project.
    layers = [prefix, *map(Path, filter(None, [venv.get("extends-environment")]))] if venv else []
    folders = [library / "site-packages" for each in layers for library in _libraries(disk, each, version)]
    if stdlib and (not venv or venv.get("include-system-site-packages") == "true"):
        folders += _system_sites(stdlib, version)
    # `lib64` is often a link to `lib`.
    distinct = {recorded_io.real_path(folder): folder for folder in reversed(folders) if disk.listing(folder)}
    sites = read_sites(disk, [folder for folder in folders if folder in distinct.values()])
    return Environment(prefix, executable, reason, version, stdlib or OWN_STDLIB, sites)


def _settings(disk: Disk, prefix: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in disk.read_text(prefix / "pyvenv.cfg").splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _version(disk: Disk, prefix: Path, venv: dict[str, str], executable: Path) -> tuple[int, int]:
    names = (path.name for path in (executable, *_libraries(disk, prefix)))
    hints = (venv.get("version", ""), venv.get("version_info", ""), *names)
    number = next(filter(None, (re.search(r"(\d)\.(\d+)", hint) for hint in hints)), None)
    number = number or next(filter(None, map(_WINDOWS_LIBRARY.fullmatch, disk.listing(prefix))), None)
    return (int(number[1]), int(number[2])) if number else sys.version_info[:2]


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
    is_apples = "Python3.framework" in stdlib.parts
    return [
        home / ".local/lib" / stdlib.name / "site-packages",
        home / f"Library/Python/{major}.{minor}/lib/python/site-packages",
        home / f"AppData/Roaming/Python/Python{major}{minor}/site-packages",
        *([Path(f"/Library/Python/{major}.{minor}/site-packages")] if is_apples else []),
        prefix / "local/lib" / stdlib.name / "dist-packages",
        prefix / "local/lib" / stdlib.name / "site-packages",
        prefix / "lib/python3/dist-packages",
        stdlib / "site-packages",
        prefix / "lib" / stdlib.name / "site-packages",
    ]

"""Which interpreter a launcher, such as a shim of pyenv, stands for.

Launchers are read, never run. Nothing on disk tells reliably where a repository ends, so any command may be
one of its files. Even the user's own shim hands over to whatever comes next on PATH.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.disk import Disk

_EXEC = re.compile(r"""^[ \t]*(?:exec +)?(?:"([^"\n]+)"|'([^'\n]+)'|(\S+)) +"?\$@"?[ \t]*$""", re.MULTILINE)
_HOME = re.compile(r"^\$(?:HOME\b|\{HOME\})")
_TOOL_VERSIONS = re.compile(r"^python[ \t]+([^#\n]*)", re.MULTILINE)
_APPLE_LAUNCHER = Path("/usr/bin/python3")
_APPLE_TOOLS = (
    "/var/db/xcode_select_link",
    "/Applications/Xcode.app/Contents/Developer",
    "/Library/Developer/CommandLineTools",
)


def is_shim(command: Path) -> bool:
    return command.parent.name == "shims"


def launched_by(disk: Disk, command: Path) -> Iterator[Path]:
    """Yield the commands that a launcher would try, in order. They need not exist, and may be launchers."""
    if is_shim(command):
        yield from _behind_shim(disk, command)
    if command == _APPLE_LAUNCHER:
        tools = filter(None, (recorded_io.variable("DEVELOPER_DIR"), *_APPLE_TOOLS))
        yield from (Path(folder, "usr/bin/python3") for folder in tools)
    elif command.name.lower() == "py.exe" or command.parent.name == "WindowsApps":
        yield from _installed_on_windows(disk)
    else:
        yield from _behind_script(disk, command)


def _behind_shim(disk: Disk, shim: Path) -> Iterator[Path]:
    root = shim.parent.parent
    is_pyenv = bool(disk.listing(root / "versions"))
    installs = root / ("versions" if is_pyenv else "installs/python")
    name = shim.name.lower().removesuffix(".bat").removesuffix(".exe")
    installed = _newest_first(disk, installs)

    def commands(version: str) -> tuple[Path, Path]:
        return installs / version / "bin" / name, installs / version / f"{name}.exe"

    for wanted in _pyenv_versions(disk, root) if is_pyenv else _tool_versions(disk, root):
        if wanted == "system":
            break
        # A version can be given by its start, as in `3.12`.
        fitting = (version for version in installed if version.startswith(f"{wanted}."))
        yield from commands(wanted if wanted in installed else next(fitting, wanted))
    on_path = recorded_io.on_path(name)
    yield from (command for command in on_path if command.parent != shim.parent)
    # The name `python3.12` says enough, though no version that has it is selected.
    if "." in name:
        yield from (command for version in installed for command in commands(version))


def _pyenv_versions(disk: Disk, root: Path) -> list[str]:
    if chosen := recorded_io.variable("PYENV_VERSION"):
        return chosen.split(":")
    return re.sub("#.*", "", disk.read_text(root / "version")).split()


def _tool_versions(disk: Disk, root: Path) -> list[str]:
    """Return the versions that the user has selected in asdf or mise."""
    is_mise = root.name == "mise"
    chosen = recorded_io.variable("MISE_PYTHON_VERSION" if is_mise else "ASDF_PYTHON_VERSION").split()
    listed = _TOOL_VERSIONS.search(disk.read_text(Path(recorded_io.with_home("~/.tool-versions"))))
    return chosen or (_mise_versions(disk) if is_mise else []) or (listed[1].split() if listed else [])


def _mise_versions(disk: Disk) -> list[str]:
    import tomllib

    folder = recorded_io.variable("XDG_CONFIG_HOME") or recorded_io.with_home("~/.config")
    with contextlib.suppress(tomllib.TOMLDecodeError, KeyError, TypeError):
        value = tomllib.loads(disk.read_text(Path(folder, "mise/config.toml")))["tools"]["python"]
        items = value if isinstance(value, list) else [value]
        return [str(item["version"] if isinstance(item, dict) else item) for item in items]
    return []


def _installed_on_windows(disk: Disk) -> Iterator[Path]:
    places = ("LOCALAPPDATA", "Python"), ("LOCALAPPDATA", "Programs/Python"), ("PROGRAMFILES", "")
    for variable, inner in places:
        if base := recorded_io.variable(variable):
            names = (name for name in _newest_first(disk, Path(base, inner)) if "python" in name.lower())
            yield from (Path(base, inner, name, "python.exe") for name in names)


def _behind_script(disk: Disk, command: Path) -> Iterator[Path]:
    """Yield what a shell script hands all its arguments to, if it gives the full path."""
    script = disk.read_text(command)
    for match in _EXEC.finditer(script) if script.startswith("#!") else ():
        target = recorded_io.with_home(_HOME.sub("~", match[1] or match[2] or match[3]))
        if os.path.isabs(target):
            yield Path(target)


def _newest_first(disk: Disk, folder: Path) -> list[str]:
    def numbers(name: str) -> list[int]:
        return [int(digits) for digits in re.findall(r"[0-9]+", name)]

    return sorted(disk.listing(folder), key=numbers, reverse=True)

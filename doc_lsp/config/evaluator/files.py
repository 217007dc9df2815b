"""The paths that `conf.py` works out, and the files that it reads."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from doc_lsp import recorded_io
from doc_lsp.config.evaluator.functions import FUNCTIONS
from doc_lsp.config.evaluator.values import MAX_SIZE, UNKNOWN, is_known
from doc_lsp.disk import Disk
from doc_lsp.text import with_line_feeds

PATH_ATTRIBUTES = ("parent", "parents", "parts", "name", "stem", "suffix")
_PURE_PATH_METHODS = ("joinpath", "with_name", "with_suffix", "with_stem", "as_posix", "relative_to")
_MAX_FOLDERS = 200


@dataclass(slots=True)
class OpenFile:
    text: Any
    """What is left to read."""

    def read(self) -> Any:
        text, self.text = self.text, UNKNOWN
        return text

    def lines(self) -> Any:
        if not isinstance(text := self.read(), str):
            return UNKNOWN
        *whole, last = text.split("\n")
        return [f"{line}\n" for line in whole] + ([last] if last else [])


@dataclass(slots=True)
class IniFile:
    """A `ConfigParser`."""

    sections: dict[Any, Any] = field(default_factory=dict)


class Files:
    def __init__(self, disk: Disk, folder: Path, tops: Callable[[], Sequence[Path]]) -> None:
        """Only what lies below `tops` is read. It is empty while nothing depends on the answer."""
        self._disk, self._tops = disk, tops
        # Sphinx runs conf.py with its folder as the working directory.
        self._home = self._folder = folder
        self.written: set[Path] = set()
        self.functions: dict[str, Callable[..., Any]] = {
            **dict.fromkeys(("os.path.abspath", "os.path.realpath"), lambda path: str(self.absolute(path))),
            "os.path.exists": self._exists,
            "os.path.isfile": partial(self._is_kind, False),
            "os.path.isdir": partial(self._is_kind, True),
            **dict.fromkeys(("open", "io.open", "codecs.open"), self._open),
            **{f"{name}.load": self._loader(name) for name in ("tomllib", "tomli", "toml", "json")},
            **dict.fromkeys(("configparser.ConfigParser", "configparser.RawConfigParser"), lambda: IniFile()),
            "os.path.expanduser": lambda path: recorded_io.with_home(os.fspath(path)),
            "os.path.relpath": lambda path, start=".": os.path.relpath(*map(self.absolute, (path, start))),
            "os.getcwd": lambda: str(self.absolute(".")),
            "pathlib.Path.cwd": lambda: PurePath(self.absolute(".")),
            "os.chdir": self._change_folder,
            "os.listdir": lambda path=".": [found.name for found in self._glob(PurePath(path), "*")],
            "glob.glob": self._glob_text,
        }

    def absolute(self, path: str | PurePath) -> Path:
        return Path(os.path.normpath(path if os.path.isabs(path) else self._folder / path))

    def from_conf(self, path: str | PurePath) -> Path:
        """Return an entry of `sys.path`, which outlasts any change of the working directory."""
        return Path(os.path.normpath(self._home / path))

    def _change_folder(self, path: Any) -> None:
        self._folder = self.absolute(path) if isinstance(path, str | PurePath) else UNKNOWN

    def _may_read(self, path: Path) -> bool:
        """Keep secrets out of the settings, one of which is the address that `fetch` asks for."""
        tops = [recorded_io.real_path(top) for top in self._tops()]
        real = recorded_io.real_path(path) if tops else path
        below = (real.relative_to(top).parts for top in tops if real.is_relative_to(top))
        return path not in self.written and any(all(p[0] != "." for p in parts) for parts in below)

    def _exists(self, path: str | PurePath) -> Any:
        return self._disk.exists(full) if self._may_read(full := self.absolute(path)) else UNKNOWN

    def _is_kind(self, is_folder: bool, path: str | PurePath) -> Any:
        exists = self._exists(path)
        return recorded_io.is_folder(self.absolute(path)) == is_folder if exists is True else exists

    def text(self, path: str | PurePath, encoding: Any = None, **_: Any) -> Any:
        content = self._disk.read(full) if self._may_read(full := self.absolute(path)) else None
        if content is None or len(content) > 10 * MAX_SIZE:
            return UNKNOWN
        return with_line_feeds(content.decode(encoding or "utf-8"))

    def toml(self, path: Any) -> Any:
        try:
            return FUNCTIONS["tomllib.loads"](self.text(path))
        except (TypeError, ValueError):
            return UNKNOWN

    def _open(self, file: str | PurePath, mode: str = "r", *_: Any, encoding: Any = None, **__: Any) -> Any:
        if mode.strip("rbt"):
            self.written.add(self.absolute(file))
            return UNKNOWN
        return OpenFile(self.text(file, encoding))

    def _loader(self, module: str) -> Callable[[Any], Any]:
        parse = FUNCTIONS[f"{module}.loads"]
        return lambda file: parse(file.read() if isinstance(file, OpenFile) else self.text(file))

    def _glob(self, top: PurePath, pattern: str) -> list[PurePath]:
        found = [top]
        for part in PurePath(pattern).parts:
            folders = list(map(self.absolute, found))
            if part == "**" or len(found) > _MAX_FOLDERS or not all(map(self._may_read, folders)):
                raise ValueError(pattern)
            listed = (path / name for path in found for name in self._disk.listing(self.absolute(path)))
            is_literal = set(part).isdisjoint("*?[")
            found = (
                [p / part for p in found] if is_literal else [p for p in listed if fnmatchcase(p.name, part)]
            )
        if found := [path for path in found if self._disk.exists(self.absolute(path))]:
            return found
        raise ValueError("a build may make the files")

    def _glob_text(self, pattern: str) -> list[str]:
        parts = PurePath(pattern).parts
        first = next(at for at, part in enumerate(parts) if not set(part).isdisjoint("*?["))
        found = self._glob(PurePath(*parts[:first]), "/".join(parts[first:]))
        return [str(path) for path in found if not path.name.startswith(".")]

    def call_method(self, owner: Any, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        match owner, name:
            case PurePath(), "resolve" | "absolute":
                return PurePath(self.absolute(owner))
            case PurePath(), "exists":
                return self._exists(owner)
            case PurePath(), "is_file" | "is_dir":
                return self._is_kind(name == "is_dir", owner)
            case PurePath(), "read_text" | "read_bytes":
                return self.text(owner, *arguments, **keywords)
            case PurePath(), "write_text" | "write_bytes" | "touch" | "mkdir" | "symlink_to":
                self.written.add(self.absolute(owner))
            case PurePath(), "open":
                return self._open(owner, *arguments, **keywords)
            case PurePath(), "glob" | "iterdir":
                return self._glob(owner, *arguments or ["*"])
            case PurePath(), _ if name in _PURE_PATH_METHODS and is_known(arguments):
                return getattr(owner, name)(*arguments)
            case OpenFile(), _:
                whole = owner.lines() if name == "readlines" else owner.read()
                return whole if name in ("read", "readlines") and not arguments else UNKNOWN
            case IniFile(), _:
                return self._call_ini_method(owner, name, arguments)
        return UNKNOWN

    def _call_ini_method(self, owner: IniFile, name: str, arguments: Sequence[Any]) -> Any:
        match name, arguments:
            case "items", [str(section)]:
                return list(owner.sections[section].items())
            case "get", [str(section), str(option)]:
                return owner.sections[section][option.lower()]
            case "read", [[path] | path] if not owner.sections:
                owner.sections = {UNKNOWN: UNKNOWN}
                owner.sections = _ini_sections(self.text(path))
            case _ if not name.startswith(("get", "has_")):
                owner.sections = {UNKNOWN: UNKNOWN}
        return UNKNOWN


def _ini_sections(text: str) -> dict[Any, Any]:
    import configparser

    # Interpolation can multiply lengths, so a value that needs it is unknown.
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error:
        return {UNKNOWN: UNKNOWN}
    return {name: {k: UNKNOWN if "%" in v else v for k, v in part.items()} for name, part in parser.items()}

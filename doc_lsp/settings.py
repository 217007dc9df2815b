"""The user's options, from files, the editor and flags."""

import codecs
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.diagnostics import OFF_BY_DEFAULT, Code, Severity
from doc_lsp.disk import Disk
from doc_lsp.file_names import relative_path
from doc_lsp.spelling import did_you_mean, near_misses

PathOrUrl = Path | str
"""A place on disk, or a URL."""


class SettingsError(Exception):
    """A setting or flag that cannot be used. The message is one line, for the user."""


@dataclass(frozen=True, slots=True)
class Exclusion:
    """A glob, relative to `base`. One without a slash matches a name at any depth."""

    base: Path
    pattern: str

    def matches(self, path: Path) -> bool:
        parts = relative_path(path, self.base).parts
        pattern = self.pattern.removeprefix("./").rstrip("/")
        if "/" not in pattern:
            return any(fnmatchcase(part, pattern) for part in parts)
        prefixes = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
        return any(fnmatchcase(p, pattern) or fnmatchcase(p, pattern.replace("**/", "")) for p in prefixes)


@dataclass(frozen=True, slots=True)
class Settings:
    """A field is None where this source says nothing about it."""

    python: Path | None = None
    source_roots: tuple[Path, ...] | None = None
    source_dir: Path | None = None
    conf_dir: Path | None = None
    exclude: tuple[Exclusion, ...] | None = None
    ignore: frozenset[str] | None = None
    enable: frozenset[str] | None = None
    severity: tuple[tuple[str, Severity], ...] | None = None
    """By code, in place of whichever a finding has."""
    baseline: Path | None = None
    ignore_names: tuple[str, ...] | None = None
    coverage_ignore: tuple[str, ...] | None = None
    """Globs of the public names that are left undocumented on purpose."""
    inventories: tuple[tuple[str, PathOrUrl], ...] | None = None
    """Each with its intersphinx name, which is empty if the setting is a plain list."""
    javadoc: tuple[PathOrUrl, ...] | None = None
    javadoc_roles: tuple[str, ...] | None = None
    nitpicky: bool | None = None
    no_targets: tuple[str, ...] | None = None
    """The extensions, and perhaps `conf.py`, that the user declares to make no targets."""
    allow_import: bool | None = None
    allow_build: bool | None = None

    def over(self, weaker: "Settings") -> "Settings":
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(weaker, **{name: value for name, value in given.items() if value is not None})

    def reports(self, code: Code) -> bool:
        is_on = code not in OFF_BY_DEFAULT or code in (self.enable or ())
        return is_on and code not in (self.ignore or ())

    def excludes(self, path: Path) -> bool:
        return any(exclusion.matches(path) for exclusion in self.exclude or ())

    def ignores_name(self, *spellings: str) -> bool:
        return any(fnmatchcase(name, glob) for glob in self.ignore_names or () for name in spellings)


# These run the project's code, so only the user can give them.
_PERMISSIONS = {"allow-import": "imports", "allow-build": "a build"}
_KEYS = [key for field in fields(Settings) if (key := field.name.replace("_", "-")) not in _PERMISSIONS]


def interpreter_path(text: str, base: Path) -> Path:
    """Return a path, or a bare command such as `python3.12`, which is looked up on PATH."""
    path = _path(text, base)
    if os.path.basename(text) == text and not recorded_io.exists(path):
        return next(iter(recorded_io.on_path(text)), path)
    return path


def _path(text: str, base: Path) -> Path:
    # Links stay unresolved: a virtual environment's interpreter is a link that leads out of it.
    return Path(os.path.abspath(base / recorded_io.with_home(text)))


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _source(text: str, base: Path) -> PathOrUrl:
    return text if is_url(text) else _path(text, base)


def _inventories(value: object, base: Path, origin: str) -> tuple[tuple[str, PathOrUrl], ...] | None:
    if value is None:
        return None
    pairs = [("", item) for item in value] if isinstance(value, list) else [("", None)]
    if isinstance(value, Mapping):
        pairs = list(value.items())
    if not all(isinstance(place, str) for _, place in pairs):
        raise SettingsError(f"{origin}: 'inventories' must be a list or a table of strings")
    return tuple((name, _source(str(place), base)) for name, place in pairs)


def parse_codes(names: Sequence[str] | None, origin: str, key: str) -> frozenset[str] | None:
    codes = list(map(str, Code))
    for name in names or ():
        if name not in codes:
            hint = did_you_mean(near_misses(name, codes))
            raise SettingsError(f"{origin}: unknown code '{name}' in '{key}'.{hint}")
    return None if names is None else frozenset(names)


def _severities(value: object, origin: str) -> tuple[tuple[str, Severity], ...] | None:
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise SettingsError(f"{origin}: 'severity' must be a table of codes")
    parse_codes(list(value), origin, "severity")
    for code, level in value.items():
        if Code(code).severity is Severity.HINT:
            raise SettingsError(f"{origin}: '{code}' is a hint for the editor, and takes no other severity")
        if level not in (Severity.ERROR, Severity.WARNING, Severity.INFORMATION):
            raise SettingsError(f"{origin}: the severity of '{code}' must be error, warning or information")
    return tuple((code, Severity(level)) for code, level in sorted(value.items()))


def parse_settings(table: object, base: Path, origin: str, *, from_editor: bool = False) -> Settings:
    if not isinstance(table, Mapping):
        raise SettingsError(f"{origin}: the settings must be a table")
    for key in table:
        if key in _PERMISSIONS and not from_editor:
            raise SettingsError(f"{origin}: a file cannot allow {_PERMISSIONS[key]}; pass --{key} instead")
        if key not in (*_KEYS, *_PERMISSIONS):
            raise SettingsError(f"{origin}: unknown setting '{key}'.{did_you_mean(near_misses(key, _KEYS))}")

    def strings(key: str) -> tuple[str, ...] | None:
        value = table.get(key)
        if value is not None and not (isinstance(value, list) and all(isinstance(v, str) for v in value)):
            raise SettingsError(f"{origin}: '{key}' must be a list of strings")
        return None if value is None else tuple(value)

    def flag(key: str) -> bool | None:
        value = table.get(key)
        if value is not None and not isinstance(value, bool):
            raise SettingsError(f"{origin}: '{key}' must be true or false")
        return value

    def string(key: str) -> str | None:
        value = table.get(key)
        if value is not None and not isinstance(value, str):
            raise SettingsError(f"{origin}: '{key}' must be a string")
        return value

    def folder(key: str) -> Path | None:
        if not (text := string(key)):
            return None
        if not recorded_io.is_folder(path := _path(text, base)):
            raise SettingsError(f"{origin}: '{text}' in '{key}' is not a folder")
        return path

    python, conf_dir = string("python"), folder("conf-dir")
    if conf_dir and not recorded_io.exists(conf_dir / "conf.py"):
        raise SettingsError(f"{origin}: there is no conf.py in '{table['conf-dir']}', which 'conf-dir' names")
    roots, exclude, javadoc = map(strings, ("source-roots", "exclude", "javadoc"))
    for root in roots or ():
        if not recorded_io.is_folder(_path(root, base)):
            raise SettingsError(f"{origin}: '{root}' in 'source-roots' is not a folder")
    return Settings(
        python=interpreter_path(python, base) if python else None,
        source_roots=None if roots is None else tuple(_path(root, base) for root in roots),
        source_dir=folder("source-dir"),
        conf_dir=conf_dir,
        exclude=None if exclude is None else tuple(Exclusion(base, pattern) for pattern in exclude),
        ignore=parse_codes(strings("ignore"), origin, "ignore"),
        enable=parse_codes(strings("enable"), origin, "enable"),
        severity=_severities(table.get("severity"), origin),
        baseline=_path(baseline, base) if (baseline := string("baseline")) else None,
        ignore_names=strings("ignore-names"),
        coverage_ignore=strings("coverage-ignore"),
        inventories=_inventories(table.get("inventories"), base, origin),
        javadoc=None if javadoc is None else tuple(_source(place, base) for place in javadoc),
        javadoc_roles=strings("javadoc-roles"),
        nitpicky=flag("nitpicky"),
        no_targets=strings("no-targets"),
        allow_import=flag("allow-import"),
        allow_build=flag("allow-build"),
    )


def _parse_toml(path: Path, content: bytes | None) -> dict[str, object]:
    import tomllib

    if content is None:
        raise SettingsError(f"{path}: cannot be read")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        raise SettingsError(f"{path}: not UTF-8, which TOML must be: it looks like UTF-16")
    try:
        return tomllib.loads(content.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        byte, line = content[error.start], content.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{path}: not UTF-8, which TOML must be: byte {byte:#x} in line {line}") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None


def find_settings(disk: Disk, start: Path) -> tuple[Path | None, Settings]:
    """Return the nearest settings at or above `start`, and the file that holds them."""
    for folder in (start, *start.parents):
        for path in (folder / "doc-lsp.toml", folder / "pyproject.toml"):
            if not disk.exists(path):
                continue
            content, shared = disk.read(path), path.name == "pyproject.toml"
            # In UTF-16, a zero stands between the letters.
            if shared and b"doc-lsp" not in (content or b"").replace(b"\0", b""):
                continue
            table = _parse_toml(path, content)
            tools = table.get("tool")
            own = (tools.get("doc-lsp") if isinstance(tools, dict) else None) if shared else table
            if own is not None:
                return path, parse_settings(own, folder, str(path))
    return None, Settings()

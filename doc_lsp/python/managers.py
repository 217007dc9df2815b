"""Where uv, pixi, Poetry and Hatch keep the environments of a project. None of them is run."""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from doc_lsp import recorded_io
from doc_lsp.disk import Disk


def environments_of(disk: Disk, folder: Path) -> dict[Path, str]:
    """Return the environments that belong to a folder, the likeliest first, each with how it was found."""
    pyproject = disk.read_text(folder / "pyproject.toml")
    moved = recorded_io.variable("UV_PROJECT_ENVIRONMENT") if pyproject else ""
    found = [(_in(folder, moved), "named by UV_PROJECT_ENVIRONMENT")] if moved else []
    found += [(folder / name, f"'{name}' at or above the project") for name in (".venv", "venv")]
    found += [(path, "an environment of pixi") for path in _below(disk, folder / ".pixi/envs", "default")]
    if "poetry" in pyproject or disk.exists(folder / "poetry.lock"):
        found += [(path, "an environment of Poetry") for path in _poetry(disk, folder)]
    if "hatch" in pyproject or disk.exists(folder / "hatch.toml"):
        found += [(path, "an environment of Hatch") for path in _hatch(disk, folder)]
    return {
        path: reason
        for path, reason in found
        if disk.exists(path / "pyvenv.cfg") or disk.exists(path / "conda-meta")
    }


def path_hash(text: str) -> str:
    """Return the word by which Poetry and Hatch tell projects of one name apart."""
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(text)).digest()).decode()[:8]


def _poetry(disk: Disk, folder: Path) -> list[Path]:
    user = recorded_io.variable("POETRY_CONFIG_DIR") or recorded_io.user_folder("roaming pypoetry")
    files = _toml(disk, folder / "poetry.toml"), _toml(disk, Path(user, "config.toml"))

    def setting(*keys: str) -> str:
        variable = "_".join(("poetry", *keys)).upper().replace("-", "_")
        values = (recorded_io.variable(variable), *(_text(file, *keys) for file in files))
        return next(filter(None, values), "")

    cache = setting("cache-dir") or recorded_io.user_folder("cache pypoetry")
    place = setting("virtualenvs", "path") or "{cache-dir}/virtualenvs"
    store = _in(folder, place.replace("{cache-dir}", cache))
    mark = f"-{path_hash(os.path.normcase(recorded_io.real_path(folder)))}"
    selected = _toml(disk, store / "envs.toml")
    first = next((f"{key}-py{_text(selected, key, 'minor')}" for key in selected if key.endswith(mark)), "")
    return [path for path in _below(disk, store, first) if f"{mark}-py" in path.name]


def _hatch(disk: Disk, folder: Path) -> Iterator[Path]:
    pyproject = _toml(disk, folder / "pyproject.toml")
    own_file = _toml(disk, folder / "hatch.toml")
    declared = _table(own_file, "envs") or _table(pyproject, "tool", "hatch", "envs")
    yield from (_in(folder, path) for name in declared if (path := _text(declared, name, "path")))

    default = Path(recorded_io.user_folder("config hatch"), "config.toml")
    config = _toml(disk, Path(recorded_io.variable("HATCH_CONFIG") or default))
    data = recorded_io.variable("HATCH_DATA_DIR") or _text(config, "dirs", "data")
    virtual = _text(config, "dirs", "env", "virtual")
    store = _in(folder, virtual or f"{data or recorded_io.user_folder('data hatch')}/env/virtual")
    root = str(recorded_io.real_path(folder))
    mark = path_hash(root.casefold() if sys.platform in ("win32", "darwin") else root)
    name = re.sub(r"[-_.]+", "-", _text(pyproject, "project", "name")).lower() or f"{mark}-unmanaged"
    if store == Path(recorded_io.with_home("~/.virtualenvs")):
        yield from (store / each for each in (name, *declared))
    else:
        own = store if store.is_relative_to(folder) else store / name / mark
        yield from (path for path in _below(disk, own, name) if not path.name.endswith("-build"))


def _below(disk: Disk, folder: Path, first: str) -> list[Path]:
    return [folder / name for name in sorted(disk.listing(folder), key=lambda name: name != first)]


def _in(folder: Path, path: str) -> Path:
    """Return where a setting leads. Looking at a share on Windows would touch the network, so it is not."""
    place = Path(os.path.normpath(folder / recorded_io.with_home(path)))
    return folder if place.drive.startswith("\\\\") and place.drive != folder.drive else place


def _toml(disk: Disk, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(disk.read_text(path))
    except (ValueError, RecursionError):
        return {}


def _table(table: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def _text(table: dict[str, Any], *keys: str) -> str:
    value = _table(table, *keys[:-1]).get(keys[-1])
    return value if isinstance(value, str) and "\0" not in value else ""

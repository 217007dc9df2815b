"""What we change in the project's configuration, and what we learn from it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

_FOLDER_SETTINGS = ("templates_path", "html_static_path", "html_extra_path", "html_theme_path")


def use_local_inventories(config: Any, copies: Mapping[str, str], empty: str, source: str) -> list[str]:
    """Put files in place of the inventories' addresses. Returns the names for which there is no file."""
    absent = []
    mapping = config.intersphinx_mapping if "intersphinx_mapping" in config else {}
    for key, (name, (site, places)) in mapping.items():
        files = [place for place in places if place and "://" not in place]
        local = [file for file in files if os.path.isfile(os.path.join(source, file))]
        first = local[:1] if local and local[0] == places[0] else []
        chosen = [*first, *filter(None, [copies.get(name)]), *local]
        mapping[key] = name, (site, (chosen[0] if chosen else empty,))
        absent += [] if chosen else [name or site]
    return absent


def plain_settings(config: Any, names: list[str]) -> dict[str, object]:
    """Return those of the settings that `conf.py` gives as plain data."""
    found: dict[str, object] = {}
    for name in names:
        try:
            if name in config._raw_config:
                found[name] = _plain(config._raw_config[name])
        except (TypeError, RecursionError):
            continue
    return found


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(map(_plain, value))
    return value if value is None or isinstance(value, (str, int)) else os.fspath(value)  # type: ignore[call-overload]


def template_folders(config: Any, conf_folder: str) -> Iterator[str]:
    """Yield the folders of templates and static files, all of which Sphinx takes up once."""
    names = (name for setting in _FOLDER_SETTINGS for name in config[setting] or ())
    paths = (os.path.abspath(os.path.join(conf_folder, name)) for name in names)
    return (path for path in paths if not os.path.join(conf_folder, "").startswith(os.path.join(path, "")))

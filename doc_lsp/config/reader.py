"""Finding `conf.py`, and turning what it assigns into a `Config`."""

import codecs
import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from doc_lsp.config.conf import SETTINGS, Config, Flag, Names, Pairs, PairsByName, PartlyKnown, Text
from doc_lsp.config.evaluator import UNKNOWN, ConfValues
from doc_lsp.disk import Disk
from doc_lsp.outcomes import Unknown

_SPHINX_SETTING = re.compile(
    r"^(?:(?:project|extensions|master_doc|root_doc|html_\w+) *[:+=]|from \S*(?:sphinx|conf)\S* import \*)",
    re.MULTILINE,
)
_UNDER_CONDITION = re.compile(r"^[ \t]+(?:ex|in)clude_patterns\b", re.MULTILINE)
_FALLBACKS = {"root_doc": "master_doc", "autosummary_mock_imports": "autodoc_mock_imports"}
_GALLERY_KEYS = {"gallery_dirs": "auto_examples", "examples_dirs": "../examples", "backreferences_dir": None}
_UNSET = object()
_COMPUTED = Unknown("conf.py computes it")


def find_conf(disk: Disk, folder: Path) -> Path | None:
    """Return the nearest `conf.py` at or above a folder, passing over a package's module of that name."""
    for path in filter(disk.exists, (parent / "conf.py" for parent in disk.up_to_repository(folder))):
        if not disk.exists(path.with_name("__init__.py")) or _SPHINX_SETTING.search(disk.read_text(path)):
            return path
    return None


def read_conf(disk: Disk, path: Path, version: Callable[[], tuple[int, int] | None]) -> Config:
    """Evaluate a `conf.py`. `version` gives that of the Python that would run it."""
    values = ConfValues(disk, path, version)
    entries = values.sys_path
    own = entries.index(Ellipsis) if Ellipsis in entries else len(entries)
    before, after = _names(entries[:own]), _names(entries[own + 1 :])
    problem = f"{values.unparsed} cannot be parsed in full, so what depends on its settings is not checked"
    conf = Config(
        path=path,
        path_before=tuple(map(values.absolute, before.known)),
        path_after=tuple(map(values.absolute, after.known)),
        path_complete=values.complete and before.complete and after.complete,
        imports=frozenset(values.imports),
        replaced_modules=_names(values.replaced_modules),
        prepares_imports=values.has_side_effects,
        exclusions_vary=bool(_UNDER_CONDITION.search(disk.read_text(path))),
        is_whole=values.complete,
        problem=problem if values.unparsed else "",
    )
    settings: dict[str, Any] = {}
    for field in SETTINGS:
        name = field.name if field.name in values.names else _FALLBACKS.get(field.name, field.name)
        if (value := _assigned(values, name)) is not _UNSET:
            setting = (_BY_NAME.get(field.name) or _BY_TYPE[field.type])(value)
            # A list that may be unset only errs towards silence, and the default theme has no code.
            is_either = name in values.conditional and not isinstance(setting, PartlyKnown)
            is_open = is_either and name != "html_theme" and setting != getattr(conf, field.name)
            settings[field.name] = _COMPUTED if is_open else setting
    return replace(conf, **settings)


def _assigned(values: ConfValues, name: str) -> Any:
    if name not in _GALLERY_KEYS:
        return values.get(name, _UNSET)
    gallery = values.get("sphinx_gallery_conf", _UNSET)
    if not isinstance(gallery, dict):
        return _UNSET if gallery is _UNSET else UNKNOWN
    return gallery.get(name, UNKNOWN if UNKNOWN in gallery else _GALLERY_KEYS[name])


def _flag(value: Any) -> Flag:
    return bool(value) if isinstance(value, int | str | None) else _COMPUTED


def _text(value: Any) -> Text:
    return str(value or "") if isinstance(value, str | PurePath | None) else _COMPUTED


def _names(value: Any) -> Names:
    items = value if isinstance(value, list | dict) else [] if value is None else [value]
    known = tuple(str(item) for item in items if isinstance(item, str | PurePath))
    return Names(known, len(known) == len(items))


def _folders(value: Any, key: str) -> Names:
    """Read a list of folders. An item that is a dictionary has its folder under `key`."""
    items = value if isinstance(value, list) else [value]
    return _names([item.get(key) if isinstance(item, dict) else item for item in items])


def _pair(value: Any) -> tuple[Text, Text]:
    first, second = value if isinstance(value, list) and len(value) == 2 else (UNKNOWN, UNKNOWN)
    return _text(first), _text(second)


def _pairs(value: Any) -> Pairs:
    pairs = list(map(_pair, value if isinstance(value, list) else [UNKNOWN]))
    known = tuple((one, other) for one, other in pairs if isinstance(one, str) and isinstance(other, str))
    return Pairs(known, len(known) == len(pairs))


def _table(read: Callable[[Any], object], value: Any) -> PartlyKnown[dict[str, Any]]:
    given = value if isinstance(value, dict) else {UNKNOWN: UNKNOWN}
    items = ((str(key), read(item)) for key, item in given.items() if isinstance(key, str | PurePath))
    known = {key: item for key, item in items if item is not _COMPUTED}
    return PartlyKnown(known, len(known) == len(given))


def _plain(value: Any) -> object:
    if isinstance(value, list | dict):
        items = [*value, *(value.values() if isinstance(value, dict) else ())]
        return _COMPUTED if any(_plain(item) is _COMPUTED for item in items) else value
    return value if isinstance(value, str | int | None) else _COMPUTED


def _default_options(value: Any) -> dict[str, str | bool] | Unknown:
    options = _table(_plain, value)
    known = {name: v if isinstance(v, str) else v is not False for name, v in options.known.items()}
    return known if options.complete else _COMPUTED


def _inventory(value: Any) -> tuple[str, tuple[str, ...]]:
    base, places = value if isinstance(value, list) and len(value) == 2 else ("", [])
    base, places = base if isinstance(base, str) else "", places if isinstance(places, list) else [places]
    default = posixpath.join(base, "objects.inv") if base else None
    return base, _names([default if place is None else place for place in places]).known


def _suffixes(value: Any) -> PartlyKnown[dict[str, bool]]:
    names, parsers = _names(value), value if isinstance(value, dict) else {}
    # In a list, Markdown and notebook suffixes belong to the extensions that parse them.
    others = {".md", ".ipynb", *(s for s in parsers if parsers[s] not in ("restructuredtext", None))}
    return PartlyKnown({suffix: suffix not in others for suffix in names.known}, names.complete)


def _encoding(value: Any) -> Text:
    try:
        b"a".decode(value, "ignore")
        return codecs.lookup(value).name.removesuffix("-sig")
    except (LookupError, TypeError, ValueError):
        return "utf-8" if isinstance(value, str) else _COMPUTED


def _templates(value: Any) -> Names:
    names = _names(value)
    return replace(names, known=tuple(PurePath(name).as_posix() for name in names.known))


def _generate(value: Any) -> Flag | tuple[str, ...]:
    return _names(value).known if isinstance(value, list) and _names(value).complete else _flag(value)


_BY_TYPE: dict[object, Callable[[Any], Any]] = {
    Flag: _flag,
    Text: _text,
    Names: _names,
    Pairs: _pairs,
    PairsByName: partial(_table, _pair),
}
_BY_NAME: dict[str, Callable[[Any], Any]] = {
    "source_suffix": _suffixes,
    "source_encoding": _encoding,
    "templates_path": _templates,
    "autodoc_default_options": _default_options,
    "autosummary_generate": _generate,
    "autosummary_filename_map": partial(_table, _text),
    "autosummary_context": partial(_table, _plain),
    "autosectionlabel_maxdepth": lambda value: (value or 0) if isinstance(value, int | None) else _COMPUTED,
    "intersphinx_mapping": partial(_table, _inventory),
    "apidoc_modules": partial(_folders, key="destination"),
    "javalink_docroots": partial(_folders, key="root"),
}

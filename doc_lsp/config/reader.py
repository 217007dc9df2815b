"""Finding `conf.py`, and turning what it assigns into a `Config`."""

import codecs
import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from doc_lsp.config.built import BuiltConfig
from doc_lsp.config.conf import (
    RST,
    SETTINGS,
    Aliases,
    Config,
    Flag,
    Names,
    Pairs,
    PairsByName,
    PartlyKnown,
    Text,
    are_known,
)
from doc_lsp.config.evaluator.modules import ConfValues
from doc_lsp.config.evaluator.prologs import surrounding_text
from doc_lsp.config.evaluator.values import (
    UNKNOWN,
    Either,
    Maybe,
    is_exact,
    is_known,
    items,
    options,
    present,
    table,
)
from doc_lsp.config.host import Host
from doc_lsp.disk import Disk
from doc_lsp.outcomes import Unknown
from doc_lsp.python.source import SourceFile
from doc_lsp.syntax.myst_settings import substitution_text

_SPHINX_SETTING = re.compile(
    r"^(?:(?:project|extensions|master_doc|root_doc|html_\w+) *[:+=]|from \S*(?:sphinx|conf)\S* import \*)",
    re.MULTILINE,
)
_FALLBACKS = {
    "root_doc": "master_doc",
    "autosummary_mock_imports": "autodoc_mock_imports",
    "apidoc_paths": "apidoc_modules",
}
_GALLERY_KEYS = {"gallery_dirs": "auto_examples", "examples_dirs": "../examples", "backreferences_dir": None}
_SURROUNDINGS = ("rst_prolog", "rst_epilog")
WANTED = (*(field.name for field in SETTINGS), *_FALLBACKS.values(), "sphinx_gallery_conf")
_UNSET = object()
_COMPUTED = Unknown("conf.py computes it")


def find_conf(disk: Disk, folder: Path) -> Path | None:
    """Return the nearest `conf.py` at or above a folder, passing over a package's module of that name."""
    for path in filter(disk.exists, (parent / "conf.py" for parent in disk.up_to_repository(folder))):
        if not disk.exists(path.with_name("__init__.py")) or _SPHINX_SETTING.search(disk.read_text(path)):
            return path
    return None


def read_conf(host: Host, path: Path) -> Config:
    return _config(ConfValues(host, host.sources.get(host.disk, path), WANTED), path)


def completed(conf: Config, built: BuiltConfig) -> Config:
    """Return the settings with what a build has given in place of those that could not be worked out."""
    values, settings = built.values, dict[str, Any]()
    for field in SETTINGS:
        name = field.name if field.name in values else _FALLBACKS.get(field.name, field.name)
        if name in values and not are_known(getattr(conf, field.name)):
            settings[field.name] = _setting(field, values[name])
    if not conf.path_complete:
        settings["path_after"] = tuple(dict.fromkeys((*conf.path_after, *built.search_path)))
    return replace(conf, **settings)


def _setting(field: Field[Any], value: Any) -> Any:
    return (_BY_NAME.get(field.name) or _BY_TYPE[field.type])(value)


@dataclass(frozen=True, slots=True)
class ConfReading:
    conf: Config
    certain: Mapping[str, Any]
    """The settings that every build has, as plain data. A list or table has only its certain items."""
    may_write: bool
    """Whether it starts a program or moves files, so that what is absent now may be there for Sphinx."""


def read_certain(host: Host, source: SourceFile, names: Collection[str]) -> ConfReading:
    """Evaluate a text of `conf.py` for its faults. `names` are the settings of interest."""
    values = ConfValues(host, source, (*WANTED, *names))
    given = ((name, _certain(values.names.get(name, UNKNOWN))) for name in names if values.complete)
    certain = {name: value for name, value in given if is_known(value)}
    return ConfReading(_config(values, source.path), certain, values.may_write)


def _certain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if is_known(item)}
    return list(filter(is_known, value)) if isinstance(value, list | tuple) else value


def _config(values: ConfValues, path: Path) -> Config:
    before, after, path_complete = values.search_path()
    patterns = (_assigned(values, name) for name in ("exclude_patterns", "include_patterns"))
    problem = f"{values.unparsed} cannot be parsed in full, so what depends on its settings is not checked"
    conf = Config(
        path=path,
        path_before=tuple(before),
        path_after=tuple(after),
        path_complete=values.complete and path_complete,
        imports=frozenset(values.imports),
        shared_modules=tuple(values.shared_modules()),
        replaced_modules=_names(values.replaced_modules),
        prepares_imports=bool(values.effects),
        exclusions_vary=any(map(_varies, patterns)),
        is_whole=values.complete and not values.runs_text,
        problem=problem if values.unparsed else "",
    )
    settings: dict[str, Any] = {}
    for field in SETTINGS:
        name = field.name if field.name in values.names else _FALLBACKS.get(field.name, field.name)
        if (value := _assigned(values, name)) is not _UNSET:
            setting = _setting(field, present(value))
            # A list or prolog that may be unset only errs towards silence, and the default theme has no code.
            if isinstance(value, Maybe) and name in _SURROUNDINGS and values.complete:
                setting = _surrounding(Either(("", *options(value.value))))
            elif isinstance(value, Maybe) and not isinstance(setting, PartlyKnown) and name != "html_theme":
                setting = setting if setting == getattr(conf, field.name) else _COMPUTED
            settings[field.name] = setting
    return replace(conf, **settings)


def _assigned(values: ConfValues, name: str) -> Any:
    if name not in _GALLERY_KEYS:
        return values.names.get(name, _UNSET if values.complete else UNKNOWN)
    if (gallery := _assigned(values, "sphinx_gallery_conf")) is _UNSET:
        return _UNSET
    keys = table(present(gallery))
    return keys.get(name, UNKNOWN if UNKNOWN in keys else _GALLERY_KEYS[name])


def _varies(value: Any) -> bool:
    """Return whether a list has a known item that some build leaves out."""
    optional = (
        item for item in items(present(value)) if isinstance(value, Maybe) or isinstance(item, Maybe | Either)
    )
    return any(present(item) is not UNKNOWN for item in optional)


def _listed(value: Any) -> list[Any]:
    """Return all that a list may hold. A lone value counts as a list of one."""
    choices = (option for option in options(value) if option is not None)
    lists = (items(option) if isinstance(option, list | tuple | dict) else [option] for option in choices)
    found = [option for each in lists for item in each for option in options(present(item))]
    return list({id(item): item for item in found}.values()) if isinstance(value, Either) else found


def _flag(value: Any) -> Flag:
    flags = {bool(v) if isinstance(v, int | str | None) else _COMPUTED for v in options(value)}
    return flags.pop() if len(flags) == 1 else _COMPUTED


def _text(value: Any) -> Text:
    return str(value or "") if isinstance(value, str | PurePath | None) else _COMPUTED


def _surrounding(value: Any) -> Text:
    text = surrounding_text(value)
    return _COMPUTED if text is None else text


def _names(value: Any) -> Names:
    listed = _listed(value)
    known = [str(item) for item in listed if isinstance(item, str | PurePath)]
    return Names(tuple(dict.fromkeys(known)), len(known) == len(listed))


def _folders(value: Any, key: str) -> Names:
    """Read a list of folders. An item that is a dictionary has its folder under `key`."""
    listed = [value] if isinstance(value, dict) else _listed(value)
    return _names([item.get(key) if isinstance(item, dict) else item for item in listed])


def _two(value: Any) -> tuple[Any, Any]:
    is_pair = isinstance(value, list | tuple) and len(value) == 2 and is_exact(value)
    return (value[0], value[1]) if is_pair else (UNKNOWN, UNKNOWN)


def _pair(value: Any) -> tuple[Text, Text]:
    first, second = _two(value)
    return _text(first), _text(second)


def _pairs(value: Any) -> Pairs:
    pairs = list(map(_pair, _listed(value)))
    known = tuple((one, other) for one, other in pairs if isinstance(one, str) and isinstance(other, str))
    return Pairs(known, len(known) == len(pairs))


def _table(read: Callable[[Any], object], value: Any) -> PartlyKnown[dict[str, Any]]:
    given = table(value)
    pairs = ((str(k), read(present(item))) for k, item in given.items() if isinstance(k, str | PurePath))
    known = {key: item for key, item in pairs if item is not _COMPUTED}
    return PartlyKnown(known, len(known) == len(given))


def _aliases(value: Any) -> Aliases:
    return Aliases({}) if value is None else _table(_text, value)


def _sections(value: Any) -> Pairs:
    return _pairs([(item, "") if isinstance(item, str) else item for item in _listed(value)])


def _plain(value: Any) -> object:
    return value if is_known(value) else _COMPUTED


def _default_options(value: Any) -> dict[str, str | bool] | Unknown:
    if not (isinstance(value, dict) and is_known(value)):
        return _COMPUTED
    return {str(name): v if isinstance(v, str) else v is not False for name, v in value.items()}


def _inventory(value: Any) -> tuple[str, tuple[str, ...]]:
    base, places = _two(value)
    base = base if isinstance(base, str) else ""
    places = places if isinstance(places, list | tuple) else [places]
    default = posixpath.join(base, "objects.inv") if base else None
    return base, _names([default if place is None else place for place in places]).known


def _inventories(value: Any) -> PartlyKnown[dict[str, Any]]:
    """Read `intersphinx_mapping`. Before Sphinx 8, an entry could also be an address with its inventory."""
    found = _table(lambda item: item, value)
    known = {
        key: _inventory((key, item) if isinstance(item, str | None) else item)
        for key, item in found.known.items()
    }
    return PartlyKnown(known, found.complete)


def _suffixes(value: Any) -> PartlyKnown[dict[str, str]]:
    names, parsers = _names(value), {k: present(v) for k, v in table(value).items()}

    def parser(suffix: str) -> str:
        # In a list, Markdown and notebook suffixes belong to the extensions that parse them.
        if parsers.get(suffix) in (RST, None):
            return "" if suffix in (".md", ".ipynb") else RST
        return parsers[suffix] if isinstance(parsers[suffix], str) else ""

    return PartlyKnown({suffix: parser(suffix) for suffix in names.known}, names.complete)


def _depth(value: Any) -> int | Unknown:
    return (value or 0) if isinstance(value, int | None) else _COMPUTED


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
    return _names(value).known if isinstance(value, list | tuple) and is_known(value) else _flag(value)


_BY_TYPE: dict[object, Callable[[Any], Any]] = {
    Flag: _flag,
    Text: _text,
    Names: _names,
    Pairs: _pairs,
    Aliases: _aliases,
    PairsByName: partial(_table, _pair),
}
_BY_NAME: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_SURROUNDINGS, _surrounding),
    "source_suffix": _suffixes,
    "source_encoding": _encoding,
    "templates_path": _templates,
    "autodoc_default_options": _default_options,
    "napoleon_custom_sections": _sections,
    "autosummary_generate": _generate,
    "autosummary_filename_map": partial(_table, _text),
    "autosummary_context": partial(_table, _plain),
    "autosectionlabel_maxdepth": _depth,
    "myst_heading_anchors": _depth,
    "myst_ref_domains": lambda value: None if value is None else _names(value),
    "myst_substitutions": partial(_table, substitution_text),
    "intersphinx_mapping": _inventories,
    "apidoc_modules": partial(_folders, key="destination"),
    "apidoc_paths": partial(_folders, key="path"),
    "javalink_docroots": partial(_folders, key="root"),
}

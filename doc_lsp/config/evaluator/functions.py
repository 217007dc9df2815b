"""The builtins and functions of the standard library that depend on nothing but their arguments."""

import inspect
import json
import os
import posixpath
import re
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from doc_lsp.config.evaluator import containers, strings
from doc_lsp.config.evaluator.values import (
    MAX_SIZE,
    UNKNOWN,
    Imported,
    Maybe,
    PartialText,
    Set,
    as_value,
    is_exact,
    is_known,
    items,
    maybe,
    present,
    truth,
)

CONSTANTS = {
    **dict.fromkeys(("os.pardir", "os.path.pardir"), os.pardir),
    **dict.fromkeys(("os.curdir", "os.path.curdir"), os.curdir),
    **dict.fromkeys(("os.sep", "os.path.sep"), os.sep),
    "typing.TYPE_CHECKING": False,
}
_TYPES = {"str": str, "bool": bool, "int": int, "dict": dict, "tuple": tuple, "list": list, "set": Set}


def _when_known(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given, **named: function(*given, **named) if is_known([given, named]) else UNKNOWN


def _dict(given: Any = (), /, **keywords: Any) -> dict[Any, Any]:
    return containers.update(containers.update({}, given), keywords)


def _from_keys(keys: Any, value: Any = None) -> dict[Any, Any]:
    return _dict(
        [Maybe((key.value, value)) if isinstance(key, Maybe) else (key, value) for key in items(keys)]
    )


def _sorted(given: Any, **order: Any) -> list[Any]:
    listed = items(given)
    if order or not is_known(listed):
        return list(map(maybe, listed))
    return sorted(set(listed) if isinstance(given, Set) else listed)


def _length(given: Any) -> Any:
    listed = items(given)
    return len(listed) if is_exact(listed) and not isinstance(given, Set) else UNKNOWN


def _zip(*given: Any, strict: bool = False) -> Any:
    lists = list(map(items, given))
    return list(zip(*lists, strict=False)) if all(map(is_exact, lists)) else UNKNOWN


def _enumerate(given: Any, start: int = 0) -> list[Any]:
    if is_exact(listed := items(given)):
        return list(enumerate(listed, start))
    return [Maybe((UNKNOWN, present(item))) for item in listed]


def _any_is(wanted: bool, given: Any) -> Any:
    """Return what `any` gives if `wanted` is true, and what `all` gives otherwise."""
    verdicts = [(truth(present(item)), isinstance(item, Maybe)) for item in items(given)]
    if (wanted, False) in verdicts:
        return wanted
    return not wanted if all(verdict is (not wanted) for verdict, _ in verdicts) else UNKNOWN


def _is_instance(value: Any, kinds: Any) -> Any:
    names = [kind.name if isinstance(kind, Imported) else "" for kind in items(kinds) if kind] or [""]
    names = [kinds.name] if isinstance(kinds, Imported) else names
    # A list also stands for a generator or a view, so only its not being a string is certain.
    is_told = isinstance(value, str | int | dict | tuple | None) or (names == ["str"] and is_known(value))
    return isinstance(value, tuple(_TYPES[name] for name in names)) if is_told else UNKNOWN


def _range(*bounds: int) -> Any:
    return list(range(*bounds)) if len(range(*bounds)) < MAX_SIZE // 100 else UNKNOWN


def _toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _copy(value: Any) -> Any:
    return type(value)(value) if isinstance(value, list | dict) else value


def _deep_copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _deep_copy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_deep_copy, value))
    return Maybe(_deep_copy(value.value)) if isinstance(value, Maybe) else value


_PATH_FUNCTIONS = ("join", "dirname", "basename", "normpath", "split", "splitext", "isabs")
_ON_KNOWN: dict[str, Callable[..., Any]] = {
    **{f"os.path.{name}": getattr(os.path, name) for name in _PATH_FUNCTIONS},
    **dict.fromkeys(("pathlib.Path", "pathlib.PurePath", "pathlib.PurePosixPath"), PurePath),
    **dict.fromkeys(("tomllib.loads", "tomli.loads", "toml.loads"), _toml),
    "json.loads": json.loads,
    "posixpath.join": posixpath.join,
    "os.fspath": os.fspath,
    "re.escape": re.escape,
    "int": int,
    "range": _range,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _when_known(function) for name, function in _ON_KNOWN.items()},
    **dict.fromkeys(("dict", "collections.OrderedDict"), _dict),
    **dict.fromkeys(("set", "frozenset"), lambda given=(): Set(items(given))),
    "list": lambda given=(): items(given),
    "tuple": lambda given=(): tuple(items(given)),
    "reversed": lambda given: items(given)[::-1],
    "itertools.chain": lambda *given: [item for each in given for item in items(each)],
    "dict.fromkeys": _from_keys,
    "sorted": _sorted,
    "len": _length,
    "zip": _zip,
    "enumerate": _enumerate,
    "any": partial(_any_is, True),
    "all": partial(_any_is, False),
    "isinstance": _is_instance,
    "bool": lambda value: as_value(truth(value)),
    "str": lambda value="": strings.from_text(strings.text_of(value)),
    "compile": lambda source, *_, **__: source if isinstance(source, str | PartialText) else UNKNOWN,
    "textwrap.dedent": partial(strings.reshaped, textwrap.dedent),
    "inspect.cleandoc": partial(strings.reshaped, inspect.cleandoc),
    "typing.cast": lambda _, value: value,
    "copy.copy": _copy,
    "copy.deepcopy": _deep_copy,
}

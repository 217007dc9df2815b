"""The values of the evaluator: plain data, and records for what is known only in part."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

UNKNOWN: Any = object()
"""A value that we cannot tell. As a key, it stands for any number of further keys."""

MAX_SIZE = 100_000
_MAX_DEPTH = 30
_MAX_OPTIONS = 8
_SCALARS = (str, int, float, bytes, PurePath, type(None))


@dataclass(frozen=True, slots=True, eq=False)
class Maybe:
    """An item of a list, or the value of a key or a name, that may be absent."""

    value: Any


MORE = Maybe(UNKNOWN)
"""Any number of further items."""


@dataclass(frozen=True, slots=True, eq=False)
class Either:
    """One of several values, as after a test of an environment variable."""

    options: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class PartialText:
    """A string with unknown parts, each of which is a HOLE in `text`."""

    text: str


HOLE = "\U0010fffd"


@dataclass(frozen=True, slots=True)
class Imported:
    """A module, a builtin, or something in a module that we have not read."""

    name: str


class VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: Any = UNKNOWN
    releaselevel: Any = UNKNOWN
    serial: Any = UNKNOWN


class Set(list[Any]):
    """A set, kept as a list since its items may be unknown. It can hold one twice."""


def maybe(value: Any) -> Maybe:
    return value if isinstance(value, Maybe) else Maybe(value)


def present(value: Any) -> Any:
    """Return an item's value, supposing that it is there."""
    return value.value if isinstance(value, Maybe) else value


def options(value: Any) -> tuple[Any, ...]:
    return value.options if isinstance(value, Either) else (value,)


def either(values: Iterable[Any]) -> Any:
    """Return a value that stands for any one of several."""
    distinct: list[Any] = []
    for option in (option for value in values for option in options(value)):
        if len(distinct) > _MAX_OPTIONS**2:
            return UNKNOWN
        if not any(is_same(option, other) for other in distinct):
            distinct.append(option)
    if len(distinct) > _MAX_OPTIONS:
        return _union(distinct) if all(isinstance(v, list | tuple) for v in distinct) else UNKNOWN
    return Either(tuple(distinct)) if len(distinct) > 1 else distinct[0] if distinct else UNKNOWN


def for_each(function: Callable[..., Any], *values: Any) -> Any:
    """Apply a function to every combination of the values' options."""
    if not any(isinstance(value, Either) for value in values):
        return function(*values)
    choices = list(map(options, values))
    if math.prod(map(len, choices)) > _MAX_OPTIONS**2:
        return function(*(UNKNOWN if isinstance(value, Either) else value for value in values))
    return either([function(*choice) for choice in itertools.product(*choices)])


def is_same(one: Any, other: Any) -> bool:
    """Return whether two values are interchangeable. Two lists are not, since one may be changed later."""
    if one is other or type(one) is not type(other):
        return one is other
    is_fixed = isinstance(one, (*_SCALARS, PartialText, Imported)) or (
        isinstance(one, tuple) and is_known(one)
    )
    return is_fixed and bool(one == other)


def items(value: Any) -> list[Any]:
    """Return what a loop over a value gives."""
    match value:
        case list() | tuple() | str():
            return list(value)
        case dict():
            return [entry(key, key, item) for key, item in value.items()]
        case Either():
            return _union(value.options)
    return [MORE]


def entry(result: Any, key: Any, item: Any) -> Any:
    """Return `result` as an item that is as certain as a dictionary's key."""
    return MORE if key is UNKNOWN else Maybe(result) if isinstance(item, Maybe) else result


def _union(values: Iterable[Any]) -> list[Any]:
    """Return the items of several lists, with those that some list lacks as Maybe."""

    def identity(item: Any) -> object:
        value = present(item)
        return value if isinstance(value, _SCALARS) else id(item if value is UNKNOWN else value)

    lists = [items(value) for value in values if value is not None]
    certain = [{identity(item) for item in each if not isinstance(item, Maybe)} for each in lists]
    found = {identity(item): item for each in lists for item in each}
    return [item if all(key in keys for keys in certain) else maybe(item) for key, item in found.items()]


def table(value: Any) -> dict[Any, Any]:
    """Return a dictionary that stands for a value, which may be one of several."""
    tables = [option if isinstance(option, dict) else {UNKNOWN: UNKNOWN} for option in options(value)]
    return tables[0] if len(tables) == 1 else merged(tables)


def merged(tables: list[dict[Any, Any]]) -> dict[Any, Any]:
    """Return a dictionary that stands for any one of several."""
    found = {}
    for key in dict.fromkeys(itertools.chain(*tables)):
        given = [each[key] for each in tables if key in each]
        value = given[0] if all(item is given[0] for item in given) else either(map(present, given))
        is_certain = len(given) == len(tables) and not any(isinstance(item, Maybe) for item in given)
        found[key] = value if is_certain else maybe(value)
    return found


def is_exact(sequence: Iterable[Any]) -> bool:
    """Return whether we know how many items there are."""
    return not any(isinstance(item, Maybe) for item in sequence)


def is_known(value: Any) -> bool:
    """Return whether a value is plain data throughout, and of a modest size."""
    return isinstance(value, _SCALARS) or _measure(value, only_plain=True) <= MAX_SIZE


def size_of(value: Any) -> int:
    """Return a value's size, or some number above MAX_SIZE. A few lines can double one over and over."""
    return _measure(value, only_plain=False)


def _measure(value: Any, only_plain: bool) -> int:
    level, size = [value], 0
    for _ in range(_MAX_DEPTH):
        below: list[Any] = []
        for item in level:
            if isinstance(item, _SCALARS):
                size += (item.bit_length() // 8 if isinstance(item, int) else len(str(item))) // 10 + 1
            elif isinstance(item, list | tuple | dict):
                below += (*item, *item.values()) if isinstance(item, dict) else item
                size += len(item) + 1
            elif only_plain:
                return MAX_SIZE + 1
            elif isinstance(item, Maybe | Either | PartialText):
                below += (item.text,) if isinstance(item, PartialText) else options(present(item))
            if size > MAX_SIZE:
                return size
        if not (level := below):
            return size
    return MAX_SIZE + 1


def truth(value: Any) -> bool | None:
    """Return what `bool` gives for a value, or None if we cannot tell."""
    match value:
        case Either():
            verdicts = set(map(truth, value.options))
            return verdicts.pop() if len(verdicts) == 1 else None
        case list() | tuple() | dict():
            return any(not isinstance(item, Maybe) for item in items(value)) or (None if value else False)
        case PartialText():
            return bool(value.text.strip(HOLE)) or None
    return bool(value) if isinstance(value, _SCALARS) else None


def as_value(verdict: bool | None) -> Any:
    return UNKNOWN if verdict is None else verdict

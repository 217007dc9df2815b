"""Our records as JSON, and back. Reading makes nothing but our own value types, and runs no other code."""

import dataclasses
import hashlib
import json
import sys
from collections.abc import Callable
from enum import Enum
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any

_AS_IS = frozenset({str, int, bool, float, type(None)})
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_path = lru_cache(maxsize=10_000)(Path)


def encode(value: object) -> str:
    """Return the same text for equal values. It raises TypeError for what is not plain data."""
    return _dumps(_items([value])[0])


def decode(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_record)


def digest(value: object) -> str:
    """Return a short text that differs whenever the value does."""
    if type(value) is bytes:
        return _hashed(value)
    text = f"'{value}" if type(value) is str else encode(value)
    content = text.encode(errors="surrogatepass")
    return text if len(content) < 9 else _hashed(content)


def _hashed(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def _items(values: Any) -> list[object]:
    return [value if (cls := value.__class__) in _AS_IS else _writer(cls)(value) for value in values]


@cache
def _writer(cls: Any) -> Callable[[Any], object]:
    tag = f"{cls.__module__.removeprefix('doc_lsp.')}:{cls.__name__}"
    if cls is list:
        return _items
    if cls is tuple:
        return lambda values: {"": _items(values)}
    if cls in (set, frozenset):
        return lambda values: {"set": sorted(_items(values), key=repr)}
    if cls is dict:
        return lambda table: {"dict": [_items(pair) for pair in table.items()]}
    if issubclass(cls, Path):
        return lambda path: {"path": [str(path)]}
    if not _is_record(cls):
        raise TypeError(f"{cls.__name__} is not plain data")
    if issubclass(cls, Enum):
        return lambda member: {tag: [member.value]}
    if issubclass(cls, tuple):
        return lambda values: {tag: _items(values)}
    names = [field.name for field in dataclasses.fields(cls)]
    fields = attrgetter(*names, "__class__")
    return lambda record: {tag: _items(fields(record)[:-1])}


def _is_record(cls: type) -> bool:
    is_value = dataclasses.is_dataclass(cls) and cls.__eq__ is not object.__eq__
    return cls.__module__.startswith("doc_lsp.") and (is_value or issubclass(cls, Enum | tuple))


def _record(tagged: dict[str, list[Any]]) -> object:
    tag, fields = tagged.popitem()
    return _reader(tag)(*fields) if tag else tuple(fields)


@cache
def _reader(tag: str) -> Callable[..., object]:
    if tag == "path":
        return _path
    if tag in ("set", "dict"):
        return lambda *items: frozenset(items) if tag == "set" else dict(items)
    module, _, name = tag.partition(":")
    cls = getattr(sys.modules.get(f"doc_lsp.{module}"), name, None)
    if not (isinstance(cls, type) and _is_record(cls)):
        raise ValueError(f"{tag} is not plain data")
    return cls

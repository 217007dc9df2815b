"""The words that authors write in the place of a type, and the names that they stand for."""

import builtins
import re
import typing
from collections.abc import Iterator

from doc_lsp.page.xrefs import Xref
from doc_lsp.spelling import near_misses

_BUILT_IN = [name for name, value in vars(builtins).items() if isinstance(value, type) and name[0] != "_"]
_BY_LOWER_CASE = {name.lower(): name for name in (*typing.__all__, *_BUILT_IN, "None")}
_MEANT = {
    "string": "str",
    "unicode": "str",
    "basestring": "str",
    "integer": "int",
    "long": "int",
    "boolean": "bool",
    "double": "float",
    "dictionary": "dict",
    "nonetype": "None",
    "function": "Callable",
    "func": "Callable",
    "class": "type",
    "number": "numbers.Number",
    "array_like": "numpy.typing.ArrayLike",
    "array-like": "numpy.typing.ArrayLike",
}
_REMARKS = ("optional", "required", "default")


def is_remark(xref: Xref) -> bool:
    """Return whether a type is something said about it, such as `optional` or `default: 3`."""
    is_name = re.fullmatch(r"[~.]?(?:[\w-]+:)?[^\W\d][\w.]*", xref.name)
    return xref.is_type and xref.name not in _MEANT and (not is_name or xref.name in _REMARKS)


def is_prose(xref: Xref) -> bool:
    """Return whether a type is a remark, or an everyday word for a type, such as `string` or `ints`."""
    is_word = xref.is_type and xref.name.islower() and xref.name not in _BUILT_IN
    return is_remark(xref) or (is_word and _meant(xref.name) is not None)


def meant_types(xref: Xref) -> Iterator[str]:
    """Yield the names of Python's own that a dead type may stand for."""
    if is_remark(xref):
        return
    if meant := _meant(xref.name):
        yield meant
    else:
        yield from near_misses(xref.name, _BY_LOWER_CASE.values())


def _meant(name: str) -> str | None:
    words = (name.lower(), name.lower().removesuffix("s"))
    return next(filter(None, (_MEANT.get(word) or _BY_LOWER_CASE.get(word) for word in words)), None)

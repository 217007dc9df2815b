"""A text search for the names that `from module import *` may bring, which spares parsing the module."""

import re
from typing import NamedTuple

from doc_lsp.python.scope import Import

_STAR = re.compile(r"from[\s\\]*+(\.*+)[\s\\]*+((?!import\b)[\w.]++)?[\s\\]*+import[\s\\]*+\*")
_DEFINITION = re.compile(r"\n(?:async def|def|class) (\w+).*+(?:\n(?:[ \t)#].*+)?(?=\n|\Z))*+")
_GLOBAL = re.compile(r"global (.*+(?:(?<=\\)\n.*+)*+)")
_LISTED = re.compile(
    r"""\n__all__ *= *[\[(]((?:[\s,]++|"\w*+"(?!")|'\w*+'(?!')|#.*+)*+)[\])] *+(?:#.*+)?(?=\n|\Z)"""
)
_JOINED = re.compile(r"""["']\w*+["'](?:\s++|#.*+)*+["']""")
_WORD = re.compile(r"[^\W\d]\w*")


class StarExports(NamedTuple):
    listed: frozenset[str] | None
    """The names in its `__all__`, if that is plainly written."""
    bound: frozenset[str] | None
    """The names that it binds, and some more. None if only running it could tell what it exports."""
    stars: tuple[Import, ...]


def find_star_exports(text: str) -> StarExports:
    text = "\n" + text
    stars = tuple(Import(module, len(dots), "*") for dots, module in _STAR.findall(text))
    bound = frozenset(_WORD.findall(" ".join([_DEFINITION.sub(r"\n\1", text), *_GLOBAL.findall(text)])))
    listed = _listed(text)
    is_open = ("__all__" in text or "__getattr__" in bound) and not listed
    # Python normalises names that are not ASCII.
    return StarExports(listed, None if is_open or not all(map(str.isascii, bound)) else bound, stars)


def _listed(text: str) -> frozenset[str] | None:
    match = _LISTED.search(text) if text.count("__all__") == 1 else None
    if match is None or _JOINED.search(match[1]):
        return None
    is_in_string = any(text.count(quotes, 0, match.start()) % 2 for quotes in ('"""', "'''"))
    return None if is_in_string else frozenset(_WORD.findall(match[1])) or None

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
    names: frozenset[str] | None
    """Those of its own, and some more. None if only running it could tell."""
    is_listed: bool
    """Whether they are in its `__all__`, so that its own star imports and its submodules add none."""
    stars: tuple[Import, ...]


def find_star_exports(text: str) -> StarExports:
    text = "\n" + text
    stars = tuple(Import(module, len(dots), "*") for dots, module in _STAR.findall(text))
    names = frozenset(_WORD.findall(" ".join([_DEFINITION.sub(r"\n\1", text), *_GLOBAL.findall(text)])))
    listed = _LISTED.search(text) if text.count("__all__") == 1 else None
    before = text[: listed.start()] if listed else ""
    is_in_string = before.count('"""') % 2 or before.count("'''") % 2
    if listed and not (is_in_string or _JOINED.search(listed[1])) and (exported := _WORD.findall(listed[1])):
        return StarExports(frozenset(exported), True, stars)
    is_open = "__all__" in text or "__getattr__" in names or not all(map(str.isascii, names))
    return StarExports(None if is_open else names, False, stars)

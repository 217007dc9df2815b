"""A text search for what a module imports and defines at its top level.

Parsing every module that an import runs would take seconds. What this finds may stand in a string, so
the few files that a finding rests on are parsed afterwards.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.python.scope import Import

_IMPORT = r"((?:import|from)[ \t](?:[^\n(#\\]|\\\n|\((?:[^)#]|#[^\n]*+)*+\))++)"
_STATEMENT = re.compile(rf"\n{_IMPORT}")
_LAZY = re.compile(rf"\nlazy +{_IMPORT}")
_DEFINITION = re.compile(r"\n(?:(?:async )?def |class |type |(?=\w+ *(?:=|:[^\n]*=)))(\w+)")


class TopLevel(NamedTuple):
    imports: tuple[tuple[int, Import], ...]
    """The imports that are neither indented nor lazy, each with its line, which counts from 1."""
    names: frozenset[str]
    """The names that those and the other such lines bind."""


def find_top_level(text: str) -> TopLevel:
    text = "\n" + text
    imports, names = [], set(_DEFINITION.findall(text))
    line = counted = 0
    for match in _STATEMENT.finditer(text):
        line += text.count("\n", counted, match.start(1))
        counted = match.start(1)
        for name, source in _read(match[1]):
            imports.append((line, source))
            names.add(name)
    names.update(name for statement in _LAZY.findall(text) for name, _ in _read(statement))
    # Any import can be lazy in a module that has this list.
    return TopLevel(() if "__lazy_modules__" in names else tuple(imports), frozenset(names))


def _read(statement: str) -> Iterator[tuple[str, Import]]:
    """Yield each name that a statement binds, with what it imports for that."""
    try:
        node = ast.parse(statement).body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    if isinstance(node, ast.Import):
        yield from ((a.asname or a.name.partition(".")[0], Import(a.name)) for a in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((a.asname or a.name, Import(node.module or "", node.level, a.name)) for a in node.names)

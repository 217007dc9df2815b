"""A Python file that tells which of its parts are read, so that an edit outdates only their readers.

A *part* is the body of a function, or a string that stands alone. The rest is the file's *outline*. Neither
includes line numbers, so whoever reports a position must call `read_all`, as `text` and `location` do.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

from doc_lsp.python.parser import Fidelity
from doc_lsp.python.scope import FunctionNode, LexicalScope, ScopeNode, blocks_of, first_line
from doc_lsp.python.source import GLOBAL, SourceFile

# Only `#:` comments mean something.
_BLANK_START = re.compile(r"(?:[ \t]*+(?:#(?!:).*+)?(?:\n|\Z))*+")


class _FactSource(Protocol):
    def text(self, path: Path) -> str: ...
    def part(self, path: Path, number: int) -> str: ...
    def findall(self, path: Path, pattern: str) -> list[Any]: ...


def _reporting(cls: type, field: str) -> type:
    """Return a node class that reports each look at a field. Thus no walk over the tree can be missed."""

    def get(node: Any) -> object:
        node.report()
        return node.__dict__[field]

    return type(cls.__name__, (cls,), {"__slots__": (), field: property(get)})


_REPORTING = {
    ast.FunctionDef: _reporting(ast.FunctionDef, "body"),
    ast.AsyncFunctionDef: _reporting(ast.AsyncFunctionDef, "body"),
    ast.Constant: _reporting(ast.Constant, "value"),
}


class TrackedSource(SourceFile):
    def __init__(self, path: Path, content: bytes | None, reader: _FactSource) -> None:
        super().__init__(path, content)
        self._reader = reader
        self._rows: list[range] = []
        for node, rows in list(self._parts(self.tree)) if self.fidelity is Fidelity.EXACT else ():
            node.__dict__["report"] = partial(reader.part, path, len(self._rows))
            node.__class__ = _REPORTING[type(node)]
            self._rows.append(rows)

    def _parts(self, outer: ast.AST) -> Iterator[tuple[ast.AST, range]]:
        for statement in sorted((s for block in blocks_of(outer) for s in block), key=first_line):
            match statement:
                case ast.FunctionDef(body=[first, *_]) | ast.AsyncFunctionDef(body=[first, *_]):
                    rows = range(first_line(first) - 1, statement.end_lineno or 0)
                    # A `global` statement binds a name of the module.
                    if self._starts_line(first) and not (self._has_global and GLOBAL.search(self._at(rows))):
                        yield statement, rows
                case ast.Expr(ast.Constant(str()) as string):
                    if self._starts_line(statement) and not self._after(statement).strip():
                        yield string, range(statement.lineno - 1, statement.end_lineno or 0)
                case _ if hasattr(statement, "body") or isinstance(statement, ast.Match):
                    yield from self._parts(statement)

    @cached_property
    def _has_global(self) -> bool:
        return GLOBAL.search(self._text) is not None

    def _starts_line(self, statement: ast.stmt) -> bool:
        return not self._lines[statement.lineno - 1][: statement.col_offset].strip()

    def _at(self, rows: range) -> str:
        return "\n".join(["", *self._lines[rows.start : rows.stop]])

    def part(self, number: int) -> str:
        return self._at(self._rows[number]) if number < len(self._rows) else ""

    def outline(self) -> str:
        starts, stops = (0, *(r.stop for r in self._rows)), (*(r.start for r in self._rows), len(self._lines))
        gaps = (self._at(range(*pair)) for pair in zip(starts, stops, strict=True))
        return "\0".join([self.fidelity.name, *(_BLANK_START.sub("", gap, count=1) for gap in gaps)])

    def read_all(self) -> None:
        self._reader.text(self.path)

    def findall(self, pattern: str) -> list[Any]:
        return self._reader.findall(self.path, pattern)

    def scope(self, node: ScopeNode) -> LexicalScope:
        if report := node.__dict__.get("report"):
            report()
        return super().scope(node)

    def text_of(self, node: ScopeNode) -> str:
        """Return the lines of a scope. Those of a function are in the outline, or in one part."""
        if not isinstance(node, FunctionNode):
            return super().text_of(node)
        self._report(node.end_lineno or 0)
        return "\n".join(self._lines[node.lineno - 1 : node.end_lineno])

    def statements_at(self, line: int) -> list[ast.stmt]:
        self._report(line)
        return super().statements_at(line)

    def _report(self, line: int) -> None:
        number = bisect_right(self._rows, line - 1, key=lambda rows: rows.start) - 1
        if number >= 0 and line - 1 in self._rows[number]:
            self._reader.part(self.path, number)

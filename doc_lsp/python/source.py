"""One Python file: its tree, its scopes, and the comments that document its variables."""

import ast
import inspect
import io
import re
import tokenize
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from doc_lsp.disk import Disk
from doc_lsp.python.docstrings import DOC_COMMENT
from doc_lsp.python.parser import Fidelity, parse
from doc_lsp.python.recovery import as_partial, is_partial
from doc_lsp.python.scope import (
    END,
    Assignment,
    AttributeStore,
    Binding,
    Condition,
    FunctionNode,
    Guard,
    LexicalScope,
    ScopeNode,
    blocks_of,
    first_line,
    read_scope,
)
from doc_lsp.python.typed_dicts import Key
from doc_lsp.symbols import Location
from doc_lsp.text import Span, with_line_feeds

_TYPE_COMMENT = re.compile(r"\s*#\s*type:\s*(?!ignore\b)\S")
GLOBAL = re.compile(r"\n[ \t]+global ")


def declared_encoding(content: bytes) -> str:
    """Return the encoding that Python source names, or UTF-8 if it names none that decodes text."""
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0].removesuffix("-sig")
        b"\xff".decode(encoding, "replace")
    except (SyntaxError, LookupError, UnicodeError):
        return "utf-8"
    return encoding


def decode(content: bytes) -> str:
    return with_line_feeds(content.decode(declared_encoding(content), "replace").removeprefix("\ufeff"))


def encode(text: str) -> bytes:
    return text.encode(declared_encoding(text.encode(errors="replace")), "replace")


class SourceFile:
    def __init__(self, path: Path, content: bytes | None) -> None:
        self.path = path
        self._text = decode(content or b"")
        self.tree, self.fidelity = parse(self._text)
        if content is None:
            self.tree, self.fidelity = as_partial(self.tree), Fidelity.PARTIAL
        self.is_stub = path.suffix == ".pyi"
        self._walrus = ":=" in self._text
        self._scopes: dict[ScopeNode, LexicalScope] = {}
        self._attributes: dict[ast.ClassDef, dict[str, list[AttributeStore]]] = {}

    @property
    def text(self) -> str:
        self.read_all()
        return self._text

    @property
    def lines(self) -> list[str]:
        self.read_all()
        return self._lines

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def is_whole(self, node: ScopeNode) -> bool:
        """Return whether the module or a class has all its statements. A class rests on its module."""
        return not (is_partial(self.tree) or is_partial(node))

    def read_all(self) -> None:
        """Note that the work under way rests on the whole text. Only a `TrackedSource` minds."""

    def findall(self, pattern: str) -> list[Any]:
        """Return the matches in the text, with a line break before it. That spares resting on all of it."""
        return re.findall(pattern, "\n" + self._text)

    def scope(self, node: ScopeNode) -> LexicalScope:
        if node not in self._scopes:
            scope = self._scopes[node] = read_scope(node, walrus=self._walrus and self._has_walrus(node))
            if node is self.tree:
                self._bind_globals(scope)
        return self._scopes[node]

    def _has_walrus(self, node: ScopeNode) -> bool:
        rows = self._lines if isinstance(node, ast.Module) else self._lines[node.lineno - 1 : node.end_lineno]
        return any(":=" in row for row in rows)

    def text_of(self, node: ScopeNode) -> str:
        """Return the whole lines that a scope stands on."""
        if isinstance(node, ast.Module):
            return self.text
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def _bind_globals(self, module: LexicalScope) -> None:
        """Add the names that a function declares `global`, since it may have bound them by now."""
        guards = (Guard(Condition.HANDLER, True, (0, 0)),)
        for match in GLOBAL.finditer(self._text):
            around = self.statements_at(self._text.count("\n", 0, match.end()) + 1)
            owner = next((s for s in reversed(around) if isinstance(s, FunctionNode | ast.ClassDef)), None)
            inner = self.scope(owner) if owner else LexicalScope()
            for name in sorted(inner.global_names & inner.bindings.keys()):
                first = inner.bindings[name][0]
                binding = Binding(name, Assignment(None), first.statement, first.target, guards, END)
                module.bindings.setdefault(name, []).append(binding)

    def _path_to(self, line: int) -> Iterator[tuple[Sequence[ast.stmt], int]]:
        node: ast.AST | None = self.tree
        while node is not None:
            blocks, node = blocks_of(node), None
            for block in blocks:
                index = bisect_left(block, line, key=lambda statement: statement.end_lineno or 0)
                if node is None and index < len(block) and first_line(block[index]) <= line:
                    node = block[index]
                    yield block, index

    def statements_at(self, line: int) -> list[ast.stmt]:
        """Return the statements around a line, which counts from 1, outermost first."""
        return [block[index] for block, index in self._path_to(line)]

    def instance_attributes(self, node: ast.ClassDef) -> dict[str, list[AttributeStore]]:
        """Return the assignments to `self.name` in `__init__`."""
        sources = (binding.source for binding in self.scope(node).bindings.get("__init__", ()))
        # The scopes are asked for each time, since the caller rests on them.
        scopes = {init: self.scope(init) for init in sources if isinstance(init, FunctionNode)}
        if node in self._attributes:
            return self._attributes[node]
        found = self._attributes[node] = {}
        for init, scope in scopes.items():
            receiver = [arg.arg for arg in (*init.args.posonlyargs, *init.args.args)][:1]
            for store in scope.stores:
                match store:
                    case AttributeStore(ast.Attribute(ast.Name(id=name), attr), Assignment()) if (
                        name in receiver
                    ):
                        found.setdefault(attr, []).append(store)
        return found

    def comment(self, statement: ast.stmt | None) -> str | None:
        """Return what autodoc takes as an assignment's docstring: a string below, or `#:` beside or above."""
        if statement is None or isinstance(statement, ast.Import | ast.ImportFrom | ast.AugAssign | Key):
            return None
        for block, index in self._path_to(statement.lineno):
            match block[index : index + 2]:
                case [first, ast.Expr(ast.Constant(str(text)))] if first is statement:
                    return inspect.cleandoc(text)
        if beside := DOC_COMMENT.match(self._after(statement)):
            return beside[1]
        above, line = [], statement.lineno - 2
        while line >= 0 and (match := DOC_COMMENT.match(self._lines[line])):
            above.append(match[1])
            line -= 1
        return "\n".join(reversed(above)) if above else None

    def declares(self, statement: ast.stmt | None) -> bool:
        """Return whether autodoc's source analyser notes this assignment: it has a type or a doc comment."""
        if statement is None:
            return False
        typed = isinstance(statement, ast.AnnAssign) or _TYPE_COMMENT.match(self._after(statement))
        return bool(typed) or self.comment(statement) is not None

    def _after(self, statement: ast.stmt) -> str:
        line = self._lines[(statement.end_lineno or statement.lineno) - 1]
        return line.encode()[statement.end_col_offset :].decode(errors="replace")

    def location(self, node: ast.expr | ast.stmt | ast.alias, name: str) -> Location:
        """Return where `name` is written in a definition. The tree counts bytes, and points at `def`."""
        line = self.lines[node.lineno - 1]
        column = len(line.encode()[: node.col_offset].decode(errors="replace"))
        word = re.compile(rf"\b{re.escape(name)}\b").search(line, column)
        return Location(
            self.path, Span.on_line(node.lineno - 1, *(word.span() if word else (column, column)))
        )


class SourceCache:
    """The files that conf.py and the extensions consist of, each parsed again only when it changes."""

    def __init__(self) -> None:
        self._files: dict[Path, tuple[object, SourceFile]] = {}

    def get(self, disk: Disk, path: Path) -> SourceFile:
        version = disk.version(path)
        if path not in self._files or self._files[path][0] != version:
            self._files[path] = version, SourceFile(path, disk.read(path))
        return self._files[path][1]

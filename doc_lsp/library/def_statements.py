"""A `def` or `class` statement in any text, saved or not, and what the names in its header stand for.

The interpreter knows modules by name and keeps what it learns, so it is asked only about other files.
"""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.library.interpreter.values import Class, Native
from doc_lsp.library.library import Library
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found
from doc_lsp.python import stdlib
from doc_lsp.python.scope import Binding, FunctionNode, Import, LexicalScope, start_of
from doc_lsp.python.source import SourceFile


class DefStatement(NamedTuple):
    node: FunctionNode | ast.ClassDef
    file: SourceFile
    module: Dotted
    owner: "DefStatement | None" = None
    """The function or class in whose body it stands."""

    @property
    def outer_scope(self) -> LexicalScope:
        return self.file.scope(self.owner.node if self.owner else self.file.tree)

    @property
    def scope(self) -> LexicalScope:
        return self.file.scope(self.node)

    def inner(self, node: FunctionNode | ast.ClassDef) -> "DefStatement":
        return self._replace(node=node, owner=self)


def def_statements(file: SourceFile, module: Dotted) -> Iterator[DefStatement]:
    """Yield every function and class of a file."""
    waiting: list[tuple[ast.AST, DefStatement | None]] = [(node, None) for node in file.tree.body]
    while waiting:
        node, owner = waiting.pop()
        if isinstance(node, FunctionNode | ast.ClassDef):
            yield (owner := DefStatement(node, file, module, owner))
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            waiting += ((child, owner) for child in getattr(node, block, ()))


def full_name(statement: DefStatement, node: ast.expr) -> str | None:
    """Return the name of an imported or built-in decorator or base, without its arguments."""
    meant = _meaning(statement, node)
    return ".".join(meant) if meant and not isinstance(meant, DefStatement) else None


def class_named(library: Library, statement: DefStatement, node: ast.expr) -> DefStatement | type | None:
    """Return the class that a base or metaclass is, or None if we cannot tell."""
    meant = None if isinstance(node, ast.Call) else _meaning(statement, node)
    if meant is None or isinstance(meant, DefStatement):
        return meant if meant and isinstance(meant.node, ast.ClassDef) else None
    found = library.find(meant)
    match library.autodoc_object(found.value).value if isinstance(found, Found) else None:
        case Class(cls, frame) if frame.parent is None:
            return DefStatement(cls, frame.file, tuple(frame.module.name.split(".")))
        case Native(type() as target):
            return target
    return None


def _meaning(statement: DefStatement, node: ast.expr) -> DefStatement | Dotted | None:
    match node:
        case ast.Call(inner) | ast.Subscript(inner):
            return _meaning(statement, inner)
        case ast.Attribute(inner, name):
            owner = _meaning(statement, inner)
            return None if owner is None or isinstance(owner, DefStatement) else (*owner, name)
        case ast.Name(name):
            return _bound_to(statement, name)
    return None


def _bound_to(statement: DefStatement, name: str) -> DefStatement | Dotted | None:
    user, start = statement, start_of(statement.node)
    while True:
        if bindings := [each for each in user.outer_scope.bindings.get(name, ()) if each.start < start]:
            meanings = {_source(user, binding) for binding in bindings}
            return meanings.pop() if len(meanings) == 1 else None
        if user.owner is None:
            break
        if isinstance(user.owner.node, FunctionNode):
            # The name may be one of its parameters.
            arguments = ast.walk(user.owner.node.args)
            if any(isinstance(each, ast.arg) and each.arg == name for each in arguments):
                return None
        user = user.owner
    return ("builtins", name) if stdlib.is_builtin(name) else (*statement.module, name)


def _source(user: DefStatement, binding: Binding) -> DefStatement | Dotted | None:
    match binding.source:
        case ast.ClassDef() as node:
            return user._replace(node=node)
        case Import(module, level, name):
            depth = len(user.module) + (user.file.path.stem == "__init__") - level
            package = user.module[: max(depth, 0)] if level else ()
            module = "typing" if module == "typing_extensions" else module
            return (*package, *filter(None, (*module.split("."), name)))
    return None

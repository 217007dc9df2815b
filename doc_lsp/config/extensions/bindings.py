"""The names in a module of an extension, each with everything that it is ever bound to."""

from __future__ import annotations

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from doc_lsp.python.finder import ModuleSpec
from doc_lsp.python.parser import Fidelity
from doc_lsp.python.source import SourceFile

_LEAVES = frozenset({ast.Load, ast.Store, ast.Constant})
_MUTATORS = frozenset({"append", "extend", "insert", "add", "update", "setdefault"})


@dataclass(eq=False)
class CodeBlock:
    """A module, class or function."""

    module: ExtensionModule
    node: ast.AST
    parent: CodeBlock | None = None
    names: dict[str, list[Bound]] = field(default_factory=lambda: defaultdict(list))

    def owner(self, name: str) -> CodeBlock:
        """Return the block in which a name that is used here is bound."""
        block = self
        while name not in block.names and block.parent:
            block = block.parent
        return block


class ScopedNode(NamedTuple):
    node: ast.AST
    block: CodeBlock


class ImportedName(NamedTuple):
    name: str


class LoopItem(NamedTuple):
    """A loop variable: each item of a collection, or one position within each."""

    collection: ScopedNode
    position: int | None


Bound = ScopedNode | ImportedName | LoopItem | None
Referent = ScopedNode | ImportedName | None
"""An expression or definition, a module or something in one that we do not read, or None if unknown."""


class ExtensionModule:
    def __init__(self, spec: ModuleSpec, file: SourceFile) -> None:
        self.spec = spec
        self.file = file
        self.is_whole = file.fidelity is Fidelity.EXACT
        self.sites: list[ScopedNode] = []
        """Every call, attribute and subscript."""
        self.imports: list[str] = []
        self.assigned: set[str] = set()
        """The attributes that it assigns or adds to, whatever their owner."""
        self.blocks: dict[ast.AST, CodeBlock] = {file.tree: CodeBlock(self, file.tree)}
        self.top = self.blocks[file.tree]
        self._bound: set[ast.AST] = set()
        pending = [ScopedNode(file.tree, self.top)]
        while pending:
            node, block = pending.pop()
            inner = self._note(node, block)
            children = (child for child in ast.iter_child_nodes(node) if type(child) not in _LEAVES)
            pending += reversed([ScopedNode(child, inner) for child in children])

    def _note(self, node: ast.AST, block: CodeBlock) -> CodeBlock:
        if isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
            self.sites.append(ScopedNode(node, block))
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                block.names[getattr(node, "name", "")].append(ScopedNode(node, block))
                return self.blocks.setdefault(node, CodeBlock(self, node, block))
            case ast.arg(name):
                block.names[name].append(ScopedNode(node, block))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._bind(target, ScopedNode(value, block), block)
            case ast.For(target, collection) | ast.comprehension(target, collection):
                self._bind(target, LoopItem(ScopedNode(collection, block), None), block)
                for position, part in enumerate(target.elts if isinstance(target, ast.Tuple) else ()):
                    self._bind(part, LoopItem(ScopedNode(collection, block), position), block)
            case ast.withitem(value, ast.Name() as target):
                self._bind(target, ScopedNode(value, block), block)
            case ast.Import() | ast.ImportFrom():
                self._import(node, block)
            case ast.Name(name, ast.Store()) if node not in self._bound:
                block.names[name].append(None)
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                block.owner(name).names[name].append(None)
            case ast.Attribute(ast.Name(name), method) if method in _MUTATORS:
                block.owner(name).names[name].append(None)
            case (
                ast.Attribute(_, name, ast.Store())
                | ast.Subscript(ast.Attribute(_, name), _, ast.Store())
                | ast.Attribute(ast.Attribute(_, name), "append" | "extend" | "update" | "setdefault")
            ):
                self.assigned.add(name)
            case ast.Global(names) | ast.Nonlocal(names):
                for name in names:
                    (block.parent or block).owner(name).names[name].append(None)
        return block

    def _bind(self, target: ast.AST, binding: Bound, block: CodeBlock) -> None:
        if isinstance(target, ast.Name):
            block.names[target.id].append(binding)
            self._bound.add(target)

    def _import(self, node: ast.Import | ast.ImportFrom, block: CodeBlock) -> None:
        package = []
        if isinstance(node, ast.ImportFrom):
            here = (f"{self.spec.name}.__init__" if self.spec.folders else self.spec.name).split(".")
            package = [*(here[: -node.level] if node.level else ()), *filter(None, [node.module])]
            self.imports.append(".".join(package))
        for alias in node.names:
            name = ".".join([*package, alias.name])
            self.imports.append(name)
            bound = alias.asname or alias.name.partition(".")[0]
            block.names[bound].append(ImportedName(name if package or alias.asname else bound))

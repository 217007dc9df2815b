"""The code that a part of an extension can get to, by the names that it uses."""

import ast
from collections.abc import Collection, Iterable, Iterator

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.bindings import Bound, ImportedName, ScopedNode
from doc_lsp.config.extensions.code import ExtensionCode

_MAX_DEFINITIONS = 2_000


def walk(site: ScopedNode, skipped: Collection[ast.AST] = ()) -> Iterator[ScopedNode]:
    """Yield a node and all below it, each with its block. Docstrings and annotations are left out."""
    pending = [site]
    while pending:
        node, block = site = pending.pop()
        if node in skipped or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            continue
        yield site
        inner = block.module.blocks.get(node, block)
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        pending += (
            ScopedNode(child, inner) for child in ast.iter_child_nodes(node) if child is not annotation
        )


def reach(code: ExtensionCode, roots: Iterable[Bound], skipped: Collection[ast.AST] = ()) -> list[ScopedNode]:
    """Return every node of the roots, and of the definitions and values that they lead to."""
    found: dict[ast.AST, ScopedNode] = {}
    pending, count = list(roots), 0
    while pending and count < _MAX_DEFINITIONS:
        checkpoint()
        root = pending.pop()
        if isinstance(root, ImportedName):
            pending += (r for r in code.followed(root) if isinstance(r, ScopedNode))
        elif isinstance(root, ScopedNode) and root.node not in found:
            count += 1
            for site in walk(root, skipped):
                found[site.node] = site
                pending += _named(code, site)
    return list(found.values())


def _named(code: ExtensionCode, site: ScopedNode) -> list[Bound]:
    node, block = site
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        return block.owner(node.id).names.get(node.id, [])
    if isinstance(node, ast.Attribute):
        return code.setting(node) or [ImportedName(name) for name in imported_names(site)]
    return []


def imported_names(site: ScopedNode) -> list[str]:
    """Return the full names of an expression such as `path.join`, if it starts with something imported."""
    node, block = site
    if isinstance(node, ast.Attribute):
        return [f"{name}.{node.attr}" for name in imported_names(ScopedNode(node.value, block))]
    bindings = block.owner(node.id).names.get(node.id, []) if isinstance(node, ast.Name) else []
    return [binding.name for binding in bindings if isinstance(binding, ImportedName)]

"""The classes and functions of a file, with the lines that `:pyobject:` shows of each."""

import ast
from collections.abc import Iterator

from doc_lsp.python.parser import parse_whole
from doc_lsp.text import indent_of

_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef


def definitions(lines: list[str]) -> dict[str, range] | None:
    """Return the rows of each definition by its dotted name, or None if the text does not parse."""
    tree = parse_whole("\n".join(lines))
    return {name: _rows(node, lines) for name, node in _definitions(tree)} if tree else None


def _definitions(tree: ast.Module) -> Iterator[tuple[str, _FUNCTION | ast.ClassDef]]:
    waiting: list[tuple[ast.AST, str]] = [(tree, "")]
    while waiting:
        owner, prefix = waiting.pop()
        if isinstance(owner, _FUNCTION | ast.ClassDef):
            yield prefix[:-1], owner
        for node in reversed(list(ast.iter_child_nodes(owner))):
            if isinstance(node, _FUNCTION | ast.ClassDef):
                # Sphinx passes over a function that stands directly in another.
                if not (isinstance(node, _FUNCTION) and isinstance(owner, _FUNCTION)):
                    waiting.append((node, f"{prefix}{node.name}."))
            elif not isinstance(node, ast.expr):
                waiting.append((node, prefix))


def _rows(node: _FUNCTION | ast.ClassDef, lines: list[str]) -> range:
    """Return its rows. Of one whose body shares a line with its header, Sphinx shows only the first."""
    start, body = min(each.lineno for each in (node, *node.decorator_list)) - 1, node.body[0]
    is_block = indent_of(lines[body.lineno - 1]) >= body.col_offset
    return range(start, (is_block and node.end_lineno) or node.lineno)

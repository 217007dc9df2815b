"""Whether Sphinx can parse a signature, which holds the `repr` of each default value."""

import ast
import enum

from doc_lsp.library.interpreter import hierarchy
from doc_lsp.library.interpreter.values import Class, Constant, Frame, Program
from doc_lsp.python.scope import FunctionNode, called_name

_FIELDS = frozenset({"field", "ib", "attrib"})
_FACTORIES = frozenset({"default_factory", "factory"})


def of_function(node: FunctionNode) -> list[ast.expr]:
    return [*node.args.defaults, *filter(None, node.args.kw_defaults)]


def of_field(value: ast.expr | None) -> list[ast.expr]:
    """Return the default of a field. A factory is shown as `<factory>`, and its call stands for that."""
    if not (isinstance(value, ast.Call) and called_name(value) in _FIELDS):
        return [value] if value else []
    if any(keyword.arg in _FACTORIES for keyword in value.keywords):
        return [value]
    return [keyword.value for keyword in value.keywords if keyword.arg == "default"]


def prints_as_python(program: Program, node: ast.expr, frame: Frame) -> bool:
    """Return whether a value is sure to. A function, a class or a sentinel is printed in angle brackets."""
    match node:
        case ast.Constant():
            return True
        case ast.UnaryOp() | ast.BinOp() | ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
            parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
            return all(prints_as_python(program, part, frame) for part in parts)
        case ast.Attribute(owner) if _is_enum(program, owner, frame):
            return True
    values = program.evaluate(node, frame)
    return bool(values) and all(isinstance(value, Constant) for value in values)


def _is_enum(program: Program, node: ast.expr, frame: Frame) -> bool:
    match program.evaluate(node, frame):
        case (Class() as cls,):
            return hierarchy.inherits(program, cls, enum.Enum)
    return False

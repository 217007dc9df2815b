"""Python's operators, on values that may be known only in part."""

import ast
import operator
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from doc_lsp.config.evaluator import containers, strings
from doc_lsp.config.evaluator.values import (
    MAX_SIZE,
    UNKNOWN,
    Imported,
    PartialText,
    Set,
    is_exact,
    is_known,
    items,
    size_of,
)
from doc_lsp.python.comparisons import COMPARISONS

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def binary(op: ast.operator, left: Any, right: Any) -> Any:
    def involves(*kinds: type) -> bool:
        return isinstance(left, kinds) or isinstance(right, kinds)

    match op:
        case ast.Add() if involves(list, tuple):
            return (list if involves(list) else tuple)([*items(left), *items(right)])
        case ast.Add() if involves(str, PartialText):
            return strings.joined([left, right])
        case ast.Mod() if isinstance(left, str | PartialText):
            return strings.with_percent(strings.text_of(left), right)
        case ast.BitOr() if involves(dict):
            return containers.update(containers.update({}, left), right)
        case ast.BitOr() if involves(Set):
            return Set([*items(left), *items(right)])
        case ast.Sub() if isinstance(left, Set):
            return containers.without(left, right)
        case ast.Mult() if isinstance(right, int) and is_known(left) and size_of(left) * right < MAX_SIZE:
            return left * right
    is_plain = all(isinstance(operand, int | float | str | PurePath) for operand in (left, right))
    return _ARITHMETIC[type(op)](left, right) if is_plain else UNKNOWN


def compare(op: ast.cmpop, left: Any, right: Any) -> bool | None:
    match op:
        case ast.In():
            return containers.contains(right, left)
        case ast.Is():
            is_open = any(value is UNKNOWN or isinstance(value, Imported) for value in (left, right))
            return left is right if isinstance(right, bool | None) and not is_open else None
        case ast.NotIn() | ast.IsNot():
            verdict = compare(ast.In() if isinstance(op, ast.NotIn) else ast.Is(), left, right)
            return None if verdict is None else not verdict
    if isinstance(left, tuple) and isinstance(right, tuple) and is_exact(left + right):
        # The first difference decides, so `sys.version_info` needs no micro version.
        pairs = zip(left, right, strict=False)
        differing = (pair for pair in pairs if not is_known(pair) or pair[0] != pair[1])
        left, right = next(differing, (len(left), len(right)))
    is_plain = is_known([left, right]) and not isinstance(left, Set) and not isinstance(right, Set)
    return COMPARISONS[type(op)](left, right) if is_plain else None

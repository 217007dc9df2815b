"""Whether an `__all__` that is written empty stays so. It is often there for other code to fill."""

import ast
from pathlib import Path

from doc_lsp.library.interpreter import reach
from doc_lsp.library.interpreter.values import Frame, Module, Native, Program, Value

_FILLS_ANOTHER = (
    r"""(?m)\.__all__ *(?:\.(?:append|extend|insert)\(|\+?=(?!=)|\[.*\] *=(?!=))|= *[\w.]+\.__all__ *$"""
    r"""|["']__all__["']|import .*\b__all__\b(?! as)"""
)


def stays_empty(program: Program, module: Value) -> bool:
    frame = program.module_frame(module) if isinstance(module, Module) else None
    if frame is None or _hands_over(program, frame):
        return False
    package = frame.module.package
    return not program.memo.get(("fills", package), lambda: _fills_others(program, package), True)


def _hands_over(program: Program, frame: Frame) -> bool:
    """Return whether it runs a decorator, or calls a function for its effect, that may export a name."""
    scope = frame.scope
    marks = (mark for binding in scope.definitions for mark in getattr(binding.source, "decorator_list", ()))
    calls = (step.value for step in scope.steps if step.discarded)
    callees = (node.func if isinstance(node, ast.Call) else node for node in (*marks, *calls))
    return not all(isinstance(value, Native) for node in callees for value in program.evaluate(node, frame))


def _fills_others(program: Program, package: str) -> bool:
    def fills(path: Path) -> bool:
        return bool(program.files.findall(path, "__all__") and program.files.findall(path, _FILLS_ANOTHER))

    return any(map(fills, reach.files_of(program, package)))

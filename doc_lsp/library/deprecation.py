"""What a `@deprecated` decorator says, be it the standard library's or another package's."""

import ast
import inspect
import re

from doc_lsp.library.interpreter import data
from doc_lsp.library.interpreter.values import Class, Frame, Function, Program, Property, Value
from doc_lsp.python.scope import FunctionNode, Import, called_name
from doc_lsp.symbols import Deprecation

_MESSAGE_KEYWORDS = ("message", "msg", "reason", "details", "extra")
_VERSION_KEYWORDS = ("since", "version", "deprecated_in")
_VERSION = re.compile(r"v?\d+(?:\.\w+)*")


def written(value: Value | None) -> tuple[ast.ClassDef | FunctionNode, Frame] | None:
    """Return the statement that defines a class, function or property, and the frame that runs it."""
    if isinstance(value, Property):
        value = next(iter(value.getter), None)
    if isinstance(value, Class | Function) and not isinstance(value.node, ast.Lambda):
        return value.node, value.frame
    return None


def decorator_of(node: ast.ClassDef | FunctionNode, frame: Frame) -> ast.expr | None:
    return next((d for d in node.decorator_list if "deprecated" in _names(called_name(d), frame)), None)


def _names(name: str, frame: Frame) -> set[str | None]:
    """Return a name, and those that its module imports under it."""
    while frame.parent:
        frame = frame.parent
    sources = (binding.source for binding in frame.scope.bindings.get(name, ()))
    return {name, *(source.name for source in sources if isinstance(source, Import))}


def deprecation_of(program: Program, value: Value | None) -> Deprecation | None:
    definition = written(value)
    decorator = decorator_of(*definition) if definition else None
    if not (definition and isinstance(decorator, ast.Call)):
        return Deprecation() if decorator else None
    frame = definition[1]
    positional = [_text(program, argument, frame) for argument in decorator.args]
    named = {keyword.arg: keyword.value for keyword in decorator.keywords}

    def texts(keywords: tuple[str, ...]) -> list[str]:
        return [_text(program, named[keyword], frame) for keyword in keywords if keyword in named]

    # Some packages take the version first.
    versions = filter(_VERSION.fullmatch, [*texts(_VERSION_KEYWORDS), *positional])
    messages = (t for t in [*texts(_MESSAGE_KEYWORDS), *positional] if t and not _VERSION.fullmatch(t))
    return Deprecation(next(messages, ""), next(versions, ""))


def _text(program: Program, argument: ast.expr, frame: Frame) -> str:
    """Return an argument's text, or nothing unless it is one known string."""
    values = program.evaluate(argument, frame)
    return inspect.cleandoc("".join(data.strings(values))) if len(values) == 1 else ""

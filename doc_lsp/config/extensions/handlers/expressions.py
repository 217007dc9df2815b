"""The values of the expressions in a handler."""

import ast
import contextlib
import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from doc_lsp.config.extensions.bindings import Bound, CodeBlock, ImportedName, ScopedNode
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers import values
from doc_lsp.config.extensions.handlers.values import Unevaluated, unevaluated_from

MAX_STEPS = 50_000
_MAX_DEPTH = 12


class Locals(NamedTuple):
    block: CodeBlock
    names: ChainMap[str, Any]


class Closure(NamedTuple):
    node: ast.FunctionDef | ast.Lambda
    around: Locals
    bound: tuple[Any, ...] = ()


class OwnObject(NamedTuple):
    cls: ScopedNode


class PlainMethod(NamedTuple):
    owner: Any
    name: str


class RaisedError(Exception):
    """The handler raises. The argument is the exception's name."""


class TooIntricateError(Exception):
    """The handler has more steps or ways than are worth following."""


class HandlerExpressions(ABC):
    def __init__(self, code: ExtensionCode, choices: list[bool]) -> None:
        self.code = code
        self.choices = choices
        """How each open branch is taken. Those past the given ones are taken as false."""
        self.is_vague = False
        """Whether a branch turned on something unevaluated that is derived from the link or page."""
        self.steps = self._chosen = self._depth = 0

    def choose(self) -> bool:
        self._chosen += 1
        if self._chosen > len(self.choices):
            self.choices.append(False)
        return self.choices[self._chosen - 1]

    def truth(self, value: Any) -> bool:
        if not isinstance(value, Unevaluated):
            return bool(value)
        if value.truth is None:
            self.is_vague |= value.is_derived
            value.truth = self.choose()
        return value.truth

    def value_of(self, binding: Bound) -> Any:
        """Return the value of something that is bound outside the handler."""
        match self.code.followed(binding) if isinstance(binding, ImportedName) else [binding]:
            case [ScopedNode(ast.FunctionDef() as node, block)]:
                return Closure(node, Locals(block, ChainMap()))
            case [ScopedNode(ast.ClassDef()) as cls]:
                return OwnObject(cls)
            case [ScopedNode(ast.expr() as node, block)] if self._depth < _MAX_DEPTH:
                return self._constant(node, block)
        return values.imported(binding.name) if isinstance(binding, ImportedName) else Unevaluated()

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(callee, Closure) and self._depth < _MAX_DEPTH:
            with self._deeper():
                return self._enter(callee, [*callee.bound, *arguments], keywords)
        if isinstance(callee, OwnObject):
            is_handler = self.code.attribute(callee.cls, "__call__") and any(
                map(values.is_derived, arguments)
            )
            return (
                self.call(self.attribute(callee, "__call__"), arguments, keywords) if is_handler else callee
            )
        if isinstance(callee, PlainMethod):
            return self.pure(values.call_method, callee.owner, callee.name, arguments, keywords)
        if isinstance(callee, Unevaluated) and callee.name == "functools.partial" and arguments:
            inner = arguments[0]
            return inner._replace(bound=tuple(arguments[1:])) if isinstance(inner, Closure) else inner
        return self.pure(values.call_function, callee, arguments, keywords)

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, OwnObject):
            found = self._one_of(self.code.attribute(owner.cls, name), f"self.{name}")
            is_method = isinstance(found, Closure) and not _is_static(found.node)
            return found._replace(bound=(owner,)) if is_method else found
        if not isinstance(owner, Unevaluated):
            return PlainMethod(owner, name)
        if owner.is_imported:
            return self.value_of(ImportedName(f"{owner.name}.{name}"))
        return Unevaluated(f"{owner.name}.{name}", owner.is_derived, owner=owner)

    def operate(self, operator: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(operator, ast.Is | ast.IsNot) and right is None and isinstance(left, Unevaluated):
            return self.truth(left) == isinstance(operator, ast.IsNot)
        return self.pure(values.operate, operator, left, right)

    def pure(self, operation: Callable[..., Any], *operands: Any) -> Any:
        try:
            return values.derived_from(operands, operation(*operands))
        except KeyError as error:
            raise RaisedError("KeyError") from error
        except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError, re.error):
            return unevaluated_from(operands)

    def evaluate(self, node: ast.expr, frame: Locals) -> Any:
        self._step()
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in frame.names:
                return frame.names[name]
            case ast.Name(name):
                return self._one_of(frame.block.owner(name).names.get(name, []), name)
            case ast.Attribute(owner, name):
                setting = self.code.setting(node)
                return (
                    self._one_of(setting, name)
                    if setting
                    else self.attribute(self.evaluate(owner, frame), name)
                )
            case ast.NamedExpr(target, value):
                self._assign(target, result := self.evaluate(value, frame), frame)
                return result
            case ast.IfExp(test, body, orelse):
                return self.evaluate(body if self._holds(test, frame) else orelse, frame)
            case ast.UnaryOp(ast.Not(), operand):
                return not self._holds(operand, frame)
            case ast.BoolOp(operator, [*others, last]):
                for other in others:
                    if self.truth(result := self.evaluate(other, frame)) == isinstance(operator, ast.Or):
                        return result
                return self.evaluate(last, frame)
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self.operate(operator, self.evaluate(left, frame), self.evaluate(right, frame))
            case ast.Subscript(owner, key):
                return self.operate(node, self.evaluate(owner, frame), self.evaluate(key, frame))
            case ast.Call(function, arguments, keywords):
                given = {keyword.arg or "": self.evaluate(keyword.value, frame) for keyword in keywords}
                return self.call(self.evaluate(function, frame), self._items(arguments, frame), given)
            case ast.Lambda():
                return Closure(node, frame)
        return self._compound(node, frame)

    def _compound(self, node: ast.expr, frame: Locals) -> Any:
        match node:
            case ast.Tuple(items):
                return tuple(self._items(items, frame))
            case ast.List(items) | ast.Set(items):
                return self._items(items, frame)
            case ast.Dict(keys, items) if all(keys):
                pairs = zip(
                    self._items(list(filter(None, keys)), frame), self._items(items, frame), strict=True
                )
                return self.pure(dict, list(pairs))
            case ast.JoinedStr(parts):
                text = ""
                for part in parts:
                    inner = part.value if isinstance(part, ast.FormattedValue) else part
                    text = self.operate(ast.Add(), text, self.evaluate(inner, frame))
                return text
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]) | ast.SetComp(item, [loop]):
                rounds = self._rounds(loop.target, self.evaluate(loop.iter, frame), frame)
                return [
                    self.evaluate(item, frame) for _ in rounds if all(self._holds(t, frame) for t in loop.ifs)
                ]
            case ast.Slice(lower, upper, None):
                return slice(*(bound and self.evaluate(bound, frame) for bound in (lower, upper)))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return -number
        names = (inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))
        return unevaluated_from([frame.names.get(name) for name in names])

    def _items(self, nodes: Sequence[ast.expr], frame: Locals) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += values.items_of(self.evaluate(node.value, frame))
            else:
                items.append(self.evaluate(node, frame))
        return items

    def _constant(self, node: ast.expr, block: CodeBlock) -> Any:
        """Return a value that is assigned once. A long table is worked out for the first link only."""
        if node in self.code.constants:
            return self.code.constants[node]
        chosen = self._chosen
        with self._deeper():
            value = self.evaluate(node, Locals(block, ChainMap()))
        if chosen == self._chosen and values.is_known(value):
            self.code.constants[node] = value
        return value

    def _step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooIntricateError

    def _one_of(self, bindings: list[Bound], name: str) -> Any:
        return self.value_of(bindings[0]) if len(bindings) == 1 else Unevaluated(name)

    def _holds(self, test: ast.expr, frame: Locals) -> bool:
        return self.truth(self.evaluate(test, frame))

    @contextlib.contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @abstractmethod
    def _enter(self, function: Closure, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Return what a call of one of the extension's functions gives."""

    def _rounds(self, target: ast.expr, items: Any, frame: Locals) -> Iterator[None]:
        for item in values.items_of(items):
            self._step()
            self._assign(target, item, frame)
            yield

    def _assign(self, target: ast.expr, value: Any, frame: Locals) -> None:
        match target:
            case ast.Name(name):
                frame.names[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                fits = isinstance(value, list | tuple) and len(value) == len(parts)
                fits &= not any(isinstance(part, ast.Starred) for part in parts)
                for index, part in enumerate(parts):
                    self._assign(part, value[index] if fits else unevaluated_from([value]), frame)
            case ast.Starred(inner):
                self._assign(inner, value, frame)
            case ast.Subscript(owner, key):
                self.pure(values.store, self.evaluate(owner, frame), self.evaluate(key, frame), value)


def _is_static(node: ast.FunctionDef | ast.Lambda) -> bool:
    return any(ast.unparse(name) == "staticmethod" for name in getattr(node, "decorator_list", ()))

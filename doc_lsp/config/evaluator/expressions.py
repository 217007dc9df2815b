"""Evaluating expressions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from doc_lsp.config.evaluator import containers, operators, strings
from doc_lsp.config.evaluator.files import PATH_ATTRIBUTES, IniFile, OpenFile
from doc_lsp.config.evaluator.state import ConfFrame, ConfFunction, State, StepLimitError
from doc_lsp.config.evaluator.toml_settings import TomlSettings
from doc_lsp.config.evaluator.values import (
    MAX_SIZE,
    MORE,
    UNKNOWN,
    Imported,
    Maybe,
    Set,
    VersionInfo,
    as_value,
    either,
    for_each,
    is_exact,
    items,
    maybe,
    options,
    present,
    size_of,
    truth,
)

FAULTS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, StopIteration)
"""What an operation raises when it is given values that it does not take."""
SYS_MODULES = Imported("sys.modules")


class Expressions(State, ABC):
    @abstractmethod
    def imported(self, name: str) -> Any:
        """Return what a dotted name stands for, as far as that is worth finding out."""

    @abstractmethod
    def call(self, node: ast.Call) -> Any: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Any) -> None: ...

    def value(self, node: ast.expr) -> Any:
        self.spend()
        try:
            value = self._evaluate(node)
        except FAULTS:
            return UNKNOWN
        if isinstance(node, ast.Constant | ast.Name | ast.Attribute) or value is self.frame.module.names:
            return value
        self.spend((size := size_of(value)) // 10)
        return value if size <= MAX_SIZE else UNKNOWN

    def loop_items(self, node: ast.expr) -> list[Any]:
        value = self.value(node)
        listed = items(value.lines() if isinstance(value, OpenFile) else value)
        self.spend(len(listed) // 10)
        return listed

    def display(self, nodes: Sequence[ast.expr]) -> list[Any]:
        """Return the items of a list, or the arguments of a call."""
        parts = (self.loop_items(n.value) if isinstance(n, ast.Starred) else [self.value(n)] for n in nodes)
        return [item for part in parts for item in part]

    def look_up(self, name: str, frame: ConfFrame) -> Any:
        scopes = (frame.names, *frame.outer, frame.module.names)
        value = next((present(scope[name]) for scope in scopes if name in scope), Imported(name))
        is_dotted = isinstance(value, Imported) and "." in value.name
        return self.imported(value.name) if is_dotted else value

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Imported):
            return self.imported(f"{owner.name}.{name}")
        if isinstance(owner, TomlSettings):
            return owner.attributes.get(name, UNKNOWN)
        if isinstance(owner, VersionInfo) and name in owner._fields:
            return getattr(owner, name)
        if isinstance(owner, PurePath) and name in PATH_ATTRIBUTES:
            return tuple(owner.parents) if name == "parents" else getattr(owner, name)
        return UNKNOWN

    def function(self, node: ast.FunctionDef | ast.Lambda) -> ConfFunction:
        signature = node.args
        positional = [*signature.posonlyargs, *signature.args]
        pairs = [
            *zip(reversed(positional), reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        return ConfFunction(node, self.frame, {name.arg: self.value(value) for name, value in pairs if value})

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(name):
                return self.look_up(name, self.frame)
            case ast.List(parts):
                return self.display(parts)
            case ast.Tuple(parts):
                return tuple(self.display(parts))
            case ast.Set(parts):
                return Set(self.display(parts))
            case ast.Dict(keys, values):
                found: dict[Any, Any] = {}
                for key, value in zip(keys, values, strict=True):
                    if key:
                        containers.store(found, self.value(key), self.value(value))
                    else:
                        containers.update(found, self.value(value))
                return found
            case ast.JoinedStr(parts):
                return strings.joined(self.display(parts))
            case ast.FormattedValue(inner, conversion, spec):
                letter = chr(conversion) if conversion > 0 else None
                return strings.formatted(self.value(inner), letter, self.value(spec) if spec else "")
            case ast.Attribute(owner, name):
                return for_each(lambda option: self.attribute(option, name), self.value(owner))
            case ast.Subscript(owner, key):
                return for_each(self._item, self.value(owner), self.value(key))
            case ast.Slice(lower, upper, step):
                bounds = [self.value(bound) if bound else None for bound in (lower, upper, step)]
                return slice(*bounds) if all(isinstance(bound, int | None) for bound in bounds) else UNKNOWN
            case ast.Call():
                return self.call(node)
            case ast.Lambda():
                return self.function(node)
            case ast.NamedExpr(target, inner):
                self.assign(target, result := self.value(inner))
                return result
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return self._comprehension(item, loops)
            case ast.SetComp(item, loops):
                return Set(self._comprehension(item, loops))
            case ast.DictComp(key, value, loops):
                return containers.update({}, self._comprehension(ast.Tuple([key, value]), loops))
        return self._operation(node)

    def _operation(self, node: ast.expr) -> Any:
        match node:
            case ast.BinOp(left, op, right):
                return for_each(partial(operators.binary, op), self.value(left), self.value(right))
            case ast.Compare(left, [comparison], [right]):
                operands = self.value(left), self.value(right)
                self.spend(size_of(operands) // 10)
                return for_each(lambda *pair: as_value(operators.compare(comparison, *pair)), *operands)
            case ast.UnaryOp(ast.Not(), operand):
                verdict = truth(self.value(operand))
                return UNKNOWN if verdict is None else not verdict
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand)
            case ast.IfExp(test, body, orelse):
                if (verdict := truth(self.value(test))) is not None:
                    return self.value(body if verdict else orelse)
                with self.uncertain():
                    return either([self.value(body), self.value(orelse)])
            case ast.BoolOp(op, operands):
                return self._first_that_is(isinstance(op, ast.Or), operands)
        return UNKNOWN

    def _first_that_is(self, wanted: bool, operands: Sequence[ast.expr]) -> Any:
        """Return what `or` gives if `wanted` is true, and what `and` gives otherwise."""
        found: list[Any] = []
        for operand in operands:
            with self.uncertain(bool(found)):
                value = self.value(operand)
            if operand is operands[-1] or truth(value) is wanted:
                # `unknown and False` is false whichever of the two it gives.
                return (
                    value if value is wanted and found == [UNKNOWN] * len(found) else either([*found, value])
                )
            found += (option for option in options(value) if truth(option) is not (not wanted))
        return UNKNOWN

    def _item(self, owner: Any, key: Any) -> Any:
        if owner == SYS_MODULES and isinstance(key, str):
            return Imported(key)
        return containers.item_at(owner.sections if isinstance(owner, IniFile) else owner, key)

    def _comprehension(self, item: ast.expr, loops: Sequence[ast.comprehension]) -> list[Any]:
        outer = self.frame
        try:
            with self.inside(ConfFrame(outer.module, {}, (outer.names, *outer.outer), self.is_relevant)):
                return list(self._generate(item, loops, certain=True))
        except StepLimitError:
            return [MORE]

    def _generate(self, item: ast.expr, loops: Sequence[ast.comprehension], certain: bool) -> Iterator[Any]:
        if not loops:
            with self.uncertain(not certain):
                values = self.display([item])
            yield from values if certain else map(maybe, values)
            return
        for each in self.loop_items(loops[0].iter):
            self.assign(loops[0].target, present(each))
            verdicts = [truth(self.value(test)) for test in loops[0].ifs]
            if False not in verdicts:
                is_sure = certain and None not in verdicts and not isinstance(each, Maybe)
                yield from self._generate(item, loops[1:], is_sure)
                yield from [MORE] if present(each) is UNKNOWN and not is_exact([each]) else ()

"""Strings, sequences and dictionaries: enough of them to follow `__all__` and computed attribute names."""

import ast
import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Class,
    Constant,
    Items,
    Module,
    Namespace,
    Native,
    Opaque,
    Pattern,
    Table,
    Value,
    Values,
    union,
)
from doc_lsp.python.comparisons import COMPARISONS

_MAX_COMBINATIONS = 5_000
_MAX_LENGTH = 100_000
_PLACEHOLDER = re.compile(r"%[sd]|\{\d?\}")
_STRING_METHODS = frozenset(
    "capitalize endswith lower lstrip partition removeprefix removesuffix replace rpartition rsplit rstrip "
    "split splitlines startswith strip title upper".split()
)
Data = Constant | Pattern | Items | Table
EITHER: Values = (Constant(True), Constant(False))


def boolean(truth: bool | None) -> Values:
    return EITHER if truth is None else (Constant(truth),)


def truth(values: Values) -> bool | None:
    """Return the truth of some values, or None unless they all agree."""
    answers = {bool(value.value) if isinstance(value, Constant) else None for value in values}
    return answers.pop() if len(answers) == 1 else None


def literal(values: Values) -> Any:
    """Return the one Python value that this must be. It raises ValueError if there is none."""
    match values:
        case [Constant(value)]:
            return value
        case [Items(slots, exact=True)]:
            return tuple(literal(slot) for slot in slots)
    raise ValueError


def lift(value: object) -> Value:
    if isinstance(value, list | tuple):
        return Items(tuple((lift(item),) for item in value))
    return COMPUTED if isinstance(value, str) and len(value) > _MAX_LENGTH else Constant(value)


def strings(values: Iterable[Value]) -> list[str]:
    return [value.value for value in values if isinstance(value, Constant) and isinstance(value.value, str)]


def may_be(value: Value, text: object) -> bool:
    if isinstance(value, Pattern):
        return isinstance(text, str) and text.startswith(value.prefix) and text.endswith(value.suffix)
    return value.value == text if isinstance(value, Constant) else isinstance(value, Opaque)


def loose(values: Values) -> Items:
    return Items((values,), exact=False)


def member_name(owner: Value) -> Values:
    return (Pattern("", "", owner),) if isinstance(owner, Module | Class) else ANYTHING


def elements(values: Values) -> Values:
    """Return what a loop over any of these could yield."""

    def each(value: Value) -> Values:
        if isinstance(value, Items):
            return union(value.slots)
        if isinstance(value, Namespace):
            return member_name(value.owner)
        return union(keys for keys, _ in value.pairs) if isinstance(value, Table) else ANYTHING

    return union(map(each, values))


def pairs_of(values: Values) -> tuple[tuple[Values, Values], ...]:
    def each(value: Value) -> tuple[tuple[Values, Values], ...]:
        if isinstance(value, Table):
            return value.pairs
        return ((elements((value,)) if isinstance(value, Namespace) else ANYTHING, ANYTHING),)

    return tuple(pair for value in values for pair in each(value))


def item(container: Value, keys: Values) -> Values:
    """Return `container[key]`, or nothing where that must raise."""
    match container, keys:
        case Items(slots, exact=True), [Constant(int(index))] if -len(slots) <= index < len(slots):
            return slots[index]
        case Items(), _:
            return elements((container,))
        case Table(pairs), [Constant(key)]:
            return union(values for known, values in pairs if any(may_be(other, key) for other in known))
        case Table(pairs), _:
            return union(values for _, values in pairs)
        case Constant(str() | tuple() as whole), [Constant(int(index))] if -len(whole) <= index < len(whole):
            return (Constant(whole[index]),)
    return ANYTHING


def join(parts: Sequence[Values]) -> Values:
    """Return the strings made of one choice from each part."""
    if prod(map(len, parts)) > _MAX_COMBINATIONS:
        parts = [part if len(part) == 1 else ANYTHING for part in parts]
    return union([map(_join_one, product(*parts))])


def _join_one(pieces: Sequence[Value]) -> Value:
    known: list[str] = [""]
    for piece in pieces:
        if isinstance(piece, Constant):
            known[-1] += str(piece.value)
        elif isinstance(piece, Pattern):
            known[-1:] = [known[-1] + piece.prefix, piece.suffix]
        else:
            known.append("")
    return lift(known[0]) if len(known) == 1 else Pattern(known[0], known[-1])


def fill(template: str, arguments: Sequence[Values]) -> Values:
    """Return `template % arguments` or `template.format(*arguments)`, for plain placeholders."""
    texts = _PLACEHOLDER.split(template)
    if len(texts) != len(arguments) + 1 or re.search(r"[%{]", "".join(texts)) or "{1}" in template:
        return ANYTHING
    constants: list[Values] = [(Constant(text),) for text in texts]
    return join(
        [part for pair in zip(constants, [*arguments, (Constant(""),)], strict=True) for part in pair]
    )


def combine(left: Values, op: ast.operator, right: Values) -> Values:
    match left, op, right:
        case [Items() as first], ast.Add(), [Items() as second] if (
            len(first.slots + second.slots) <= _MAX_LENGTH
        ):
            return (Items(first.slots + second.slots, first.exact and second.exact),)
        case [Table(), *_], ast.BitOr(), _:
            return (Table(pairs_of(left + right)),)
        case [Constant(str(template))], ast.Mod(), _:
            return fill(
                template, right[0].slots if len(right) == 1 and isinstance(right[0], Items) else [right]
            )
    if any(isinstance(value, Items) for value in left + right):
        if isinstance(op, ast.Add | ast.BitOr):
            return (loose(elements(left + right)),)
        return (loose(elements(left)),) if isinstance(op, ast.Sub | ast.BitAnd) else ANYTHING
    if isinstance(op, ast.Add) and (
        strings(left + right) or any(isinstance(v, Pattern) for v in left + right)
    ):
        return join([left, right])
    return ANYTHING


def compare(left: Values, op: ast.cmpop, right: Values) -> bool | None:
    if isinstance(op, ast.Is | ast.IsNot):
        match left, right:
            case [Native(one)], [Native(other)] if one is other or type(one) is type(other) is type:
                return (one is other) == isinstance(op, ast.Is)
        if right != (Constant(None),) or any(isinstance(value, Opaque) for value in left):
            return None
        return truth(tuple(Constant((value == Constant(None)) == isinstance(op, ast.Is)) for value in left))
    try:
        return bool(COMPARISONS[type(op)](literal(left), literal(right)))
    except (ValueError, TypeError):
        pass
    match left, op:
        case [Constant(value)], ast.In() | ast.NotIn() if not any(may_be(e, value) for e in elements(right)):
            return isinstance(op, ast.NotIn)
    return None


def call_method(receiver: Data, method: str, arguments: Sequence[Values]) -> Values:
    match receiver, method:
        case Constant(str(template)), "format":
            return fill(template, arguments)
        case Constant(str(text)), _ if method in _STRING_METHODS:
            try:
                return (lift(getattr(text, method)(*map(literal, arguments))),)
            except (ValueError, TypeError):
                return ANYTHING
        case Items() | Table(), "copy":
            return (receiver,)
        case Table(), "keys":
            return (loose(elements((receiver,))),)
        case Table(pairs), "values":
            return (loose(union(values for _, values in pairs)),)
        case Table(pairs), "items":
            return (loose(tuple(Items(pair) for pair in pairs)),)
        case Table(), "get" if arguments:
            return union([item(receiver, arguments[0]), arguments[1] if arguments[1:] else (Constant(None),)])
    return ANYTHING

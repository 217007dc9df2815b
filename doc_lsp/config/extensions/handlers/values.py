"""The values in a handler that is being followed, and the pure operations that are evaluated on them."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from doc_lsp.python.comparisons import COMPARISONS

_MAX_LENGTH = 100_000
_MAX_PARTS = 10_000
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.BitOr: operator.or_,
    **COMPARISONS,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Subscript: operator.getitem,
}
_METHODS = {
    str: """count endswith find isdigit isidentifier islower isupper join lower lstrip partition removeprefix
        removesuffix replace rfind rpartition rsplit rstrip split splitlines startswith strip
        upper""".split(),
    dict: "copy get items keys values".split(),
    re.Pattern: "fullmatch match search".split(),
    re.Match: "group groups groupdict".split(),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("list", "set", "frozenset", "sorted"), list),
    **{function.__name__: function for function in (all, any, bool, dict, len, tuple)},
    **{f"re.{name}": getattr(re, name) for name in ("compile", "escape", "fullmatch", "match", "search")},
    "str": lambda text: text + "",
    "typing.cast": lambda _, value: value,
}


@dataclass(eq=False)
class Unevaluated:
    """A value that only a build could tell."""

    name: str = ""
    """How the code got to it, such as `app.builder.name`."""
    is_derived: bool = False
    """Whether it depends on the link's name or the page's text."""
    is_imported: bool = False
    truth: bool | None = None
    """Set by the first branch that asks, so that later ones agree."""
    owner: "Unevaluated | None" = None


class Derived(str):
    """A text that depends on the link's name."""

    __slots__ = ()


def imported(name: str) -> Any:
    flag = re.RegexFlag.__members__.get(name.removeprefix("re.")) if name.startswith("re.") else None
    return Unevaluated(name, is_imported=True) if flag is None else flag


def _parts(value: Any) -> Iterator[Any]:
    """Yield a value and all within it. A few lines can double one over and over, so there is an end."""
    pending = [value]
    for _ in range(_MAX_PARTS):
        if not pending:
            return
        yield (part := pending.pop())
        if isinstance(part, list | tuple | dict):
            pending += islice(chain(part, part.values() if isinstance(part, dict) else ()), _MAX_PARTS)
            del pending[_MAX_PARTS:]
    yield Unevaluated(is_derived=True)


def is_derived(value: Any) -> bool:
    return any(isinstance(p, Derived | re.Match) or getattr(p, "is_derived", False) for p in _parts(value))


def is_known(value: Any) -> bool:
    return not any(isinstance(part, Unevaluated) for part in _parts(value))


def unevaluated_from(operands: Iterable[Any]) -> Unevaluated:
    return Unevaluated(is_derived=any(map(is_derived, operands)))


def derived_from(operands: Iterable[Any], result: Any) -> Any:
    """Return a result that remembers whether it depends on the link's name."""
    if isinstance(result, str | list | tuple) and len(result) > _MAX_LENGTH:
        return unevaluated_from(operands)
    if not any(isinstance(operand, Derived | re.Match) for operand in operands):
        return result
    if type(result) in (list, tuple):
        return type(result)(Derived(item) if isinstance(item, str) else item for item in result)
    return Derived(result) if isinstance(result, str) else result


def items_of(value: Any) -> list[Any]:
    """Return what a loop goes through. One unevaluated item stands for any number of them."""
    return list(value) if isinstance(value, list | tuple | dict) else [unevaluated_from([value])]


def operate(operator: ast.AST, left: Any, right: Any) -> Any:
    if isinstance(operator, ast.Subscript):
        is_evident = not isinstance(left, Unevaluated) and is_known(right) and _has_known_keys(left)
    elif isinstance(operator, ast.In | ast.NotIn):
        is_evident = is_known(left) and is_known(list(right) if isinstance(right, dict) else right)
    elif isinstance(operator, ast.Add) and isinstance(left, list | tuple):
        return type(left)([*left, *items_of(right)])
    else:
        is_evident = is_known([left, right]) or (right is None and not isinstance(left, Unevaluated))
    if is_evident and type(operator) in _OPERATORS:
        return _OPERATORS[type(operator)](left, right)
    return unevaluated_from([left, right])


def _has_known_keys(container: Any) -> bool:
    return not isinstance(container, dict) or is_known(list(container))


def store(container: Any, key: Any, value: Any) -> None:
    if isinstance(container, list) and isinstance(key, slice):
        container[:] = items_of(value)
    elif isinstance(container, list | dict):
        container[key] = value


def call_method(owner: Any, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    if isinstance(owner, list) and name in ("append", "add", "insert", "extend") and len(owner) < _MAX_LENGTH:
        owner += items_of(arguments[-1]) if name == "extend" else arguments[-1:]
        return None
    if isinstance(owner, dict) and name == "update":
        owner.update(*(a if isinstance(a, dict) else {Unevaluated(): a} for a in arguments), **keywords)
        return None
    is_pure = any(isinstance(owner, kind) and name in names for kind, names in _METHODS.items())
    needed = arguments[:1] if isinstance(owner, dict) else arguments
    # `replace` and `join` can multiply lengths.
    is_modest = all(len(part) < 3_000 for part in (owner, *arguments) if isinstance(part, str))
    if not (is_pure and is_modest and is_known([needed, keywords]) and _has_known_keys(owner)):
        return unevaluated_from([owner, arguments])
    result = getattr(owner, name)(*arguments, **keywords)
    return list(result) if name in ("items", "keys", "values") else result


def call_function(callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    name = callee.name if isinstance(callee, Unevaluated) else ""
    if name in _FUNCTIONS and (name == "typing.cast" or is_known([arguments, keywords])):
        return derived_from(arguments, _FUNCTIONS[name](*arguments, **keywords))
    return unevaluated_from([callee, arguments, keywords])

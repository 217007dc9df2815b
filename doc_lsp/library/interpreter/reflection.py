"""What code learns when it asks an object for its kind, or for the names of its members."""

import types

from doc_lsp.library.interpreter import data
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Class,
    Constant,
    Function,
    Instance,
    Items,
    Native,
    Value,
    Values,
    union,
)


def names(owners: Values) -> Values:
    """Return what `dir` gives."""
    return (data.loose(union(map(data.member_name, owners))),)


def type_of(value: Value) -> Value:
    match value:
        case Instance(cls):
            return cls
        case Constant(str() | int() as plain):
            return Native(type(plain))
        case Function(receiver=None, wrapper=None) if not value.frame.file.is_stub:
            return Native(types.FunctionType)
    return COMPUTED


def is_class(values: Values) -> Values:
    return _decide(values, true={Class}, false={Function, Constant})


def is_callable(values: Values) -> Values:
    return _decide(values, true={Class, Function}, false={Constant})


def call_inspect(function: str, subjects: Values) -> Values:
    """Return what a function of the module `inspect` gives."""
    if function == "getmembers":
        return (data.loose((Items((data.elements(names(subjects)), ANYTHING)),)),)
    if function in ("isfunction", "ismethod", "isroutine"):
        return _decide(subjects, true=set(), false={Class, Constant})
    return is_class(subjects) if function == "isclass" else ANYTHING


def _decide(values: Values, true: set[type], false: set[type]) -> Values:
    """Answer a test that holds for some kinds of value, and fails for others."""
    kinds = set(map(type, values))
    # None may be a placeholder for something that is set later.
    is_sure = bool(values) and Constant(None) not in values and (kinds <= true or kinds <= false)
    return data.boolean(kinds <= true if is_sure else None)

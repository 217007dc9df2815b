"""What the standard library's own objects hold, and what calling them gives."""

import abc
import collections
import contextlib
import dataclasses
import enum
import functools
import importlib
import importlib.util
import os
import platform
import sys
import types
import typing
from typing import Any, NamedTuple

from doc_lsp.library.interpreter import data, other_versions, reflection
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    Items,
    Member,
    Members,
    Module,
    Namespace,
    Native,
    Opaque,
    Partial,
    Program,
    Property,
    Super,
    Table,
    Thunk,
    Value,
    Values,
    given,
    union,
)

SYS_MODULES = Native(sys.modules)


class _Version(NamedTuple):
    major: int
    minor: int
    micro: int = 99


def _unchanged(argument: object) -> object:
    """Return the argument, in place of a decorator that does so."""
    return argument


def _among(*targets: object) -> frozenset[Native]:
    return frozenset(map(Native, targets))


_RETURN_ARGUMENT = _among(
    _unchanged,
    abc.abstractmethod,
    dataclasses.dataclass,
    enum.unique,
    enum.global_enum,
    functools.total_ordering,
    functools.update_wrapper,
    typing.final,
    typing.overload,
    typing.no_type_check,
    typing.runtime_checkable,
    types.GenericAlias,
    types.MappingProxyType,
)
_MAKE_UNCHANGED = _among(functools.wraps, enum.verify, typing.dataclass_transform)
# The result is called like the function, and has attributes of its own.
_WRAP_FUNCTION = _among(
    functools.cache,
    functools.lru_cache,
    functools.singledispatch,
    functools.singledispatchmethod,
    contextlib.contextmanager,
    contextlib.asynccontextmanager,
)
_PROPERTIES = _among(property, functools.cached_property, abc.abstractproperty, enum.property)
_SEQUENCES = _among(list, tuple, set, frozenset, sorted, reversed, iter)
_LOOKUPS = (object.__getattribute__, type.__getattribute__, types.ModuleType.__getattribute__)
_STABLE = _among(platform.system, platform.python_implementation)
DATA_MAKERS = _among(typing.TypeVar, dataclasses.field, enum.auto, object, dict, int, float, str, range)
WRAPPED = Opaque("a decorator of the standard library wraps it")


def attribute(program: Program, owner: Native, name: str) -> Members:
    target = owner.target
    values: Values
    if target is sys and name == "version_info":
        values = (Constant(_Version(*program.version)),)
    elif (target, name) in ((sys, "platform"), (os, "name"), (typing, "TYPE_CHECKING")):
        values = (Constant(getattr(target, name)),)
    elif hasattr(target, name):
        if other_versions.is_missing(program, target, name):
            return ()
        values = (Native(getattr(target, name)),)
    elif isinstance(target, types.ModuleType) and (
        inner := program.import_module(f"{target.__name__}.{name}")
    ):
        values = (inner,)
    else:
        return other_versions.added(program, target, name)
    return (Member(name, owner, preset=given(values)),)


def subscript(program: Program, container: Native, keys: Thunk) -> Values:
    if container == SYS_MODULES:
        return _modules(program, keys())
    origin = typing.get_origin(container.target) or container.target
    is_generic = isinstance(origin, type) and container != Native(typing.Annotated)
    return (Native(origin),) if is_generic else ANYTHING


def _modules(program: Program, names: Values, package: Values = (), asking: str = "") -> Values:
    """Import modules. `asking` is a package whose `__getattr__` may be trying if a name is a submodule."""

    def one(name: Value) -> Values:
        for text in data.strings([name]):
            with contextlib.suppress(ImportError):
                absolute = importlib.util.resolve_name(text, next(iter(data.strings(package)), None))
                if module := program.import_module(absolute):
                    return (module,)
                parent, _, last = absolute.rpartition(".")
                is_probe = asking and parent == asking and not last.startswith("_")
                return () if is_probe else (Opaque(f"'{absolute}' is not installed"),)
        return (Opaque("its module is chosen at run time"),)

    return union(map(one, names))


def named_attribute(program: Program, owners: Values, names: Values, thorough: bool = False) -> Values:
    """Do `getattr` with a name that may be computed. When thorough, it gives nothing where that raises."""
    match names:
        case [Constant(str(name))]:
            found = union(program.values_of(program.attribute(owner, name, thorough)) for owner in owners)
            return found or (() if thorough else ANYTHING)
    return ANYTHING


def call(program: Program, callee: Native, arguments: Arguments, frame: Frame) -> Values:
    target, count = callee.target, len(arguments.positional)
    if callee in _RETURN_ARGUMENT and count:
        return arguments.at(0)
    if target is dataclasses.dataclass:
        return (callee,)
    if callee in _MAKE_UNCHANGED:
        return (Native(_unchanged),)
    if callee in _WRAP_FUNCTION:
        functions = [value for value in arguments.at(0) if isinstance(value, Function)]
        return (*functions, WRAPPED) if functions else (Native(functools.cache),)
    if callee in _PROPERTIES:
        return (Property(arguments.at(0)),)
    if target in (classmethod, staticmethod):
        wrap = functools.partial(dataclasses.replace, wrapper=target)
        return tuple(wrap(value) if isinstance(value, Function) else value for value in arguments.at(0))
    if target is functools.partial and count:
        return (Partial(arguments.at(0), arguments._replace(positional=arguments.positional[1:])),)
    if target is typing.cast:
        return arguments.at(1)
    if callee in _SEQUENCES:
        return (data.loose(data.elements(arguments.at(0)) if count else ()),)
    if callee in _STABLE:
        return (Constant(typing.cast(Any, target)()),)
    return _reflect(program, target, arguments, frame) if callable(target) else ANYTHING


def _reflect(program: Program, target: object, arguments: Arguments, frame: Frame) -> Values:
    count = len(arguments.positional)
    if target is globals:
        return (Namespace(frame.module),)
    if target in (vars, locals):
        owners = arguments.at(0) if count else (frame.owner,) if frame.owner else ()
        return tuple(map(Namespace, owners)) or ANYTHING
    if target is dict and count == 1 and not (arguments.keywords or arguments.spread):
        return tuple(value if isinstance(value, Namespace | Table) else COMPUTED for value in arguments.at(0))
    if target is getattr:
        found = named_attribute(program, arguments.at(0), arguments.at(1), is_asked(frame, arguments.at(1)))
        return union([found, arguments.at(2) if count > 2 else ()])
    if target is hasattr and is_asked(frame, arguments.at(1)):
        return data.boolean(
            None if named_attribute(program, arguments.at(0), arguments.at(1), True) else False
        )
    if target is dir and count:
        return reflection.names(arguments.at(0))
    if target is isinstance and arguments.at(1) == (Native(type),):
        return reflection.is_class(arguments.at(0))
    if target is callable:
        return reflection.is_callable(arguments.at(0))
    if target is object:
        return (Native(object()),)
    if target is importlib.import_module:
        package = dict(arguments.keywords).get("package", functools.partial(arguments.at, 1))
        asking = frame.module.name if frame.hook_call else ""
        return _modules(program, arguments.at(0), package(), asking)
    if target is __import__ and _imports_from(arguments):
        return _modules(program, arguments.at(0))
    if target in _LOOKUPS and _repeats_question(arguments, frame):
        return ()
    if target is type and count == 1:
        return tuple(map(reflection.type_of, arguments.at(0)))
    if target is super and frame.parent and isinstance(cls := frame.parent.owner, Class) and frame.parameters:
        return tuple(Super(cls, receiver) for receiver in next(iter(frame.parameters.values()))())
    return _made_class(target, arguments)


def is_asked(frame: Frame, keys: Values) -> bool:
    return frame.hook_call is not None and frame.hook_call.is_about(keys)


def entry(program: Program, owner: Value, keys: Values, frame: Frame) -> Values:
    """Return `vars(owner)[key]`. For a `__getattr__`, it gives nothing where that raises."""
    asked = frame.hook_call
    if not (asked and asked.is_about(keys) and isinstance(owner, Module)):
        return named_attribute(program, (owner,), keys)
    # That this very name is absent is what the rest of the lookup is about to prove.
    is_repeated = owner is asked.owner and keys == (Constant(asked.name),)
    return () if is_repeated else program.values_of(program.entry(owner, data.literal(keys)))


def _repeats_question(arguments: Arguments, frame: Frame) -> bool:
    """Return whether a `__getattr__` raises the usual error by repeating the lookup that just failed."""
    is_hook = getattr(frame.node, "name", "") == "__getattr__"
    own = [parameter() for parameter in frame.parameters.values()] if is_hook else []
    return len(own) == 2 and [argument() for argument in arguments.positional] in (own, own[1:])


def _imports_from(arguments: Arguments) -> bool:
    """Return whether `__import__` is absolute and has a `fromlist`, and so gives the module it names."""
    keywords = dict(arguments.keywords)
    match keywords.get("fromlist", functools.partial(arguments.at, 3))():
        case [Items([_, *_], exact=True)]:
            return len(arguments.positional) < 5 and "level" not in keywords and not arguments.spread
    return False


def _made_class(factory: Any, arguments: Arguments) -> Values:
    """Return the named tuple or enumeration that a call makes. We make our own, with the same fields."""
    is_enum = isinstance(factory, enum.EnumType)
    is_tuple = factory in (collections.namedtuple, typing.NamedTuple)
    if not (is_enum or is_tuple) or len(arguments.positional) != 2:
        return ANYTHING
    fields = arguments.at(1)
    with contextlib.suppress(ValueError, TypeError):
        if len(fields) == 1 and isinstance(fields[0], Items | Table):
            # A field is a name, or a pair that starts with one.
            firsts = (
                data.item(f, (Constant(0),)) if isinstance(f, Items) else (f,) for f in data.elements(fields)
            )
            names = [data.literal(first) for first in firsts]
        else:
            names = data.literal(fields)
        title = data.literal(arguments.at(0))
        made = factory(title, names) if is_enum else collections.namedtuple(title, names, rename=True)
        return (Native(made),)
    return ANYTHING

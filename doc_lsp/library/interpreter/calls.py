"""Calling: how arguments meet parameters, and what comes back."""

import abc
import ast
import dataclasses
import itertools
from collections.abc import Iterator
from functools import partial

from doc_lsp.library.interpreter import flow, hierarchy, natives, reflection, returns
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    Instance,
    Items,
    Member,
    Native,
    Opaque,
    Partial,
    Program,
    Property,
    Table,
    Thunk,
    Value,
    Values,
    given,
    union,
)
from doc_lsp.python import stdlib

_MAX_DEPTH = 6
# Calls fan out, so depth alone would allow millions.
_MAX_CALLS = 100


def may_descend(caller: Frame) -> bool:
    return caller.depth < _MAX_DEPTH and (caller.calls is None or next(caller.calls) < _MAX_CALLS)


def is_standard(callee: Function | Class) -> bool:
    """Return whether it is in the standard library, which `natives` models and we do not follow."""
    return stdlib.is_standard(callee.frame.module.name)


def is_readable(function: Function) -> bool:
    return not function.frame.file.is_stub and not is_standard(function)


def call(program: Program, callee: Value, arguments: Arguments, caller: Frame) -> Values:
    match callee:
        case Native():
            return natives.call(program, callee, arguments, caller)
        case Opaque() | Property():
            # A property stands for its own `setter`, which returns it.
            return (callee,)
        case Function() if is_readable(callee) and may_descend(caller):
            frame = enter(program, callee, arguments, caller)
            if _is_generator(frame):
                return ANYTHING
            if frame.hook_call and not isinstance(callee.node, ast.Lambda):
                return returns.returned(program, frame, frame.hook_call, callee.node.body)
            return union(_results(program, frame))
        case Function(ast.FunctionDef(name), frame) if frame.module.name == "inspect":
            return reflection.call_inspect(name, arguments.at(0))
        case Class():
            instance = Instance(callee, arguments, caller.depth)
            if _makes_plain_instances(program, callee):
                return (instance,)
            return _deferred(program, callee, arguments, caller) or (instance, *ANYTHING)
        case Partial():
            return union(
                call(program, inner, callee.completed(arguments), caller) for inner in callee.callees
            )
        case Instance():
            methods = program.values_of(program.attribute(callee, "__call__"))
            functions = (method if isinstance(method, Function) else COMPUTED for method in methods)
            return union(call(program, function, arguments, caller) for function in functions) or ANYTHING
    return ANYTHING


def _makes_plain_instances(program: Program, cls: Class) -> bool:
    """Return whether neither `__new__` nor a metaclass's `__call__`, as Enum's, can return anything else."""
    plain = {Native(type), Native(object), Native(abc.ABCMeta)}
    makers = program.attribute(cls, "__new__")
    inherited = all(isinstance(maker, Member) and not maker.binding for maker in makers)
    return inherited and plain.issuperset(hierarchy.metaclasses(program, cls))


def _deferred(program: Program, cls: Class, arguments: Arguments, caller: Frame) -> Values:
    """Return the function with which a decorator class's `__new__` answers `@Decorator(option=1)`."""
    if arguments.positional or not arguments.keywords:
        return ()
    makers = program.values_of(program.attribute(cls, "__new__"))
    bound = (dataclasses.replace(m, receiver=cls) if isinstance(m, Function) else COMPUTED for m in makers)
    results = union(call(program, maker, arguments, caller) for maker in bound)
    return results if all(isinstance(result, Function | Partial) for result in results) else ()


def _results(program: Program, frame: Frame) -> Iterator[Values]:
    for result in frame.scope.results:
        if flow.holds(program, frame, result.guards) is not False:
            yield program.evaluate(result.value, frame)


def _is_generator(frame: Frame) -> bool:
    yields = any(isinstance(step.value, ast.Yield | ast.YieldFrom) for step in frame.scope.steps)
    return yields or isinstance(frame.node, ast.AsyncFunctionDef)


def enter(program: Program, function: Function, arguments: Arguments | None, caller: Frame) -> Frame:
    """Return the frame of one call. `arguments` is None where they could be anything."""
    if arguments is None:
        arguments = Arguments(spread=(given(ANYTHING),))
    signature, outer = function.node.args, function.frame
    positional = [*([given((function.receiver,))] if function.receiver else []), *arguments.positional]
    keywords = dict(arguments.keywords)
    named = [*signature.posonlyargs, *signature.args]
    defaults = [*[None] * (len(named) - len(signature.defaults)), *signature.defaults, *signature.kw_defaults]

    def spread() -> Values:
        return union([*(thunk() for thunk in arguments.spread), ANYTHING])

    parameters: dict[str, Thunk] = {}
    for index, (parameter, default) in enumerate(zip([*named, *signature.kwonlyargs], defaults, strict=True)):
        if index < min(len(named), len(positional)):
            parameters[parameter.arg] = positional[index]
        elif parameter.arg in keywords:
            parameters[parameter.arg] = keywords.pop(parameter.arg)
        elif default and not arguments.spread:
            parameters[parameter.arg] = partial(program.evaluate, default, outer)
        else:
            parameters[parameter.arg] = spread

    def extra_positional() -> Values:
        slots = tuple(thunk() for thunk in positional[len(named) :])
        return (Items((*slots, spread()), exact=False) if arguments.spread else Items(slots),)

    def extra_keywords() -> Values:
        pairs = [((Constant(name),), thunk()) for name, thunk in keywords.items()]
        return (Table((*pairs, *([(ANYTHING, spread())] if arguments.spread else []))),)

    for rest, thunk in ((signature.vararg, extra_positional), (signature.kwarg, extra_keywords)):
        if rest:
            parameters[rest.arg] = thunk
    frame = Frame(outer.module, outer.file, function.node, outer, parameters, caller, caller.depth + 1)
    frame.creating, frame.calls = caller.creating, caller.calls or itertools.count()
    frame.hook_call = caller.hook_call
    return frame

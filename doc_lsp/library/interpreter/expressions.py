"""The possible values of expressions and of bound names."""

import ast
import dataclasses
import typing
from functools import partial

from doc_lsp.library.interpreter import data, enums, flow, mutation, natives, transforms
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    Instance,
    Items,
    Member,
    Mock,
    Module,
    Namespace,
    Native,
    Opaque,
    Program,
    Table,
    Thunk,
    Value,
    Values,
    definite,
    given,
    union,
)
from doc_lsp.python import typed_dicts
from doc_lsp.python.scope import Assignment, Comprehension, FunctionNode, called_name, start_of

_SHORT_BODY = 3


def evaluate(program: Program, node: ast.expr, frame: Frame) -> Values:
    def value(inner: ast.expr) -> Values:
        return program.evaluate(inner, frame)

    match node:
        case ast.Name("__package__") | ast.Attribute(ast.Name("__spec__"), "parent"):
            return (Constant(frame.module.spec.parent),)
        case ast.Name():
            members = flow.resolve(program, frame, node.id, start_of(node))
            return program.values_of(members) if members else (Opaque(f"'{node.id}' is defined at run time"),)
        case ast.Attribute():
            return union(_attribute(program, owner, node.attr, frame) for owner in value(node.value))
        case ast.Call():
            return _call(program, node, frame)
        case ast.Subscript():
            return union(_subscript(program, container, node.slice, frame) for container in value(node.value))
        case ast.Lambda():
            return (Function(node, frame),)
        case ast.NamedExpr():
            return value(node.value)
        case ast.IfExp():
            test, arms = data.truth(value(node.test)), {True: node.body, False: node.orelse}
            return union(value(arms[when]) for when in arms if test in (when, None))
        case ast.BoolOp():
            return _short_circuit(program, node, frame)
        case ast.UnaryOp(ast.Not()):
            test = data.truth(value(node.operand))
            return data.boolean(None if test is None else not test)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return (Constant(-number),)
        case ast.Compare(left, [op], [right]):
            return data.boolean(_compare(program, value(left), op, value(right), frame))
        case ast.BinOp():
            return data.combine(value(node.left), node.op, value(node.right))
        case ast.JoinedStr():
            return data.join([value(part) for part in node.values])
        case ast.FormattedValue(conversion=-1, format_spec=None):
            return value(node.value)
    return _collection(program, node, frame)


def _compare(program: Program, left: Values, op: ast.cmpop, right: Values, frame: Frame) -> bool | None:
    match op, right:
        case ast.In() | ast.NotIn(), [Namespace(owner)] if natives.is_asked(frame, left):
            return None if natives.entry(program, owner, left, frame) else isinstance(op, ast.NotIn)
    return data.compare(left, op, right)


def _collection(program: Program, node: ast.expr, frame: Frame) -> Values:
    match node:
        case ast.List() | ast.Tuple() | ast.Set():
            slots = tuple(program.evaluate(item, frame) for item in node.elts)
            return (Items(slots, exact=not any(isinstance(item, ast.Starred) for item in node.elts)),)
        case ast.Starred():
            return data.elements(program.evaluate(node.value, frame))
        case ast.Dict():
            pairs: list[tuple[Values, Values]] = []
            for key, item in zip(node.keys, node.values, strict=True):
                values = program.evaluate(item, frame)
                pairs += [(program.evaluate(key, frame), values)] if key else data.pairs_of(values)
            return (Table(tuple(pairs)),)
    if not isinstance(node, Comprehension):
        return ANYTHING
    inner = program.inner_frame(node, frame)
    if isinstance(node, ast.DictComp):
        return (Table(((program.evaluate(node.key, inner), program.evaluate(node.value, inner)),)),)
    return (data.loose(program.evaluate(node.elt, inner)),)


def _short_circuit(program: Program, node: ast.BoolOp, frame: Frame) -> Values:
    stops_on = isinstance(node.op, ast.Or)
    possible: list[Values] = []
    for operand in node.values[:-1]:
        values = program.evaluate(operand, frame)
        if data.truth(values) is stops_on:
            return union([*possible, values])
        # An operand is the result only when it has the truth that stops the chain.
        decisive = [value for value in values if data.truth((value,)) in (stops_on, None)]
        possible.append(tuple(decisive))
    return union([*possible, program.evaluate(node.values[-1], frame)])


def _attribute(program: Program, owner: Value, name: str, frame: Frame) -> Values:
    if name == "__dict__":
        return (Namespace(owner),)
    if name in ("f_globals", "f_locals"):
        # Code that inspects the stack means the module that called it.
        while frame.caller or frame.parent:
            frame = frame.caller or frame.parent or frame
        return (Namespace(frame.module),)
    match owner, name:
        case (Class(node) | Function(node), "__name__") if not isinstance(node, ast.Lambda):
            return (Constant(node.name),)
        case (Class() | Function(), "__module__"):
            return (Constant(owner.frame.module.name),)
        case Module(), "__name__":
            return (Constant(owner.name),)
    values = enums.attribute(program, owner, name) or program.values_of(program.attribute(owner, name))
    return values or (Opaque(f"'{name}' is added at run time"),)


def _subscript(program: Program, container: Value, key: ast.expr, frame: Frame) -> Values:
    match container:
        case Class():
            # A generic alias forwards to its class, unless the class makes its own.
            custom = definite(program.attribute(container, "__class_getitem__"))
            makers = program.values_of((custom,)) if custom and custom.binding else ()
            return union([(container,), *(_alias(program, maker, container, frame) for maker in makers)])
        case Native():
            return natives.subscript(program, container, partial(program.evaluate, key, frame))
        case Mock() | Opaque():
            return (container,)
        case Namespace(owner):
            return natives.entry(program, owner, program.evaluate(key, frame), frame)
    if not isinstance(key, ast.Slice):
        return data.item(container, program.evaluate(key, frame))
    if isinstance(container, Items):
        return (Items(container.slots, exact=False),)
    try:
        bounds = [n and data.literal(program.evaluate(n, frame)) for n in (key.lower, key.upper, key.step)]
        return (Constant(data.literal((container,))[slice(*bounds)]),)
    except (ValueError, TypeError):
        return ANYTHING


def _alias(program: Program, maker: Value, cls: Class, frame: Frame) -> Values:
    """Return what a `__class_getitem__` gives. A long one builds classes, and is not worth following."""
    if isinstance(maker, Function):
        results = (step.value for step in maker.frame.file.scope(maker.node).results)
        if all(ast.unparse(result).startswith("super().__class_getitem__(") for result in results):
            return ()
        if not isinstance(maker.node, ast.Lambda) and len(maker.node.body) > _SHORT_BODY:
            return ANYTHING
        maker = dataclasses.replace(maker, receiver=None)
    return program.call(maker, Arguments.of((cls,), ANYTHING), frame)


def arguments_of(program: Program, node: ast.Call, frame: Frame) -> Arguments:
    def lazy(argument: ast.expr) -> Thunk:
        return partial(program.evaluate, argument, frame)

    positional: list[Thunk] = []
    spread: list[Thunk] = []
    for argument in node.args:
        match program.evaluate(argument.value, frame) if isinstance(argument, ast.Starred) else None:
            case None if not spread:
                positional.append(lazy(argument))
            case [Items(slots, exact=True)] if not spread:
                positional += map(given, slots)
            case _:
                spread.append(lazy(argument))
    keywords = tuple((keyword.arg, lazy(keyword.value)) for keyword in node.keywords if keyword.arg)
    for keyword in node.keywords:
        if keyword.arg is None and (pairs := data.pairs_of(program.evaluate(keyword.value, frame))):
            spread.append(given(union(values for _, values in pairs)))
    return Arguments(tuple(positional), keywords, tuple(spread))


def builds_class(node: ast.Call) -> bool:
    """Return whether it is a metaclass's `__new__(meta, name, bases, names)`, not `object.__new__(cls)`."""
    return getattr(node.func, "attr", "") == "__new__" and len(node.args) + len(node.keywords) > 1


def _call(program: Program, node: ast.Call, frame: Frame) -> Values:
    if typed_dict := _typed_dict(program, node, frame):
        return (typed_dict,)
    arguments = arguments_of(program, node, frame)
    if not isinstance(node.func, ast.Attribute):
        return union(program.call(callee, arguments, frame) for callee in program.evaluate(node.func, frame))
    method, results = node.func.attr, []
    if frame.creating and builds_class(node):
        return (frame.creating,)
    for receiver in program.evaluate(node.func.value, frame):
        if isinstance(receiver, Namespace):
            results.append(_namespace_method(program, receiver, method, arguments, frame))
        elif isinstance(receiver, data.Data):
            unusual = arguments.keywords or arguments.spread
            values = [argument() for argument in arguments.positional]
            results.append(ANYTHING if unusual else data.call_method(receiver, method, values))
        else:
            callees = _attribute(program, receiver, method, frame)
            results += [program.call(callee, arguments, frame) for callee in callees]
    return union(results)


def _namespace_method(
    program: Program, namespace: Namespace, method: str, arguments: Arguments, frame: Frame
) -> Values:
    if method == "get":
        default = arguments.at(1) if arguments.positional[1:] else (Constant(None),)
        if arguments.at(0) == (Constant("__getattr__"),):
            # A hook that is about to be assigned falls back on this one. Other assigned hooks are asked too.
            return union([program.values_of(program.attribute(namespace.owner, "__getattr__")), default])
        if natives.is_asked(frame, arguments.at(0)):
            return union([natives.entry(program, namespace.owner, arguments.at(0), frame), default])
    if method in ("keys", "items"):
        return data.call_method(Table(data.pairs_of((namespace,))), method, [])
    return (namespace,) if method == "copy" else ANYTHING


def _typed_dict(program: Program, node: ast.Call, frame: Frame) -> Class | None:
    if called_name(node) != "TypedDict" or program.evaluate(node.func, frame) != (Native(typing.TypedDict),):
        return None
    statement = program.memo.get(("statement", node), partial(typed_dicts.class_statement, node), None)
    return Class(statement, frame) if statement else None


def assigned(program: Program, source: Assignment, frame: Frame) -> Values:
    values = program.evaluate(source.value, frame) if source.value else ANYTHING
    if source.path and frame.hook_call:
        # None, as `get` gives for a key that a table lacks, cannot be unpacked.
        values = tuple(value for value in values if value != Constant(None))
    for index in source.path:
        values = union(
            _looped_over(program, value) if index is None else data.item(value, (Constant(index),))
            for value in values
        )
    return values


def _looped_over(program: Program, value: Value) -> Values:
    if isinstance(value, Class) and enums.names(program, value):
        return (Instance(value),)
    return data.elements((value,))


def member_values(program: Program, member: Member) -> Values:
    frame, source = member.frame, member.source
    if member.preset:
        values = member.preset()
    elif frame and isinstance(source, Assignment):
        values = assigned(program, source, frame)
    elif frame and isinstance(source, ast.ClassDef | FunctionNode):
        return _decorated(program, source, frame)
    else:
        return ANYTHING
    if frame is None or (isinstance(member.assigned, ast.Tuple) and source == Assignment(member.assigned)):
        return values
    return tuple(
        mutation.filled(program, frame, member.name, v) if isinstance(v, Items | Table) else v for v in values
    )


def defined(node: ast.ClassDef | FunctionNode, frame: Frame) -> Class | Function:
    """Return what a definition makes, before its decorators."""
    return Class(node, frame) if isinstance(node, ast.ClassDef) else Function(node, frame)


def _decorated(program: Program, node: ast.ClassDef | FunctionNode, frame: Frame) -> Values:
    plain = defined(node, frame)
    values: Values = (plain,)
    if isinstance(plain, Class) and frame.file.is_stub:
        return values
    for decorator in reversed(node.decorator_list):
        if isinstance(plain, Class) and transforms.is_transform(program, decorator, frame):
            continue
        arguments, callees = Arguments.of(values), program.evaluate(decorator, frame)
        values = union(program.call(callee, arguments, frame) for callee in callees)
    # Whatever wraps a class nearly always offers the class's members.
    return union([(plain,), values]) if isinstance(plain, Class) else values or ANYTHING

"""Which annotations make up the signature of a function, a class or a variable."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.library.interpreter import classes, hierarchy
from doc_lsp.library.interpreter.values import Class, Frame, Function, Module, Native, Opaque, Program, Value
from doc_lsp.library.type_hints import defaults
from doc_lsp.library.type_hints.hints import RETURN, Annotation, function_annotations
from doc_lsp.python.scope import FunctionNode, called_name

_FIELD_DECORATORS = frozenset({"dataclass", "define", "frozen", "mutable"})


class WrittenSignature(NamedTuple):
    annotations: list[Annotation]
    overloads: list[Annotation]
    """Those that are shown in its place, if there are any."""
    defaults: list[tuple[ast.expr, Frame]]


def of_function(function: Function, is_method: bool) -> WrittenSignature | None:
    node, frame = function.node, function.frame
    if isinstance(node, ast.Lambda) or frame.file.is_stub:
        return None
    is_bound = is_method and "staticmethod" not in map(called_name, node.decorator_list)
    others = (binding.source for binding in frame.scope.bindings.get(node.name, ()))
    overloads = (
        f for f in others if isinstance(f, FunctionNode) and "overload" in map(called_name, f.decorator_list)
    )
    shown = [
        each._replace(is_string=True) for f in overloads for each in function_annotations(f, frame, is_bound)
    ]
    values = [(each, frame) for each in defaults.of_function(node)]
    return WrittenSignature(function_annotations(node, frame, is_bound), shown, values)


def dispatched_types(function: Function) -> Iterator[ast.expr]:
    """Yield the types that its own module registers with a `singledispatch` function."""
    node = function.node
    if isinstance(node, ast.Lambda) or "singledispatch" not in map(called_name, node.decorator_list):
        return
    for other in (each for each in function.frame.file.tree.body if isinstance(each, FunctionNode)):
        for decorator in other.decorator_list:
            match decorator, other.args.args:
                case ast.Call(ast.Attribute(ast.Name(node.name), "register"), [type]), _:
                    yield type
                case ast.Attribute(ast.Name(node.name), "register"), [ast.arg(_, ast.expr() as type), *_]:
                    yield type


def of_class(program: Program, cls: Class) -> WrittenSignature | None:
    """Return the signature of the constructor, or None if code that we do not follow makes it."""
    order = hierarchy.mro(program, cls)
    metaclasses = (meta for meta in hierarchy.metaclasses(program, cls) if not isinstance(meta, Native))
    if any(isinstance(base, Opaque) for base in order) or next(metaclasses, None):
        return None
    bodies = {base: classes.body(program, base) for base in order if isinstance(base, Class)}
    if any("__signature__" in body.scope.bindings for body in bodies.values()):
        return None
    for name in ("__new__", "__init__"):
        for base, body in bodies.items():
            if bindings := body.scope.bindings.get(name):
                return _of_constructor(bindings[-1].source, body)
            if name == "__init__" and base.node.decorator_list and _may_add_init(base):
                return _of_fields(program, base)
    return WrittenSignature([], [], [])


def _of_constructor(node: object, body: Frame) -> WrittenSignature | None:
    is_plain = isinstance(node, FunctionNode) and not node.decorator_list
    signature = (
        of_function(Function(node, body), True) if isinstance(node, FunctionNode) and is_plain else None
    )
    if signature is None:
        return None
    # What it returns is evaluated with the rest, and not shown.
    annotations, overloads = (
        [a._replace(name="") if a.name == RETURN else a for a in group]
        for group in (signature.annotations, signature.overloads)
    )
    return signature._replace(annotations=annotations, overloads=overloads)


def _may_add_init(cls: Class) -> bool:
    return not {"final", "runtime_checkable", "total_ordering"}.issuperset(
        map(called_name, cls.node.decorator_list)
    )


def _of_fields(program: Program, cls: Class) -> WrittenSignature | None:
    """Return the signature that `dataclass` or attrs makes."""

    def has_fields(each: Class) -> bool:
        return any(called_name(d) in _FIELD_DECORATORS for d in each.node.decorator_list)

    if not has_fields(cls) or any(_keyword(d, "init") for d in cls.node.decorator_list):
        return None
    fields: dict[str, Annotation] = {}
    values: list[tuple[ast.expr, Frame]] = []
    for base in filter(has_fields, reversed(hierarchy.written_ancestors(program, cls))):
        body = classes.body(program, base)
        for name, statement in _declared(body):
            is_left_out = _keyword(statement.value, "init") or _keyword(statement.value, "converter")
            fields.pop(name, None)
            values += ((each, body) for each in defaults.of_field(statement.value))
            if not is_left_out and "ClassVar" not in ast.unparse(statement.annotation):
                fields[name] = Annotation(name, statement.annotation, body)
    # An inherited string is evaluated in the module of the subclass.
    is_mixed = any(each.frame.module is not cls.frame.module for each in fields.values())
    return None if is_mixed else WrittenSignature(list(fields.values()), [], values)


def _keyword(call: ast.expr | None, name: str) -> bool:
    return isinstance(call, ast.Call) and any(keyword.arg == name for keyword in call.keywords)


def _declared(body: Frame) -> Iterator[tuple[str, ast.AnnAssign]]:
    for name, bindings in body.scope.annotations.items():
        if isinstance(statement := bindings[-1].statement, ast.AnnAssign):
            yield name, statement


def variable_annotations(program: Program, owner: Value) -> list[Annotation]:
    """Return the annotations of a module's or class's variables, of which a subclass's come first."""
    if isinstance(owner, Module) and (frame := program.module_frame(owner)):
        return [Annotation(name, statement.annotation, frame) for name, statement in _declared(frame)]
    found: list[Annotation] = []
    for base in hierarchy.written_ancestors(program, owner) if isinstance(owner, Class) else ():
        body = classes.body(program, base)
        found += (Annotation(name, statement.annotation, body) for name, statement in _declared(body))
        for name, stores in body.file.instance_attributes(base.node).items():
            statements = (store.statement for store in stores)
            found += (
                Annotation(name, s.annotation, body, True) for s in statements if isinstance(s, ast.AnnAssign)
            )
    return [each for each in found if not each.frame.file.is_stub]

"""Third-party decorators and metaclasses that act like `dataclass`, whose code is too intricate to follow."""

import ast

from doc_lsp.library.interpreter import flow
from doc_lsp.library.interpreter.values import Class, Frame, Member, Module, Program, Value, union
from doc_lsp.python.scope import Binding, Import, start_of


def is_transformed(program: Program, cls: Class) -> bool:
    return any(is_transform(program, decorator, cls.frame) for decorator in cls.node.decorator_list)


def is_transform(program: Program, decorator: ast.expr, frame: Frame) -> bool:
    """Return whether a decorator promises, by PEP 681, to act like `dataclass`."""
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    return program.memo.get(("transform", callee, frame), lambda: _promises(program, callee, frame), False)


def is_transforming(metaclass: Value | None) -> bool:
    """Return whether a metaclass makes that promise. It is then taken to compute only private names."""
    return isinstance(metaclass, Class) and _is_marked(metaclass.node)


def _promises(program: Program, decorator: ast.expr, frame: Frame) -> bool:
    match decorator:
        case ast.Name(id=name):
            imports = (binding.source for binding in frame.scope.bindings.get(name, ()))
            origins = [(source.module, source.name) for source in imports if isinstance(source, Import)]
            owners = [(program.import_module(module), original) for module, original in origins]
            members = flow.resolve(program, frame, name, start_of(decorator))
        case ast.Attribute(value, name):
            owners = [(owner, name) for owner in program.evaluate(value, frame)]
            members = union(program.attribute(owner, name) for owner, _ in owners if owner)
        case _:
            return False
    for owner, original in owners:
        # Libraries often make the promise in their stubs alone.
        if isinstance(owner, Module) and original and (stub := program.module_frame(owner, stub=True)):
            members += flow.bound(program, stub, original)[0]
    bindings = (binding for member in members if isinstance(member, Member) for binding in _bindings(member))
    return any(_is_marked(binding.source) for binding in bindings)


def _bindings(member: Member) -> list[Binding]:
    """Return every binding of a member's name, or of the name that it is an alias of."""
    name = member.assigned.id if isinstance(member.assigned, ast.Name) else member.name
    return member.frame.scope.bindings.get(name, []) if member.frame else []


def _is_marked(definition: object) -> bool:
    return any(
        "dataclass_transform" in ast.unparse(mark) for mark in getattr(definition, "decorator_list", ())
    )

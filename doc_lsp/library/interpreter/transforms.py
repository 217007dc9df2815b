"""Third-party decorators that act like `dataclass`, whose code is too intricate to follow."""

import ast

from doc_lsp.library.interpreter import flow
from doc_lsp.library.interpreter.values import Class, Frame, Member, Module, Program, union
from doc_lsp.python.scope import Import, start_of


def is_transformed(program: Program, cls: Class) -> bool:
    """Return whether the class's one decorator promises, by PEP 681, to act like `dataclass`."""
    match cls.node.decorator_list:
        case [ast.Call(func=decorator) | decorator]:
            return program.memo.get(
                ("transform", cls), lambda: _is_transform(program, decorator, cls.frame), False
            )
    return False


def _is_transform(program: Program, decorator: ast.expr, frame: Frame) -> bool:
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
    return any(
        "dataclass_transform" in ast.unparse(marker)
        for member in members
        if isinstance(member, Member) and member.frame
        for binding in member.frame.scope.bindings.get(member.name, ())
        for marker in getattr(binding.source, "decorator_list", ())
    )

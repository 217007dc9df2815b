"""The members of enumerations, which libraries copy into modules under their names."""

import enum

from doc_lsp.library.interpreter import hierarchy
from doc_lsp.library.interpreter.values import (
    Class,
    Constant,
    Instance,
    Native,
    Program,
    Table,
    Value,
    Values,
)
from doc_lsp.python.scope import FunctionNode


def is_reserved(name: str) -> bool:
    """Return whether an assignment to this name makes no member."""
    return name.startswith("_") and (name.endswith("_") or "__" in name)


def names(program: Program, cls: Value) -> Values:
    """Return the members' names, if it is an enumeration whose body spells out every one."""
    if not isinstance(cls, Class) or hierarchy.metaclasses(program, cls)[:1] != (Native(enum.EnumType),):
        return ()
    file, scope = cls.frame.file, program.inner_frame(cls.node, cls.frame).scope
    computes = scope.stores or any(step.discarded for step in scope.steps)
    if computes or file.is_stub or not file.is_whole(cls.node):
        return ()
    sources = ((name, bindings[-1].source) for name, bindings in scope.bindings.items())
    return tuple(
        Constant(name)
        for name, source in sources
        if not is_reserved(name) and (not isinstance(source, FunctionNode) or source.decorator_list)
    )


def attribute(program: Program, owner: Value, name: str) -> Values:
    """Return `Colour.__members__` or `colour.name`, and nothing for any other attribute."""
    match owner, name:
        case Class() as cls, "__members__" if known := names(program, cls):
            return (Table(((known, (Instance(cls),)),)),)
        case Instance(cls), "name" if (known := names(program, cls)) and not _defines_name(program, cls):
            return known
    return ()


def _defines_name(program: Program, cls: Class) -> bool:
    bases = hierarchy.written_ancestors(program, cls)
    return any("name" in program.inner_frame(base.node, base.frame).scope.bindings for base in bases)

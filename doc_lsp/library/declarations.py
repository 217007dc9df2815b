"""Attributes that a class or module lacks on import, and that autodoc finds by reading its source."""

import ast
import inspect
from collections.abc import Iterator
from typing import cast

from doc_lsp.library.interpreter import classes, data, expressions, hierarchy
from doc_lsp.library.interpreter.values import Class, Frame, Member, Module, Native, Opaque, Program, Value
from doc_lsp.python.scope import Assignment, AttributeStore
from doc_lsp.python.typed_dicts import Key


def _frames(program: Program, owner: Value) -> Iterator[Frame]:
    if isinstance(owner, Module) and (frame := program.module_frame(owner)):
        yield frame
    elif isinstance(owner, Class):
        yield from (classes.body(program, cls) for cls in hierarchy.written_ancestors(program, owner))


def declarations(program: Program, owner: Value, name: str) -> Iterator[Member]:
    """Yield annotations, assignments in `__init__`, and definitions that do not survive the import."""
    for frame in _frames(program, owner):
        for binding in frame.scope.annotations.get(name, ()):
            yield Member(name, frame.owner, frame, binding)
        if isinstance(frame.owner, Class):
            yield from classes.stored(program, frame.owner, name)
            for binding in frame.scope.bindings.get(name, ()):
                yield Member(name, frame.owner, frame, binding)
    is_class = isinstance(owner, Class) or (isinstance(owner, Native) and isinstance(owner.target, type))
    for base in hierarchy.mro(program, cast(hierarchy.Ancestor, owner)) if is_class else ():
        if isinstance(base, Native):
            yield from (m for m in classes.own_attribute(program, base, name) if isinstance(m, Member))
            for written in _in_source(program, base):
                yield from classes.stored(program, written, name)


def _in_source(program: Program, native: Native) -> list[Class]:
    """Return the definitions of a standard class. The live one does not show what its `__init__` assigns."""
    cls = cast(type, native.target)
    if not inspect.isfunction(vars(cls).get("__init__")) or not (spec := program.finder.find(cls.__module__)):
        return []
    module = Module(spec)
    frame = program.module_frame(program.memo.get(("source of", spec), lambda: module, module))
    nodes = (binding.source for binding in (frame.scope.bindings.get(cls.__name__, ()) if frame else ()))
    return [Class(node, frame) for node in nodes if frame and isinstance(node, ast.ClassDef)]


def is_noted(member: Member) -> bool:
    """Return whether the source marks it, with a type or a doc comment, as an attribute worth documenting."""
    if not (member.frame and member.binding and isinstance(member.binding.source, Assignment)):
        return False
    return member.frame.file.declares(member.binding.statement)


def _is_noted_in_source(member: Member) -> bool:
    return is_noted(member) and not isinstance(member.binding and member.binding.statement, Key)


def summarises_inherited(program: Program) -> bool:
    """Return whether autosummary finds an attribute that only a base class declares."""
    return not () < program.finder.version_of("sphinx") < (6, 2)


def for_summary(program: Program, owner: Value, name: str, module: Value | None) -> Member | None:
    """Return what autosummary takes. It asks only for a note of that name in a file with an ancestor."""
    members = list(declarations(program, owner, name))
    if isinstance(owner, Module | Native):
        return next(filter(is_noted, members), None)
    if isinstance(owner, Class) and not summarises_inherited(program):
        members = [member for member in members if member.owner == owner]
    files = [_defining_frame(program, frame, module) for frame in _frames(program, owner)] if members else []
    for member in filter(_is_noted_in_source, members):
        if any(frame and member.frame and frame.file is member.frame.file for frame in files):
            return member
    return members[0] if any(frame is None or _notes(program, frame, name) for frame in files) else None


def _defining_frame(program: Program, body: Frame, module: Value | None) -> Frame | None:
    """Return where the class's `__module__` leads, which a package that re-exports it may have changed."""
    exporter = program.module_frame(module) if isinstance(module, Module) else None
    for store in exporter.scope.stores if exporter else ():
        match store:
            case AttributeStore(ast.Attribute(target, "__module__"), Assignment() as source) if exporter:
                if program.evaluate(target, exporter) == (body.owner,):
                    names = data.strings(expressions.assigned(program, source, exporter))
                    moved = program.import_module(names[0]) if len(names) == 1 else Opaque("")
                    return program.module_frame(moved) if isinstance(moved, Module) else None
    return program.module_frame(body.module)


def _notes(program: Program, frame: Frame, name: str) -> bool:
    members = [Member(name, frame.owner, frame, binding) for binding in frame.scope.declarations(name)]
    if isinstance(frame.owner, Class):
        members += classes.stored(program, frame.owner, name)
    nodes = (binding.source for binding in frame.scope.definitions)
    inner = (program.inner_frame(node, frame) for node in nodes if isinstance(node, ast.ClassDef))
    return any(map(is_noted, members)) or any(_notes(program, body, name) for body in inner)

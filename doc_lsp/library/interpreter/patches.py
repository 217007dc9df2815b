"""Attributes that a module or class gets from outside its own body. Asked before a name is called missing."""

import ast
from collections.abc import Iterable, Iterator
from functools import partial

from doc_lsp.library.interpreter import classes, data, hierarchy, modules, reach
from doc_lsp.library.interpreter.effects import EVERY_LINE, Trace, Write
from doc_lsp.library.interpreter.natives import SYS_MODULES
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    Class,
    Constant,
    Frame,
    Function,
    Instance,
    Member,
    Members,
    Module,
    Opaque,
    Pattern,
    Program,
    Value,
    definite,
    given,
    union,
)
from doc_lsp.python import stdlib
from doc_lsp.python.scope import FunctionNode, first_line

Holder = Module | Class | Function | Instance


def holders(program: Program, owner: Value) -> list[Holder]:
    """Return the objects whose attributes show on this one."""
    if isinstance(owner, Instance):
        return [owner, *holders(program, owner.cls)]
    if isinstance(owner, Class):
        found = hierarchy.written_ancestors(program, owner)
        return [base for base in found if not stdlib.is_standard(base.frame.module.name)]
    return [owner] if isinstance(owner, Module | Function) else []


def own_writes(program: Program, holder: Holder) -> tuple[Write, ...]:
    """Return what runs where the object is defined."""
    frame = _home(program, holder)
    if frame is None or frame.file.is_stub:
        return ()
    writes = _traced(program, frame)
    return (*writes, *_traced(program, holder)) if isinstance(holder, Class) else writes


def patched(program: Program, owner: Value, name: str, defined: Members) -> Members:
    """Return the `defined` members of that name, with those that writes add."""
    found: list[Member | Opaque] = []
    targets = holders(program, owner)
    for holder in targets:
        home, added = _home(program, holder), list[Member | Opaque]()
        for write in own_writes(program, holder):
            # Where the model lost track of a target, it may be anything that the responsible file defines.
            blind = write.deliberate or (home is not None and write.frame.file is home.file)
            added += _effect(program, write, holder, name, blind)
        if not (defined or found or added):
            for write in _distant_writes(program, holder, name, _module(targets[0]).package):
                added += _effect(program, write, holder, name, blind=False)
        found += _as_accessed(program, tuple(added), owner) if isinstance(holder, Class) else added
    members = union([defined, found])
    return (
        tuple(m for m in members if isinstance(m, Member) or not m.additive) if definite(members) else members
    )


def _as_accessed(program: Program, members: Members, owner: Value) -> Members:
    """Apply the descriptor protocol, which holds also for what is assigned to a class."""
    if isinstance(owner, Instance):
        return classes.accessed(program, members, owner, owner.cls)
    return classes.accessed(program, members, None, owner) if isinstance(owner, Class) else members


def _effect(
    program: Program, write: Write, holder: Holder, name: str, blind: bool
) -> Iterator[Member | Opaque]:
    if isinstance(write.target, Opaque):
        if not (blind or Constant(name) in write.names):
            return
    elif write.target not in (holder, SYS_MODULES):
        return
    fits = any(_may_name(program, other, holder, name) for other in write.names)
    if isinstance(holder, Module) and write.target == SYS_MODULES:
        yield from _alias(program, write, holder, name)
    elif write.target == holder:
        if Constant(name) in write.names:
            # With several names, we cannot tell which value goes with this one.
            value = write.value if len(write.names) == 1 else given(ANYTHING)
            yield Member(name, holder, write.frame, write.binding(name), value)
        elif fits:
            yield _doubt(write)
        elif Constant("__class__") in write.names or Constant("__bases__") in write.names:
            classes = write.value()
            yield from union(
                program.attribute(Instance(c), name) if isinstance(c, Class) else (_doubt(write),)
                for c in classes
            )
        elif Constant("__getattr__") in write.names and isinstance(holder, Module):
            yield from _hooked(program, write, holder, name)
    elif isinstance(write.target, Opaque) and fits:
        yield _doubt(write)


def _doubt(write: Write) -> Opaque:
    file = write.frame.file
    file.read_all()
    return Opaque(f"{file.path.name} adds attributes at run time, on line {write.node.lineno}", True)


def _may_name(program: Program, written: Value, holder: Holder, name: str) -> bool:
    """Return whether a write may add a name. One that goes through an object's members adds only those."""
    if isinstance(written, Pattern) and (source := written.member_of):
        return source != holder and bool(program.attribute(source, name, True))
    return data.may_be(written, name)


def _hooked(program: Program, write: Write, module: Module, name: str) -> Members:
    """Ask a `__getattr__` that is assigned to a module, as if it were in its body."""
    source = program.module_frame(module)
    if source is None or len(write.names) > 1 or program.attribute(module, name):
        return (_doubt(write),)
    return modules.answered(program, source, write.value(), name)


def _alias(program: Program, write: Write, module: Module, name: str) -> Iterator[Member | Opaque]:
    """Yield what an entry in `sys.modules` gives. It can add a submodule, or replace the module itself."""
    full = f"{module.name}.{name}"
    if write.names == (Constant(full),):
        yield Member(name, module, preset=write.value)
    elif write.names == (Constant(module.name),):
        yield from union(
            program.attribute(value, name, True) for value in write.value() if value is not module
        )
    else:
        own = write.frame.module is module
        for key in write.names:
            below = isinstance(key, Pattern) and key.prefix.startswith(f"{module.name}.")
            if (isinstance(key, Constant) or below or own) and data.may_be(key, full):
                yield _doubt(write)


def _home(program: Program, holder: Holder) -> Frame | None:
    if isinstance(holder, Module):
        return program.module_frame(holder)
    return holder.cls.frame if isinstance(holder, Instance) else holder.frame


def _module(holder: Holder) -> Module:
    if isinstance(holder, Module):
        return holder
    return (holder.cls if isinstance(holder, Instance) else holder).frame.module


def _traced(program: Program, code: Frame | Class, lines: range = EVERY_LINE) -> tuple[Write, ...]:
    """Return the writes of some lines of a frame, or those that the creation of a class makes."""

    def compute() -> tuple[Write, ...]:
        trace = Trace(program, code.module if isinstance(code, Frame) else code.frame.module)
        trace.run(code, lines) if isinstance(code, Frame) else trace.create(code)
        return tuple(trace.writes)

    return program.memo.get(("writes", code, lines), compute, ())


def _distant_writes(program: Program, holder: Holder, name: str, package: str) -> Iterator[Write]:
    """Yield writes from other files and from functions, found by searching for the names involved.

    `package` is that of the object that is asked. Another package only supplies a base class, so its search
    stays on the way to that class, and its plug-ins count only where they spell the name out.
    """
    module = _module(holder)
    if stdlib.is_standard(module.name):
        return
    plug_ins = [reach.in_package(program, other) for other in reach.plug_ins(program, module.package)]
    if module.package == package:
        searched = [reach.in_package(program, package), *plug_ins]
    else:
        searched = [reach.on_the_way(program, module)]
        named = (place for index in plug_ins for place in index.get(name, ()))
        yield from (write for write in _writes_in(program, named) if Constant(name) in write.names)
    for index in (*searched, reach.in_conf(program)):
        yield from _writes_in(program, _mentioning(index, holder, name))


def _mentioning(index: reach.Places, holder: Holder, name: str) -> Iterator[tuple[Module, int]]:
    own = holder.name if isinstance(holder, Module) else getattr(getattr(holder, "node", None), "name", name)
    own = own.rpartition(".")[2]
    yield from (place for word in (name, own, f"{own}.") for place in index.get(word, ()))
    if isinstance(holder, Module):
        yield from (place for place in index.get("globals()", ()) if place[0] is holder)
        aliases = index.get("sys.modules", ())
        yield from (place for place in aliases if f"{holder.name}.".startswith(f"{place[0].name}."))


def _writes_in(program: Program, places: Iterable[tuple[Module, int]]) -> Iterator[Write]:
    for place in dict.fromkeys(places):
        writes: tuple[Write, ...] = program.memo.get(("at", place), partial(_writes_at, program, *place), ())
        yield from writes


def _writes_at(program: Program, module: Module, line: int) -> tuple[Write, ...]:
    frame = program.module_frame(module)
    around = frame.file.statements_at(line) if frame else []
    if frame is None or not around:
        return ()
    # A decorator or a default on a definition's first lines runs outside it.
    scopes = [s for s in around if isinstance(s, FunctionNode | ast.ClassDef) and line >= s.body[0].lineno]
    for node in scopes:
        if isinstance(node, ast.ClassDef):
            frame = program.inner_frame(node, frame)
        elif node.name == "__getattr__":
            # It caches its own answers, which are judged where it is called.
            return ()
        else:
            frame = program.enter(Function(node, frame), None, frame)
    inside = around[around.index(scopes[-1]) + 1 :] if scopes else around
    statement = inside[0 if not scopes else -1] if inside else around[-1]
    writes = _traced(program, frame, range(first_line(statement), (statement.end_lineno or line) + 1))
    if scopes and scopes[-1].name == "__new__":
        # It fills in the object that it makes. That of a metaclass is traced with each class instead.
        writes = tuple(write for write in writes if not isinstance(write.target, Opaque))
    # That a method runs on import, and that a call which we cannot follow then adds names, is two guesses.
    is_method = any(isinstance(node, ast.ClassDef) for node in scopes[:-1])
    return tuple(write for write in writes if not (is_method and write.guessed))

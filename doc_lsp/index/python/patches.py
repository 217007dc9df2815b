"""Attributes that a module or class gets from outside its own body. Asked before a name is called missing."""

import ast
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from doc_lsp.index.python import data, hierarchy, modules
from doc_lsp.index.python.effects import Trace, Write
from doc_lsp.index.python.natives import SYS_MODULES
from doc_lsp.index.python.values import (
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
from doc_lsp.sources.python import stdlib
from doc_lsp.sources.python.finder import ModuleSpec
from doc_lsp.sources.python.scope import FunctionNode
from doc_lsp.sources.python.source import first_line

Holder = Module | Class | Function | Instance
_NOT_IMPORTED = frozenset({"tests", "_tests", "test", "benchmarks", "examples"})


def holders(program: Program, owner: Value) -> list[Holder]:
    """The objects whose attributes show on this one."""
    if isinstance(owner, Instance):
        return [owner, *holders(program, owner.cls)]
    if isinstance(owner, Class):
        found = (base for base in hierarchy.mro(program, owner) if isinstance(base, Class))
        return [base for base in found if not stdlib.is_standard(base.frame.module.name)]
    return [owner] if isinstance(owner, Module | Function) else []


def own_writes(program: Program, holder: Holder) -> tuple[Write, ...]:
    """What runs where the object is defined."""
    frame = _home(program, holder)
    if frame is None or frame.file.is_stub:
        return ()
    writes = _traced(program, frame)
    return (*writes, *_created(program, holder)) if isinstance(holder, Class) else writes


def patched(program: Program, owner: Value, name: str, defined: Members) -> Members:
    """The `defined` members of that name, with those that writes add."""
    found: list[Member | Opaque] = []
    targets = holders(program, owner)
    for holder in targets:
        home = _home(program, holder)
        for write in own_writes(program, holder):
            # Where the model lost track of a target, it may be anything that the responsible file defines.
            blind = write.deliberate or (home is not None and write.frame.file is home.file)
            found += _effect(program, write, holder, name, blind)
        if not (defined or found):
            for write in _distant_writes(
                program, holder, name, whole_package=_package(holder) == _package(targets[0])
            ):
                found += _effect(program, write, holder, name, blind=False)
    members = union([defined, found])
    return (
        tuple(m for m in members if isinstance(m, Member) or not m.additive) if definite(members) else members
    )


def _effect(
    program: Program, write: Write, holder: Holder, name: str, blind: bool
) -> Iterator[Member | Opaque]:
    if isinstance(write.target, Opaque):
        if not (blind or Constant(name) in write.names):
            return
    elif write.target not in (holder, SYS_MODULES):
        return
    doubt = Opaque(
        f"{write.frame.file.path.name} adds attributes at run time, on line {write.node.lineno}", True
    )
    fits = any(data.may_be(other, name) for other in write.names)
    if isinstance(holder, Module) and write.target == SYS_MODULES:
        yield from _alias(program, write, holder, name, doubt)
    elif write.target == holder:
        if Constant(name) in write.names:
            # With several names, we cannot tell which value goes with this one.
            value = write.value if len(write.names) == 1 else given(ANYTHING)
            yield Member(name, holder, write.frame, write.binding(name), value)
        elif fits:
            yield doubt
        elif Constant("__class__") in write.names or Constant("__bases__") in write.names:
            classes = write.value()
            yield from union(
                program.attribute(Instance(c), name) if isinstance(c, Class) else (doubt,) for c in classes
            )
        elif Constant("__getattr__") in write.names and isinstance(holder, Module):
            yield from _hooked(program, write, holder, name, doubt)
    elif isinstance(write.target, Opaque) and fits:
        yield doubt


def _hooked(program: Program, write: Write, module: Module, name: str, doubt: Opaque) -> Members:
    """A `__getattr__` that is assigned to a module is asked like one in its body, after the module itself."""
    source = program.module_frame(module)
    if source is None or len(write.names) > 1 or program.attribute(module, name):
        return (doubt,)
    return modules.answered(program, source, write.value(), name)


def _alias(
    program: Program, write: Write, module: Module, name: str, doubt: Opaque
) -> Iterator[Member | Opaque]:
    """An entry in `sys.modules` can add a submodule, or replace the module itself."""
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
                yield doubt


def _home(program: Program, holder: Holder) -> Frame | None:
    if isinstance(holder, Module):
        return program.module_frame(holder)
    return holder.cls.frame if isinstance(holder, Instance) else holder.frame


def _module(holder: Holder) -> Module:
    if isinstance(holder, Module):
        return holder
    return (holder.cls if isinstance(holder, Instance) else holder).frame.module


def _package(holder: Holder) -> str:
    return _module(holder).package


def _traced(program: Program, frame: Frame, lines: range | None = None) -> tuple[Write, ...]:
    def compute() -> tuple[Write, ...]:
        trace = Trace(program, frame.module)
        trace.run(frame, lines) if lines else trace.run(frame)
        return tuple(trace.writes)

    return program.memo.get(("writes", frame, lines), compute, ())


def _created(program: Program, cls: Class) -> tuple[Write, ...]:
    def compute() -> tuple[Write, ...]:
        trace = Trace(program, cls.frame.module)
        trace.create(cls)
        return tuple(trace.writes)

    return program.memo.get(("created", cls), compute, ())


def _distant_writes(program: Program, holder: Holder, name: str, whole_package: bool) -> Iterator[Write]:
    """Writes from other files and from functions, found by searching for the names involved."""
    module = _module(holder)
    if stdlib.is_standard(module.name):
        return
    own = module.name if isinstance(holder, Module) else getattr(getattr(holder, "node", None), "name", name)
    own = own.rpartition(".")[2]
    index = _mentions(program, module, whole_package)
    places = [place for word in (name, own, f"{own}.") for place in index.get(word, ())]
    if isinstance(holder, Module):
        places += [place for place in index.get("globals()", ()) if place[0] is module]
        aliases = index.get("sys.modules", ())
        places += [place for place in aliases if f"{module.name}.".startswith(f"{place[0].name}.")]
    for other, line in dict.fromkeys(places):
        writes: tuple[Write, ...] = program.memo.get(
            ("at", other, line), partial(_writes_at, program, other, line), ()
        )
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
    return _traced(program, frame, range(first_line(statement), (statement.end_lineno or line) + 1))


def _mentions(program: Program, module: Module, whole_package: bool) -> dict[str, list[tuple[Module, int]]]:
    """Of a package that only supplies a base class, the files on the way to that class are searched."""

    def compute() -> dict[str, list[tuple[Module, int]]]:
        index: dict[str, list[tuple[Module, int]]] = {}
        for other in _searched(program, module, whole_package):
            found = program.sources.mentions(program.disk, other.spec.source) if other.spec.source else {}
            for word, lines in found.items():
                index.setdefault(word, []).extend((other, line) for line in lines)
        return index

    return program.memo.get(("mentions", module.package if whole_package else module), compute, {})


def _searched(program: Program, module: Module, whole_package: bool) -> Iterator[Module]:
    parts = module.name.split(".")
    names = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    if whole_package and (package := program.finder.find(module.package)):
        files = (
            (path, folder)
            for folder in package.folders
            for path in program.disk.files_below(folder, _NOT_IMPORTED, endings=(".py",))
            if path.stem != "conftest"
        )
        names = [
            module.package,
            *(_module_name(path, folder, module.package) for path, folder in files),
        ]
    yield from (
        other for name in dict.fromkeys(names) if isinstance(other := program.import_module(name), Module)
    )
    if program.conf.path:
        yield program.memo.get("conf", lambda: Module(ModuleSpec("conf", program.conf.path)), module)


def _module_name(path: Path, folder: Path, package: str) -> str:
    return ".".join((package, *path.relative_to(folder).with_suffix("").parts)).removesuffix(".__init__")

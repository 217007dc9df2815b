"""The attributes of modules, and what import statements bring from them."""

import ast
import typing
from dataclasses import replace

from doc_lsp.library.interpreter import data, empty_exports, flow, other_versions, stubs
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Arguments,
    Constant,
    Frame,
    HookCall,
    Member,
    Members,
    Module,
    Native,
    Opaque,
    Program,
    Value,
    Values,
    definite,
    given,
    is_open_ended,
    union,
)
from doc_lsp.python.scope import Assignment, Binding, Import

Exports = tuple[frozenset[str], Values]

_UNFILLED: Values = (Opaque("other code may fill an empty __all__"),)
_IMPLICIT = frozenset(dir(type(ast))).union(
    "__name__ __file__ __package__ __spec__ __loader__ __path__ __builtins__ __cached__".split()
)


def module_member(name: str, module: Value, owner: Value | None = None) -> Member | Opaque:
    return module if isinstance(module, Opaque) else Member(name, owner, preset=given((module,)))


def attribute(program: Program, module: Module, name: str, thorough: bool, hooked: bool = True) -> Members:
    source, stub = program.module_frame(module), None
    found = flow.bound(program, source, name, thorough=thorough)[0] if source else ()
    if module.spec.stub and (not source or _is_unreadable(program, found)):
        stub = program.module_frame(module, stub=True)
        found = (stubs.declared(program, stub, name) if stub else ()) or found
    # Importing a submodule, which any code may have done, binds its name in the package.
    if inner := program.import_module(f"{module.name}.{name}"):
        own = definite(found)
        if not (own and own.frame and f"{own.frame.module.name}.".startswith(f"{module.name}.{name}.")):
            return (*(m for m in found if isinstance(m, Member)), module_member(name, inner, module))
    if found:
        return found if definite(found) else (*_described(program, module, name), *found)
    if name in _IMPLICIT:
        return (Member(name, module, preset=given(ANYTHING)),)
    if source:
        is_whole = source.file.is_whole(source.node)
        return () if is_whole and not hooked else _unbound(program, module, source, name, thorough)
    if stub:
        return stubs.undeclared(program, stub, name)
    return () if module.spec.is_namespace else (Opaque(f"'{module.name}' is compiled and has no stub"),)


def _is_unreadable(program: Program, found: Members) -> bool:
    """Return whether the source binds the name, to something that it does not describe."""
    sources = [member.source for member in found if isinstance(member, Member) and member.binding]
    if not found or not all(isinstance(source, Assignment) for source in sources):
        return False
    # A builtin of that name is a placeholder that compiled code replaces.
    return all(isinstance(value, Opaque | Native) for value in program.values_of(found))


def _unbound(program: Program, module: Module, source: Frame, name: str, thorough: bool) -> Members:
    if not source.file.is_whole(source.node):
        return (Opaque(f"{source.file.path.name} could not be parsed in full"),)
    if name in ("__getattr__", "__all__"):
        return ()
    if _answers_from_stub(source) and (stub := program.module_frame(module, stub=True)):
        return flow.bound(program, stub, name)[0]
    hooks = program.values_of(flow.bound(program, source, "__getattr__")[0]) if _may_hook(source) else ()
    if found := answered(program, source, hooks, name):
        return found
    listed = exports(program, module) if thorough else None
    if listed and name in listed[0] and stubs.package_binaries(program, module):
        return (Opaque(f"'{name}' is in __all__, and compiled code may add it"),)
    moved = thorough and module.spec.folders and _changes_path(source)
    return (Opaque(f"'{module.name}' changes where its submodules are found"),) if moved else ()


def answered(program: Program, source: Frame, hooks: Values, name: str) -> Members:
    """Return what a module's `__getattr__` makes of a name."""
    module, caller = source.module, replace(source, hook_call=HookCall(source.module, name))
    answers = union(program.call(hook, Arguments.of((Constant(name),)), caller) for hook in hooks)
    if is_open_ended(answers):
        return (*_described(program, module, name), Opaque(f"'{module.name}' has a __getattr__"))
    return (Member(name, module, preset=given(answers)),) if answers else ()


def _may_hook(source: Frame) -> bool:
    """Return whether it binds `__getattr__`. We take no library to bring one in by a star import."""
    return "__getattr__" in source.scope.bindings


def _changes_path(source: Frame) -> bool:
    if "__path__" in source.scope.bindings and not source.file.findall("extend_path"):
        return True
    return bool(source.file.findall(r"__path__(?:\.(?:append|insert|extend)|\[:\])|meta_path"))


def _answers_from_stub(source: Frame) -> bool:
    """Return whether a call with `__file__` makes its `__getattr__`, which then reads the stub beside it."""
    match [binding.source for binding in source.scope.bindings.get("__getattr__", ())]:
        case [Assignment(ast.Call(args=arguments))]:
            return any(getattr(argument, "id", None) == "__file__" for argument in arguments)
    return False


def _described(program: Program, module: Module, name: str) -> Members:
    """Return what type checkers are told about a name whose fate at run time is unknown."""
    if (stub := program.module_frame(module, stub=True)) and (found := flow.bound(program, stub, name)[0]):
        return found
    source = program.module_frame(module)
    for binding in source.scope.bindings.get(name, ()) if source else ():
        if source and binding.guards and isinstance(binding.source, Import):
            return imported(program, source, binding, name, thorough=False)[0]
    return ()


def origin(program: Program, frame: Frame, source: Import) -> Value:
    """Return the module that an import statement names."""
    name = frame.module.name
    package = name if frame.file.path.stem == "__init__" else name.rpartition(".")[0]
    if (absolute := source.absolute(package)) is None:
        return Opaque("a relative import leaves its package")
    if absolute == "typing_extensions" and source.name and hasattr(typing, source.name):
        absolute = absolute if other_versions.is_missing(program, typing, source.name) else "typing"
    return program.import_module(absolute) or Opaque(f"'{absolute}' is not installed")


def imported(
    program: Program, frame: Frame, binding: Binding, name: str, thorough: bool
) -> tuple[Members, bool]:
    """Return what an import statement binds to a name, and whether it is sure to."""
    source = binding.source
    assert isinstance(source, Import)
    module = origin(program, frame, source)
    if source.name is None:
        return (module_member(name, module),), True
    if source.name == "*":
        is_compiled = isinstance(module, Module) and module.spec.source is None
        if is_compiled and (name == "TYPE_CHECKING" or program.finder.find(f"{frame.module.name}.{name}")):
            # The name has a better source, and such a stub can be tens of thousands of lines.
            return (), False
        return _star(program, module, name, thorough)
    if module is frame.module:
        # `from . import x` in a package sees what came before it, then the submodule.
        earlier = flow.bound(program, frame, source.name, binding.start)[0]
        inner = program.import_module(f"{frame.module.name}.{source.name}")
        if inner and not definite(earlier):
            return (module_member(name, inner, module),), True
        return earlier or (Opaque(f"'{source.name}' is not built"),), True
    if frame.file.is_stub and (declared := _declared(program, module, source.name)):
        return declared, True
    found = program.attribute(module, source.name, thorough)
    # An import from a package can name a module that is generated or compiled at build time.
    if not found and isinstance(module, Module) and module.spec.folders and source.name.startswith("_"):
        return (Opaque(f"'{source.name}' is not built"),), True
    return found, True


def _declared(program: Program, module: Value, name: str) -> Members:
    """Return what one stub imports from another, unless the source itself defines the name."""
    if not isinstance(module, Module):
        return ()
    source, stub = program.module_frame(module), program.module_frame(module, stub=True)
    if stub is None or (source and any(binding.name == name for binding in source.scope.definitions)):
        return ()
    return program.memo.get(("declared", module, name), lambda: flow.bound(program, stub, name)[0], ())


def exports(program: Program, module: Value, thorough: bool = False) -> Exports | None:
    """Return the names in `__all__` and what stands for its computed items, or None if it has none."""

    def compute() -> Exports | None:
        members = program.attribute(module, "__all__", thorough)
        if not definite(members):
            return None
        lists = program.values_of(members)
        if len(lists) == 1 and isinstance(live := lists[0], Native) and isinstance(live.target, list | tuple):
            lists = (data.lift(live.target),)
        items = data.elements(lists)
        rest = tuple(item for item in items if not isinstance(item, Constant)) if items else _UNFILLED
        return frozenset(data.strings(items)), rest

    anything: Exports | None = frozenset(), ANYTHING
    return program.memo.get(("exports", module, thorough), compute, anything)


def exports_nothing(program: Program, module: Value) -> bool:
    """Return whether `__all__` is empty for good. That takes a search, which `exports` does not make."""
    listed = exports(program, module)
    return listed is not None and listed[1] == _UNFILLED and empty_exports.stays_empty(program, module)


def _star(program: Program, module: Value, name: str, thorough: bool) -> tuple[Members, bool]:
    if not isinstance(module, Module | Native):
        return (() if name.startswith("_") else (module if isinstance(module, Opaque) else COMPUTED,)), False
    listed = exports(program, module)
    if listed is None:
        found = () if name.startswith("_") else program.attribute(module, name, thorough)
        member = definite(found)
        return found, bool(member and member.binding and not member.binding.guards)
    names, rest = listed
    if name in names:
        found = program.attribute(module, name, thorough)
        return found or (Opaque(f"'{name}' is in __all__ but is defined at run time"),), not rest
    if thorough and not rest and _is_decorated(program, module, name):
        # A decorator may have added the name.
        names, rest = exports(program, module, thorough=True) or listed
    admitted = name not in ("__all__", "__getattr__") and any(data.may_be(item, name) for item in rest)
    found = program.attribute(module, name, thorough) if admitted else ()
    return (() if found and exports_nothing(program, module) else found), False


def _is_decorated(program: Program, module: Value, name: str) -> bool:
    frame = program.module_frame(module) if isinstance(module, Module) else None
    bindings = frame.scope.bindings.get(name, ()) if frame else ()
    return any(getattr(binding.source, "decorator_list", None) for binding in bindings)

"""How far a `.pyi` file can be believed."""

import ast
import itertools
import operator
import types
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from doc_lsp.library.interpreter import data, flow
from doc_lsp.library.interpreter.values import Frame, Members, Module, Opaque, Program
from doc_lsp.python.binaries import Binary
from doc_lsp.python.finder import BINARY_SUFFIXES

# A compiled type gets these from its slots, without their names being in the binary.
_SLOT_METHODS = frozenset(
    name
    for holder in (operator, type, int, list, property, types.CoroutineType, types.AsyncGeneratorType, map)
    for name in (*dir(holder), "__rmatmul__", "__buffer__", "__release_buffer__", "__pyx_vtable__")
    if name.startswith("__")
)


def declared(program: Program, stub: Frame, name: str) -> Members:
    """Return a stub's definitions. What it imports for its own use says nothing of what the module has."""
    found = flow.bound(program, stub, name)[0]
    is_imported = any(isinstance(binding.target, ast.alias) for binding in stub.scope.bindings.get(name, ()))
    if found and is_imported and not is_published(program, stub, name):
        return (*found, Opaque(f"the stub of '{stub.module.name}' only imports '{name}'"))
    return found


def undeclared(program: Program, frame: Frame, name: str) -> Members:
    """Return a doubt, unless the compiled code behind a stub confirms that the name is absent."""
    if any("type_check_only" in ast.unparse(mark) for mark in getattr(frame.node, "decorator_list", ())):
        return ()
    holders: tuple[Binary, ...] = program.memo.get(("holders", frame), lambda: _holders(program, frame), ())
    if holders and name not in _SLOT_METHODS and not any(binary.may_hold(name) for binary in holders):
        return ()
    return (Opaque(f"'{frame.module.name}' is compiled, and its stub may be incomplete"),)


def is_published(program: Program, stub: Frame, name: str) -> bool:
    """Return whether a stub offers a name. Imports and private names need `__all__` or `x as x`."""

    def listed() -> set[str]:
        return set(data.strings(data.elements(program.values_of(flow.bound(program, stub, "__all__")[0]))))

    targets = (binding.target for binding in stub.scope.bindings.get(name, ()))
    is_borrowed = any(isinstance(target, ast.alias) and target.name != target.asname for target in targets)
    is_private = name.startswith("_") and not name.endswith("__")
    return not (is_borrowed or is_private) or name in program.memo.get(("listed", stub), listed, set[str]())


def _holders(program: Program, frame: Frame) -> tuple[Binary, ...]:
    declared = {binding.name for binding in frame.scope.definitions} | frame.scope.annotations.keys()
    declared.add(getattr(frame.node, "name", frame.module.name.rpartition(".")[2]).lstrip("_"))
    spec = frame.module.spec
    # A stub beside source also describes what that source imports from the package's extension modules.
    binaries = package_binaries(program, frame.module) if spec.source else _binaries(program, [spec.compiled])
    return tuple(binary for binary in binaries if binary.implements(declared))


def _binaries(program: Program, paths: Iterable[Path | None]) -> tuple[Binary, ...]:
    extensions = (path for path in dict.fromkeys(paths) if path and path.suffix[1:] in BINARY_SUFFIXES)
    return tuple(
        program.memo.get(("binary", path), partial(Binary, path), Binary(path))
        for path in extensions
        if path.parent.name != "lib" and program.disk.exists(path)
    )


def package_binaries(program: Program, module: Module) -> tuple[Binary, ...]:
    """Return the extension modules of the top-level package, without the libraries that they load."""

    def compute() -> tuple[Binary, ...]:
        top = program.finder.find(module.package) or module.spec
        below = (program.disk.files_below(folder, endings=BINARY_SUFFIXES) for folder in top.folders)
        return _binaries(program, itertools.chain([top.compiled], *below))

    return program.memo.get(("binaries", module.package), compute, ())

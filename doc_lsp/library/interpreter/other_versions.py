"""What the standard library holds in the project's Python, where that is not the Python which runs us."""

import re
import sys
import types
from collections.abc import Iterator

from doc_lsp.library.interpreter.values import Members, Module, Opaque, Program
from doc_lsp.python import stdlib
from doc_lsp.python.newer_syntax import NEWEST

_SOURCES = {"collections.abc": "_collections_abc"}
_STAR = re.compile(r"^from (\w+) import \*", re.MULTILINE)


def is_missing(program: Program, target: object, name: str) -> bool:
    """Return whether the project's source of a module plainly lacks a name that ours has."""
    # A submodule becomes an attribute without being named.
    is_implicit = name.startswith("__") or isinstance(getattr(target, name), types.ModuleType)
    module = None if is_implicit else _in_source(program, target)
    return module is not None and not _holds(program, module, rf"\b{name}\b|import \*|globals\(")


def added(program: Program, target: object, name: str) -> Members:
    """Return what the project's Python has, or may have, under a name that ours lacks."""
    if program.version == sys.version_info[:2]:
        return ()
    module = _in_source(program, target)
    is_spelt = module and _holds(program, module, rf"\b{re.escape(name)}\b")
    if module and is_spelt and (found := program.attribute(module, name)):
        return found
    is_unforeseen = program.version > NEWEST and isinstance(target, types.ModuleType) and not module
    if is_unforeseen or _is_declared(program, target, name):
        return (Opaque(f"it may be in Python {program.version[0]}.{program.version[1]}"),)
    return ()


def _in_source(program: Program, target: object) -> Module | None:
    if program.version == sys.version_info[:2] or not isinstance(target, types.ModuleType):
        return None
    spec = program.finder.find(_SOURCES.get(target.__name__, target.__name__))
    # A file of the project's cannot hide these, since Sphinx has imported them before conf.py runs.
    return Module(spec) if spec and spec.source and spec.source.is_relative_to(program.stdlib) else None


def _holds(program: Program, module: Module, pattern: str) -> bool:
    return bool(program.files.findall(module.spec.place, pattern))


def _is_declared(program: Program, target: object, name: str) -> bool:
    is_module = isinstance(target, types.ModuleType)
    owner = getattr(target, "__name__" if is_module else "__module__", None)
    if not isinstance(owner, str) or target is object:
        return False
    if f"{getattr(target, '__name__', '')}.{name}" in stdlib.MEMBERS_NOT_IN_TYPESHED:
        return True
    declaration = re.compile(rf"[ \n]{re.escape(name)}(?:[(:\[]| =| as )")
    return any(map(declaration.search, _stubs(program, owner)))


def _stubs(program: Program, module: str) -> Iterator[str]:
    """Yield the text of a module's stub, and of those that it takes all its names from."""
    text = _stub(program, module)
    yield text
    yield from (_stub(program, other) for other in (*_STAR.findall(text), module.lstrip("_"), f"_{module}"))


def _stub(program: Program, module: str) -> str:
    path = stdlib.typeshed_stub(module, program.version)
    return program.disk.read_text(path) if path else ""

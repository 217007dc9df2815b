"""The names that a module or class means its users to know, by `__all__` or by Python's conventions."""

import ast
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from doc_lsp.library.interpreter import flow, hierarchy, modules
from doc_lsp.library.interpreter.values import Class, Frame, Module, Program
from doc_lsp.library.members import class_names
from doc_lsp.python.scope import Binding, Import


class Publicity(Enum):
    EXPORTED = auto()
    """It is in `__all__`, or is imported to be passed on."""
    DEFINED = auto()
    """That makes a class or function public, and a variable only if it has a doc comment."""
    DOUBTFUL = auto()
    """It is defined, and `__all__` is computed."""


class Wanted(NamedTuple):
    packages: frozenset[str]
    """What comes from any other is not public."""
    among: frozenset[str] | None = None
    """The names under which the objects in question are defined, if others need not be read."""

    def admits(self, frame: Frame, name: str) -> bool:
        sources = [b.source for b in frame.scope.bindings.get(name, ()) if isinstance(b.source, Import)]
        if sources and self.packages.isdisjoint(
            _imported_module(frame, s).partition(".")[0] for s in sources
        ):
            return False
        return self.among is None or not self.among.isdisjoint({name, *(source.name for source in sources)})


def in_module(program: Program, module: Module, wanted: Wanted) -> dict[str, Publicity]:
    def compute() -> dict[str, Publicity]:
        # A chain of star imports can pass through every module of a large package.
        program.memo.renew_budget()
        frames = list(filter(None, (program.module_frame(module), program.module_frame(module, stub=True))))
        # Decorators may add to it, and only a module that has one is worth the search for them.
        listed = modules.exports(program, module) and modules.exports(program, module, thorough=True)
        names: dict[str, Publicity] = {}
        if listed is None or (listed[1] and not modules.exports_nothing(program, module)):
            # A stub counts where it is all there is, or tells a `__getattr__` what to import.
            for frame in frames if frames and "__getattr__" in frames[0].scope.bindings else frames[:1]:
                names |= _by_convention(program, frame, wanted)
        if listed is not None:
            names = dict.fromkeys(names, Publicity.DOUBTFUL)
            own = (name for name in listed[0] if all(wanted.admits(frame, name) for frame in frames))
            names |= dict.fromkeys(own, Publicity.EXPORTED)
        return {name: names[name] for name in sorted(names) if name.isidentifier() and name[-2:] != "__"}

    return program.memo.get(("public names", module, wanted), compute, {})


def _by_convention(program: Program, frame: Frame, wanted: Wanted) -> Iterator[tuple[str, Publicity]]:
    for star in frame.scope.stars:
        if isinstance(star.source, Import) and flow.holds(program, frame, star.guards) is not False:
            yield from (
                pair for pair in _starred(program, frame, star.source, wanted).items() if pair[0][0] != "_"
            )
    for name in (*frame.scope.annotations, *frame.scope.bindings):
        imports = [each for each in frame.scope.bindings.get(name, ()) if isinstance(each.source, Import)]
        if name[0] == "_" or not wanted.admits(frame, name):
            continue
        if not imports:
            yield name, Publicity.DEFINED
        elif any(_re_exports(frame, binding) for binding in imports):
            yield name, Publicity.EXPORTED


def _starred(program: Program, frame: Frame, source: Import, wanted: Wanted) -> dict[str, Publicity]:
    origin = modules.origin(program, frame, source)
    if not (isinstance(origin, Module) and origin.package in wanted.packages):
        return {}
    # A lookup tells which of a few names the import brings, and reads far less.
    few = wanted.among
    return in_module(program, origin, wanted) if few is None else dict.fromkeys(few, Publicity.DEFINED)


def _imported_module(frame: Frame, source: Import) -> str:
    return source.absolute(frame.module.spec.parent) or ""


def _re_exports(frame: Frame, binding: Binding) -> bool:
    """Return whether it is `x as x`, or a package takes a name from below it or has no use for it."""
    source, alias, module = binding.source, binding.target, frame.module
    if not isinstance(source, Import) or source.name is None:
        return False
    if isinstance(alias, ast.alias) and alias.asname == alias.name:
        return True
    is_below = _imported_module(frame, source).startswith(f"{module.name}.")
    return bool(module.spec.folders) and (is_below or len(frame.file.findall(rf"\b{binding.name}\b")) == 1)


def in_class(program: Program, cls: Class, wanted: Wanted) -> dict[str, Publicity]:
    """Return the public names that a class defines, or inherits from a class of the wanted packages."""
    bases = (base for base in hierarchy.mro(program, cls) if isinstance(base, Class))
    own = (base for base in bases if base.frame.module.package in wanted.packages)
    names = {name for base in own for name in class_names(program, base, traced=False)}
    return {name: Publicity.DEFINED for name in sorted(names) if name.isidentifier() and name[0] != "_"}

"""Which of a module's star imports can bring a name, as far as the text of those modules tells."""

from typing import NamedTuple

from doc_lsp.dependencies import fact
from doc_lsp.library.interpreter.values import Frame, Module, Program
from doc_lsp.python.scope import Binding, Import


class _Suppliers(NamedTuple):
    by_name: dict[str, list[Import]]
    of_any: list[Import]


def likely(program: Program, frame: Frame, name: str, thorough: bool) -> list[Binding]:
    """Return the star imports that have to be followed for a name."""
    if frame.file.path != frame.module.spec.source or frame.owner is not frame.module:
        return frame.scope.stars

    def by_source() -> dict[object, list[Binding]]:
        bindings: dict[object, list[Binding]] = {}
        for binding in frame.scope.stars:
            bindings.setdefault(binding.source, []).append(binding)
        return bindings

    bindings: dict[object, list[Binding]] = program.memo.get(("stars", frame.scope), by_source, {})
    sources = _supplying(program, frame.module.name, name, thorough)
    return [b for source in sources for b in bindings.get(source, ())]


@fact
def _supplying(program: Program, importer: str, name: str, thorough: bool) -> list[Import]:
    """This is a fact of its own, so that a new function outdates only the lookups of its name."""
    module = program.import_module(importer)
    if not isinstance(module, Module):
        return []
    found = program.memo.get(
        ("suppliers", module, thorough), lambda: _suppliers(program, module, thorough), _Suppliers({}, [])
    )
    return [*found.by_name.get(name, ()), *found.of_any]


def _suppliers(program: Program, importer: Module, thorough: bool) -> _Suppliers:
    found, path = _Suppliers({}, []), importer.spec.source
    for source in dict.fromkeys(program.files.star_exports(path).stars) if path else ():
        names = _brought(program, importer, source, thorough)
        if names is None:
            found.of_any.append(source)
        for name in names or ():
            found.by_name.setdefault(name, []).append(source)
    return found


def _brought(program: Program, importer: Module, source: Import, thorough: bool) -> set[str] | None:
    """Return all the names that a star import may bring, or None if that can be any."""
    names, seen, waiting = set[str](), set[Module](), [(importer, source)]
    for importer, source in waiting:
        absolute = source.absolute(importer.spec.parent)
        module = None if absolute is None else program.import_module(absolute)
        if not (isinstance(module, Module) and module.spec.source):
            return None
        listed, bound, stars = program.files.star_exports(module.spec.source)
        # The thorough pass finds what other code adds to a module, and a decorator to its `__all__`.
        if bound is None or (thorough and not listed):
            return None
        if listed:
            names |= listed | bound if thorough else listed
        elif module not in seen:
            seen.add(module)
            names |= bound | program.finder.children(module.spec)
            waiting += ((module, inner) for inner in stars)
    return names

"""Which files are searched for code that adds to an object, and on which of their lines each word stands."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.library.interpreter.values import Module, Program
from doc_lsp.python import stdlib
from doc_lsp.python.finder import ModuleSpec

Places = dict[str, list[tuple[Module, int]]]

_NOT_IMPORTED = frozenset({"tests", "_tests", "test", "benchmarks", "examples"})
_TEST_MODULE = re.compile(r"\.(?:conftest|test_\w+)$")


def in_package(program: Program, package: str) -> Places:
    return _places(program, package, lambda: _importable(program, package))


def files_of(program: Program, package: str) -> Iterator[Path]:
    """Yield the source files of a package that a build may import."""
    for module in _importable(program, package):
        checkpoint()
        yield from filter(None, [module.spec.source])


def _importable(program: Program, package: str) -> Iterator[Module]:
    below = (n for n in program.finder.modules_below(package, _NOT_IMPORTED) if not _TEST_MODULE.search(n))
    return _modules(program, chain([package], below))


def on_the_way(program: Program, module: Module) -> Places:
    """Return the packages above a module, and the module."""
    parts = module.name.split(".")
    names = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return _places(program, module, lambda: _modules(program, names))


def in_conf(program: Program) -> Places:
    path = program.conf.path
    return _places(program, None, lambda: [Module(ModuleSpec("conf", path))] if path else [])


def plug_ins(program: Program, package: str) -> list[str]:
    """Return the other packages that a build imports, and that import this one."""

    def compute() -> list[str]:
        statement = rf"(?s)\n[ \t]*(?:import|from) +({re.escape(package)})\b.*"
        others = sorted(name for name in program.companions() - {package} if not stdlib.is_standard(name))
        return [
            name
            for name in others
            if any(program.files.findall(p, statement) for p in _upper_files(program, name))
        ]

    return program.memo.get(("plug-ins", package), compute, [])


def _upper_files(program: Program, package: str) -> Iterator[Path]:
    """Yield enough files to tell what a package builds on, without reading all of a large one."""
    if spec := program.finder.find(package):
        inner = (program.finder.find(f"{package}.{name}") for name in sorted(program.finder.children(spec)))
        yield from (module.source for module in (spec, *inner) if module and module.source)


def _places(program: Program, key: Hashable, modules: Callable[[], Iterable[Module]]) -> Places:
    def compute() -> Places:
        places: Places = {}
        for module in modules():
            found = program.files.patch_lines(module.spec.source) if module.spec.source else {}
            for word, lines in found.items():
                places.setdefault(word, []).extend((module, line) for line in lines)
        return places

    return program.memo.get(("places", key), compute, {})


def _modules(program: Program, names: Iterable[str]) -> Iterator[Module]:
    found = map(program.import_module, dict.fromkeys(names))
    return (module for module in found if isinstance(module, Module))

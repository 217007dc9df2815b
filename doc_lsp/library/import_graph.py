"""The imports that importing a module is sure to run, and the first of them that cannot succeed."""

import ast
import math
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.host import is_absent
from doc_lsp.library import import_hooks
from doc_lsp.library.interpreter import stubs
from doc_lsp.library.interpreter.memo import TooComplexError
from doc_lsp.library.interpreter.values import Module, Native, Program, Value
from doc_lsp.python import stdlib
from doc_lsp.python.import_search import TopLevel
from doc_lsp.python.parser import Fidelity


class FailureCause(Enum):
    NO_PACKAGE = auto()
    SIBLING = auto()
    """It names a module of its own package without a dot, as Python 2 allowed."""
    NO_SUBMODULE = auto()
    NO_NAME = auto()


@dataclass(frozen=True, slots=True)
class ImportFailure:
    path: Path
    line: int
    """It counts from 1."""
    cause: FailureCause
    module: str
    """The module that is not there, or that lacks the name."""
    name: str = ""


@dataclass(slots=True)
class _ModuleImports:
    """What the unconditional imports of one module come to."""

    imported: dict[str, int] = field(default_factory=dict)
    """The modules that are followed from here, each with the line that imports it."""
    failure: ImportFailure | None = None


class OutOfAllowanceError(Exception):
    """More modules must be read than `ImportGraph.allowance` lets."""


class ImportGraph:
    def __init__(self, program: Program, root: Path, own: Collection[str]) -> None:
        self._program = program
        self._root = root
        self._own = own
        self._nodes: dict[str, _ModuleImports] = {}
        self._facts = 0
        """All that it has read. Its questions share too much for each to be told apart."""
        self._sound: set[str] = set()
        self.allowance = math.inf
        """How many more modules may be read. A later question goes on from where one had to stop."""

    def failure(self, module: str) -> ImportFailure | None:
        """Return why a module cannot be imported. Imports are followed within the project's own packages."""
        tracker = self._program.tracker
        tracker.facts |= self._facts
        try:
            return self._search(module)
        finally:
            self._facts = tracker.facts

    def _search(self, start: str) -> ImportFailure | None:
        importers: dict[str, str | None] = dict.fromkeys(_with_parents(start))
        waiting, is_sound = list(importers), True
        for name in waiting:
            checkpoint()
            node = _ModuleImports() if name in self._sound else self._node(name)
            if node.failure and self._is_certain(node.failure, name, importers):
                return node.failure
            is_sound &= node.failure is None
            fresh = [other for other in node.imported if other not in importers]
            importers.update(dict.fromkeys(fresh, name))
            waiting += fresh
        self._sound.update(importers if is_sound else ())
        return None

    def _is_certain(self, failure: ImportFailure, name: str, importers: dict[str, str | None]) -> bool:
        """Return whether each import on the way is a statement, and nothing may supply what is absent."""
        program, chain = self._program, [name]
        while importer := importers[chain[-1]]:
            if not self._is_statement(importer, self._nodes[importer].imported[chain[-1]]):
                return False
            chain.append(importer)
        if failure.cause is FailureCause.NO_NAME:
            package = name.partition(".")[0]
            is_own = failure.module.partition(".")[0] == package
            return is_own or not import_hooks.may_be_assigned(program, failure.name, package)
        run = (program.import_module(other) for each in chain for other in _with_parents(each))
        if any(isinstance(m, Module) and import_hooks.is_prepared(program, m, self._own) for m in run):
            return False
        packages = {other.partition(".")[0] for other in (*importers, failure.module)}
        return not any(import_hooks.package_changes_imports(program, package) for package in sorted(packages))

    def _is_statement(self, name: str, line: int) -> bool:
        module = self._program.import_module(name)
        frame = self._program.module_frame(module) if isinstance(module, Module) else None
        if frame is None or frame.file.fidelity is not Fidelity.EXACT:
            return False
        frame.file.read_all()
        return any(isinstance(s, ast.Import | ast.ImportFrom) for s in frame.file.statements_at(line)[:1])

    def _node(self, name: str) -> _ModuleImports:
        if name not in self._nodes:
            if self.allowance <= 0:
                raise OutOfAllowanceError
            self.allowance -= 1
            module = None if self._is_mocked(name) else self._program.import_module(name)
            self._nodes[name] = self._read(module) if isinstance(module, Module) else _ModuleImports()
        return self._nodes[name]

    def _read(self, module: Module) -> _ModuleImports:
        node, path = _ModuleImports(), module.spec.source
        for line, source in self._top_level(module).imports:
            target = source.absolute(module.spec.parent)
            if path is None or target is None:
                continue
            failure = self._fault(
                module, ImportFailure(path, line, FailureCause.NO_NAME, target, source.name or "")
            )
            if failure and self._is_statement(module.name, line):
                node.failure = failure
                break
            for name in self._followed(module, target, source.name):
                node.imported.setdefault(name, line)
        return node

    def _followed(self, importer: Module, target: str, name: str | None) -> Iterator[str]:
        if target.partition(".")[0] not in self._own:
            return
        yield from _with_parents(target)
        package = self._program.import_module(target)
        if not (name and isinstance(package, Module) and self._program.finder.find(f"{target}.{name}")):
            return
        # A package that has an attribute of that name does not import its submodule.
        if package is importer or not self._may_bind(package, name):
            yield f"{target}.{name}"

    def _may_bind(self, package: Module, name: str) -> bool:
        path = package.spec.source
        return bool(path and self._program.files.findall(path, rf"\b{name}\b|import \*|__getattr__"))

    def _top_level(self, module: Module) -> TopLevel:
        program, path = self._program, module.spec.source
        return program.files.top_level(path) if path else TopLevel((), frozenset())

    def _is_mocked(self, name: str) -> bool:
        conf = self._program.conf
        lists = (conf.autodoc_mock_imports, conf.autosummary_mock_imports, conf.replaced_modules)
        return any(names.covers(name) for names in lists)

    def _fault(self, importer: Module, asked: ImportFailure) -> ImportFailure | None:
        """Return how an import fails. `asked` says what it imports."""
        parent: Value | None = None
        for name in _with_parents(asked.module):
            if self._is_mocked(name):
                return None
            module = self._program.import_module(name)
            if module is None or (parent is None and self._is_unavailable(name)):
                cause = self._cause_of_absence(importer, name, parent)
                return cause and replace(asked, cause=cause, module=name, name="")
            parent = module
        # An installed package is taken to agree with itself, which spares reading it.
        is_checked = importer.package in self._own and asked.name not in ("", "*")
        is_checked = is_checked and not self._is_mocked(f"{asked.module}.{asked.name}")
        return asked if is_checked and parent and self._lacks(parent, asked.name) else None

    def _is_unavailable(self, name: str) -> bool:
        """Return whether a standard module is for another platform, or gone from the project's Python."""
        if name in stdlib.WINDOWS_ONLY:
            return sys.platform != "win32"
        is_gone = self._program.version >= stdlib.REMOVED_IN.get(name, (math.inf,))
        return is_gone and self._program.finder.find(name) is None

    def _cause_of_absence(self, importer: Module, name: str, parent: Value | None) -> FailureCause | None:
        program, last = self._program, name.rpartition(".")[2]
        if parent is None:
            if self._is_unavailable(name):
                return FailureCause.NO_PACKAGE
            if (
                stdlib.is_standard(name)
                or name.startswith("_")
                or stdlib.typeshed_stub(name, program.version)
            ):
                return None
            if not is_absent(program.finder, name) or self._is_beside_conf(name):
                return None
            is_sibling = program.finder.find(f"{importer.spec.parent}.{name}")
            return FailureCause.SIBLING if is_sibling else FailureCause.NO_PACKAGE
        if not isinstance(parent, Module) or stdlib.is_standard(name) or not self._lacks(parent, last):
            return None
        # A namespace package can have portions that an import hook supplies.
        return (
            None
            if parent.spec.is_namespace and parent.package not in self._own
            else FailureCause.NO_SUBMODULE
        )

    def _is_beside_conf(self, name: str) -> bool:
        """Return whether it is where `python -m sphinx` finds it when it is run among the docs."""
        conf, disk = self._program.conf, self._program.disk
        folders = (conf.path.parent, conf.path.parent.parent) if conf.path else ()
        return any({name, f"{name}.py"} & disk.listing(folder).keys() for folder in folders)

    def _lacks(self, module: Value, name: str) -> bool:
        program = self._program
        if isinstance(module, Module):
            if program.finder.find(f"{module.name}.{name}") or self._seems_to_have(module, name, set()):
                return False
        elif not isinstance(module, Native):
            return False
        program.memo.renew_budget()
        try:
            if program.attribute(module, name) or program.attribute(module, name, True):
                return False
            return not (isinstance(module, Module) and self._may_gain(module, name))
        except (TooComplexError, RecursionError):
            return False

    def _seems_to_have(self, module: Module, name: str, seen: set[Module]) -> bool:
        """Return whether the text shows the name, which spares parsing the module for nearly every import."""
        top_level = self._top_level(module)
        if name in top_level.names or module.spec.source is None:
            return not module.spec.is_namespace
        seen.add(module)
        stars = (source.absolute(module.spec.parent) for _, source in top_level.imports if source.name == "*")
        others = (self._program.import_module(star) for star in stars if star)
        if any(
            isinstance(m, Module) and m not in seen and self._seems_to_have(m, name, seen) for m in others
        ):
            return True
        indented = rf"\n[ \t]+(?:{name}\b *[,=\n]|from .* import .*\b{name}\b)"
        return bool(self._program.files.findall(module.spec.source, indented))

    def _may_gain(self, module: Module, name: str) -> bool:
        """Return whether it may have a name for a while, on another machine, or once it is built."""
        program, frame = self._program, self._program.module_frame(module)
        if frame and name in frame.scope.bindings:
            return True
        if module.spec.folders and import_hooks.may_be_built(program, name, module, self._root):
            return True
        return any(binary.may_hold(name) for binary in stubs.package_binaries(program, module))


def _with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]

"""Running `conf.py`, and the modules that it takes settings from."""

import ast
import contextlib
import re
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import Any

from doc_lsp.config.evaluator import containers
from doc_lsp.config.evaluator.files import Files
from doc_lsp.config.evaluator.functions import CONSTANTS, FUNCTIONS
from doc_lsp.config.evaluator.relevance import relevant_statements
from doc_lsp.config.evaluator.state import (
    ConfFrame,
    ConfFunction,
    ConfModule,
    Namespace,
    StepLimitError,
    UnreachableError,
)
from doc_lsp.config.evaluator.statements import Statements
from doc_lsp.config.evaluator.values import (
    MAX_SIZE,
    MORE,
    UNKNOWN,
    Imported,
    Maybe,
    VersionInfo,
    for_each,
    is_known,
    items,
    options,
    present,
    size_of,
    table,
)
from doc_lsp.config.host import Host, is_absent
from doc_lsp.python import stdlib
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.parser import Fidelity
from doc_lsp.python.source import SourceFile

_MAX_FILES = 30
_MAX_HOPS = 10
_WRITER = re.compile(
    r"subprocess\.|shutil\.|runpy\.|urllib\.|os\.(?:system|popen|re[np]|symlink)|.*(?:install|\.main$|meta_path)"
)
_ENVIRONMENT = Maybe(UNKNOWN)
"""In `sys.path`, the environment's own entries."""


class ConfValues(Statements):
    def __init__(self, host: Host, source: SourceFile, wanted: Collection[str]) -> None:
        """Evaluate a conf.py. Other files are read only as far as the `wanted` names depend on them."""
        self._conf = ConfModule(source.path, "", {"__file__": str(source.path)}, source.lines, is_own=True)
        super().__init__(self._conf)
        self._host, self._wanted = host, wanted
        self._modules: dict[str, ConfModule | None] = {}
        self._hops = 0
        self.files = Files(host.disk, source.path.parent, self._readable_folders)
        self.sys_path, self.replaced_modules = [_ENVIRONMENT], []
        self.effects, self.runs_text = set(), False
        self.imports: set[str] = set()
        """The modules that it may import."""
        self.unparsed = source.path if source.fidelity is Fidelity.PARTIAL else None
        self._run_module(self._conf, source, wanted)
        self.names: Namespace = self._conf.names
        try:
            self._finish()
        except (StepLimitError, RecursionError):
            containers.forget(self.names)

    @property
    def complete(self) -> bool:
        """Return False if code that we could not read may have set any name."""
        return UNKNOWN not in self.names

    @property
    def may_write(self) -> bool:
        """Return whether it does something, such as starting a program, that may write any file."""
        return any(map(_WRITER.match, self.effects))

    def shared_modules(self) -> list[str]:
        """Return the modules that are a part of conf.py, such as the one that its `setup` comes from."""
        setups = options(present(self.names.get("setup")))
        homes = [setup.frame.module for setup in setups if isinstance(setup, ConfFunction)]
        return [
            name for name, module in self._modules.items() if module and (module.is_own or module in homes)
        ]

    def search_path(self) -> tuple[list[Path], list[Path], bool]:
        """Return the folders before and after the environment's, and whether they are all of them."""
        entries = [option for item in self.sys_path for option in options(present(item))]
        known = [self.files.from_conf(e) if isinstance(e, str | PurePath) else None for e in entries]
        own = self.sys_path.index(_ENVIRONMENT) if _ENVIRONMENT in self.sys_path else len(self.sys_path)
        at = sum(len(options(present(item))) for item in self.sys_path[:own])
        before, after = known[:at], known[at + 1 :]
        return list(filter(None, before)), list(filter(None, after)), None not in (*before, *after)

    def _finish(self) -> None:
        self.is_relevant = True
        for name in filter(self.names.__contains__, self._wanted):
            value = for_each(
                lambda v: self.imported(v.name) if isinstance(v, Imported) else v, self._get(name)
            )
            value = value if size_of(value) <= MAX_SIZE else UNKNOWN
            self.names[name] = Maybe(value) if isinstance(self.names[name], Maybe) else value
        for module in (self._conf, *self._modules.values()):
            if module and module.is_own:
                self._distrust_uncalled(module)

    def _get(self, name: str) -> Any:
        return present(self.names[name])

    def _distrust_uncalled(self, module: ConfModule) -> None:
        """Allow for the functions, such as `setup`, that other code may call."""
        for function in list(module.functions):
            if not function.was_called:
                self.distrust(function.node, function.frame)

    def _readable_folders(self) -> list[Path]:
        if not self.is_relevant or self.may_write:
            return []
        environment = self._host.environment()
        return [self._host.root, *(environment.sites.folders if environment else ())]

    def _finder(self) -> Finder:
        self.spend(len(self.sys_path))
        before, after, _ = self.search_path()
        # Sphinx does not search conf.py's folder, but `make` and `python -m sphinx` are often run there.
        return self._host.finder(before, [*after, self._conf.path.parent])

    def _find(self, module: str) -> ModuleSpec | None:
        return None if _is_built_in(module) else self._finder().find(module)

    def _run_module(self, module: ConfModule, source: SourceFile, wanted: Collection[str]) -> None:
        try:
            module.relevant = relevant_statements(source.tree, wanted)
            for statement in source.tree.body:
                # What follows a failure is read too, since the author is about to mend that.
                with contextlib.suppress(UnreachableError):
                    self.run([statement])
        except (StepLimitError, RecursionError):
            containers.forget(module.names)
        if source.fidelity is Fidelity.PARTIAL:
            module.names[UNKNOWN], module.is_parsed = UNKNOWN, False

    def _load(self, name: str, is_own: bool, wanted: Collection[str] = ()) -> ConfModule | None:
        if name in self._modules or len(self._modules) >= _MAX_FILES or not (spec := self._find(name)):
            return self._modules.get(name)
        if spec.source is None or spec.source == self._conf.path:
            return None
        source = self._host.sources.get(self._host.disk, spec.source)
        names = {"__file__": str(spec.source), "__name__": name}
        package = name if spec.folders else name.rpartition(".")[0]
        module = self._modules[name] = ConfModule(spec.source, package, names, source.lines, is_own)
        effects, path, replaced = set(self.effects), list(self.sys_path), list(self.replaced_modules)
        with self.afresh(), self.inside(ConfFrame(module, names)):
            self._run_module(module, source, [*self._wanted, *wanted])
        if not is_own:
            self._distrust_uncalled(module)
            self.effects, self.sys_path[:], self.replaced_modules = effects, path, replaced
            # An empty table in a library is most often one that its other modules fill.
            for value in names.values():
                if isinstance(value, list | dict) and not value:
                    containers.forget(value)
        return module

    def namespace_of(self, module: str) -> Any:
        found = self._load(module, is_own=False) if self.is_relevant else None
        return found.names if found else UNKNOWN

    def imported(self, name: str) -> Any:
        module, _, last = name.rpartition(".")
        if _is_built_in(name):
            return self._standard(name)
        if name in self.effects:
            return Imported(name)  # conf.py has assigned to it.
        if last == "__name__" and module in self.imports:
            return module
        if not (self.is_relevant or module in self._modules) or "version" in last.lower():
            return Imported(name)
        if last in ("__file__", "__path__") and (spec := self._find(module)):
            place = [str(folder) for folder in spec.folders] if last == "__path__" else None
            return place or (str(spec.source) if spec.source and last == "__file__" else UNKNOWN)
        if last == "__dict__":
            return self.namespace_of(module)
        is_submodule = module not in self._modules and self._find(name) is not None
        found = None if is_submodule or not module else self._load(module, is_own=False, wanted=[last])
        value = found.names.get(last, UNKNOWN) if found else UNKNOWN
        if isinstance(value, Maybe) and not isinstance(value.value, list | dict | Imported):
            return UNKNOWN
        if isinstance(value := present(value), Imported) and value.name != name and self._hops < _MAX_HOPS:
            self._hops += 1
            try:
                return self.imported(value.name)
            finally:
                self._hops -= 1
        return Imported(name) if value is UNKNOWN else value

    def _standard(self, name: str) -> Any:
        if name == "sys.version_info" and (environment := self._host.environment()):
            return VersionInfo(*environment.version)
        return self.sys_path if name == "sys.path" else CONSTANTS.get(name, Imported(name))

    def run_import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                self._import(alias.name)
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self.bind(alias.asname or name, Imported(name))
            return
        above = self.frame.module.package.split(".")
        start = above[: max(len(above) - node.level + 1, 0)] if node.level else []
        module = ".".join(filter(None, (*start, node.module)))
        self._import(module)
        # A name is looked for when it is used, if it ever is.
        self.is_relevant = False
        for alias in node.names:
            if alias.name == "*":
                self._import_all(module)
            else:
                self._read_if_local(name := f"{module}.{alias.name}")
                self.bind(alias.asname or alias.name, self.imported(name) if module else UNKNOWN)

    def _import(self, module: str) -> None:
        if self.frame.module.is_own:
            self.imports.add(module)
        self._read_if_local(module)

    def _read_if_local(self, module: str) -> None:
        """Read a file in conf.py's folder or below. One further off is most often the library itself."""
        if _is_built_in(module) or not self.frame.module.is_own:
            return
        top = self._conf.path.parent
        before, after, _ = self.search_path()
        files = (folder / f"{module.replace('.', '/')}.py" for folder in (*before, *after, top))
        if any(file.is_relative_to(top) and self._host.disk.exists(file) for file in files):
            self._load(module, is_own=True, wanted=self._used_names())

    def _used_names(self) -> list[str]:
        """Return the names that the importing file's relevant statements use, and so may get from another."""
        nodes = (node for statement in self.frame.module.relevant for node in ast.walk(statement))
        return [getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes]

    def _import_all(self, name: str) -> None:
        """Take in a module's names. Projects often share settings as `from base_conf import *`."""
        if _is_built_in(name):
            for known in (*FUNCTIONS, *CONSTANTS, *self.files.functions, "sys.path"):
                if known.rpartition(".")[0] == name:
                    self.bind(known.rpartition(".")[2], Imported(known))
            return
        is_own = self.frame.module.is_own
        module = self._load(name, is_own, self._used_names())
        names = table(module.names if module else UNKNOWN)
        if module and is_own and not module.is_parsed:
            self.unparsed = module.path
        listed = [present(item) for item in items(present(names.get("__all__", [MORE])))]
        if UNKNOWN in names:
            self.frame.names[UNKNOWN] = UNKNOWN
        for key, value in list(names.items()):
            if isinstance(key, str) and (key in listed or not (is_known(listed) or key.startswith("_"))):
                self.bind(key, value)

    def cannot_import(self, node: ast.Import | ast.ImportFrom) -> bool:
        module = node.names[0].name if isinstance(node, ast.Import) else "" if node.level else node.module
        is_clear = self.search_path()[2] and not self.replaced_modules and self.frame.module.is_own
        return bool(module and is_clear and not _is_built_in(module) and is_absent(self._finder(), module))


def _is_built_in(name: str) -> bool:
    """Return whether a module is one that sets nothing for a project, and so is never read."""
    return name.partition(".")[0] in ("", "sphinx", "docutils") or stdlib.is_standard(name)

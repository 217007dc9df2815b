"""The ways in which a module that we cannot find may be there for a build all the same."""

import ast
import re
from collections.abc import Collection
from pathlib import Path

from doc_lsp.library.interpreter import reach
from doc_lsp.library.interpreter.values import Module, Program
from doc_lsp.python import stdlib
from doc_lsp.python.finder import ModuleSpec
from doc_lsp.python.scope import Import

_FINDERS = r"meta_path|path_hooks|\b__import__ *=|__path__ *(?:\+?=|\[:|\.(?:append|extend|insert))"
_PATH = (
    r"sys\.path(?:\.(?:append|extend|insert)|(?:\[.*\])? *\+?=(?!=))|= *sys\.path *\n|addsitedir"
    r"|from sys import .*\b(?:path|modules)\b"
)
_MODULES = r"sys\.modules(?:\[(?!__name__\]).*\] *=(?!=)|\.update|\.setdefault|\.__setitem__|['\"]?,)"
_CHANGES_SEARCH = re.compile(f"{_FINDERS}|{_PATH}")
_ADDS_MODULES = re.compile(f"{_FINDERS}|{_MODULES}")
_CHANGES_IMPORTS = f"{_FINDERS}|{_PATH}|{_MODULES}"
# A program may install or generate a module. Git is only asked about the version.
_RUNS_CODE = re.compile(r"(?:subprocess\.\w+|os\.system|check_call|run_path|\bexec)\((?![\s\[('\"]*git\b)")
_BUILD_FILES = (
    ".gitignore CMakeLists.txt Cargo.toml Makefile build.py hatch_build.py meson.build pyproject.toml "
    "setup.cfg setup.py"
).split()


def changes_imports(text: str) -> bool:
    return bool(re.search(_CHANGES_IMPORTS, text))


def conf_changes_imports(program: Program, own: Collection[str]) -> bool:
    """Return whether conf.py may supply modules by other means than its changes to `sys.path`."""
    conf = program.conf
    text = program.disk.read_text(conf.path) if conf.path else ""
    if _ADDS_MODULES.search(text) or _RUNS_CODE.search(text):
        return True
    return conf.prepares_imports and is_prepared(program, Module(ModuleSpec("conf", conf.path)), own)


def package_changes_imports(program: Program, package: str) -> bool:
    """Return whether any module of a package may. Autodoc can have imported it for another page."""

    def compute() -> bool:
        files = (path for path in reach.files_of(program, package) if path.name != "__main__.py")
        return any(program.files.findall(path, _CHANGES_IMPORTS) for path in files)

    return program.memo.get(("changes imports", package), compute, True)


def may_be_assigned(program: Program, name: str, package: str) -> bool:
    """Return whether a package or conf.py may put a name back into the library that has dropped it."""
    pattern = rf"""\.{name} *=(?!=)|setattr\((?!self\b|cls\b)|["']{name}["']"""
    files = (*filter(None, [program.conf.path]), *reach.files_of(program, package))
    return any(program.files.findall(path, pattern) for path in files)


def is_prepared(program: Program, module: Module, own: Collection[str]) -> bool:
    """Return whether a module imports or calls another package that may change how modules are found."""
    frame = program.module_frame(module)
    bindings = frame.scope.bindings if frame else {}
    calls = (step.value for step in (frame.scope.steps if frame else ()) if step.discarded)
    called = {node.id for call in calls for node in ast.walk(call) if isinstance(node, ast.Name)}
    for binding in (binding for group in bindings.values() for binding in group):
        if not isinstance(source := binding.source, Import) or source.level:
            continue
        package = source.module.partition(".")[0]
        other = None if package in own or stdlib.is_standard(package) else program.import_module(package)
        if isinstance(other, Module):
            text = program.disk.read_text(other.spec.source) if other.spec.source else None
            if binding.name in called or text is None or _CHANGES_SEARCH.search(text):
                return True
    return False


def may_be_built(program: Program, name: str, package: Module, root: Path) -> bool:
    """Return whether building a package may write or compile a submodule that its source tree lacks."""
    if name.startswith(("_", "ui_")) or name.endswith(("_pb2", "_grpc", "_rc", "_ui")) or "version" in name:
        return True
    folders = package.spec.folders
    if any(file.startswith(f"{name}.") for folder in folders for file in program.disk.listing(folder)):
        return True
    above = (
        parent for folder in folders for parent in (folder, *folder.parents) if parent.is_relative_to(root)
    )
    texts = (program.disk.read_text(folder / file) for folder in above for file in _BUILD_FILES)
    return any(re.search(rf"\b{re.escape(name)}\b", text) for text in texts)

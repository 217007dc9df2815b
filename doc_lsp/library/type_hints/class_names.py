"""The full name under which autodoc prints a class: its `__module__` and its `__qualname__`."""

import ast
import re

from doc_lsp.library.autodoc_object import canonical_name
from doc_lsp.library.interpreter.values import Class, Module, Program
from doc_lsp.python import stdlib

_MOVES_CLASSES = re.compile(r"__module__\W{0,3}[=,]|set_module|fixup_module|export_public")
# Sphinx has a table of public names for these, which grows with each version.
_RENAMED = re.compile(r"(?:.*\.)?_|builtins\.|json\.|multiprocessing\.context\.")


def class_name(program: Program, cls: Class) -> str | None:
    """Return the name, or None if code may change it."""
    module, name = cls.frame.module, canonical_name(cls)
    if "<locals>" in name:
        return None
    if stdlib.is_standard(module.package):
        return None if cls.frame.file.is_stub else standard_name(name)
    package = program.import_module(module.package)
    if not (isinstance(package, Module) and _may_be_moved(program, cls)):
        return name
    # Whoever moves a class moves it to where it is exported.
    is_exported = program.values_of(program.attribute(package, cls.node.name)) == (cls,)
    return (
        f"{package.name}.{cls.node.name}" if is_exported and isinstance(cls.frame.node, ast.Module) else None
    )


def standard_name(name: str) -> str | None:
    return None if _RENAMED.match(name) else name


def _may_be_moved(program: Program, cls: Class) -> bool:
    parts = cls.frame.module.name.split(".")
    modules = (program.import_module(".".join(parts[:end])) for end in range(1, len(parts) + 1))
    frames = (program.module_frame(module) for module in modules if isinstance(module, Module))
    return cls.frame.file.is_stub or any(
        frame.file.findall(_MOVES_CLASSES.pattern) for frame in frames if frame
    )

"""A directive or role that an extension adds, as far as its class or function describes it."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from doc_lsp.sources.extensions.bindings import Binding, Element, Site
from doc_lsp.sources.extensions.code import ANY, Code
from doc_lsp.symbols import Location


@dataclass(frozen=True, slots=True)
class Description:
    docstring: str = ""
    location: Location | None = None
    options: tuple[str, ...] = ()
    has_other_options: bool = True


@dataclass(frozen=True, slots=True)
class Addition:
    extension: str
    describe: Callable[[], Description] = Description
    """Put off, since it may have to read further modules."""


def describe(code: Code, implementation: Binding) -> Description:
    origins = code.origins(implementation)
    if isinstance(origin := origins[0], Site) and isinstance(origin.node, ast.Call):
        origins = code.origins(Site(origin.node.func, origin.block))
    match origins:
        case [Site(ast.FunctionDef() as node, block)]:
            return Description(ast.get_docstring(node) or "", block.module.file.location(node, node.name))
        case [Site(ast.ClassDef() as node, block) as cls]:
            tables = code.attribute(cls, "option_spec")
            keys = (
                code.strings(Element(table, None)) if isinstance(table, Site) else [ANY] for table in tables
            )
            names = [name for names in keys for name in names]
            options = tuple(name for name in names if ANY not in name)
            # Without any option, docutils looks for none.
            is_open = not options or len(options) < len(names) or bool(node.decorator_list or node.keywords)
            location = block.module.file.location(node, node.name)
            return Description(ast.get_docstring(node) or "", location, options, is_open)
    return Description()

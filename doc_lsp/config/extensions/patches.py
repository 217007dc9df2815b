"""The sections of a docstring that code makes napoleon or numpydoc treat in a way of its own."""

import ast
import re
from collections.abc import Iterator

from doc_lsp.config.extensions.bindings import ExtensionModule, ScopedNode
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.reach import imported_names
from doc_lsp.targets import ANY

_PATCHED = re.compile(r"(?:sphinx\.ext\.napoleon|numpydoc)\.(?:\w+\.)*(\w+)")
_ONE_SECTION = re.compile(r"_parse_(\w+?)s?_section|_str_(warning|see_also|reference|example)s?")
_TABLES = ("sections", "_sections")
_ENTRY_POINTS = ("__init__", "_parse", "_load_custom_sections")
_OTHER_TITLES = {
    "parameter": "args|arguments|param(eter)?s",
    "keyword_argument": "keyword arg(ument)?s",
    "_str_member_list": "methods",
    "_lookup_annotation": "attributes",
}
_ANY_TITLE = ".*"


def patched_titles(code: ExtensionCode, module: ExtensionModule) -> Iterator[str]:
    """Yield a pattern for the titles, in lower case, of the sections that each patch in a module concerns."""
    patched = list(_patched(code, module))
    added = [
        _ANY_TITLE if ANY in title else re.escape(title.lower())
        for node, block in (module.sites if patched else ())
        if isinstance(node, ast.Subscript) and _is_table_entry(node)
        for title in code.strings(ScopedNode(node.slice, block))
    ]
    yield from added
    for name in patched:
        if match := _ONE_SECTION.fullmatch(name):
            word = match[1] or match[2]
            yield _OTHER_TITLES.get(word, f"{word.replace('_', ' ')}s?")
        elif not (added and name in (*_ENTRY_POINTS, *_TABLES)):
            yield _OTHER_TITLES.get(name, _ANY_TITLE)


def _is_table_entry(node: ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Store) and getattr(node.value, "attr", "") in _TABLES


def _patched(code: ExtensionCode, module: ExtensionModule) -> Iterator[str]:
    """Yield the last part of each name in the two extensions that a module assigns or adds to."""
    for node, block in module.sites:
        match node:
            case ast.Attribute(_, name, ast.Store()) if "patched" in name or "orig" in name:
                # It only keeps the method that another patch replaces.
                names = []
            case ast.Attribute(_, _, ast.Store()):
                names = imported_names(ScopedNode(node, block))
            case ast.Subscript(table, _, ast.Store()) | ast.Attribute(table, "update" | "setdefault"):
                names = imported_names(ScopedNode(table, block))
            case ast.Call(ast.Name("setattr"), [owner, key, _]):
                keys = [text.replace(ANY, "_") for text in code.strings(ScopedNode(key, block))]
                names = [
                    f"{name}.{text}" for name in imported_names(ScopedNode(owner, block)) for text in keys
                ]
            case _:
                names = []
        yield from (match[1] for name in names if (match := _PATCHED.fullmatch(name)))

"""Run in a project's environment and docs folder: write its public objects, and which the build describes.

Usage: imported_api.py PACKAGE OUT.json. It uses nothing of doc-lsp, and takes every fact from live objects.
"""

import ast
import contextlib
import importlib
import inspect
import json
import pkgutil
import re
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import PycodeError
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.inventory import InventoryFile

LEFT_OUT = re.compile(r"_.*|tests?|test_.*|conftest|setup|vendor|vendored|externals?")
PACKAGE, OUT = sys.argv[1:]


def inventory():
    """Return the Python names in objects.inv. It is whole once the pages are read, so none is written."""
    with tempfile.TemporaryDirectory() as out, patch_docutils("."), docutils_namespace():
        app = Sphinx(".", ".", out, f"{out}/doctrees", "html", status=None, warning=None)
        app.builder.read()
        app.builder.dump_inventory()
        with open(f"{out}/objects.inv", "rb") as file:
            found = InventoryFile.load(file, "", lambda *parts: "")
    return {name for type, names in found.items() if type.startswith("py:") for name in names}


def modules(name):
    try:
        module = importlib.import_module(name)
    except BaseException as error:
        print(f"{name} cannot be imported: {error!r}", file=sys.stderr)
        return
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if not LEFT_OUT.fullmatch(inner.name):
            yield from modules(f"{name}.{inner.name}")


def commented(module, owner=""):
    try:
        return {name for scope, name in ModuleAnalyzer.for_module(module).find_attr_docs() if scope == owner}
    except PycodeError:
        return set()


def unwrapped(value):
    return value.__func__ if isinstance(value, staticmethod | classmethod) else value


def is_definition(value):
    is_wrapper = callable(value) and hasattr(value, "__wrapped__")
    is_class = inspect.isclass(value) and not hasattr(value, "__origin__")
    is_property = isinstance(value, property | cached_property)
    return is_class or is_property or is_wrapper or inspect.isfunction(value) or inspect.isbuiltin(value)


def home(value):
    value = value.func if isinstance(value, cached_property) else value
    return getattr(value, "__module__", None) or "" if is_definition(value) else ""


def is_own(module_name):
    return module_name.partition(".")[0] == PACKAGE


def is_hidden(value):
    return is_definition(value) and ":meta private:" in (value.__doc__ or "")


def imported_names(module):
    """Return the names that a module imports, and those of them that it means to export."""
    imported, exported = set(), set()
    with contextlib.suppress(OSError, TypeError):
        nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        for node in set(nodes).difference(*map(ast.walk, functions)):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                names = {alias.asname or alias.name}
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), module.__package__
                )
                if alias.name == "*" and source in sys.modules:
                    names = set(getattr(sys.modules[source], "__all__", vars(sys.modules[source])))
                imported |= names
                is_passed_on = source.startswith(f"{module.__name__}.") or not names & used
                is_meant = (hasattr(module, "__path__") and is_passed_on) or alias.name in ("*", alias.asname)
                exported |= names if is_meant and is_own(source) else set()
    return imported, exported


def public_names(module):
    if hasattr(module, "__all__"):
        return [name for name in module.__all__ if not name.endswith("__") and hasattr(module, name)]
    (imported, exported), noted = imported_names(module), commented(module.__name__)
    return [
        name
        for name, value in vars(module).items()
        if name[0] != "_"
        and (name in exported if name in imported else is_definition(value) or name in noted)
    ]


def is_own_member(name, value):
    """Return whether it is a method, property or nested class. Another name for a class is a variable."""
    is_alias = inspect.isclass(value) and value.__name__ != name
    return is_definition(value) and not is_alias and is_own(home(value) or PACKAGE)


def key(owner, name):
    """Return what is equal for all the names of one object. Two variables can have one value."""
    if inspect.isclass(owner):
        owner = next((base for base in owner.__mro__ if name in vars(base)), owner)
        value = unwrapped(vars(owner).get(name))
        return (id(value), "") if is_own_member(name, value) else (id(owner), name)
    value = getattr(owner, name, None)
    return id(value), "" if is_definition(value) else name


def members(cls):
    seen = set()
    for base in cls.__mro__:
        noted = commented(base.__module__, base.__qualname__) if is_own(base.__module__) else set()
        for name in sorted({*vars(base), *noted} - seen):
            seen.add(name)
            value = unwrapped(vars(base).get(name))
            is_member = name in noted or is_own_member(name, value)
            if name[0] != "_" and is_member and is_own(base.__module__) and not is_hidden(value):
                yield name, value


def described(names):
    for name in names:
        *owner, last = name.split(".")
        with contextlib.suppress(Exception):
            yield key(pkgutil.resolve_name(".".join(owner)), last)


def main():
    documented, objects = set(described(inventory())), {}

    def add(owner, path, name, value):
        found = objects.setdefault(
            key(owner, name), {"names": [], "documented": key(owner, name) in documented}
        )
        found["names"].append(f"{path}.{name}")
        if found["documented"] and inspect.isclass(value) and path.count(".") < 8:
            for member, inner in members(value):
                add(value, f"{path}.{name}", member, inner)

    for module in list(modules(PACKAGE)):
        for name in public_names(module):
            value = getattr(module, name)
            if not (inspect.ismodule(value) or is_hidden(value)) and is_own(home(value) or PACKAGE):
                add(module, module.__name__, name, value)
    Path(OUT).write_text(json.dumps(list(objects.values())))


main()

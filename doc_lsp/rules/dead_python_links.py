"""Why a link to a Python object leads nowhere, in words."""

import re

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Definition
from doc_lsp.outcomes import Missing
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.python import stdlib
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.meant_objects import defining_name, meant_object, other_names
from doc_lsp.resolve.names import is_nowhere, is_other_project, python_object
from doc_lsp.resolve.prose_types import is_prose, is_remark
from doc_lsp.targets import PYTHON, Target


def problem(page: Page, xref: Xref) -> str | None:
    """Return a sentence without its full stop, or None if there is no more to say than that it is dead."""
    name = " ".join(xref.name.split())
    if xref.is_type and re.fullmatch(r"[~.][\w.]+", name):
        return f"In a field, Sphinx takes the '{name[0]}' as part of the name '{name}'"
    if is_remark(xref):
        return f"'{name}' is not a type, but Sphinx links it as one"
    if is_prose(xref):
        return f"'{name}' is not the name of a type"
    if found := meant_object(page, xref):
        return _of_existing(page, xref, found)
    outcome = python_object(page, xref)
    if isinstance(outcome, Missing) and re.fullmatch(r"[\w.]+", name):
        if outcome.cause.index > 0:
            return f"'{'.'.join(outcome.cause.route.path[: outcome.cause.depth + 1])}' does not exist"
        if xref.is_python and is_nowhere(page, xref):
            return f"'{name}' does not exist in '{'.'.join(xref.scope.module)}'"
    return _of_foreign(page, xref, name) if "." in name else None


def _of_existing(page: Page, xref: Xref, found: Definition) -> str:
    name = ".".join(found.route.path)
    is_reached = name in (".".join((*prefix, xref.name)) for prefix in ((), *xref.scope.prefixes))
    if is_reached and (documented := target_index(page.project).find(PYTHON, name)):
        return _of_other_type(xref, documented[0])
    if other := next((other for other in other_names(page, found) if other != xref.name), None):
        return f"'{xref.name}' is documented as '{other}'"
    spellings = (name, defining_name(page, found), *([xref.name] if "." in xref.name else []))
    if foreign := next(filter(None, (_of_foreign(page, xref, each) for each in spellings)), None):
        return foreign
    if _is_private(found.route.path[-1]):
        return f"'{name}' is private, and no page documents it"
    return f"'{name}' exists, but no page documents it"


def _of_other_type(xref: Xref, target: Target) -> str:
    finder = "The link of a type" if xref.is_type else "This role"
    return f"{finder} does not find the {target.type.removeprefix('py:')} '{target.name}'"


def _of_foreign(page: Page, xref: Xref, name: str) -> str | None:
    """Return why no inventory has a full name, if it is another project's."""
    sites, parts = inventories(page.project), name.split(".")
    if not is_other_project(page.project, parts[0]):
        return None
    if name == xref.name and isinstance(published := sites.look_up("py:obj", name), Target):
        return _of_other_type(xref, published)
    owner = "Python" if stdlib.is_standard(parts[0]) else f"the package '{parts[0]}'"
    if any(map(_is_private, parts)):
        return f"'{name}' is private to {owner}, and no inventory has it"
    if sites.publishes(parts[0]):
        return f"The inventory of {owner} does not have '{name}'"
    return f"'{name}' belongs to {owner}, for which intersphinx has no inventory"


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")

"""The full names that a link may mean, and what the library has under them."""

import re

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Outcome, Route
from doc_lsp.outcomes import Missing
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import TYPES, Xref
from doc_lsp.project.documents import absolute_name
from doc_lsp.project.ownership import is_third_party
from doc_lsp.project.project import Project
from doc_lsp.python import stdlib
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.targets import DOCUMENT, LABEL, NAMESPACES, OPTION, PYTHON, namespace_of


def namespaces(xref: Xref) -> tuple[str, ...]:
    """Return where a role looks."""
    if xref.role == "any":
        return (PYTHON, *(namespace for namespace in NAMESPACES if namespace != PYTHON))
    return (namespace_of(TYPES[xref.role][0]),)


def spellings(page: Page, xref: Xref, namespace: str) -> list[str]:
    """Return the full names that a role may mean, in Sphinx's order."""
    name, module, cls = xref.name, xref.scope.module, xref.scope.cls
    if namespace == DOCUMENT:
        return [absolute_name(page.document, name)]
    if namespace == OPTION:
        return _option_spellings(name, xref.file.program_at(xref.span.start))
    if namespace != PYTHON:
        return [name.lower() if namespace == LABEL else name]
    if xref.specific or xref.role == "any":
        prefixes = [module + cls if module else (), module, ()]
    else:
        prefixes = [()] if xref.role == "py:mod" else [(), cls, module, module + cls]
    return list(dict.fromkeys(".".join((*prefix, name.removesuffix("()"))) for prefix in prefixes))


def _option_spellings(name: str, program: str) -> list[str]:
    """Return an option with and without its value, and then with its first words taken as the program."""
    stems = dict.fromkeys(name.partition(mark)[0] for mark in ("\n", "=", "[=", " "))
    words = name.split()[:10]
    named = (f"{'-'.join(words[:end])}.{' '.join(words[end:])}" for end in range(1, len(words)))
    return [*(f"{program}.{stem}" if program else stem for stem in stems), *named]


def python_object(page: Page, xref: Xref, prove: bool = True) -> Outcome:
    """Return what the library has under a role's name, whether or not a page documents it.

    Without `prove`, Missing only says that it is not plainly there.
    """
    names = (tuple(name.split(".")) for name in spellings(page, xref, PYTHON))
    routes = tuple(Route(path, len(path) - xref.name.count(".") - 1, 1) for path in names)
    return page.library.find_first(routes, prove)


def is_own_package(project: Project, package: str) -> bool:
    """Return whether the project holds a package's source, or documents anything in it."""
    return package in project.derived(Project.own_packages) or target_index(project).covers(package)


def is_other_project(project: Project, package: str) -> bool:
    """Return whether a package is known to exist, and the project neither holds nor documents it."""
    exists = stdlib.is_standard(package) or is_third_party(project, package)
    return (exists or inventories(project).publishes(package)) and not is_own_package(project, package)


def is_own_and_absent(page: Page, xref: Xref) -> bool:
    """Return whether the project's own package lacks the name, so that no inventory can hold it."""
    for prove in (False, True):
        missing = python_object(page, xref, prove) if xref.may_be_python else None
        if not isinstance(missing, Missing) or missing.cause.index <= 0:
            return False
        if not is_own_package(page.project, missing.cause.route.path[0]):
            return False
    return True


def is_nowhere(page: Page, xref: Xref, prove: bool = True) -> bool:
    """Return whether an object does not exist at all, and is not just unreachable under this name."""
    (first, dot, _), module = xref.name.partition("."), xref.scope.module
    # The first word of a dotted name can be a variable, or a package that is not installed.
    may_be_foreign = dot and not first[:1].isupper()
    is_local = bool(module) and not (xref.implicit or xref.role == "py:mod" or may_be_foreign)
    if not re.fullmatch(r"\w+(?:\.\w+)*", xref.name) or stdlib.is_builtin(first) or not (dot or is_local):
        return False
    missing = python_object(page, xref, prove)
    if not isinstance(missing, Missing) or missing.cause.index < 0:
        return False
    return missing.cause.index > 0 or (is_local and not page.library.defines(module[0], first))

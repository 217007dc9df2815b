"""The signs that a link is a mistake, which outweigh the mere possibility that a build has its target."""

import builtins
import posixpath

from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import TYPES, Xref
from doc_lsp.project.name_search import is_spelled_out, may_be_composed
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.names import is_own_and_absent, namespaces, python_object, spellings
from doc_lsp.spelling import is_typo
from doc_lsp.targets import DOCUMENT, PYTHON, TERM, Basis

# Other versions of Python have these, and so may an inventory.
_OTHER_BUILTINS = frozenset(
    "WindowsError PythonFinalizationError ImportCycleError frozendict sentinel unicode basestring long "
    "xrange raw_input unichr execfile file reduce reload cmp buffer StandardError".split()
)


def outweighs(page: Page, xref: Xref, basis: Basis) -> bool:
    """Return whether a link that we cannot resolve is a mistake, although there is a doubt of this basis."""
    if basis is Basis.NAMED:
        return False
    site, colon, _ = xref.name.partition(":")
    names_inventory = bool(colon) and site in inventories(page.project).site_names
    if basis is Basis.COMPUTED and (names_inventory or not may_be_composed(page.project, xref.name)):
        return True
    if xref.role not in (*TYPES, "any"):
        return False
    return is_evident_mistake(page, xref) and not is_spelled_out(page.project, _last_part(xref))


def is_evident_mistake(page: Page, xref: Xref) -> bool:
    """Return whether the project's package lacks the name, or it is one letter from a name that exists."""
    if xref.may_be_python:
        outcome = python_object(page, xref, prove=False)
        if isinstance(outcome, Found):
            return False
        if is_own_and_absent(page, xref) or _misspells_member(page, xref) or _is_made_up(page, xref):
            return True
    return any(_misspells_target(page, xref, namespace) for namespace in namespaces(xref))


def _last_part(xref: Xref) -> str:
    if xref.may_be_python:
        return xref.name.rpartition(".")[2]
    return posixpath.basename(xref.name) if xref.role == "std:doc" else xref.name


def _misspells_member(page: Page, xref: Xref) -> bool:
    missing = python_object(page, xref)
    if not isinstance(missing, Missing) or (index := missing.cause.index) < 0:
        return False
    word, path = xref.name.split(".")[index], missing.cause.route.path
    owners = [path[: missing.cause.depth]] if index else [prefix for prefix in xref.scope.prefixes if prefix]
    is_foreign = not index and ("." in xref.name or hasattr(builtins, word) or xref.role == "any")
    return not is_foreign and any(
        is_typo(word, name) for owner in owners for name in page.library.names(owner)
    )


def _is_made_up(page: Page, xref: Xref) -> bool:
    """Return whether a name without a module is not built in, and stands nowhere in the repository."""
    name = xref.name
    is_built_in = hasattr(builtins, name) or name in _OTHER_BUILTINS or name.startswith("__")
    may_be_module = xref.role in ("py:mod", "py:obj", "any")
    return name.isidentifier() and not (is_built_in or may_be_module or may_be_composed(page.project, name))


def _misspells_target(page: Page, xref: Xref, namespace: str) -> bool:
    names = [name.lower() if namespace == TERM else name for name in spellings(page, xref, namespace)]
    index, (first, dot, _) = target_index(page.project), xref.name.partition(".")
    if namespace == DOCUMENT and xref.role == "any":
        return False
    if namespace == PYTHON:
        is_foreign = (
            page.project.finder.find(first) if not dot else first.islower() and not index.covers(first)
        )
        if is_foreign or hasattr(builtins, xref.name):
            return False
    known = index.names(namespace, Effort.NEAR)
    return any(is_typo(name, other) for name in names for other in known)

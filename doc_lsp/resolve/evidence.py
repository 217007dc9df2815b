"""The signs that a link is a mistake, which outweigh the mere possibility that a build has its target."""

import builtins
import posixpath

from doc_lsp.index.target_index import target_index
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import TYPES, Xref
from doc_lsp.project.documents import source_files
from doc_lsp.project.name_search import is_mentioned, is_spelled_out, may_be_composed
from doc_lsp.python import stdlib
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.names import (
    is_nowhere,
    is_other_project,
    is_own_and_absent,
    is_own_package,
    namespaces,
    python_object,
    spellings,
)
from doc_lsp.resolve.prose_types import is_prose
from doc_lsp.spelling import is_typo
from doc_lsp.targets import PYTHON, TERM, Basis, Doubt

# Other versions of Python have these, and so may an inventory.
_OTHER_BUILTINS = frozenset(
    "WindowsError unicode basestring long "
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


def rules_out(page: Page, xref: Xref, doubt: Doubt) -> bool:
    """Return whether code that describes the project's objects would not make a Python name.

    That holds of prose, of another project's names and of what does not exist, unless the code spells it out.
    """
    if not xref.is_python or not (doubt.basis is Basis.COMPUTED or doubt.if_exists):
        return False
    if is_prose(xref):
        return True
    if _is_elsewhere(page, xref):
        # A doubt about that very package is one about what its inventory holds.
        return bool(doubt.prefix) or not is_spelled_out(page.project, xref.name)
    return is_nowhere(page, xref) and not is_spelled_out(page.project, xref.name)


def _is_elsewhere(page: Page, xref: Xref) -> bool:
    """Return whether a name is another project's, and no inventory has it in some other module."""
    project, sites, parts = page.project, inventories(page.project), xref.name.split(".")
    if not (parts[1:] or xref.role == "py:mod") or not is_other_project(project, parts[0]):
        return False
    # Docs that stand apart from their library may describe it through nothing but an extension.
    is_only_linked = stdlib.is_standard(parts[0]) or sites.publishes(parts[0])
    if not is_only_linked and is_spelled_out(project, parts[0]):
        return False
    is_relative = any(parts[0] in page.library.submodules(prefix) for prefix in xref.scope.prefixes if prefix)
    return not is_relative and not any(name.startswith(f"{parts[0]}.") for name in sites.ending_in(parts[-1]))


def is_evident_mistake(page: Page, xref: Xref) -> bool:
    """Return whether the project's package lacks the name, or it is one letter from a name that exists."""
    if xref.may_be_python:
        outcome = python_object(page, xref, prove=False)
        if isinstance(outcome, Found):
            return False
        if is_own_and_absent(page, xref) or _misspells_member(page, xref) or _is_made_up(page, xref):
            return True
    return _is_own_label(page, xref) or any(
        _misspells_target(page, xref, namespace) for namespace in namespaces(xref)
    )


def _last_part(xref: Xref) -> str:
    if xref.may_be_python:
        return xref.name.rpartition(".")[2]
    return posixpath.basename(xref.name) if xref.role == "std:doc" else xref.name


def _misspells_member(page: Page, xref: Xref) -> bool:
    missing = python_object(page, xref, prove=False)
    if not isinstance(missing, Missing) or (index := missing.cause.index) < 0:
        return False
    word, path = xref.name.split(".")[index], missing.cause.route.path
    owners = [path[: missing.cause.depth]] if index else [prefix for prefix in xref.scope.prefixes if prefix]
    is_foreign = not index and ("." in xref.name or _is_foreign_word(page, word))
    names = (name for owner in owners for name in page.library.names(owner))
    is_near = not is_foreign and any(is_typo(word, name) for name in names)
    return is_near and isinstance(python_object(page, xref), Missing)


def _is_made_up(page: Page, xref: Xref) -> bool:
    """Return whether a name without a dot is no builtin or module, and stands nowhere in the repository."""
    name, project = xref.name, page.project
    if not (xref.is_python and name.isidentifier()) or name.startswith("__") or _is_foreign_word(page, name):
        return False
    misspells_builtin = any(is_typo(name, other) for other in vars(builtins))
    return not (is_mentioned if misspells_builtin else may_be_composed)(project, name)


def _is_foreign_word(page: Page, name: str) -> bool:
    is_built_in = stdlib.is_builtin(name) or name in _OTHER_BUILTINS or stdlib.is_standard(name)
    return is_built_in or name in inventories(page.project).site_names or bool(page.project.finder.find(name))


def _is_own_label(page: Page, xref: Xref) -> bool:
    """Return whether a label starts with one of the project's pages, as autosectionlabel's do."""
    project, (document, colon, _) = page.project, xref.name.partition(":")
    is_prefixed = xref.role == "std:ref" and colon and project.conf.autosectionlabel_prefix_document is True
    # Another project can have a page of the same name, but hardly a heading in words that ours lacks.
    is_own = (
        is_prefixed and document not in inventories(project).site_names and source_files(project, document)
    )
    return bool(is_own) and not may_be_composed(project, xref.name)


def _misspells_target(page: Page, xref: Xref, namespace: str) -> bool:
    names = [name.lower() if namespace == TERM else name for name in spellings(page, xref, namespace)]
    first, dot, _ = xref.name.partition(".")
    if namespace == PYTHON:
        is_package = first.islower() and not (xref.specific or is_own_package(page.project, first))
        if is_package if dot else _is_foreign_word(page, first):
            return False
    index = target_index(page.project)
    if namespace == PYTHON and (xref.specific or xref.role == "any"):
        return index.has_typo(namespace, xref.name, xref.name.count(".") + 1)
    return any(index.has_typo(namespace, name) for name in names)

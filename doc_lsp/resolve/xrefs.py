"""Following a cross-reference as Sphinx does: within the project first, and then into other projects."""

import builtins
import re
import typing
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from doc_lsp.index.collect.rst import collect
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.queries import Outcome, Route
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import PATH_ROLES, TYPES, Xref
from doc_lsp.project.documents import absolute_name
from doc_lsp.resolve import paths
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.targets import (
    DOCUMENT,
    LABEL,
    NAMESPACES,
    OTHER,
    PYTHON,
    TERM,
    Resolution,
    Target,
    TargetOrigin,
    namespace_of,
)

# What a role with a leading dot falls back on, when nothing of its own types has the name.
_FALLBACKS = {"py:class": ("py:data", "py:attr"), "py:attr": ("py:meth",), "py:meth": ("py:attr",)}
_ABSENT = {
    LABEL: "No page has the label '{}'",
    DOCUMENT: "There is no document '{}'",
    TERM: "No glossary has the term '{}'",
    PYTHON: "No page documents '{}'",
}


def resolve(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    """Follow a link. With less effort, a far part of the index may yet have what is not found."""
    if xref.role in PATH_ROLES:
        return paths.resolve_path(page, xref)
    if xref.role in ("toctree", "glob"):
        return paths.resolve_entry(page, xref, effort)
    sites = inventories(page.project)
    if xref.external is not None and page.project.conf.path is None and not sites.sites:
        return Unknown("there is no conf.py to name the inventories")
    if is_self_link(page, xref):
        own = page.project.conf.intersphinx_resolve_self
        plain = replace(xref, name=xref.name.removeprefix(f"{own}:"), external=None)
        return resolve_inside(page, plain, effort)
    if xref.external and sites.lacks(xref.external):
        absent = Missing(f"intersphinx_mapping has no inventory '{xref.external}'")
        return _unlisted_inventory(page, xref) or absent
    if xref.external is not None:
        where = f"The inventory '{xref.external}' does not have" if xref.external else "No inventory has"
        outside = resolve_outside(page, xref) or _unlisted_inventory(page, xref)
        return outside or Missing(f"{where} '{xref.name}'")
    inside = resolve_inside(page, xref, effort)
    return inside if isinstance(inside, Found) else resolve_outside(page, xref) or inside


def is_self_link(page: Page, xref: Xref) -> bool:
    """Return whether it names the project itself as if that were another."""
    own = page.project.conf.intersphinx_resolve_self
    return isinstance(own, str) and bool(own) and (xref.external == own or xref.name.startswith(f"{own}:"))


def search_local(page: Page, xref: Xref, namespace: str, effort: Effort) -> list[Target]:
    """Return the project's own targets of a role, after indexing what may add to one namespace."""
    names = spellings(page, xref, namespace)
    return target_index(page.project).search(namespace, names, lambda: _find_local(page, xref), effort)


def resolve_inside(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    if found := search_local(page, xref, namespaces(xref)[0], effort):
        return Found(tuple(found))
    doubt = next(map(Unknown, _doubts(page, xref)), None)
    return doubt or _unlisted_inventory(page, xref) or _dead(page, xref)


def _unlisted_inventory(page: Page, xref: Xref) -> Unknown | None:
    """Return Unknown where code adds to `intersphinx_mapping`, as for an inventory that is not downloaded."""
    may_name_one = xref.external or ":" in xref.name
    if may_name_one and isinstance(page.project.conf.intersphinx_resolve_self, Unknown):
        return Unknown("conf.py computes intersphinx_resolve_self")
    is_local = xref.role == "std:doc" and xref.external is None and ":" not in xref.name
    who = page.project.extensions.changers.get("intersphinx_mapping")
    if not who or is_local or page.project.settings.inventories is not None or is_own_and_absent(page, xref):
        return None
    return Unknown(f"{who} adds to intersphinx_mapping (list its 'inventories' in the settings)")


def rivals(page: Page, xref: Xref) -> list[Target]:
    """Return the targets that Sphinx cannot choose between, if there are several."""
    index = target_index(page.project)

    def may_be_settled() -> bool:
        """Return whether a target under a full name, which we may not know of, could settle it."""
        return any(any(index.why_unknown(PYTHON, name)) for name in spellings(page, xref, PYTHON))

    is_sure = xref.scope.sure and page.project.conf.knows_documents
    if xref.external is not None or not is_sure or may_be_settled():
        return []
    index.ending_in(xref.name.removesuffix("()"), Effort.NEAR)
    for namespace in namespaces(xref):
        found = search_local(page, xref, namespace, Effort.NEAR)
    is_ambiguous = len(found) > 1 and all(target.certain for target in found)
    return found if is_ambiguous and not may_be_settled() else []


def resolve_outside(page: Page, xref: Xref) -> Resolution | None:
    """Do the part of the search that needs no index of the project."""
    name = xref.name.lower() if xref.role == "std:ref" else xref.name
    scope = xref.scope
    qualified = ".".join((*scope.module, *scope.cls, name)) if xref.may_be_python else ""
    match inventories(page.project).look_up(xref.role, name, qualified, xref.external):
        case Target() as listing:
            return Found((listing,))
        case _ if xref.external is None and _is_forgiven(xref):
            return Found((Target("py:class", name, origin=TargetOrigin.BUILT_IN),))
        case Unknown() as unknown:
            return unknown
    return None


def _is_forgiven(xref: Xref) -> bool:
    """Return whether it is one of Python's own types, which Sphinx leaves unlinked without a warning."""
    if xref.role not in ("py:class", "py:obj", "py:exc"):
        return False
    is_none = xref.name == "None" and xref.role != "py:exc"
    is_class = isinstance(getattr(builtins, xref.name, None), type)
    return is_none or is_class or xref.name.removeprefix("typing.") in typing.__all__


def namespaces(xref: Xref) -> tuple[str, ...]:
    """Return where a role looks."""
    if xref.role == "any":
        return (PYTHON, *(namespace for namespace in NAMESPACES if namespace != PYTHON), "std:cmdoption")
    return (namespace_of(TYPES[xref.role][0]),)


def spellings(page: Page, xref: Xref, namespace: str) -> list[str]:
    """Return the full names that a role may mean, in Sphinx's order."""
    name, module, cls = xref.name, xref.scope.module, xref.scope.cls
    if namespace == DOCUMENT:
        return [absolute_name(page.document, name)]
    if namespace != PYTHON:
        return [name.lower() if namespace == LABEL else name]
    if xref.specific or xref.role == "any":
        prefixes = [module + cls if module else (), module, ()]
    else:
        prefixes = [()] if xref.role == "py:mod" else [(), cls, module, module + cls]
    return list(dict.fromkeys(".".join((*prefix, name.removesuffix("()"))) for prefix in prefixes))


def _find_local(page: Page, xref: Xref) -> list[Target]:
    """Return a role's targets among those indexed so far."""
    if xref.role == "any":
        found = [t for space in namespaces(xref)[1:] for t in _standard(page, xref, space)]
        found.sort(key=lambda target: target.type != DOCUMENT)
        return found + _searched(page, xref, TYPES["py:obj"])
    if not xref.is_python:
        return _standard(page, xref, namespaces(xref)[0])
    if not xref.specific:
        named = (target_index(page.project).find(PYTHON, name) for name in spellings(page, xref, PYTHON))
        return next(filter(None, named), [])[:1]
    roles = () if xref.role in ("py:const", "py:deco") else (xref.role, *_FALLBACKS.get(xref.role, ()))
    kinds = [
        ("py:property",) if (xref.role, role) == ("py:meth", "py:attr") else TYPES[role] for role in roles
    ]
    return next(filter(None, (_searched(page, xref, types) for types in kinds)), [])


def _standard(page: Page, xref: Xref, namespace: str) -> list[Target]:
    found = iter(target_index(page.project).find(namespace, spellings(page, xref, namespace)[0]))
    if namespace == LABEL and xref.role != "std:numref" and not xref.titled:
        found = (target for target in found if target.title or not target.certain)
    elif namespace == TERM and xref.role == "any":
        found = (target for target in found if target.name == xref.name.lower())
    elif namespace == TERM:
        found = iter(sorted(found, key=lambda target: target.name != xref.name))
    return list(islice(found, 1))


def _searched(page: Page, xref: Xref, types: tuple[str, ...]) -> list[Target]:
    """Search as for a leading dot, which minds the type and ends by trying every name's ending."""

    def fitting(targets: list[Target]) -> list[Target]:
        return [target for target in targets if target.type in types or not target.certain]

    for name in spellings(page, xref, PYTHON):
        if found := fitting(target_index(page.project).find(PYTHON, name)[:1]):
            return found
    found = fitting(target_index(page.project).ending_in(xref.name.removesuffix("()")))
    return [target for target in found if not target.alias_of] or found


def _doubts(page: Page, xref: Xref) -> Iterator[str]:
    index = target_index(page.project)
    if page.is_fragment and xref.name.lower() in _own_names(page):
        yield "it is defined in this file, which no page seems to include"
    for namespace in namespaces(xref):
        names = spellings(page, xref, namespace)
        if namespace == OTHER:
            names = re.findall(r"\w+", xref.name) or names
        for name in names:
            for doubt in index.why_unknown(namespace, name):
                if not doubt.if_exists or _may_exist(page, name):
                    yield doubt.reason
        if namespace == PYTHON:
            yield from _python_doubts(page, xref)
        if namespace == DOCUMENT:
            yield from paths.document_doubts(page, xref, names[0]) if xref.role != "any" else ()
        elif (gap := paths.gap(page.project)) and (
            namespace != PYTHON or any(_may_exist(page, n) for n in names)
        ):
            yield gap


@lru_cache(maxsize=1)
def _own_names(page: Page) -> set[str]:
    return {target.name.lower() for target in collect(page, "").targets}


def _python_doubts(page: Page, xref: Xref) -> Iterator[str]:
    broken = xref.scope.broken
    if not xref.scope.sure or (broken and broken.directive.kind in AUTODOC):
        yield "the current module is not known here"
    if xref.specific or xref.role == "any":
        for doubt in target_index(page.project).why_unknown(PYTHON, None):
            name = doubt.prefix + xref.name
            if doubt.covers(PYTHON, name) and (not doubt.if_exists or _may_exist(page, name)):
                yield doubt.reason


def _may_exist(page: Page, name: str) -> bool:
    path = tuple(name.split("."))
    is_uninstalled = len(path) > 1 and page.project.finder.find(path[0]) is None
    return is_uninstalled or not isinstance(page.library.find(path), Missing)


def _dead(page: Page, xref: Xref) -> Missing[str]:
    namespace = namespaces(xref)[0]
    if xref.role == "any":
        return Missing(f"Nothing in the project is named '{xref.name}'")
    if namespace == LABEL and target_index(page.project).find(LABEL, xref.name.lower()):
        reason = f"The label '{xref.name}' is not before a heading or caption, so the link needs a title"
        return Missing(reason)
    if namespace == DOCUMENT:
        return paths.absent_document(page, spellings(page, xref, DOCUMENT)[0])
    return Missing(_ABSENT.get(namespace, "No page describes '{}'").format(xref.name))


def is_own_and_absent(page: Page, xref: Xref) -> bool:
    """Return whether the project's own package lacks the name, so that no inventory can hold it."""
    for prove in (False, True):
        missing = python_object(page, xref, prove) if xref.may_be_python else None
        if not isinstance(missing, Missing) or missing.cause.index <= 0:
            return False
        if not target_index(page.project).covers(missing.cause.route.path[0]):
            return False
    return True


def python_object(page: Page, xref: Xref, prove: bool = True) -> Outcome:
    """Return what the library has under a role's name, whether or not a page documents it.

    Without `prove`, Missing only says that it is not plainly there.
    """
    names = (tuple(name.split(".")) for name in spellings(page, xref, PYTHON))
    routes = tuple(Route(path, len(path) - xref.name.count(".") - 1, 1) for path in names)
    return page.library.find_first(routes, prove)

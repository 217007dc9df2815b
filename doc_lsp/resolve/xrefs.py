"""Following a cross-reference as Sphinx does: within the project first, and then into other projects."""

import re
import typing
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from doc_lsp.config.extensions.records import PendingXref, Rescue
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import TYPES, Xref
from doc_lsp.project.name_search import is_spelled_out
from doc_lsp.project.project import Project
from doc_lsp.project.versions import versions
from doc_lsp.python import stdlib
from doc_lsp.resolve import paths
from doc_lsp.resolve.doubts import name_doubts, why_unknown
from doc_lsp.resolve.evidence import outweighs
from doc_lsp.resolve.intersphinx.lookup import LIST_INVENTORIES, inventories
from doc_lsp.resolve.names import namespaces, spellings
from doc_lsp.resolve.prose_types import is_prose
from doc_lsp.targets import (
    DOCUMENT,
    EQUATION,
    LABEL,
    OPTION,
    PYTHON,
    TERM,
    Basis,
    Resolution,
    Target,
    TargetOrigin,
)

# What a role with a leading dot falls back on, when nothing of its own types has the name.
_FALLBACKS = {
    "py:class": (TYPES["py:data"], TYPES["py:attr"]),
    "py:attr": (TYPES["py:meth"],),
    "py:meth": (("py:property",),),
}
_TYPING_ALL = re.compile(r"^__all__ = \[(.*?)^\]", re.MULTILINE | re.DOTALL)
_ABSENT = {
    LABEL: "No page has the label '{}'",
    DOCUMENT: "There is no document '{}'",
    TERM: "No glossary has the term '{}'",
    OPTION: "No page describes the option '{}'",
    EQUATION: "No equation has the label '{}'",
    PYTHON: "No page documents '{}'",
}


def resolve_role(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    sites = inventories(page.project)
    if xref.external is not None and page.project.conf.path is None and not sites.sites:
        return Unknown("there is no conf.py to name the inventories")
    if is_self_link(page, xref):
        own = page.project.conf.intersphinx_resolve_self
        plain = replace(xref, name=xref.name.removeprefix(f"{own}:"), external=None)
        return resolve_inside(page, plain, effort)
    if xref.external and sites.lacks(xref.external):
        absent = Missing(f"intersphinx_mapping has no inventory '{xref.external}'")
        return unlisted_inventory(page, xref) or absent
    if xref.external is not None:
        where = f"The inventory '{xref.external}' does not have" if xref.external else "No inventory has"
        outside = resolve_outside(page, xref) or unlisted_inventory(page, xref)
        return outside or Missing(f"{where} '{xref.name}'")
    found = _without_handlers(page, xref, effort)
    return (isinstance(found, Missing) and rescued(page, xref, effort)) or found


def targets_of_role(page: Page, xref: Xref) -> Sequence[Target] | None:
    """Return what `resolve_role` finds, or None if it takes all of that to tell."""
    if xref.external is not None or is_self_link(page, xref):
        return None
    if found := search_local(page, xref, namespaces(xref)[0], Effort.ALL):
        return found
    if isinstance(outside := resolve_outside(page, xref), Found):
        return outside.value
    return None if page.project.extensions.link_handlers else ()


def _without_handlers(page: Page, xref: Xref, effort: Effort) -> Resolution:
    if found := search_local(page, xref, namespaces(xref)[0], effort):
        return Found(tuple(found))
    outside = resolve_outside(page, xref) or unlisted_inventory(page, xref)
    if isinstance(outside, Found) or (
        outside and not (is_prose(xref) or outweighs(page, xref, Basis.UNREAD))
    ):
        return outside
    return why_unknown(page, xref) or _dead(page, xref)


def rescued(page: Page, xref: Xref, effort: Effort) -> Resolution | None:
    """Return what a handler, such as one of `missing-reference`, may make of a dead link."""
    domain, _, type = xref.role.rpartition(":")
    type = "myst" if xref.hyperlink else type
    link = PendingXref(domain, type, xref.name.lower() if type == "ref" else xref.name, page.document)
    for handler in page.project.extensions.link_handlers:
        for rescue in handler.rescues(link):
            if rescue.retry and rescue.retry.target and (other := _retried(xref, rescue.retry)):
                if not isinstance(found := _without_handlers(page, other, effort), Missing):
                    return found
            elif _may_succeed(page, xref, rescue):
                return handler.cause.unknown
    return None


def _retried(xref: Xref, link: PendingXref) -> Xref | None:
    """Return the link that a handler looks up instead, unless its domain is one that we do not index."""
    domain = link.domain or xref.role.rpartition(":")[0] or "py"
    role = f"{domain}:{link.type}" if link.type not in ("", "any") else "py:obj" if xref.is_python else "any"
    return replace(xref, role=role, name=link.target) if role in (*TYPES, "any") else None


def _may_succeed(page: Page, xref: Xref, rescue: Rescue) -> bool:
    if rescue.retry is None and not rescue.is_vague:
        return True
    if rescue.retry and not rescue.retry.target and xref.is_python:
        # It looks up a name that it computes. That is one from a table, or the same object in another place.
        last, index = xref.name.rpartition(".")[2], target_index(page.project)
        index.finish(PYTHON)
        sites = inventories(page.project)
        if index.ending_in(last) or index.find(PYTHON, last) or sites.ending_in(last) or index.is_out_of_time:
            return True
        return is_spelled_out(page.project, last) or not (
            sites.are_read or outweighs(page, xref, Basis.UNREAD)
        )
    # A node of its own can lead anywhere, so the name need not be one that the repository has.
    is_local = rescue.retry is not None and ":" not in xref.name
    return not outweighs(page, xref, Basis.COMPUTED if is_local else Basis.UNREAD)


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
    return why_unknown(page, xref) or _dead(page, xref)


def unlisted_inventory(page: Page, xref: Xref) -> Unknown | None:
    """Return Unknown where code adds to `intersphinx_mapping`, as for an inventory that is not downloaded."""
    may_name_one = xref.external or ":" in xref.name
    if may_name_one and isinstance(page.project.conf.intersphinx_resolve_self, Unknown):
        return Unknown("conf.py computes intersphinx_resolve_self")
    is_local = xref.role == "std:doc" and xref.external is None and ":" not in xref.name
    who = page.project.extensions.changers.get("intersphinx_mapping")
    if not who or is_local or page.project.settings.inventories is not None:
        return None
    return Unknown(f"{who} adds to intersphinx_mapping", remedy=LIST_INVENTORIES)


def rivals(page: Page, xref: Xref) -> list[Target]:
    """Return the targets that Sphinx cannot choose between, if there are several."""
    index = target_index(page.project)

    def may_be_settled() -> bool:
        """Return whether a target under a full name, which we may not know of, could settle it."""
        return any(any(name_doubts(page, PYTHON, name)) for name in spellings(page, xref, PYTHON))

    if xref.external is not None or not (xref.scope.sure and page.project.conf.knows_documents):
        return []
    names = spellings(page, xref, PYTHON)
    if any(not doubt.if_exists for name in names for doubt in index.why_unknown(PYTHON, name)):
        return []
    # Every type of every docstring comes here, and few names end two targets.
    endings = index.ending_in(xref.name.removesuffix("()"), Effort.NEAR)
    if (xref.is_python and len(endings) < 2) or may_be_settled():
        return []
    for namespace in namespaces(xref):
        found = search_local(page, xref, namespace, Effort.NEAR)
    is_ambiguous = len(found) > 1 and all(target.certain for target in found)
    if xref.role == "py:class" and not versions(page.project).sphinx:
        # Only Sphinx 9 goes on to variables when no class has the name.
        is_ambiguous &= all(target.type in TYPES["py:exc"] for target in found)
    return found if is_ambiguous and not may_be_settled() else []


def resolve_outside(page: Page, xref: Xref) -> Resolution | None:
    """Do the part of the search that needs no index of the project."""
    if xref.hyperlink:
        return None
    name = xref.name.lower() if xref.role == "std:ref" else xref.name
    scope = xref.scope
    qualified = ".".join((*scope.module, *scope.cls, name)) if xref.may_be_python else ""
    if xref.role == "std:option":
        qualified = spellings(page, xref, OPTION)[-1 if " " in name else 0]
    match inventories(page.project).look_up(xref.role, name, qualified, xref.external):
        case Target() as listing:
            return Found((listing,))
        case _ if xref.external is None and _is_forgiven(page.project, xref):
            return Found((Target("py:class", name, origin=TargetOrigin.BUILT_IN),))
        case Unknown() as unknown:
            return unknown
    return None


def _is_forgiven(project: Project, xref: Xref) -> bool:
    """Return whether it is one of Python's own types, which Sphinx leaves unlinked without a warning."""
    if xref.role not in ("py:class", "py:obj", "py:exc"):
        return False
    is_none = xref.name == "None" and xref.role != "py:exc"
    is_class = stdlib.is_builtin_class(xref.name, project.environment.version)
    return is_none or is_class or xref.name.removeprefix("typing.") in project.derived(_typing_names)


def _typing_names(project: Project) -> frozenset[str]:
    listed = _TYPING_ALL.search(project.disk.read_text(project.environment.stdlib / "typing.py"))
    return frozenset(re.findall(r"'(\w+)'", listed[1]) if listed else typing.__all__)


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
    return next(filter(None, (_searched(page, xref, types) for types in _searches(page, xref.role))), [])


def _searches(page: Page, role: str) -> list[tuple[str, ...]]:
    """Return the types that a search by suffix tries, one group after the other."""
    if role == "py:class" and () < versions(page.project).sphinx < (9,):
        # A type alias did not yet count as a class.
        return [TYPES["py:exc"]]
    return [] if role in ("py:const", "py:deco") else [TYPES[role], *_FALLBACKS.get(role, ())]


def _standard(page: Page, xref: Xref, namespace: str) -> list[Target]:
    index = target_index(page.project)
    found: Iterator[Target] = (
        target for name in spellings(page, xref, namespace) for target in index.find(namespace, name)
    )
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

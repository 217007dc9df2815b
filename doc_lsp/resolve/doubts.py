"""Why a build may have a link's target, although the index does not."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial

from doc_lsp.dependencies import Answers
from doc_lsp.index.collect.rst import collect
from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Definition
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project.documents import document_name
from doc_lsp.project.project import Project
from doc_lsp.project.registry import DIRECTIVES
from doc_lsp.resolve import paths
from doc_lsp.resolve.evidence import outweighs, rules_out
from doc_lsp.resolve.meant_objects import meant_object
from doc_lsp.resolve.names import namespaces, spellings
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.targets import DOCUMENT, OPTION, OTHER, PYTHON, Basis, Doubt, Target

_OWN = {name.removeprefix("std:") for name in DIRECTIVES}
_NO_NAME = "no_such_member"


def why_unknown(page: Page, xref: Xref) -> Unknown | None:
    """Return the first doubt that the evidence does not outweigh."""
    is_outweighed = cache(partial(outweighs, page, xref))
    standing = (d for d in _doubts(page, xref) if not (is_outweighed(d.basis) or rules_out(page, xref, d)))
    return next((doubt.unknown for doubt in standing), None)


def _doubts(page: Page, xref: Xref) -> Iterator[Doubt]:
    if page.is_fragment and xref.name.lower() in _own_names(page):
        yield Doubt(OTHER, "it is defined in this file, which no page seems to include")
    for namespace in namespaces(xref):
        names = spellings(page, xref, namespace)
        if namespace == OTHER:
            names = re.findall(r"\w+", xref.name) or names
        for name in names:
            yield from name_doubts(page, namespace, name)
        if namespace == PYTHON:
            yield from _python_doubts(page, xref)
        elif namespace == OPTION:
            yield from _option_doubts(page, xref)
        if namespace == DOCUMENT:
            yield from paths.document_doubts(page, xref, names[0]) if xref.role != "any" else ()
        elif namespace != PYTHON or any(_may_exist(page, name) for name in names):
            yield from (doubt for doubt in paths.gaps(page.project) if doubt.namespace == namespace)


def name_doubts(page: Page, namespace: str, name: str) -> Iterator[Doubt]:
    """Yield the doubts that cover one full name."""
    doubts = target_index(page.project).why_unknown(namespace, name)
    return (doubt for doubt in doubts if not doubt.if_exists or _may_exist(page, name))


@lru_cache(maxsize=1)
def _own_names(page: Page) -> set[str]:
    return {target.name.lower() for target in collect(page, "").targets}


def _python_doubts(page: Page, xref: Xref) -> Iterator[Doubt]:
    broken = xref.scope.broken
    if broken and broken.directive.kind in AUTODOC:
        yield Doubt(PYTHON, "the current module is not known here")
    elif not xref.scope.sure:
        yield Doubt(PYTHON, "the current module is not known here", basis=_basis_of_module(page, xref))
    if xref.specific or xref.role == "any":
        owners, meant = page.project.derived(_Owners), cache(partial(meant_object, page, xref))
        for doubt in target_index(page.project).why_unknown(PYTHON, None):
            if not (xref.is_type and doubt.if_exists) or owners.may_hold(doubt.prefix, xref.name, meant):
                yield from _by_ending(page, xref, doubt)


class _Owners:
    """The members of modules and classes. A project has thousands of types, too many to look up in each."""

    def __init__(self, project: Project) -> None:
        self._library = project.library
        self._members = Answers[str, Collection[str] | None](project.tracker)

    def may_hold(self, prefix: str, name: str, meant: Callable[[], Definition | None]) -> bool:
        """Return whether a name that ends in `name` may start with `prefix`, given the type that it means."""
        owner, parts = tuple(prefix.split(".")[:-1]), name.split(".")

        def all_members() -> Collection[str] | None:
            is_closed = prefix.endswith(".") and isinstance(self._library.find((*owner, _NO_NAME)), Missing)
            return self._library.names(owner).keys() if is_closed else None

        if (members := self._members.get(prefix, all_members)) is not None:
            return any(part in members for part in parts)
        # A module may export that type at run time. A class would have one of its name only by chance.
        is_class = prefix.endswith(".") and 0 < self._library.module_length(owner) < len(owner)
        return not is_class or owner[-1] in parts or parts[0] in self._library.names(owner) or not meant()


def _by_ending(page: Page, xref: Xref, doubt: Doubt) -> Iterator[Doubt]:
    """Yield a doubt if it covers a name that ends in the link's."""
    parts = xref.name.split(".")
    for shared in range(len(parts)):
        name = doubt.prefix + ".".join(parts[shared:])
        if f".{name}".endswith(f".{xref.name}") and doubt.covers(PYTHON, name):
            if not doubt.if_exists or isinstance(page.library.find(tuple(name.split("."))), Found):
                yield doubt
            elif all(map(str.isidentifier, parts)) and _may_exist(page, name):
                # Unless the link names the owner, nothing speaks for this one.
                yield doubt if shared else replace(doubt, basis=Basis.COMPUTED)


def _basis_of_module(page: Page, xref: Xref) -> Basis:
    """Whatever the module is, it only matters if some target ends in the name."""
    index = target_index(page.project)
    index.finish(PYTHON)
    return Basis.NAMED if index.ending_in(xref.name) or index.is_out_of_time else Basis.COMPUTED


def _option_doubts(page: Page, xref: Xref) -> Iterator[Doubt]:
    """Yield a doubt if the option exists, and we may be wrong about its program or about the current one."""
    index, stem = target_index(page.project), re.split(r"\[?=", xref.name)[0]
    is_sure = len(page.files) == 1 and not page.is_fragment
    is_sure &= not any(d.hides_content and d.kind not in _OWN for _, d in page.directives)
    for name in index.names(OPTION):
        is_same = any(name == word or name.endswith(f".{word}") for word in stem.split())
        if is_same and not (is_sure and all(_is_in_own_file(page, t) for t in index.find(OPTION, name))):
            yield Doubt(OPTION, "the current program is not known here")


def _is_in_own_file(page: Page, target: Target) -> bool:
    path = target.location.path if target.location else None
    is_own = path is not None and document_name(page.project, path) == target.document
    return is_own and target.certain


def _may_exist(page: Page, name: str) -> bool:
    path = tuple(name.split("."))
    is_uninstalled = len(path) > 1 and page.project.finder.find(path[0]) is None
    return is_uninstalled or not isinstance(page.library.find(path), Missing)

"""Why a build may have a link's target, although the index does not."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial

from doc_lsp.index.collect.rst import collect
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project.documents import document_name
from doc_lsp.project.registry import DIRECTIVES
from doc_lsp.resolve import paths
from doc_lsp.resolve.evidence import outweighs
from doc_lsp.resolve.names import namespaces, spellings
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.targets import DOCUMENT, EQUATION, LABEL, OPTION, OTHER, PYTHON, Basis, Doubt, Target

_OWN = {name.removeprefix("std:") for name in DIRECTIVES}


def why_unknown(page: Page, xref: Xref) -> Unknown | None:
    """Return the first doubt that the evidence does not outweigh."""
    is_outweighed = cache(partial(outweighs, page, xref))
    return next((doubt.unknown for doubt in _doubts(page, xref) if not is_outweighed(doubt.basis)), None)


def _doubts(page: Page, xref: Xref) -> Iterator[Doubt]:
    index = target_index(page.project)
    if page.is_fragment and xref.name.lower() in _own_names(page):
        yield Doubt(OTHER, "it is defined in this file, which no page seems to include")
    for namespace in namespaces(xref):
        names = spellings(page, xref, namespace)
        if namespace == OTHER:
            names = re.findall(r"\w+", xref.name) or names
        for name in names:
            yield from (
                d for d in index.why_unknown(namespace, name) if not d.if_exists or _may_exist(page, name)
            )
        if namespace == PYTHON:
            yield from _python_doubts(page, xref)
        elif namespace == OPTION:
            yield from _option_doubts(page, xref)
        elif namespace == EQUATION and any(not t.certain for t in index.find(LABEL, xref.name.lower())):
            yield Doubt(EQUATION, "a label in Markdown may be that of an equation")
        if namespace == DOCUMENT:
            yield from paths.document_doubts(page, xref, names[0]) if xref.role != "any" else ()
        elif namespace != PYTHON or any(_may_exist(page, name) for name in names):
            yield from (doubt for doubt in paths.gaps(page.project) if doubt.namespace == namespace)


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
        for doubt in target_index(page.project).why_unknown(PYTHON, None):
            yield from _by_ending(page, xref, doubt)


def _by_ending(page: Page, xref: Xref, doubt: Doubt) -> Iterator[Doubt]:
    """Yield a doubt if it covers a name that ends in the link's."""
    parts = xref.name.split(".")
    for shared in range(len(parts)):
        name = doubt.prefix + ".".join(parts[shared:])
        if f".{name}".endswith(f".{xref.name}") and doubt.covers(PYTHON, name):
            if not doubt.if_exists or isinstance(page.library.find(tuple(name.split("."))), Found):
                yield doubt
            elif _may_exist(page, name):
                # Unless the link names the owner, nothing speaks for this one.
                yield doubt if shared else replace(doubt, basis=Basis.COMPUTED)


def _basis_of_module(page: Page, xref: Xref) -> Basis:
    """Whatever the module is, it only matters if some target ends in the name."""
    index = target_index(page.project)
    index.names(PYTHON, Effort.ALL)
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

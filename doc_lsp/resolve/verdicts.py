"""Whether Sphinx would warn of a link, decided with as little indexing as will do."""

import builtins
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from doc_lsp.config.extensions.records import Reading
from doc_lsp.index.target_index import Effort
from doc_lsp.library.queries import LISTED
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.extension_content import reading_of
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewriter_of
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.project.documents import absolute_name
from doc_lsp.project.name_search import is_mentioned
from doc_lsp.python import stdlib
from doc_lsp.resolve import paths
from doc_lsp.resolve.evidence import is_evident_mistake, outweighs
from doc_lsp.resolve.hyperlinks import linked_document
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.links import resolve
from doc_lsp.resolve.names import is_nowhere, is_own_package, namespaces, python_object
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.resolve.prose_types import is_prose
from doc_lsp.resolve.xrefs import is_self_link, resolve_outside, search_local
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Phrase, TypeName
from doc_lsp.syntax.signatures import read_signatures
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import ANCHOR, Basis, Resolution

Verdict = Missing[str] | Unknown | None
"""None is for a link that is sound, or of which Sphinx would say nothing."""


def judge_links(page: Page) -> dict[Xref, Verdict]:
    """Return the verdict on each link that Sphinx follows, and that conf.py does not excuse."""
    nitpick, found = page.project.derived(Nitpick), {}
    for xref in (*page.xrefs, *_rows(page, nitpick.is_on)):
        if xref.checked or (xref.is_tentative and reading_of(page, xref) is not Reading.UNKNOWN):
            judged = _verdict(page, xref, nitpick.is_on)
            if not (judged and nitpick.excuses(xref)):
                found[xref] = _in_doubt(page, xref) or judged if isinstance(judged, Missing) else judged
    return found


def _in_doubt(page: Page, xref: Xref) -> Unknown | None:
    """Return why Sphinx may not warn of a dead link after all."""
    rewriter = rewriter_of(page, xref.span) if xref.file is page.files[0] else None
    if rewriter and not outweighs(page, xref, rewriter.basis):
        return rewriter.unknown
    if (
        xref.is_tentative
        and reading_of(page, xref) is Reading.ALTERED
        and not outweighs(page, xref, Basis.COMPUTED)
    ):
        return Unknown("a directive of an extension changes its text or its current class")
    doubt = page.project.derived(Nitpick).doubt_about(xref)
    return doubt.unknown if doubt and not outweighs(page, xref, doubt.basis) else None


def _rows(page: Page, nitpicky: bool) -> Iterator[Xref]:
    """Yield the rows of autosummary tables as links, which `nitpicky` holds to the same standard."""
    for object_name in page.object_names if nitpicky else ():
        if object_name.entry and object_name.checked and not object_name.directive.option("toctree"):
            outcome, phrase = page.outcome(object_name), Phrase((object_name.word,))
            if isinstance(outcome, Found):
                name = ".".join(outcome.value.route.path)
                yield Xref(object_name.file, "py:obj", name, phrase, object_name.scope, object_name.directive)


def _verdict(page: Page, xref: Xref, nitpicky: bool) -> Verdict:
    """Judge a link. Whatever shows it sound without the project's index is tried first."""
    if xref.hyperlink and xref.role not in PATH_ROLES:
        # An anchor is of no account where the path before it is wrong, or leads to a download.
        is_moot = xref.role == ANCHOR and linked_document(page, xref) is None
        return None if is_moot else _confirmed(partial(resolve, page, xref), exhaustively=True)
    if xref.role in ("toctree", "std:doc") and xref.external is None:
        is_entry = xref.role == "toctree"
        name = paths.entry_name(page, xref) if is_entry else absolute_name(page.document, xref.name)
        if name != page.document and paths.is_written(page, name):
            return None
    if xref.role == "glob" and paths.matches_written(page, xref):
        return None
    needs_index = xref.role in ("toctree", "glob") or is_self_link(page, xref)
    if needs_index or xref.external is not None or xref.role in PATH_ROLES:
        return _confirmed(partial(resolve, page, xref), exhaustively=needs_index)
    if nitpicky or not (xref.is_python or xref.role == "std:envvar"):
        return _of_role(page, xref, exhaustively=True)
    # Sphinx is silent here, so only a name that is evidently wrong is worth a note.
    # A type is often described in words, but an exception is named.
    is_described = isinstance(xref.node, TypeName) and not xref.node.is_raised
    if not xref.is_python or is_described or not _is_worth_a_note(page, xref):
        return None
    found = _of_role(page, xref, exhaustively=xref.specific or not is_nowhere(page, xref))
    return found if isinstance(found, Missing) else None


def _is_worth_a_note(page: Page, xref: Xref) -> bool:
    outside = resolve_outside(page, xref) if _is_foreign(page, xref) else None
    # Another project's source is read only for a name that looks like a mistake.
    if isinstance(outside, Found) or (outside and is_mentioned(page.project, xref.name)):
        return False
    described, printed = _own_objects(page)
    last = "" if xref.implicit else xref.name.rpartition(".")[2]
    if last not in printed and isinstance(python_object(page, xref, prove=False), Found):
        return False
    if isinstance(outside := resolve_outside(page, xref), Found):
        return False
    if last in printed or (xref.name in described and not (xref.implicit or outside)):
        return True
    if (
        is_nowhere(page, xref, prove=False)
        and (not outside or is_evident_mistake(page, xref))
        and is_nowhere(page, xref)
    ):
        return True
    is_name = re.fullmatch(r"(?:[\w-]+:)?[\w.]+", xref.name) and not stdlib.is_builtin(xref.name)
    return bool(is_name) and _is_meant_to_resolve(page, xref) and not is_mentioned(page.project, xref.name)


@lru_cache(maxsize=4)
def _own_objects(page: Page) -> tuple[set[str], set[str]]:
    """Return the last names of what a page describes by hand, and of what autodoc only prints in it."""
    directives = (d for _, d in page.directives if d.kind.removeprefix("py:") in PYTHON_OBJECTS)
    described = {s.path[-1] for d in directives if d in page.inner_scopes for s in read_signatures(d)}
    names = (n for n in page.object_names if n.directive.kind in AUTODOC and n.query.directive != LISTED)
    printed = {name.query.name[-1] for name in names if name.directive.dialect is Dialect.MYST}
    return described - vars(builtins).keys(), printed - {""}


def _is_meant_to_resolve(page: Page, xref: Xref) -> bool:
    """Return whether it looks in the project or in an inventory, and is not just a way to mark up a name."""
    sites, (first, dot, _) = inventories(page.project), xref.name.partition(".")
    if xref.specific or ":" in first:
        return True
    if not (dot and first[:1].islower()):
        return bool(xref.scope.module or sites.sites)
    is_submodule = any(first in page.library.submodules(xref.scope.module[:end]) for end in (1, -1))
    return is_submodule or sites.publishes(first) or is_own_package(page.project, first)


def _of_role(page: Page, xref: Xref, exhaustively: bool) -> Verdict:
    outside = resolve_outside(page, xref)
    if isinstance(outside, Found):
        return None
    if isinstance(outside, Unknown):
        if not _is_foreign(page, xref) and search_local(page, xref, namespaces(xref)[0], Effort.NEAR):
            return None
        if not (is_prose(xref) or is_evident_mistake(page, xref)):
            return outside
    return _confirmed(partial(resolve, page, xref), exhaustively)


def _confirmed(search: Callable[[Effort], Resolution], exhaustively: bool) -> Verdict:
    """Search all of the index only for what seems dead, since more of it lifts no doubt."""
    resolution = search(Effort.NEAR)
    if isinstance(resolution, Missing) and exhaustively:
        resolution = search(Effort.ALL)
    return None if isinstance(resolution, Found) else resolution


def _is_foreign(page: Page, xref: Xref) -> bool:
    """Return whether it starts with another project's package, whose inventory is cheaper than its source."""
    package, dot, _ = xref.name.partition(".")
    is_package = bool(dot) and xref.is_python and (package,) != xref.scope.module[:1]
    is_package = is_package and page.project.finder.find(package) is not None
    return is_package and not is_own_package(page.project, package)

"""Whether Sphinx would warn of a link, decided with as little indexing as will do."""

from collections.abc import Callable, Iterator
from functools import partial

from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewriter_of
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.project.documents import absolute_name
from doc_lsp.resolve import paths
from doc_lsp.resolve.evidence import is_evident_mistake, outweighs
from doc_lsp.resolve.names import is_nowhere, namespaces
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.resolve.xrefs import is_self_link, resolve, resolve_outside, search_local
from doc_lsp.syntax.nodes import Phrase
from doc_lsp.targets import Basis, Resolution

Verdict = Missing[str] | Unknown | None
"""None is for a link that is sound, or of which Sphinx would say nothing."""


def judge_links(page: Page) -> dict[Xref, Verdict]:
    """Return the verdict on each link that Sphinx follows, and that conf.py does not excuse."""
    nitpick, found = page.project.derived(Nitpick), {}
    for xref in (*page.xrefs, *_rows(page, nitpick.is_on)):
        if xref.checked:
            judged = _verdict(page, xref, nitpick.is_on)
            if not (judged and nitpick.excuses(xref)):
                found[xref] = _in_doubt(page, xref) or judged if isinstance(judged, Missing) else judged
    return found


def _in_doubt(page: Page, xref: Xref) -> Unknown | None:
    """Return why Sphinx may not warn of a dead link after all."""
    if xref.file is page.files[0] and (handler := rewriter_of(page, xref.span)):
        return handler.cause.unknown
    unknown = page.project.derived(Nitpick).why_unknown(xref)
    return unknown if unknown and not outweighs(page, xref, Basis.UNREAD) else None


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
    # Sphinx is silent here, so only an object that does not exist at all is worth a note.
    if not xref.is_python or (_is_foreign(page, xref) and resolve_outside(page, xref)):
        return None
    if not (is_nowhere(page, xref, prove=False) and is_nowhere(page, xref)):
        return None
    found = _of_role(page, xref, exhaustively=xref.specific)
    return found if isinstance(found, Missing) else None


def _of_role(page: Page, xref: Xref, exhaustively: bool) -> Verdict:
    outside = resolve_outside(page, xref)
    if isinstance(outside, Found):
        return None
    if isinstance(outside, Unknown):
        if not _is_foreign(page, xref) and search_local(page, xref, namespaces(xref)[0], Effort.NEAR):
            return None
        if not is_evident_mistake(page, xref):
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
    return is_package and not target_index(page.project).covers(package)

"""Applying every fix that involves no guess, for `check --fix` and the editor's fix-all."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence

from doc_lsp.diagnostics import Fix
from doc_lsp.edits.change import EditError
from doc_lsp.edits.guard import guard_edits
from doc_lsp.page.context import Scope
from doc_lsp.page.page import Page
from doc_lsp.rules.checker import check_page
from doc_lsp.text import Edit, Span, apply_edits, without_overlaps
from doc_lsp.workspace.docstrings import docstring_pages
from doc_lsp.workspace.includers import includers_of, rows_left_out
from doc_lsp.workspace.workspace import Workspace

_MAX_ROUNDS = 10


def fixed_text(workspace: Workspace, page: Page, *, only_shown: bool = False) -> str:
    """Return the page after every safe fix. Included files stay, as other pages may read them differently.

    With `only_shown`, so do the docstrings that no page shows.
    """
    includers = includers_of(workspace, page)
    for _ in range(_MAX_ROUNDS):
        fixes = _safe_fixes(page, includers)
        edits = _guarded(page, _in_plain_docstrings(page, fixes, only_shown) if page.is_python else fixes)
        if not edits:
            break
        texts = {page.path: apply_edits(page.own.text, edits)}
        page = Page(page.project, page.path, texts[page.path])
        includers = [Page(other.project, other.path, other.own.text, texts=texts) for other in includers]
    return page.own.text


def _safe_fixes(page: Page, includers: Sequence[Page]) -> list[Fix]:
    """Return the fixes that are safe both for a file by itself and where a page includes it."""

    def fixes_in(reading: Page) -> list[Fix]:
        own = (found for found in check_page(reading, at_once=True) if found.path == page.path)
        return [fix for found in own for fix in found.fixes if fix.safe and fix.edits]

    fixes = fixes_in(page)
    if not (fixes and includers):
        return fixes
    agreed, alone = {fix for other in includers for fix in fixes_in(other)}, rows_left_out(page, includers)
    return [fix for fix in fixes if fix in agreed or fix.edits[0].span.start.line in alone]


def _in_plain_docstrings(page: Page, fixes: list[Fix], only_shown: bool) -> list[Fix]:
    """Drop the fixes in a docstring that is read in several scopes, where a name can mean several things."""
    scopes: dict[Span, set[Scope]] = defaultdict(set)
    spared: set[Span] = set()
    for docstring in docstring_pages(page) if fixes else ():
        scopes[docstring.span].add(docstring.description.scope)
        if len(scopes[docstring.span]) > 1 or (only_shown and docstring.description.document is None):
            spared.add(docstring.span)
    return [fix for fix in fixes if not any(span.touches(fix.edits[0].span.start) for span in spared)]


def _guarded(page: Page, fixes: list[Fix]) -> list[Edit]:
    """Return the edits of the fixes that pass the guard. Edits that overlap wait for the next round."""
    if not fixes:
        return []
    with contextlib.suppress(EditError):
        return guard_edits(page, without_overlaps(edit for fix in fixes for edit in fix.edits))
    half = len(fixes) // 2
    return (_guarded(page, fixes[:half]) or _guarded(page, fixes[half:])) if half else []

"""Running the rules on a page."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.diagnostics import Diagnostic
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewriter_of
from doc_lsp.project.files import UnreadableError
from doc_lsp.rules import (
    circular_toctree,
    duplicate_entry,
    duplicate_target,
    empty_automodule,
    highlighting_failure,
    ignored_entry,
    import_failure,
    invalid_conf,
    malformed_directive,
    malformed_text,
    missing_stub,
    missing_template,
    missing_title,
    not_in_toctree,
    package_not_found,
    redundant_prefix,
    stale_table,
    syntax,
    too_many_findings,
    unknown_directive,
    unknown_language,
    unknown_option,
    unknown_role,
    unmatched_option,
    unreadable_file,
    unreferenced_note,
    unresolved_java,
    unresolved_name,
    unresolved_reference,
)
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.unchecked import Tally
from doc_lsp.targets import Basis
from doc_lsp.workspace.includers import includers_of, rows_left_out
from doc_lsp.workspace.workspace import Workspace

_RULES = (
    unresolved_name,
    package_not_found,
    duplicate_entry,
    redundant_prefix,
    unknown_directive,
    unknown_role,
    unknown_option,
    ignored_entry,
    malformed_directive,
    stale_table,
    unresolved_java,
    syntax,
    unreadable_file,
    unmatched_option,
    unknown_language,
    highlighting_failure,
    unreferenced_note,
    malformed_text,
    invalid_conf,
    import_failure,
    empty_automodule,
    missing_stub,
    missing_template,
    unresolved_reference,
    duplicate_target,
    not_in_toctree,
    circular_toctree,
    missing_title,
)
EXPLANATIONS: dict[str, str] = {rule.CODE: rule.__doc__ or "" for rule in (*_RULES, too_many_findings)}
_ABOUT_FILE = (unreadable_file.CODE, not_in_toctree.CODE)
_ABOUT_NAMES = (unresolved_name.CODE, unresolved_reference.CODE)
_FORM_RULES = (syntax, malformed_directive, ignored_entry, duplicate_entry)

OnFault = Callable[[str, Exception], None]


def check_file(
    workspace: Workspace,
    path: Path,
    on_fault: OnFault | None = None,
    *,
    at_once: bool = False,
    tally: Tally | None = None,
) -> list[Diagnostic]:
    """Return the findings in a page and the files that it includes, or in a file that a page includes.

    With `on_fault`, a rule that raises is reported there, by its code, and the other rules still run.
    With `at_once`, docutils and Pygments are not waited for: `pending` has the steps that this leaves out.
    What was checked, and what could not be, is added to `tally`.
    """
    try:
        page = workspace.page(path)
    except UnreadableError as error:
        return unreadable_file.report(workspace, path, error)
    includers = includers_of(workspace, page)
    found = [d for reading in includers or [page] for d in check_page(reading, on_fault, at_once, tally)]
    if includers:
        if rows := rows_left_out(page, includers):
            found += (d for d in check_page(page, on_fault, at_once) if d.span.start.line in rows)
        by_place = {(d.span, d.code): d for d in found if d.path == path}
        found = [by_place[place] for place in sorted(by_place)]
    ignored = page.project.settings.ignore or ()
    return list(too_many_findings.limited(found, with_note=too_many_findings.CODE not in ignored))


def check_page(
    page: Page, on_fault: OnFault | None = None, at_once: bool = False, tally: Tally | None = None
) -> list[Diagnostic]:
    """Return the findings of one reading of a page. Commands and the server go through `check_file`."""
    project = page.project
    if project.conf.is_template(page.path) or project.settings.excludes(page.path):
        return []
    context, ignored = RuleContext(page, at_once), project.settings.ignore or frozenset()
    found: list[Diagnostic] = []
    for rule in _RULES:
        checkpoint()
        with _guarded(rule.CODE, on_fault):
            found += () if rule.CODE in ignored else rule.check(context)
    if tally is not None:
        with _guarded("counting", on_fault):
            tally.add(context)
    kept = (d for d in dict.fromkeys(found) if d.code not in ignored and not _is_suppressed(page, d))
    return sorted(
        map(partial(_within_markup, page), kept), key=lambda diagnostic: (diagnostic.path, diagnostic.span)
    )


@contextlib.contextmanager
def _guarded(step: str, on_fault: OnFault | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if on_fault is None:
            raise
        on_fault(step, error)


def pending(page: Page) -> list[Callable[[], object]]:
    """Return the steps that `check_file` leaves out if it must answer at once."""
    ignored = page.project.settings.ignore or ()
    rules = (rule for rule in (syntax, highlighting_failure) if rule.CODE not in ignored)
    return [step for rule in rules for step in rule.pending(page)]


def _within_markup(page: Page, diagnostic: Diagnostic) -> Diagnostic:
    """Drop the fixes that leave a docstring. One that takes a whole line could take its quotes too."""
    if not page.is_python or diagnostic.path != page.path or diagnostic.code is invalid_conf.CODE:
        return diagnostic
    return replace(diagnostic, fixes=tuple(filter(page.allows, diagnostic.fixes)))


def _is_rewritten(page: Page, diagnostic: Diagnostic) -> bool:
    """Return whether Sphinx may never see the text. A wrong name is wrong in a converted page too."""
    if diagnostic.path != page.path or diagnostic.code in _ABOUT_FILE:
        return False
    rewriter = rewriter_of(page, diagnostic.span)
    return rewriter is not None and (rewriter.basis is Basis.NAMED or diagnostic.code not in _ABOUT_NAMES)


def _is_suppressed(page: Page, diagnostic: Diagnostic) -> bool:
    if _is_rewritten(page, diagnostic):
        return True
    return page.project.settings.excludes(diagnostic.path) or any(
        suppression.span.start <= diagnostic.span.start < suppression.span.end
        and (not suppression.codes or diagnostic.code in suppression.codes)
        for file in page.files
        if file.path == diagnostic.path
        for suppression in file.markup.suppressions
    )


def check_form(page: Page) -> list[Diagnostic]:
    """Return the findings about how a page's own text is written, even those that the user has silenced."""
    context = RuleContext(page)
    return [found for rule in _FORM_RULES for found in rule.check(context) if found.path == page.path]

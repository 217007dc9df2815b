"""The list of the rules, and running some of them without what the user has silenced."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType

from doc_lsp.cancellation import checkpoint
from doc_lsp.diagnostics import Diagnostic
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewriter_of
from doc_lsp.rules import (
    circular_toctree,
    deprecated_name,
    duplicate_entry,
    duplicate_target,
    empty_automodule,
    highlighting_failure,
    ignored_entry,
    import_failure,
    invalid_conf,
    malformed_directive,
    malformed_text,
    missing_parameter,
    missing_stub,
    missing_template,
    missing_title,
    needs_eval_rst,
    not_in_toctree,
    package_not_found,
    redundant_prefix,
    stale_table,
    syntax,
    undocumented_name,
    unknown_directive,
    unknown_language,
    unknown_option,
    unknown_parameter,
    unknown_role,
    unmatched_option,
    unreadable_file,
    unreferenced_note,
    unresolved_example,
    unresolved_java,
    unresolved_name,
    unresolved_reference,
)
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.unchecked import Tally
from doc_lsp.targets import Basis

RULES = (
    unresolved_name,
    package_not_found,
    duplicate_entry,
    redundant_prefix,
    unknown_directive,
    unknown_role,
    unknown_option,
    ignored_entry,
    malformed_directive,
    needs_eval_rst,
    stale_table,
    unresolved_java,
    syntax,
    unreadable_file,
    unmatched_option,
    unknown_language,
    highlighting_failure,
    unreferenced_note,
    malformed_text,
    import_failure,
    empty_automodule,
    missing_stub,
    missing_template,
    unresolved_reference,
    unresolved_example,
    duplicate_target,
    not_in_toctree,
    circular_toctree,
    missing_title,
)
PYTHON_RULES = (invalid_conf, unknown_parameter, missing_parameter)
"""Those for a Python file as a whole. Each of its docstrings is a page for the others."""
HINT_RULES = (deprecated_name, undocumented_name)
"""Those that only an open file gets, be it a page or Python."""
_ABOUT_FILE = (unreadable_file.CODE, not_in_toctree.CODE)
_ABOUT_NAMES = (unresolved_name.CODE, unresolved_reference.CODE)
FORM_RULES = (syntax, malformed_directive, ignored_entry, duplicate_entry)

OnFault = Callable[[str, Exception], None]


def run_rules(
    rules: Iterable[ModuleType], context: RuleContext, on_fault: OnFault | None, tally: Tally | None
) -> list[Diagnostic]:
    page, reports = context.page, context.page.project.settings.reports
    found: list[Diagnostic] = []
    for rule in rules:
        checkpoint()
        # This runs for each rule and docstring, where `guarded` would cost as much as most rules do.
        try:
            found += rule.check(context) if reports(rule.CODE) else ()
        except Exception as error:
            if on_fault is None:
                raise
            on_fault(rule.CODE, error)
    if tally is not None:
        with guarded("counting", on_fault):
            tally.add(context)
    return [d for d in dict.fromkeys(found) if reports(d.code) and not is_suppressed(page, d)]


@contextlib.contextmanager
def guarded(step: str, on_fault: OnFault | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if on_fault is None:
            raise
        on_fault(step, error)


def _is_rewritten(page: Page, diagnostic: Diagnostic) -> bool:
    """Return whether Sphinx may never see the text. A wrong name is wrong in a converted page too."""
    if diagnostic.path != page.path or diagnostic.code in _ABOUT_FILE:
        return False
    rewriter = rewriter_of(page, diagnostic.span)
    return rewriter is not None and (rewriter.basis is Basis.NAMED or diagnostic.code not in _ABOUT_NAMES)


def is_suppressed(page: Page, diagnostic: Diagnostic) -> bool:
    return _is_rewritten(page, diagnostic) or is_silenced(page, diagnostic)


def is_silenced(page: Page, diagnostic: Diagnostic) -> bool:
    """Return whether the user has excluded its file, or put a comment on it."""
    return page.project.settings.excludes(diagnostic.path) or any(
        suppression.span.start <= diagnostic.span.start < suppression.span.end
        and (not suppression.codes or diagnostic.code in suppression.codes)
        for file in page.files
        if file.path == diagnostic.path
        for suppression in file.markup.suppressions
    )

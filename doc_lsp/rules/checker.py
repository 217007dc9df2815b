"""Choosing the readings of a file that the rules run on: through its includers, or docstring by docstring."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from doc_lsp.dependencies import Dependencies
from doc_lsp.diagnostics import Diagnostic
from doc_lsp.page.context import Scope
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.plain_data import digest
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.rules import docstring_findings, too_many_findings, unreadable_file
from doc_lsp.rules.certainty import knows_syntax
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.remembered import DocstringChecks, pending_steps
from doc_lsp.rules.runner import FORM_RULES, PYTHON_RULES, RULES, OnFault, guarded, is_suppressed, run_rules
from doc_lsp.rules.stored import recalled_findings, stored_findings
from doc_lsp.rules.unchecked import Tally
from doc_lsp.text import Span
from doc_lsp.workspace.docstrings import docstring_pages, shown_docstring_pages
from doc_lsp.workspace.includers import includers_of, is_checked, is_read_alone, rows_left_out
from doc_lsp.workspace.shown_sources import ShownSource
from doc_lsp.workspace.workspace import Workspace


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
    if not is_checked(workspace, path):
        return []
    project, check = workspace.project_of(path), partial(_check_file, workspace, path, at_once)
    if not is_read_alone(project, path):
        return check(on_fault, tally)
    return stored_findings(project, ("findings", path), check, on_fault, tally)


def recall_file(
    workspace: Workspace, path: Path, tally: Tally
) -> tuple[list[Diagnostic], Dependencies] | None:
    """Return what `check_file` would, and what that rests on, if it takes no reading of the page."""
    project = workspace.project_of(path)
    return recalled_findings(project, ("findings", path), tally) if is_read_alone(project, path) else None


def _check_file(
    workspace: Workspace, path: Path, at_once: bool, on_fault: OnFault | None, tally: Tally | None
) -> list[Diagnostic]:
    try:
        page = workspace.page(path)
    except UnreadableError as error:
        return unreadable_file.report(workspace, path, error)
    includers = includers_of(workspace, page)
    found = [d for reading in includers or [page] for d in check_page(reading, on_fault, at_once, tally)]
    if includers:
        # The rest of a Markdown file is for other readers than Sphinx.
        if not page.own.markup.myst and (rows := rows_left_out(page, includers)):
            found += (d for d in check_page(page, on_fault, at_once) if d.span.start.line in rows)
        by_place = {(d.span, d.code): d for d in found if d.path == path}
        found = [by_place[place] for place in sorted(by_place)]
    return _limited(page.project, found)


def check_shown(
    source: ShownSource, on_fault: OnFault | None = None, tally: Tally | None = None
) -> list[Diagnostic]:
    """Return the findings in the docstrings that some pages show of a Python file."""
    version = digest(source.descriptions) if source.project.tracker.is_on else ""
    key = "shown findings", source.path
    return stored_findings(source.project, key, partial(_check_shown, source), on_fault, tally, version)


def _check_shown(source: ShownSource, on_fault: OnFault | None, tally: Tally | None) -> list[Diagnostic]:
    project, path = source.project, source.path
    try:
        scope = Scope(module_name(project, path), sure=False)
        page = Page(project, path, project.text_of(path), scope, only_code=True)
    except UnreadableError:
        # Python cannot import it either, which is reported at the pages.
        return []
    docstrings = shown_docstring_pages(page, source.descriptions)
    found = _in_docstrings(page, docstrings, on_fault, False, tally)
    shown = {docstring.span for docstring in docstrings}
    about_code = run_rules(PYTHON_RULES, RuleContext(page), on_fault, None)
    found += (each for each in about_code if any(span.touches(each.span.start) for span in shown))
    return _limited(page.project, sorted(found, key=_place))


def _limited(project: Project, found: list[Diagnostic]) -> list[Diagnostic]:
    return list(too_many_findings.limited(found, with_note=project.settings.reports(too_many_findings.CODE)))


def check_page(
    page: Page, on_fault: OnFault | None = None, at_once: bool = False, tally: Tally | None = None
) -> list[Diagnostic]:
    """Return the findings of one reading of a page. Commands and the server go through `check_file`."""
    project, context = page.project, RuleContext(page, at_once)
    if project.conf.is_template(page.path) or project.settings.excludes(page.path):
        return []
    if not page.is_python:
        return sorted(run_rules(RULES if knows_syntax(page) else (), context, on_fault, tally), key=_place)
    found = _in_docstrings(page, docstring_pages(page), on_fault, at_once, tally)
    return sorted([*run_rules(PYTHON_RULES, context, on_fault, None), *found], key=_place)


def _place(diagnostic: Diagnostic) -> tuple[Path, Span]:
    return diagnostic.path, diagnostic.span


def _in_docstrings(
    page: Page,
    docstrings: Iterable[DocstringPage],
    on_fault: OnFault | None,
    at_once: bool,
    tally: Tally | None,
) -> list[Diagnostic]:
    """Return the findings in a Python file's docstrings, once each however many documents show them."""
    checks, readings = DocstringChecks(page, at_once), []
    for docstring in docstrings:
        with guarded("reading a docstring", on_fault):
            readings.append((docstring, checks.findings(docstring, on_fault, tally)))
    found = (each for each in docstring_findings.in_file(readings) if not is_suppressed(page, each))
    return sorted(map(partial(_within_markup, page), found), key=_place)


def pending(page: Page) -> list[Callable[[], object]]:
    """Return the steps that `check_file` leaves out if it must answer at once."""
    if not page.is_python:
        return pending_steps(page)
    docstrings, checks = docstring_pages(page), DocstringChecks(page, at_once=True)
    return [step for docstring in docstrings for step in checks.pending(docstring)]


def _within_markup(page: Page, diagnostic: Diagnostic) -> Diagnostic:
    """Drop the fixes that leave a docstring. One that takes a whole line could take its quotes too."""
    if diagnostic.path != page.path:
        return diagnostic
    return replace(diagnostic, fixes=tuple(filter(page.allows, diagnostic.fixes)))


def check_form(page: Page) -> list[Diagnostic]:
    """Return the findings about how a page's own text is written, even those that the user has silenced."""
    context = RuleContext(page)
    return [found for rule in FORM_RULES for found in rule.check(context) if found.path == page.path]

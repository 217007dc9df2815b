"""The findings in each docstring of an open Python file, so that a keystroke costs only its own docstring."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.index.target_index import target_index
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.python.parted_source import parted
from doc_lsp.rules import highlighting_failure, syntax
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.runner import RULES, OnFault, run_rules
from doc_lsp.rules.unchecked import Notes, Tally, TallyNote
from doc_lsp.text import Edit, Position, Span

# Each keystroke leaves one behind.
_MAX_REMEMBERED = 5_000


class _Result(NamedTuple):
    row: int
    """Where the docstring started."""
    findings: Sequence[Diagnostic]
    notes: Sequence[TallyNote]
    was_out_of_time: bool


@dataclass(slots=True)
class _FileResults:
    circumstances: object
    results: dict[object, _Result]


class _ResultsByFile(dict[Path, _FileResults]):
    def __init__(self, project: Project) -> None:
        super().__init__()


class DocstringChecks:
    """Runs the rules on the docstrings of one Python file. With `at_once`, an open file remembers them."""

    def __init__(self, page: Page, at_once: bool) -> None:
        self._project = project = page.project
        self._index = target_index(project)
        self._lines = page.lines
        self._at_once = at_once
        self._remembers = at_once and page.path in project.buffers
        self._results = self._still_valid(page) if self._remembers else {}

    def _still_valid(self, page: Page) -> dict[object, _Result]:
        """Return the earlier results, unless something other than the file's docstrings has changed."""
        project, files = self._project, self._project.derived(_ResultsByFile)
        others = {path: text for path, text in project.buffers.items() if path != page.path}
        now = (
            parted(page.own.text).code,
            others,
            project.page_disk.generation,
            self._index.indexer.is_complete,
        )
        known = files.get(page.path)
        if known is None or known.circumstances != now or len(known.results) > _MAX_REMEMBERED:
            known = files[page.path] = _FileResults(now, {})
        return known.results

    def pending(self, docstring: DocstringPage) -> list[Callable[[], object]]:
        return [] if self._recalled(docstring) else pending_steps(docstring.page)

    def findings(
        self, docstring: DocstringPage, on_fault: OnFault | None, tally: Tally | None
    ) -> list[Diagnostic]:
        if not self._remembers:
            return run_rules(RULES, RuleContext(docstring.page, self._at_once, docstring), on_fault, tally)
        result = self._recalled(docstring) or self._run(docstring, on_fault)
        rows = docstring.span.start.line - result.row
        if tally is not None:
            for noun, path, position, unknown in result.notes:
                tally.note(noun, path, _lower(position, rows if path == docstring.path else 0), unknown)
        # Most are still placed in the docstring's own page.
        return [_moved(found, rows) if found.path == docstring.path else found for found in result.findings]

    def _key(self, docstring: DocstringPage) -> object:
        start, end = docstring.span
        lines = self._lines[start.line : end.line + 1]
        return docstring.description, docstring.written.text, start.column, *lines

    def _recalled(self, docstring: DocstringPage) -> _Result | None:
        result = self._results.get(self._key(docstring)) if self._remembers else None
        return None if result and result.was_out_of_time and not self._index.is_out_of_time else result

    def _run(self, docstring: DocstringPage, on_fault: OnFault | None) -> _Result:
        page, notes, importer = docstring.page, Notes(), self._project.importer
        deferrals = importer and importer.deferrals
        findings = run_rules(RULES, RuleContext(page, True, docstring), on_fault, notes)
        result = _Result(docstring.span.start.line, findings, notes.told, self._index.is_out_of_time)
        # The imports behind a directive's names are followed in the background.
        may_grow = page.object_names or pending_steps(page) or deferrals != (importer and importer.deferrals)
        if not may_grow:
            self._results[self._key(docstring)] = result
        return result


def pending_steps(page: Page) -> list[Callable[[], object]]:
    """Return the work of docutils and Pygments that is still to be done for a page."""
    rules = [rule for rule in (syntax, highlighting_failure) if page.project.settings.reports(rule.CODE)]
    return [step for rule in rules for step in rule.pending(page)]


def _lower(position: Position, rows: int) -> Position:
    return Position(position.line + rows, position.column)


def _moved(found: Diagnostic, rows: int) -> Diagnostic:
    def lower(span: Span) -> Span:
        return Span(_lower(span.start, rows), _lower(span.end, rows))

    fixes = (replace(fix, edits=tuple(Edit(lower(e.span), e.text) for e in fix.edits)) for fix in found.fixes)
    return replace(found, span=lower(found.span), fixes=tuple(fixes))

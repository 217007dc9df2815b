"""The findings of a whole file, kept for as long as all that they rest on holds."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from doc_lsp.dependencies import Dependencies
from doc_lsp.diagnostics import Diagnostic
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.project.project import Project
from doc_lsp.rules.runner import OnFault
from doc_lsp.rules.unchecked import Notes, Tally, TallyNote

Check = Callable[[OnFault | None, Tally | None], list[Diagnostic]]


class _Checked(NamedTuple):
    findings: list[Diagnostic]
    notes: list[TallyNote]


def stored_findings(
    project: Project,
    key: Hashable,
    check: Check,
    on_fault: OnFault | None,
    tally: Tally | None,
    version: str = "",
) -> list[Diagnostic]:
    def fault(step: str, error: Exception) -> None:
        project.tracker.spoil()
        assert on_fault
        on_fault(step, error)

    def run() -> _Checked:
        notes = Notes()
        return _Checked(check(on_fault and fault, notes), notes.told)

    if not project.tracker.is_on:
        return check(on_fault, tally)
    # The index must exist before it can be asked the earlier questions.
    target_index(project)
    return _taken(project, *project.results.traced(key, run, version), tally)


def recalled_findings(
    project: Project, key: Hashable, tally: Tally
) -> tuple[list[Diagnostic], Dependencies] | None:
    """Return the stored findings and what they rest on, if that still holds."""
    target_index(project)
    found = project.results.recall(key)
    return found and (_taken(project, *found, tally), found[1])


def _taken(
    project: Project, checked: _Checked, dependencies: Dependencies, tally: Tally | None
) -> list[Diagnostic]:
    page_cache(project).watch(*dependencies.files(Project.text_of))
    if tally is not None:
        for note in checked.notes:
            tally.note(*note)
    return list(checked.findings)

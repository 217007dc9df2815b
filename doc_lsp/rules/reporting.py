"""The last step before findings are shown: the severities that the user has chosen, and the baseline."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from doc_lsp.baseline import BaselineEntry, BaselineError, new_findings, parse_baseline
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.file_names import relative_path
from doc_lsp.project.project import Project
from doc_lsp.workspace.workspace import Workspace

_MAX_TEXT = 100
_parsed = lru_cache(maxsize=4)(parse_baseline)


def with_chosen_severity(project: Project, found: Diagnostic) -> Diagnostic:
    level = dict(project.settings.severity or ()).get(found.code)
    return replace(found, level=level) if level else found


def can_be_known(found: Diagnostic) -> bool:
    """Return whether a baseline may hold a finding. One that says that others are unseen must show."""
    return found.code not in (Code.TOO_MANY_FINDINGS, Code.BUILD_FAILURE)


def _name_in(baseline: Path, path: Path) -> str:
    with contextlib.suppress(ValueError):  # Another drive.
        path = relative_path(path, baseline.parent)
    return path.as_posix()


def entry_of(baseline: Path, found: Diagnostic, lines: Sequence[str]) -> BaselineEntry:
    start, end = found.span
    line = "".join(lines[start.line : start.line + 1])
    marked = line[start.column : end.column if end.line == start.line else None]
    around = line[max(start.column - _MAX_TEXT, 0) : start.column + _MAX_TEXT]
    text, context = (" ".join(part.split()) for part in (marked[:_MAX_TEXT], around))
    return BaselineEntry.of(_name_in(baseline, found.path), found.code.value, text, context)


def read_baseline(project: Project, baseline: Path) -> Counter[BaselineEntry]:
    """Return the known findings, which nobody may change. It raises BaselineError."""
    if (content := project.page_disk.disk.read(baseline)) is not None:
        return _parsed(content)
    if project.page_disk.disk.exists(baseline):
        raise BaselineError("cannot be read")
    raise BaselineError("does not exist. 'doc-lsp check --update-baseline' makes it")


def for_editor(workspace: Workspace, path: Path, found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Return the findings of a file that are to be shown. A baseline that cannot be used hides none."""
    project = workspace.project_of(path)
    chosen = [with_chosen_severity(project, each) for each in found]
    if (baseline := project.settings.baseline) is None:
        return chosen
    try:
        known = read_baseline(project, baseline)
    except BaselineError as error:
        workspace.note(f"The baseline {baseline} {error}.")
        return chosen
    lines = cache(project.lines_of)
    entries = {each: entry_of(baseline, each, lines(each.path)) for each in chosen if can_be_known(each)}
    new = set(new_findings(known, entries))
    return [each for each in chosen if each in new or each not in entries]

"""Merging a real build's findings with ours, so that one mistake gives one message."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from doc_lsp.builder.records import BuildError, BuildReport, BuildSpec
from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.outcomes import Unknown
from doc_lsp.page.cache import page_cache
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.resolve.intersphinx.mapping import FETCH
from doc_lsp.rules import build_failure, sphinx_warning
from doc_lsp.rules.runner import is_silenced
from doc_lsp.rules.sphinx_warning import SphinxFinding
from doc_lsp.rules.unchecked import LINK, Tally
from doc_lsp.text import common_start

# We report a module that cannot be imported once, and Sphinx does for each name in it.
_IMPORT_CODES = (Code.UNRESOLVED_NAME, Code.PACKAGE_NOT_FOUND, Code.IMPORT_FAILURE)
_FAR_REACHING_CODES = (Code.UNRESOLVED_NAME, Code.DUPLICATE_TARGET)
_CATCH_ALL_CODES = (Code.SYNTAX, Code.SPHINX_WARNING)
_REFUTABLE_CODES = (Code.UNRESOLVED_NAME, Code.UNRESOLVED_REFERENCE)


class SecondOpinion:
    """What a build says of some files."""

    def __init__(
        self, project: Project, spec: BuildSpec, report: BuildReport, errors: Iterable[BuildError]
    ) -> None:
        self._report = report
        self.lines = cache(project.lines_of)
        found = [build_failure.report(project, spec, error) for error in errors]
        found += sphinx_warning.report(project, spec, report)
        self._warned = {finding.name for finding in found}
        self.findings = [finding for finding in _distinct(found) if _is_wanted(project, finding)]

    def merged(self, ours: Sequence[Diagnostic]) -> dict[Diagnostic, Diagnostic | None]:
        """Return what becomes of each of our findings, and then each of the build's own with itself."""
        merged: dict[Diagnostic, Diagnostic | None] = {d: None if self._refutes(d) else d for d in ours}
        marked = {d: self._marked(d) for d in ours}
        by_file: dict[Path, list[Diagnostic]] = defaultdict(list)
        for each in ours:
            by_file[each.path].append(each)
        for finding in self.findings:
            is_local = finding.is_exact and finding.diagnostic.code not in _FAR_REACHING_CODES
            near = by_file[finding.diagnostic.path] if is_local else ours
            same = [each for each in near if _agree(each, marked[each], finding)]
            if not same:
                merged[finding.diagnostic] = finding.diagnostic
            for each in same:
                is_note = each.severity is Severity.INFORMATION
                merged[each] = replace(each, level=Severity.WARNING) if is_note else each
        return merged

    def merged_list(self, ours: Sequence[Diagnostic]) -> list[Diagnostic]:
        return sorted(filter(None, self.merged(ours).values()), key=lambda found: (found.path, found.span))

    def keep_text_of(self, paths: Iterable[Path]) -> None:
        """Keep the present text of some files, which `after_edit` starts from."""
        for path in paths:
            self.lines(path)

    def after_edit(self, project: Project, path: Path) -> "SecondOpinion":
        """Return it for a file's present text, without the findings in the lines that have changed."""
        old, new, moved = self.lines(path), project.lines_of(path), copy.copy(self)
        moved.lines = cache(project.lines_of)
        above, below = common_start(old, new), common_start(old[::-1], new[::-1])
        shift = len(new) - len(old)
        moved.findings = [
            finding if row < above else finding.moved_down(shift)
            for finding in self.findings
            if (row := finding.diagnostic.span.start.line) < above
            or row >= max(len(old) - below, above - shift)
        ]
        return moved

    def settle(self, tally: Tally) -> None:
        """Count as checked what the build has read, but for the links that an absent inventory may hold."""
        report, left = self._report, None
        if report.absent_inventories:
            remedy = f"{FETCH} If conf.py computes its address, give that in the 'inventories' setting."
            left = Unknown(f"the inventory '{report.absent_inventories[0]}' is not downloaded", remedy=remedy)
        tally.settle(report.files, {LINK: left} if left else {})

    def _marked(self, diagnostic: Diagnostic) -> str:
        (row, start), end = diagnostic.span
        return "".join(self.lines(diagnostic.path)[row:][:1])[start : end.column if end.line == row else None]

    def _refutes(self, diagnostic: Diagnostic) -> bool:
        """Return whether the build has found the very name that we report, and warns of it nowhere."""
        if diagnostic.code not in _REFUTABLE_CODES or diagnostic.path not in self._report.files:
            return False
        line = "".join(self.lines(diagnostic.path)[diagnostic.span.start.line :][:1])
        words = (m for m in re.finditer(r"\w(?:[\w.:-]*\w)?", line) if m.end() > diagnostic.span.start.column)
        name = next((match[0] for match in words), "")
        if diagnostic.code is Code.UNRESOLVED_REFERENCE:
            is_found = name in self._report.links and name not in self._report.dead_links
        else:
            is_found = any(f".{each}".endswith(f".{name}") for each in self._report.objects)
        return is_found and not any(_holds(warned, self._marked(diagnostic)) for warned in self._warned)


def _distinct(found: list[SphinxFinding]) -> list[SphinxFinding]:
    """Drop repeats: several pages can show one docstring, and autosummary warns of an entry in two phases."""
    by_place: dict[object, SphinxFinding] = {}
    names: dict[Code, set[str]] = defaultdict(set)
    for finding in sorted(found, key=lambda each: not each.warning.document):
        diagnostic, last = finding.diagnostic, finding.name.rpartition(".")[2]
        if finding.warning.document or not (last and last in names[diagnostic.code]):
            key = diagnostic.code if finding.is_exact else diagnostic.message
            by_place.setdefault((diagnostic.path, diagnostic.span, key), finding)
        if finding.warning.document:
            names[diagnostic.code].add(last)
    return list(by_place.values())


def _is_wanted(project: Project, finding: SphinxFinding) -> bool:
    settings, diagnostic = project.settings, finding.diagnostic
    if not settings.reports(diagnostic.code) or settings.excludes(diagnostic.path):
        return False
    if diagnostic.code in _REFUTABLE_CODES and settings.ignores_name(*_spellings(finding)):
        return False
    try:
        return not is_silenced(page_cache(project).get(diagnostic.path), diagnostic)
    except UnreadableError:
        return True


def _spellings(finding: SphinxFinding) -> list[str]:
    modules = re.findall(r"from module '([\w.]+)'", finding.warning.message)
    return [finding.name, *(f"{module}.{finding.name}" for module in modules[:1])]


def _holds(text: str, word: str) -> bool:
    return bool(word) and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text, re.IGNORECASE))


def _agree(ours: Diagnostic, marked: str, finding: SphinxFinding) -> bool:
    """Return whether two findings are about one mistake. `marked` is the text of ours."""
    theirs, message = finding.diagnostic, finding.warning.message
    is_in_file = ours.path == theirs.path
    is_near = is_in_file and ours.span.start.line in finding.rows
    if ours.severity is Severity.INFORMATION and ours.code is not theirs.code:
        return False
    if theirs.code is Code.BUILD_FAILURE:
        return ours.code is Code.INVALID_CONF and ours.severity is Severity.ERROR
    if is_in_file and finding.is_exact and ours.span.overlaps(theirs.span):
        return True
    if theirs.code is Code.UNRESOLVED_NAME and ours.code in _IMPORT_CODES:
        is_anywhere = ours.code is not Code.UNRESOLVED_NAME or not finding.warning.document
        return (is_in_file or is_anywhere) and _holds(message, marked)
    if theirs.code is Code.DUPLICATE_TARGET:
        return ours.code is theirs.code and (is_near or _holds(ours.message, finding.name))
    if finding.name and (theirs.code not in _CATCH_ALL_CODES or finding.is_exact):
        is_same_name = _holds(finding.name, marked) or _holds(ours.message, finding.name)
        return is_same_name and (is_near or (not finding.is_exact and ours.code is theirs.code))
    if not finding.warning.location and not finding.warning.directive:
        return is_in_file and _holds(message, marked)
    if ours.code is theirs.code and not finding.rows:
        # Sphinx may name a generated page, where we name the docstring that it is made from.
        return (
            is_in_file or ours.code is Code.CIRCULAR_TOCTREE or message.startswith(ours.message.rstrip("."))
        )
    if ours.code is theirs.code:
        return is_near
    return is_near and theirs.code in _CATCH_ALL_CODES and _may_be_cause(ours, theirs)


def _may_be_cause(ours: Diagnostic, theirs: Diagnostic) -> bool:
    return ours.code not in _REFUTABLE_CODES or ours.span.start.line == theirs.span.start.line

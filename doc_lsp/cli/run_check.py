"""The work of `doc-lsp check`: running the rules on pages, and applying their safe fixes."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from doc_lsp import recorded_io
from doc_lsp.cli.analysis import analysing
from doc_lsp.cli.baseline_check import Baselines
from doc_lsp.cli.patches import patch_for
from doc_lsp.cli.reports import internal_error, shown_path
from doc_lsp.cli.result import CheckResult, Finding, Unchecked
from doc_lsp.cli.terminal import with_progress
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.page.page import Page
from doc_lsp.project.files import (
    ChangedError,
    UnreadableError,
    read_notebook,
    saved_change,
    write_page,
)
from doc_lsp.project.project import Project
from doc_lsp.rules import invalid_conf
from doc_lsp.rules.checker import check_file, check_shown
from doc_lsp.rules.reporting import with_chosen_severity
from doc_lsp.rules.unchecked import DOCSTRING, LINK, NAME, Cause, Tally
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.notebook import Notebook, cell_index
from doc_lsp.text import Span, split_lines
from doc_lsp.workspace.includers import includers_of, is_checked, is_read_alone
from doc_lsp.workspace.shown_sources import ShownSource, shown_sources
from doc_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doc_lsp.cli.build_check import BuildCheck

_MAX_WRITES = 3
# A line can be a megabyte long, and hold a thousand findings.
_CONTEXT = 100


class CheckRun:
    def __init__(
        self,
        flags: Settings,
        *,
        fix: bool,
        diff: bool,
        verbose: bool,
        cached: bool = False,
        update_baseline: bool = False,
    ) -> None:
        self._workspace = Workspace(flags, cached=cached)
        self._fix, self._diff, self._verbose = fix, diff, verbose
        self._findings: dict[object, Finding] = {}
        self._patches: list[str] = []
        self._diagnostics: dict[Diagnostic, object] = {}
        """Each with its key among the findings."""
        self._fixed = 0
        self._may_build = flags.allow_build
        self._tally = Tally()
        self._lines, self._notebook = cache(Project.lines_of), cache(read_notebook)
        self._troubles: list[str] = []
        self._baselines = Baselines(updates=update_baseline)

    def run(self, paths: Sequence[Path]) -> CheckResult:
        with analysing(self._workspace):
            for path in paths:
                project = self._workspace.project(path if recorded_io.is_folder(path) else path.parent)
                self._baselines.open(project)
            builds = self._run_builds(paths) if self._may_build else []
            pages = list(dict.fromkeys(page for path in paths for page in self._pages(path)))
            for path in with_progress(pages):
                with self._guarding(path):
                    self._check(path)
            sources = self._sources(paths)
            for source in with_progress([s for s in sources if s.path not in paths]):
                with self._guarding(source.path):
                    self._check_source(source, may_fix=any(map(source.path.is_relative_to, paths)))
            for folder in filter(recorded_io.is_folder, paths):
                self._tally.add_other_formats(self._workspace, folder)
                for project in self._workspace.projects_under(folder):
                    self._check_conf(project)
            for build in builds:
                with self._guarding(paths[0]):
                    self._take_opinion(build, sources)
            keys = sorted(self._findings, key=lambda key: self._findings[key][:5])
            known, baselines = self._baselines.settle(keys, partial(self._covers, paths, set(pages), sources))
        findings = [self._findings[key] for key in keys if key not in known]
        tally, causes = self._tally, self._tally.causes()
        return CheckResult(
            findings,
            list(map(as_unchecked, causes)),
            baselines,
            len(pages),
            tally.checked(NAME),
            tally.checked(LINK),
            [(cause.unknown.reason, cause.size) for cause in causes if cause.noun == NAME],
            self._workspace.notes,
            self._fixed,
            self._patches,
            self._troubles,
            tally.checked(DOCSTRING),
        )

    def _run_builds(self, paths: Sequence[Path]) -> list["BuildCheck"]:
        # An ordinary check need not load the builder.
        from doc_lsp.cli.build_check import run_builds

        return run_builds(self._workspace, paths)

    def _take_opinion(self, build: "BuildCheck", sources: list[ShownSource]) -> None:
        if self._fixed:
            build.run()
        opinion = build.opinion(sources)
        opinion.settle(self._tally)
        for found, merged in opinion.merged(list(self._diagnostics)).items():
            key = self._diagnostics.get(found)
            if key is None:
                self._diagnostics[found] = found
                self._keep(found, build.project, found, fixable=False)
            elif merged is None:
                self._findings.pop(key, None)
            elif merged != found and key in self._findings:
                severity = with_chosen_severity(build.project, merged).severity
                self._findings[key] = self._findings[key]._replace(severity=severity)

    def _pages(self, path: Path) -> list[Path]:
        if recorded_io.is_folder(path):
            return list(self._workspace.pages_under(path))
        if path.suffix in (".pyi", ".toml"):
            raise SettingsError(f"'{shown_path(path)}' is not a page or a .py file")
        if not is_checked(self._workspace, path):
            self._workspace.note(f"{shown_path(path)} is not checked: no Sphinx project reads it as MyST")
            return []
        return [path]

    def _sources(self, paths: Sequence[Path]) -> list[ShownSource]:
        with self._guarding(paths[0]):
            return shown_sources(self._workspace, paths)
        return []

    @contextlib.contextmanager
    def _guarding(self, path: Path) -> Iterator[None]:
        try:
            yield
        except SettingsError:
            raise
        except Exception as error:
            self._fault(path, "reading", error)

    def _fault(self, path: Path, step: str, error: Exception) -> None:
        self._troubles.append(internal_error(path, step, error, verbose=self._verbose))

    def _check(self, path: Path) -> None:
        self._baselines.open(self._workspace.project_of(path))
        self._mend(path)
        found = check_file(self._workspace, path, partial(self._fault, path), tally=self._tally)
        self._take(path, found, may_fix=True)

    def _check_source(self, source: ShownSource, may_fix: bool) -> None:
        """Check the docstrings that pages show. Only a file under a named folder may be changed."""
        if may_fix:
            self._mend(source.path)
        self._take(source.path, check_shown(source, partial(self._fault, source.path), self._tally), may_fix)

    def _take(self, path: Path, found: list[Diagnostic], may_fix: bool) -> None:
        if not found:
            return
        project = self._workspace.project_of(path)
        safe = {d for d in found if may_fix and d.path == path and any(fix.safe for fix in d.fixes)}
        if safe and not self._would_change(project, path):
            safe.clear()
        for diagnostic in found:
            # A file that several pages include, or a damaged source that they link into, is reported once.
            is_about_source = diagnostic.code is Code.UNREADABLE_FILE and self._lines(project, path)
            place = diagnostic.path, diagnostic.span, diagnostic.code
            key = self._diagnostics[diagnostic] = diagnostic.message if is_about_source else place
            if diagnostic in safe or key not in self._findings:
                self._keep(key, project, diagnostic, diagnostic in safe)

    def _keep(
        self, key: object, project: Project, diagnostic: Diagnostic, fixable: bool, lines: Sequence[str] = ()
    ) -> None:
        lines, span = lines or self._lines(project, diagnostic.path), diagnostic.span
        self._baselines.note(key, project, diagnostic, lines)
        source = "".join(lines[span.start.line : span.start.line + 1])
        finding = _finding(with_chosen_severity(project, diagnostic), source, fixable)
        is_in_cell = diagnostic.path.suffix == NOTEBOOK_SUFFIX and lines
        self._findings[key] = (
            _in_notebook(finding, span, self._notebook(diagnostic.path)) if is_in_cell else finding
        )

    def _covers(
        self, paths: Sequence[Path], pages: set[Path], sources: Sequence[ShownSource], file: Path
    ) -> bool:
        """Return whether the run has looked for all the findings of a file. After a fault it has not."""
        if self._troubles:
            return False
        if any(map(file.is_relative_to, paths)) or not recorded_io.exists(file):
            return True
        if source := next((source for source in sources if source.path == file), None):
            return any(map(source.project.folder.is_relative_to, paths))
        is_fragment = file.suffix != ".py" and not is_read_alone(self._workspace.project_of(file), file)
        includers = includers_of(self._workspace, page) if is_fragment and (page := self._page(file)) else []
        return bool(includers) and all(includer.path in pages for includer in includers)

    def _would_change(self, project: Project, path: Path) -> bool:
        """`--fix` leaves what the guard refuses, and what only an including page makes wrong."""

        def try_fixes() -> bool:
            page = self._page(path)
            return page is not None and fixed_text(self._workspace, page) != page.own.text

        is_own = path.suffix == ".py" or is_read_alone(project, path)
        return project.results.get(("fixable", path), try_fixes) if is_own else try_fixes()

    def _check_conf(self, project: Project) -> None:
        try:
            for found in project.results.get(("conf findings",), partial(invalid_conf.report, project)):
                lines = split_lines(project.disk.read_text(found.path))
                key = self._diagnostics[found] = found.path, found.span, found.code
                self._keep(key, project, found, fixable=False, lines=lines)
        except Exception as error:
            self._fault(project.conf_folder / "conf.py", invalid_conf.CODE, error)

    def _mend(self, path: Path) -> None:
        """Apply or list the safe fixes, if that is asked for. A page saved meanwhile is fixed anew."""
        page, cause = self._page(path) if self._fix or self._diff else None, "it keeps changing"
        for _ in range(_MAX_WRITES):
            if page is None or (text := fixed_text(self._workspace, page)) == page.own.text:
                return
            try:
                change = saved_change(path, page.own.text, text, page.project.conf.encoding)
                if self._diff:
                    self._patches.append(patch_for(path, *change))
                    return
                write_page(path, *change)
            except ChangedError:
                if (page := self._read_again(path)) is None:
                    return
                continue
            except (OSError, UnicodeError) as error:
                cause = str(error.strerror if isinstance(error, OSError) else error)
                break
            self._fixed += 1
            self._read_again(path)
            return
        self._troubles.append(f"cannot fix {shown_path(path)}: {cause}")

    def _read_again(self, path: Path) -> Page | None:
        self._workspace.edit(path, None)
        self._lines.cache_clear()
        self._notebook.cache_clear()
        return self._page(path)

    def _page(self, path: Path) -> Page | None:
        with contextlib.suppress(UnreadableError):
            return self._workspace.page(path)
        return None


def as_unchecked(cause: Cause) -> Unchecked:
    if (place := cause.unknown.place) is None:
        return Unchecked(cause.sentences, "")
    path, row = place
    return Unchecked(
        cause.sentences, shown_path(path) + ("" if path.suffix == NOTEBOOK_SUFFIX else f":{row + 1}")
    )


def _finding(diagnostic: Diagnostic, source: str, fixable: bool) -> Finding:
    (start, end), fixes = diagnostic.span, diagnostic.all_fixes
    stop = end.column if end.line == start.line else len(source)
    word = source[start.column : min(stop, start.column + _CONTEXT)]
    return Finding(
        shown_path(diagnostic.path),
        start.line + 1,
        start.column + 1,
        end.line + 1,
        end.column + 1,
        diagnostic.code,
        diagnostic.severity,
        diagnostic.message,
        diagnostic.suggestions,
        (source[max(0, start.column - _CONTEXT) : start.column], word, source[stop : stop + _CONTEXT]),
        fixes[0].title if fixes else "",
        fixable,
    )


def _in_notebook(finding: Finding, span: Span, notebook: Notebook) -> Finding:
    (start, end), cell = notebook.saved_span(span), cell_index(notebook.cells, span.start.line) + 1
    return finding._replace(
        line=start.line + 1,
        column=start.column + 1,
        end_line=end.line + 1,
        end_column=end.column + 1,
        excerpt=finding.excerpt if span.start.line else (),
        cell=cell,
    )

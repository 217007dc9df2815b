"""The work of `doc-lsp check`: running the rules on pages, and applying their safe fixes."""

import contextlib
import gc
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.cli.reports import shown_path
from doc_lsp.cli.result import CheckResult, Finding, Unchecked
from doc_lsp.cli.terminal import with_progress
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.page.page import Page
from doc_lsp.project.files import ChangedError, UnreadableError, saved_as, write_page
from doc_lsp.project.project import Project
from doc_lsp.rules import invalid_conf
from doc_lsp.rules.checker import check_file
from doc_lsp.rules.unchecked import LINK, NAME, Cause, Tally
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.text import split_lines
from doc_lsp.workspace.workspace import Workspace

_MAX_WRITES = 3
# A line can be a megabyte long, and hold a thousand findings.
_CONTEXT = 100


class CheckRun:
    def __init__(self, flags: Settings, *, fix: bool, diff: bool, verbose: bool) -> None:
        self._workspace = Workspace(flags)
        self._fix, self._diff, self._verbose = fix, diff, verbose
        self._findings: dict[object, Finding] = {}
        self._patches: list[str] = []
        self._fixed = 0
        self._tally = Tally()
        self._troubles: list[str] = []

    def run(self, paths: Sequence[Path]) -> CheckResult:
        # Syntax trees are millions of objects that stay alive, and collecting would only rescan them.
        gc.disable()
        try:
            for path in paths:
                self._workspace.project(path if recorded_io.is_folder(path) else path.parent)
            pages = list(dict.fromkeys(page for path in paths for page in self._pages(path)))
            for path in with_progress(pages):
                self._check_guarded(path)
            for folder in filter(recorded_io.is_folder, paths):
                self._tally.add_other_formats(self._workspace, folder)
                for project in self._workspace.projects_under(folder):
                    self._check_conf(project)
        finally:
            self._workspace.close()
            gc.freeze()
            gc.enable()
        findings = sorted(self._findings.values(), key=lambda finding: finding[:5])
        tally, causes = self._tally, self._tally.causes()
        return CheckResult(
            findings,
            list(map(as_unchecked, causes)),
            len(pages),
            tally.checked(NAME),
            tally.checked(LINK),
            [(cause.unknown.reason, cause.size) for cause in causes if cause.noun == NAME],
            self._workspace.notes,
            self._fixed,
            self._patches,
            self._troubles,
        )

    def _pages(self, path: Path) -> list[Path]:
        if recorded_io.is_folder(path):
            return list(self._workspace.pages_under(path))
        if path.suffix in (".pyi", ".md", ".ipynb", ".toml"):
            raise SettingsError(f"'{shown_path(path)}' is not a reStructuredText page or a .py file")
        return [path]

    def _check_guarded(self, path: Path) -> None:
        try:
            self._check(path)
        except SettingsError:
            raise
        except Exception as error:
            self._fault(path, "reading", error)

    def _fault(self, path: Path, step: str, error: Exception) -> None:
        if self._verbose:
            sys.excepthook(type(error), error, error.__traceback__)
        self._troubles.append(
            f"internal error in {shown_path(path)} ({step}): {error!r}. --verbose says where."
        )

    def _check(self, path: Path) -> None:
        workspace, page = self._workspace, self._page(path)
        if page and (self._fix or self._diff):
            page = self._mend(page)
        found = check_file(workspace, path, partial(self._fault, path), tally=self._tally)
        lines = {file.path: file.lines for file in page.files} if page else {}
        safe = {d for d in found if d.path == path and any(fix.safe for fix in d.fixes)}
        # `--fix` leaves what the guard refuses, and what only an including page makes wrong.
        if safe and page and fixed_text(workspace, page) == page.own.text:
            safe.clear()
        for diagnostic in found:
            # A file that several pages include, or a damaged source that they link into, is reported once.
            is_about_source = page and diagnostic.code is Code.UNREADABLE_FILE
            place = diagnostic.path, diagnostic.span, diagnostic.code
            key = diagnostic.message if is_about_source else place
            source = lines[diagnostic.path][diagnostic.span.start.line] if diagnostic.path in lines else ""
            if diagnostic in safe or key not in self._findings:
                self._findings[key] = _finding(diagnostic, source, diagnostic in safe)

    def _check_conf(self, project: Project) -> None:
        try:
            for found in invalid_conf.report(project):
                lines = split_lines(project.disk.read_text(found.path))
                source = "".join(lines[found.span.start.line :][:1])
                self._findings[found.path, found.span, found.code] = _finding(found, source, fixable=False)
        except Exception as error:
            self._fault(project.conf_folder / "conf.py", invalid_conf.CODE, error)

    def _mend(self, page: Page) -> Page | None:
        """Apply or list the safe fixes, and return the page then. One saved meanwhile is fixed anew."""
        path, cause = page.path, "it keeps changing"
        for _ in range(_MAX_WRITES):
            if (text := fixed_text(self._workspace, page)) == page.own.text:
                return page
            try:
                if self._diff:
                    self._patches.append(_patch(page, text))
                    return page
                write_page(path, page.own.text, text, page.project.conf.encoding)
            except ChangedError:
                if fresh := self._read_again(path):
                    page = fresh
                    continue
                return None
            except (OSError, UnicodeError) as error:
                cause = str(error.strerror if isinstance(error, OSError) else error)
                break
            self._fixed += 1
            return self._read_again(path)
        self._troubles.append(f"cannot fix {shown_path(path)}: {cause}")
        return page

    def _read_again(self, path: Path) -> Page | None:
        self._workspace.edit(path, None)
        return self._page(path)

    def _page(self, path: Path) -> Page | None:
        with contextlib.suppress(UnreadableError):
            return self._workspace.page(path)
        return None


def as_unchecked(cause: Cause) -> Unchecked:
    place = cause.unknown.place
    return Unchecked(cause.sentences, f"{shown_path(place[0])}:{place[1] + 1}" if place else "")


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


def _patch(page: Page, text: str) -> str:
    """Return a patch for the file's own bytes, of which those that are not UTF-8 are escaped."""
    import difflib

    def lines(content: bytes) -> list[str]:
        return re.findall(r"[^\n]*\n|[^\n]+", content.decode("utf-8", "surrogateescape"))

    name, old = shown_path(page.path), recorded_io.read_file(page.path)
    new = saved_as(page.path, old, page.own.text, text, page.project.conf.encoding)
    patch = difflib.unified_diff(lines(old), lines(new), name, name)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in patch
    )

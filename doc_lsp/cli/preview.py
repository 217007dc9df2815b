"""`doc-lsp preview`."""

import asyncio
import contextlib
import gc
import sys
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.locations import SphinxLocation
from doc_lsp.builder.records import BuildError, BuildSpec, NoSphinxError
from doc_lsp.builder.spec import build_spec
from doc_lsp.cli.reports import shown_path
from doc_lsp.cli.terminal import StatusLine, printable_lines
from doc_lsp.preview.pages import ShownPage
from doc_lsp.preview.preview import Preview
from doc_lsp.preview.start_page import start_document
from doc_lsp.preview.web import PreviewServer
from doc_lsp.project.project import Project
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.workspace.workspace import Workspace

_SETTINGS_POLL_SECONDS = 1.0


def preview(path: Path, flags: Settings, port: int, *, opens_browser: bool) -> int:
    if not 0 <= port < 2**16:
        raise SettingsError(f"--port must be from 0 to 65535, not {port}")
    gc.enable()
    workspace = Workspace(flags)
    project = _project(workspace, path)
    if (spec := build_spec(project)) is None:
        raise SettingsError(f"there is no conf.py for '{shown_path(path)}'. Name a page or the docs folder")
    document = start_document(workspace, project, path)
    if document is None:
        raise SettingsError(
            f"'{shown_path(path)}' is no page of '{shown_path(spec.conf)}', and none includes it"
        )
    asyncio.run(_serve(workspace, spec, document, port, opens_browser))
    return 0


def _project(workspace: Workspace, path: Path) -> Project:
    project = workspace.project_around(path)
    below = workspace.projects_under(path) if path.is_dir() and project.conf.path is None else []
    if len(below) > 1:
        folders = ", ".join(shown_path(each.folder) for each in below)
        raise SettingsError(f"there are several Sphinx projects. Name one of {folders}")
    return below[0] if below else project


async def _serve(
    workspace: Workspace, spec: BuildSpec, document: str, port: int, opens_browser: bool
) -> None:
    with contextlib.closing(LiveBuilder(spec)) as builder, StatusLine() as status:
        terminal = _Terminal(status)
        try:
            server = PreviewServer(Preview(builder, terminal), port)
        except OSError as error:
            raise SettingsError(f"cannot listen on port {port}: {error.strerror}") from None
        print(server.address(document), flush=True)
        builder.on_progress.append(status.show)
        if opens_browser:
            # A browser for the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[server.address(document)], daemon=True).start()
        changed = asyncio.Event()
        builder.on_change.append(lambda saved: changed.set())
        changed.set()
        while True:
            if changed.is_set():
                changed.clear()
                await _catch_up(builder, terminal)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _SETTINGS_POLL_SECONDS)
            with terminal.printing(SettingsError):
                if workspace.refresh():
                    builder.configure(build_spec(workspace.project(spec.source_folder)) or spec)


async def _catch_up(builder: LiveBuilder, terminal: "_Terminal") -> None:
    """Have Sphinx take in a change although no page is open, so that its errors show at once."""
    with terminal.printing(BuildError):
        try:
            await builder.ask(lambda _: None)
        except NoSphinxError as error:
            raise SettingsError(str(error)) from None
        terminal.is_well()


class _Terminal:
    def __init__(self, status: StatusLine) -> None:
        self._status = status
        self._problem: str | None = None
        self._warnings: set[tuple[str, str]] = set()

    def show_source(self, location: SphinxLocation) -> None:
        """Do nothing, as there is no editor."""

    def open_link(self, url: str) -> None:
        """Do nothing, as a browser follows its links itself."""

    def page_written(self, page: ShownPage) -> None:
        if page.problem:
            self._report(page.problem)
        elif page.built:
            earlier, self._warnings = self._warnings, {(w.document, w.message) for w in page.built.warnings}
            for warning in page.built.warnings:
                if (warning.document, warning.message) not in earlier:
                    parts = warning.location or warning.directive, warning.level, warning.message
                    self._print(": ".join(filter(None, parts)))

    def is_well(self) -> None:
        if self._problem != "":
            self._problem = ""
            self._print("doc-lsp: Sphinx is ready, and the files are watched. Ctrl+C ends the preview.")

    @contextlib.contextmanager
    def printing(self, kind: type[Exception]) -> Iterator[None]:
        try:
            yield
        except kind as error:
            self._report(str(error))

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            self._print(f"doc-lsp: {problem}")

    def _print(self, text: str) -> None:
        self._status.show("")
        print(printable_lines(text), file=sys.stderr, flush=True)

"""The findings in files that are not open: those that open pages include, and on command every page."""

import asyncio
from collections import defaultdict
from pathlib import Path

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.rules.checker import check_file
from doc_lsp.server import convert
from doc_lsp.server.progress import Progress
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.spelling import plural

COMMAND = "doc-lsp.checkWorkspace"


class WorkspaceDiagnostics:
    """An open document's diagnostics are not its business: they are always up to date."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._found: dict[Path, list[Diagnostic]] = {}
        """By the page that was checked, for those that had any. Some may lie in files that it includes."""
        self._included: dict[Path, list[Diagnostic]] = {}
        """By open page, those in the files that it includes."""
        self._shown: dict[str, list[Diagnostic]] = {}
        self._renewal: asyncio.Task[None] | None = None
        session.on_outdated.append(self._outdated)

        @session.server.command(COMMAND)
        async def check_workspace() -> None:
            await self._check_all()

    async def _check_all(self) -> None:
        session, folders = self._session, self._session.documents.folders
        if not folders:
            session.server.show("Open a folder to check its pages.")
            return
        await session.configured.wait()
        await session.refresh()
        pages = await session.run(
            lambda: list(dict.fromkeys(p for f in folders for p in session.workspace.pages_under(f))),
            Priority.BACKGROUND,
        )
        found = {}
        with Progress(session, "Checking", cancellable=True) as progress:
            for done, path in enumerate(pages):
                await progress.report(done, len(pages))
                if progress.cancelled:
                    return
                found[path] = await self._check(path)
        self._found = {path: diagnostics for path, diagnostics in found.items() if diagnostics}
        self._publish()
        count = len({diagnostic for diagnostics in found.values() for diagnostic in diagnostics})
        session.server.show(f"Found {plural(count, 'problem')} in {plural(len(pages), 'page')}.")

    async def _check(self, path: Path) -> list[Diagnostic]:
        workspace = self._session.workspace

        def check() -> list[Diagnostic]:
            return check_file(workspace, path, self._session.report_fault) if path.exists() else []

        with self._session.server.guarding(f"checking {path}"):
            return await self._session.run(check, Priority.BACKGROUND)
        return []

    def opened(self, uri: str, *, is_pushed: bool) -> None:
        """Give up a file. A pushed set replaces ours, and an empty one first would look like the verdict."""
        if is_pushed:
            self._shown.pop(uri, None)
        self._publish()

    def note_included(self, page: Path, found: list[Diagnostic]) -> None:
        if found or self._included.get(page):
            self._included[page] = found
            self._publish()

    def _outdated(self, paths: list[Path] | None) -> None:
        if paths is None:
            self.renew()

    def renew(self) -> None:
        """Check the pages that had findings again."""
        if self._renewal:
            self._renewal.cancel()
        if self._found:
            self._renewal = self._session.spawn(self._check_again())

    async def _check_again(self) -> None:
        for path in list(self._found):
            self._found[path] = await self._check(path)
        self._publish()

    def _publish(self) -> None:
        session = self._session
        by_file: dict[Path, list[Diagnostic]] = defaultdict(list)
        lists = (*self._found.values(), *self._included.values())
        for diagnostic in {(d.path, d.span, d.code): d for found in lists for d in found}.values():
            by_file[diagnostic.path].append(diagnostic)
        closed = {
            session.documents.uri_of(p): found for p, found in by_file.items() if not session.documents.at(p)
        }
        for uri in self._shown.keys() - closed.keys():
            session.server.publish(uri, [])
        for uri, found in closed.items():
            if found != self._shown.get(uri):
                positions = session.positions(found[0].path)
                session.server.publish(uri, [convert.diagnostic(d, positions) for d in found])
        self._shown = closed

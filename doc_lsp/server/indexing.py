"""Filling the index of targets while the user does not need the worker."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from pathlib import Path

from doc_lsp.index.target_index import indexer
from doc_lsp.project.files import UnreadableError
from doc_lsp.rules import import_failure
from doc_lsp.rules.hints import are_hints_ready, find_hints
from doc_lsp.server.progress import Progress
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.workspace.includers import includers_of

# Parsing a Python file cannot be interrupted, so none is begun between two keystrokes.
_LULL_SECONDS = 0.2


class Indexing:
    def __init__(self, session: Session, when_done: Callable[[], None]) -> None:
        self._session = session
        self._when_done = when_done
        self._is_wanted = self._is_running = False
        self._changed_at = 0.0
        session.on_outdated.append(self._outdated)

    def _outdated(self, paths: list[Path] | None) -> None:
        self._is_wanted, self._changed_at = True, time.monotonic()
        if not self._is_running:
            self._is_running = True
            self._session.spawn(self._keep_up())

    async def _keep_up(self) -> None:
        await self._session.configured.wait()
        while self._is_wanted:
            self._is_wanted = False
            with self._session.server.guarding("indexing"):
                await self._index()
        self._is_running = False
        self._when_done()

    async def _index(self) -> None:
        has_news = False
        with Progress(self._session, "Indexing") as progress:
            while state := await self._step():
                has_news = True
                await progress.report(*state)
        if has_news:
            self._session.outdate(None)

    async def _step(self) -> tuple[int, int] | None:
        while (wait := self._changed_at + _LULL_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        return await self._session.run(self._advance, Priority.BACKGROUND)

    def _advance(self) -> tuple[int, int] | None:
        """Index a little, on the worker. An open README also needs the project that includes it."""
        workspace = self._session.workspace
        if state := workspace.index_step():
            return state
        for path in filter(self._session.unfinished.__contains__, self._session.documents.paths()):
            with contextlib.suppress(UnreadableError):
                page = workspace.page(path)
                includers = includers_of(workspace, page)
                for includer in includers:
                    if state := indexer(includer.project).step():
                        return state
                if any(map(import_failure.advance, includers or [page])):
                    return 1, 1
        waiting = (path for path in self._session.documents.paths() if not are_hints_ready(workspace, path))
        return (1, 1) if any(find_hints(workspace, p, self._session.report_fault) for p in waiting) else None

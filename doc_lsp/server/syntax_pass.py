"""Running docutils and Pygments on an open page, without holding up the page's other findings for long."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from weakref import WeakSet

from doc_lsp.page.page import Page
from doc_lsp.rules import checker, syntax
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority


class SyntaxPass:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: dict[str, asyncio.Task[None]] = {}
        # A page that fails, or has more blocks than are remembered, would otherwise be due for ever.
        self._tried: WeakSet[Page] = WeakSet()
        session.on_outdated.append(self._outdated)

    def _outdated(self, paths: list[Path] | None) -> None:
        if paths is None:
            # A docstring that a page has begun to show gives docutils another text.
            self._tried = WeakSet()

    def steps(self, view: View) -> list[Callable[[], object]]:
        """Return what is left to do. It runs on the worker."""
        pages = (page for page in (view.alone, *view.includers) if page not in self._tried)
        try:
            return [step for page in pages for step in checker.pending(page)]
        except Exception as error:
            self._session.report_fault(syntax.CODE, error)
            return []

    async def begin(self, uri: str, priority: Priority, patience: float) -> None:
        """Run docutils. After `patience` seconds, return, go on without urgency, and outdate the page."""

        async def finish() -> None:
            await self._session.ask(uri, self._parse, Priority.SYNTAX)
            if document := self._session.documents.get(uri):
                self._session.outdate([document.path])

        self.cancel(uri)
        try:
            await asyncio.wait_for(self._session.ask(uri, self._parse, priority), patience)
        except TimeoutError:
            self.cancel(uri)
            self._running[uri] = self._session.spawn(finish())

    def cancel(self, uri: str) -> None:
        if running := self._running.pop(uri, None):
            running.cancel()

    def _parse(self, view: View) -> None:
        try:
            for step in self.steps(view):
                step()
        except Exception as error:
            self._session.report_fault(syntax.CODE, error)
        self._tried.update((view.alone, *view.includers))

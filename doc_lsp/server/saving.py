"""Storing the server's results in the cache, at moments when that keeps nobody waiting."""

import asyncio
import time
from pathlib import Path

from lsprotocol import types

from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority

_POLL_SECONDS = 1.0
_LULL_SECONDS = 2.0
_INTERVAL_SECONDS = 60.0
_SHUTDOWN_SECONDS = 1.5


class Saving:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._due = 0.0
        self._is_started = False
        session.on_outdated.append(self._outdated)

        @session.server.feature(types.SHUTDOWN)
        async def shutdown(params: None) -> None:
            session.wind_down()
            # The worker may be at something that cannot be interrupted.
            await asyncio.wait([session.spawn(self._save_at_once())], timeout=_SHUTDOWN_SECONDS)

    def _outdated(self, paths: list[Path] | None) -> None:
        self._due = max(self._due, time.monotonic() + _LULL_SECONDS)
        if not self._is_started:
            self._is_started = True
            self._session.spawn(self._keep_saving())

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if time.monotonic() >= self._due and await self._save(Priority.BACKGROUND):
                self._due = time.monotonic() + _INTERVAL_SECONDS

    async def _save_at_once(self) -> None:
        await self._save(Priority.REQUEST)

    async def _save(self, priority: Priority) -> bool:
        with self._session.server.guarding("storing results"):
            return await self._session.run(self._session.workspace.save, priority)
        return True

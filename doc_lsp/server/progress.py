"""Showing how far long work has come."""

import asyncio
import contextlib
import math
import time
import uuid
from types import TracebackType

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from doc_lsp.server.session import Session

# Work that ends sooner is not worth a flicker, and no editor redraws more often.
_QUIET_SECONDS = 0.1
_CREATE_PATIENCE_SECONDS = 2.0


class Progress:
    """A context manager. It shows nothing in an editor that cannot show progress."""

    def __init__(self, session: Session, title: str, *, cancellable: bool = False) -> None:
        self._bars = session.server.work_done_progress
        self._wanted = session.supports("window.work_done_progress")
        self._title, self._cancellable = title, cancellable
        self._token = str(uuid.uuid4())
        # Work that the user can cancel is work that they asked for, and are waiting to see begin.
        self._shown_at = -math.inf if cancellable else None
        self._percentage: int | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._is_shown:
            self._bars.end(self._token, types.WorkDoneProgressEnd())

    @property
    def _is_shown(self) -> bool:
        return self._token in self._bars.tokens

    @property
    def cancelled(self) -> bool:
        return self._is_shown and self._bars.tokens[self._token].cancelled()

    async def report(self, done: int, total: int) -> None:
        # The total can grow as the work goes on, and the protocol wants a figure that only rises.
        self._percentage = max(self._percentage or 0, min(100, 100 * done // max(total, 1)))
        await self.show(f"{done}/{total}")

    async def show(self, message: str) -> None:
        self._shown_at = self._shown_at or time.monotonic()
        if not self._wanted or time.monotonic() < self._shown_at + _QUIET_SECONDS:
            return
        self._shown_at = time.monotonic()
        if self._is_shown:
            report = types.WorkDoneProgressReport(message=message, percentage=self._percentage)
            self._bars.report(self._token, report)
            return
        with contextlib.suppress(JsonRpcException, TimeoutError):
            await asyncio.wait_for(self._bars.create_async(self._token), _CREATE_PATIENCE_SECONDS)
            begin = types.WorkDoneProgressBegin(
                title=self._title, cancellable=self._cancellable, message=message, percentage=self._percentage
            )
            self._bars.begin(self._token, begin)
        self._wanted = self._is_shown

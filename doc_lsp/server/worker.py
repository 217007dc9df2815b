"""The thread that owns the workspace, and the order in which it works.

Jobs of one priority run in the order they came. A more urgent job interrupts the running one at its next
checkpoint. That one starts again afterwards, and finds what it had already worked out still remembered.
"""

import asyncio
import contextlib
import heapq
import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, TypeVar

from doc_lsp.cancellation import Interrupted, interrupted_by

T = TypeVar("T")

# Messages come in bursts, such as an edit and its completion. Lesser work between two of them would slow the
# threads that carry them, and may begin a parse that cannot be interrupted.
_BURST_SECONDS = 0.004


class Priority(IntEnum):
    REQUEST = auto()
    """Also edits and settings, so that each request sees exactly the changes that were sent before it."""
    EDITED_PAGE = auto()
    OPEN_PAGES = auto()
    SYNTAX = auto()
    BACKGROUND = auto()


@dataclass(order=True, slots=True)
class _Job:
    priority: Priority
    number: int
    work: Callable[[], Any] = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False)
    stop: threading.Event = field(compare=False, default_factory=threading.Event)


class Worker:
    def __init__(self) -> None:
        self._waiting: list[_Job] = []
        self._running: _Job | None = None
        self._numbers = itertools.count()
        self._is_winding_down = False
        self._queue = threading.Condition()
        threading.Thread(target=self._serve, name="analysis", daemon=True).start()

    def run(self, work: Callable[[], T], priority: Priority) -> asyncio.Future[T]:
        """Queue work from the event loop. Cancelling the answer drops the job, or interrupts it."""
        job = _Job(priority, next(self._numbers), work, asyncio.get_running_loop().create_future())
        stop = job.stop
        job.answer.add_done_callback(lambda _: stop.set())
        with self._queue:
            heapq.heappush(self._waiting, job)
            if self._running and self._running.priority > priority:
                self._running.stop.set()
            self._queue.notify()
        return job.answer

    def wind_down(self) -> None:
        """Run only requests from now on."""
        with self._queue:
            self._is_winding_down = True

    def _serve(self) -> None:
        while True:
            self._attempt(self._next())

    def _next(self) -> _Job:
        with self._queue:
            last, self._running = self._running, None
            if last and last.priority is Priority.REQUEST:
                self._queue.wait_for(self._has_request, _BURST_SECONDS)
            self._queue.wait_for(self._has_request if self._is_winding_down else lambda: self._waiting)
            job = self._running = heapq.heappop(self._waiting)
            job.stop.clear()
            return job

    def _has_request(self) -> bool:
        return bool(self._waiting) and self._waiting[0].priority is Priority.REQUEST

    def _attempt(self, job: _Job) -> None:
        if job.answer.cancelled():
            return
        try:
            with interrupted_by(job.stop):
                result = job.work()
        except Interrupted:
            with self._queue:
                heapq.heappush(self._waiting, job)
        except (StopIteration, SystemExit) as error:
            # A future refuses to carry the one, and would end the server with the other.
            _settle(job.answer, job.answer.set_exception, RuntimeError(repr(error)))
        except Exception as error:
            _settle(job.answer, job.answer.set_exception, error)
        else:
            _settle(job.answer, job.answer.set_result, result)


def _settle(answer: asyncio.Future[Any], setter: Callable[[T], None], value: T) -> None:
    def deliver() -> None:
        if not answer.cancelled():
            setter(value)

    # The loop closes when the editor leaves, whatever is still being worked on.
    with contextlib.suppress(RuntimeError):
        answer.get_loop().call_soon_threadsafe(deliver)

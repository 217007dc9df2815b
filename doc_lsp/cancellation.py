"""Places where long work may be abandoned, so that the server can answer something more urgent."""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class Interrupted(BaseException):
    """Work has been abandoned. This is no fault, so it passes every `except Exception`."""


def checkpoint() -> None:
    """Call it only where raising leaves nothing half-made in a cache: the work will be started again."""
    stop = _stop.get()
    if stop is not None and stop.is_set():
        raise Interrupted


@contextlib.contextmanager
def interrupted_by(stop: threading.Event) -> Iterator[None]:
    """Make the next checkpoint in the block raise, once `stop` is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)

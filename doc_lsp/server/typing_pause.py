"""Waiting with the text of a Python file until its author pauses, or turns to another file."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# Taking the text in starts the library anew, so this is longer than the gaps between words.
_PAUSE_SECONDS = 1.0


class _Typing(NamedTuple):
    path: Path
    timer: asyncio.TimerHandle
    taken_in: asyncio.Event


class TypingPause:
    def __init__(self, take_in: Callable[[], asyncio.Task[None]]) -> None:
        self._take_in = take_in
        self._typing: _Typing | None = None

    def typed_in(self, path: Path) -> None:
        self.turn_to(path)
        if self._typing:
            self._typing.timer.cancel()
        timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self.end)
        self._typing = _Typing(path, timer, self._typing.taken_in if self._typing else asyncio.Event())

    def turn_to(self, path: Path) -> None:
        if self._typing and self._typing.path != path:
            self.end()

    def end(self) -> None:
        """Take in the text now. Any request that follows will see it."""
        if typing := self._typing:
            self._typing = None
            typing.timer.cancel()
            self._take_in().add_done_callback(lambda _: typing.taken_in.set())

    def taken_in(self, path: Path) -> asyncio.Event | None:
        """Return what to wait for, if a file is being typed in."""
        return self._typing.taken_in if self._typing and self._typing.path == path else None

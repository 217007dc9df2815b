"""Colour, progress, and text that is safe to print."""

import os
import re
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

BOLD, RED, YELLOW, BLUE, CYAN = "1", "1;31", "1;33", "1;34", "1;36"
_QUIET_SECONDS = 0.5
_BAR_WIDTH = 30


def printable(text: str) -> str:
    """Return the text without the control characters by which a page could drive the terminal."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def printable_lines(text: str) -> str:
    """Return the text as `printable` does, but with its tabs and line ends."""
    return re.sub(r"[^\t\n]+", lambda piece: printable(piece[0]), text.replace("\r\n", "\n"))


def paint(text: str, style: str) -> str:
    on_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    coloured = not os.environ.get("NO_COLOR") and (on_terminal or os.environ.get("FORCE_COLOR"))
    return f"\x1b[{style}m{text}\x1b[0m" if coloured else text


def with_progress(items: Sequence[T]) -> Iterator[T]:
    """Yield the items, and draw a bar on a terminal once the work has lasted long enough to need one."""
    due = time.monotonic() + _QUIET_SECONDS
    with StatusLine() as status:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                filled = _BAR_WIDTH * done // len(items)
                status.show(f"Checking [{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {done}/{len(items)}")
                due = time.monotonic() + 0.1
            yield item


class StatusLine:
    """A context manager for one line that is written over, on a terminal."""

    _is_drawn = False

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *error: object) -> None:
        self.show("")

    def show(self, text: str) -> None:
        if (text or self._is_drawn) and sys.stderr.isatty():
            self._is_drawn, width = bool(text), shutil.get_terminal_size().columns - 1
            print(f"\r{printable(text)[:width]}\x1b[K", end="", file=sys.stderr, flush=True)

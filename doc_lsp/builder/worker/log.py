"""The two streams that Sphinx writes to: its warnings and its status."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Callable, Iterator
from typing import Any

_COLOUR = re.compile(r"\x1b\[[0-9;]*[a-zA-Z]")
_WARNING = re.compile(r"(?:(?P<location>[^\n]*?): )??(?P<level>WARNING|ERROR|CRITICAL|SEVERE): ")
_IN_DOCSTRING = re.compile(r"docstring of ([^:]+):(\d+)$")
_PROGRESS_SECONDS = 0.1


class WarningStream:
    """Sphinx writes each warning in one piece."""

    def __init__(self) -> None:
        self.general: list[dict[str, str]] = []
        """The warnings about no one document."""
        self.count = 0
        self.directive = ""
        """The location of the outermost directive that is running, or of the block that is being written."""
        self.owner = ""
        """The object whose description holds the link that has last been found dead."""
        self.docstrings: dict[str, list[str]] = {}
        """By the names of their objects, as docutils gets them."""
        self._document, self._found = "", self.general

    def write(self, text: str) -> None:
        text = _COLOUR.sub("", text).strip()
        head = _WARNING.match(text)
        location = (head and head["location"]) or ""
        inner = _IN_DOCSTRING.search(location)
        lines = self.docstrings.get(inner[1], [])[int(inner[2]) - 1 :] if inner else []
        self.count += 1
        self._found.append(
            {
                "document": self._document,
                "location": location,
                "line": "".join(lines[:1]),
                "directive": self.directive,
                "owner": self.owner,
                "level": head["level"] if head else "WARNING",
                "message": text[head.end() :] if head else text,
            }
        )
        self.owner = ""

    def flush(self) -> None:
        pass

    @contextlib.contextmanager
    def collecting(self, document: str = "") -> Iterator[list[dict[str, str]]]:
        before, self._document, self._found = (self._document, self._found), document, []
        try:
            yield self._found
        finally:
            self._document, self._found = before
            self.directive = self.owner = ""


class StatusStream:
    def __init__(self, send: Callable[[dict[str, Any]], None]) -> None:
        self._send = send
        self._sent_at = 0.0

    def write(self, text: str) -> None:
        line = _COLOUR.sub("", text).strip().rpartition("\n")[2]
        if line and line != "done" and time.monotonic() > self._sent_at + _PROGRESS_SECONDS:
            self._sent_at = time.monotonic()
            self._send({"progress": line})

    def flush(self) -> None:
        pass

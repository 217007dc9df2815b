"""The outcomes of earlier runs of a command, each with everything that it depended on."""

import json
import os
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from doc_lsp import cache, recorded_io


class _CommandResult(Protocol):
    @property
    def troubles(self) -> Sequence[str]: ...


T = TypeVar("T", bound=_CommandResult)


def cached_result(request: str, run: Callable[[], T], from_json: Callable[[list[Any]], T]) -> T:
    """Return the stored result of this request if nothing that it read has changed, or else run it."""
    key = f"{request} in {os.getcwd()}"
    if entry := cache.load_own(key):
        reads, fields = json.loads(entry)
        if recorded_io.still_hold(reads):
            return from_json(fields)
    with recorded_io.recording() as seen:
        result = run()
    if not result.troubles:
        cache.store_own(key, json.dumps((sorted(seen), result)).encode())
    return result

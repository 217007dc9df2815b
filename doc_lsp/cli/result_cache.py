"""The outcomes of earlier runs of `check`, each with everything that it depended on."""

import json
import os
import sys
from collections.abc import Callable

from doc_lsp import cache, recorded_io
from doc_lsp.cli.result import Finding, Outcome


def replayed(request: str, inspect: Callable[[], Outcome]) -> Outcome:
    """What `inspect` gave for this request before, if nothing that it looked at has changed since."""
    key = f"check {request} in {os.getcwd()} by {sys.executable} {sys.version} {__file__}"
    if entry := cache.load(key):
        # Our own source comes first: another release may have stored something else after it.
        own, _, rest = entry.partition(b"\n")
        if recorded_io.still_hold(json.loads(own)):
            looks, findings, counts = json.loads(rest)
            if recorded_io.still_hold(looks):
                return Outcome([Finding(*row) for row in findings], *counts)
    with recorded_io.recording() as seen:
        outcome = inspect()
    if not outcome.troubles:
        parts = _own_source(), (sorted(seen), outcome.findings, outcome[1:])
        cache.store(key, "\n".join(map(json.dumps, parts)).encode())
    return outcome


def _own_source() -> list[recorded_io.Look]:
    """An upgrade, of us or of a library that we use, can change any answer."""
    with recorded_io.recording() as seen:
        for name, module in list(sys.modules.items()):
            is_ours = name.startswith("doc_lsp.") or not ("." in name or name in sys.stdlib_module_names)
            if is_ours and (file := vars(module).get("__file__")):
                recorded_io.stamp_of(file)
    return sorted(seen)

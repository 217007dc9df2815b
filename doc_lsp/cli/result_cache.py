"""The outcomes of earlier runs of `check`, each with everything that it depended on."""

import json
import os
import sys
from collections.abc import Callable

from doc_lsp import cache, recorded_io
from doc_lsp.cli.result import CheckResult, Finding, Unchecked


def cached_result(request: str, run_check: Callable[[], CheckResult]) -> CheckResult:
    """Return the stored result of this request if nothing that it read has changed, or else run it."""
    key = f"check {request} in {os.getcwd()} by {sys.executable} {sys.version} {__file__}"
    if entry := cache.load(key):
        # Our own source comes first: another release may have stored something else after it.
        own, _, rest = entry.partition(b"\n")
        if recorded_io.still_hold(json.loads(own)):
            reads, findings, unchecked, counts = json.loads(rest)
            if recorded_io.still_hold(reads):
                return CheckResult(
                    [Finding(*row) for row in findings], [Unchecked(*row) for row in unchecked], *counts
                )
    with recorded_io.recording() as seen:
        result = run_check()
    if not result.troubles:
        parts = _own_source(), (sorted(seen), result.findings, result.unchecked, result[2:])
        cache.store(key, "\n".join(map(json.dumps, parts)).encode())
    return result


def _own_source() -> list[recorded_io.RecordedRead]:
    """Return the reads of our code and our libraries', since an upgrade can change any answer."""
    with recorded_io.recording() as seen:
        for name, module in list(sys.modules.items()):
            is_ours = name.startswith("doc_lsp.") or not ("." in name or name in sys.stdlib_module_names)
            if is_ours and (file := vars(module).get("__file__")):
                recorded_io.stamp_of(file)
    return sorted(seen)

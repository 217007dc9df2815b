"""The outcomes of earlier runs of `check`, each with everything that it depended on."""

import json
import os
from collections.abc import Callable

from doc_lsp import cache, recorded_io
from doc_lsp.cli.result import CheckResult, Finding, Unchecked


def cached_result(request: str, run_check: Callable[[], CheckResult]) -> CheckResult:
    """Return the stored result of this request if nothing that it read has changed, or else run it."""
    key = f"check {request} in {os.getcwd()}"
    if entry := cache.load_own(key):
        reads, findings, unchecked, counts = json.loads(entry)
        if recorded_io.still_hold(reads):
            return CheckResult(
                [Finding(*row) for row in findings], [Unchecked(*row) for row in unchecked], *counts
            )
    with recorded_io.recording() as seen:
        result = run_check()
    if not result.troubles:
        cache.store_own(
            key, json.dumps((sorted(seen), result.findings, result.unchecked, result[2:])).encode()
        )
    return result

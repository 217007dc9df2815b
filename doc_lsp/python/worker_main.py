"""The start of a `WorkerProcess`. It runs in the project's Python, on the standard library of 3.9."""

from __future__ import annotations

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # Our own folder, whose modules must not shadow the project's.

import contextlib
import faulthandler
import importlib.util
import json
import os
import queue
import signal
import threading
import time
import traceback
from typing import Any

_GRACE_SECONDS = 1.0
_MODULE = "_doc_lsp_worker"


def main() -> None:
    faulthandler.enable()
    # The project's code may print or read input, so the protocol moves off the standard streams.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    sending, own_id = threading.Lock(), os.getpid()

    def listen() -> None:
        for line in requests:
            lines.put(line)
        # The parent is gone, and the project's code may be hanging.
        lines.put("null")
        time.sleep(_GRACE_SECONDS)
        _end()

    def send(message: dict[str, Any]) -> None:
        if os.getpid() == own_id:
            with sending:
                print(json.dumps(message), file=replies, flush=True)

    threading.Thread(target=listen, daemon=True).start()
    spec = importlib.util.spec_from_file_location(_MODULE, sys.argv.pop())
    assert spec and spec.loader
    script = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    try:
        script.serve(lambda: json.loads(lines.get()), send)
    except BaseException:
        traceback.print_exc()
    _end()


def _end() -> None:
    """End this process, and those that the project's code has started."""
    with contextlib.suppress(AttributeError, OSError):
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    main()

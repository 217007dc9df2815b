"""A process of the project's own interpreter, with which we exchange messages in JSON."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

_MAIN = Path(__file__).with_name("worker_main.py")
_KEPT_BYTES = 4_000


class WorkerEndedError(Exception):
    """The process is gone."""


class WorkerProcess:
    def __init__(
        self, executable: Path, script: Path, folder: Path, variables: Mapping[str, str] | None = None
    ) -> None:
        """Start the `serve` function of a module, or of a package's `__init__.py`. It raises OSError."""
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [executable, _MAIN, script],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._printed = b""
        self._is_stopped = False
        self._printing = threading.Thread(target=self._keep, args=(self._process.stderr,), daemon=True)
        self._printing.start()
        threading.Thread(target=self._relay, args=(self._process.stdout,), daemon=True).start()
        threading.Thread(target=self._stop_at_exit, daemon=True).start()

    def send(self, message: object) -> None:
        """Send a message. If the process is gone, `receive` says so."""
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> dict[str, Any]:
        """Return the next message. It raises TimeoutError and WorkerEndedError."""
        try:
            return dict(json.loads(self._lines.get(timeout=seconds)))
        except queue.Empty:
            raise TimeoutError from None
        except ValueError:
            raise WorkerEndedError from None

    def stop(self) -> None:
        """End the process, from any thread."""
        process, was_stopped, self._is_stopped = self._process, self._is_stopped, True
        if not was_stopped:
            with contextlib.suppress(OSError):
                # The whole group, since the project's code can start processes of its own.
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
        self.release()
        process.wait()

    def release(self) -> None:
        """Let the process end by itself, for which it has a second. Our own end has the same effect."""
        with contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def last_words(self) -> tuple[int, str]:
        """Stop the process, and return its exit status and the end of what it printed."""
        self.stop()
        self._printing.join(1)
        return self._process.returncode, self._printed.decode(errors="replace")

    def _relay(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self._lines.put(line)
        self._lines.put(b"")

    def _keep(self, stream: IO[bytes]) -> None:
        with stream:
            while piece := os.read(stream.fileno(), 1 << 16):
                self._printed = (self._printed + piece)[-_KEPT_BYTES:]

    def _stop_at_exit(self) -> None:
        # A process that it has forked would keep the pipes open.
        self._process.wait()
        self.stop()

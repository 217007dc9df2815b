"""The standard streams, any of which may be closed, full, or a pipe that nobody reads."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO, cast


class OutputError(Exception):
    """Standard output cannot be written. It is no OSError, since argparse and others pass those over."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"cannot write to standard output: {cause}")


class _Guarded:
    """A stream that drops all it is given after a failure. One that is essential raises OutputError first."""

    def __init__(self, stream: TextIO, *, essential: bool) -> None:
        self._stream, self._essential = stream, essential
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._guarding():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guarding():
            self._stream.flush()

    @contextlib.contextmanager
    def _guarding(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python would try what is left in the buffer again on exit, and complain.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._essential:
                raise OutputError(error.strerror) from None


@contextlib.contextmanager
def guarded_errors() -> Iterator[None]:
    """Drop what cannot be written to standard error, since there is nowhere left to say so."""
    with contextlib.ExitStack() as stack:
        # Without a stream, `print` would fall back on standard output.
        stream = sys.stderr or stack.enter_context(open(os.devnull, "w"))
        stack.enter_context(contextlib.redirect_stderr(cast(TextIO, _Guarded(stream, essential=False))))
        yield


@contextlib.contextmanager
def guarded_output() -> Iterator[None]:
    """Raise OutputError unless all that the block prints reaches standard output."""
    if sys.stdout is None:
        raise OutputError("it is closed")
    with contextlib.redirect_stdout(cast(TextIO, _Guarded(sys.stdout, essential=True))) as stream:
        try:
            yield
        finally:
            stream.flush()


def write_exactly(text: str) -> None:
    """Print UTF-8, and escaped bytes as themselves, whatever the encoding and line ends of the platform."""
    if not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(text)
        return
    sys.stdout.flush()
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(text.encode("utf-8", "surrogateescape"))
    except OSError as error:
        raise OutputError(error.strerror) from None

"""The builder's process. It runs in the project's Python, 3.9 or newer, and imports nothing else of ours.

A request names a method of `WarmSphinx`, and gets one message with a `result` or an `error`. Before that may
come messages with `progress`, with the files that Sphinx has `loaded`, and with those that it `wrote`.
"""

from __future__ import annotations

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .file_use import FileUse

OLDEST_SPHINX = 7
_NOT_SHOWN = ("_doc_lsp_worker", "sphinx", "docutils", "importlib", "jinja2")


def serve(receive: Callable[[], Any], send: Callable[[dict[str, Any]], None]) -> None:
    options = receive()
    sys.path[:] = [*options["path_before"], *sys.path, *options["path_after"]]
    files = FileUse(options["root"], send)

    def answer(work: Callable[[], object]) -> None:
        try:
            reply = {"result": work()}
        except BaseException as error:
            frames = list(_frames(error))
            reply = {"error": _described(error), "frames": frames}
            files.report("loaded", (file for file, _ in frames if file.endswith(".py")))
        files.report_modules()
        send(reply)

    def start() -> object:
        from .warm_sphinx import WarmSphinx

        started.append(WarmSphinx(options, files, send))
        return started[0].start()

    if (version := _sphinx_version()) < OLDEST_SPHINX:
        send({"lacks_sphinx": version})
        return
    started: list[Any] = []
    answer(start)
    while request := receive():
        answer(partial(getattr(started[0], request[0]), *request[1:]))
    if options["is_live"]:
        started[0].finish()


def _sphinx_version() -> int:
    """Return the major version, or 0. A folder of the project that is called `sphinx` has none."""
    if importlib.util.find_spec("sphinx") is None:
        return 0
    return int(getattr(importlib.import_module("sphinx"), "version_info", (0,))[0])


def _described(error: BaseException) -> str:
    """Return Sphinx's own message, or else the end of the traceback."""
    if category := getattr(error, "category", ""):
        return f"{category}: {str(error).strip()}"
    entries = traceback.walk_tb(error.__traceback__)
    own = (e for e in entries if e[0].f_globals.get("__name__", "").partition(".")[0] not in _NOT_SHOWN)
    frames = traceback.StackSummary.extract(own).format()[-3:]
    return "".join([*traceback.format_exception_only(type(error), error), *frames]).strip()


def _frames(error: BaseException | None) -> Iterator[tuple[str, int]]:
    """Yield the places that an error has passed, the nearest to its cause last."""
    while error:
        yield from ((frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and error.filename:
            yield error.filename, error.lineno or 1
        error = error.__cause__

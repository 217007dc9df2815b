"""A builder that follows the disk and the editor's unsaved text, and that starts again when it must."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from doc_lsp.builder.builder import Builder, output_folder
from doc_lsp.builder.folders import build_folder
from doc_lsp.builder.records import BuildError, BuildSpec, BuildStart
from doc_lsp.builder.watcher import BuildWatcher
from doc_lsp.recorded_io import read_file
from doc_lsp.text import with_line_feeds

T = TypeVar("T")

HANG_SECONDS = 10.0
"""After so long a silence, a builder is stopped for a change that may end its hang."""
_POLL_SECONDS = 0.2
_POLL_SHARE_OF_TIME = 0.05


class LiveBuilder:
    """It belongs to one event loop, and starts Sphinx at the first `ask`."""

    def __init__(self, spec: BuildSpec) -> None:
        self.spec = spec
        self.on_change: list[Callable[[set[Path]], None]] = []
        """Each is called when answers may have changed, with the files that have on disk."""
        self.on_progress: list[Callable[[str], None]] = []
        """Each is called with what Sphinx is doing, and then with an empty text."""
        self.started: BuildStart | None = None
        self.output: Path | None = None
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1)
        self._texts: dict[Path, str] = {}
        self._watching: tuple[BuildSpec, BuildWatcher] | None = None
        self._looking = asyncio.Lock()
        self._polling = self._loop.create_task(self._poll())
        self._folder = contextlib.ExitStack()
        self._builder: Builder | None = None
        self._given: Mapping[Path, str] | None = None
        """The unsaved texts that the builder has. It is None until Sphinx has started."""
        self._failure: BuildError | None = None
        self._is_busy = self._is_closed = self._was_stopped = self._shows_progress = False

    def configure(self, spec: BuildSpec) -> None:
        if spec != self.spec:
            self.spec = spec
            self._changed(set())

    def set_text(self, path: Path, text: str | None) -> None:
        """Set the text that a file has in the editor, or drop it."""
        if self._texts.get(path) != text:
            texts = {**self._texts, path: text}
            self._texts = {each: own for each, own in texts.items() if own is not None}
            self._changed(set())

    async def look(self) -> None:
        """Look for changes on disk."""
        # A look that is under way must have told the listeners before this one returns.
        async with self._looking:
            if self._watching and (changed := await asyncio.to_thread(self._watching[1].look)):
                self._changed(changed)

    async def ask(self, request: Callable[[Builder], T]) -> T:
        """Put a request to a builder that is up to date. It raises BuildError."""
        if self._is_closed:
            raise BuildError("Sphinx has been stopped.")
        return await self._loop.run_in_executor(self._thread, self._answer, request)

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._polling.cancel()
            if self._builder:
                self._builder.release()
            self._thread.submit(self._folder.close)
            self._thread.shutdown(wait=False)

    def _changed(self, saved: set[Path]) -> None:
        for listener in self.on_change:
            listener(saved)

    async def _poll(self) -> None:
        pause = _POLL_SECONDS
        while True:
            await asyncio.sleep(pause)
            began = time.monotonic()
            await self.look()
            pause = max(_POLL_SECONDS, (time.monotonic() - began) / _POLL_SHARE_OF_TIME)
            builder = self._builder
            if builder and self._is_busy and began > builder.heard_at + HANG_SECONDS and self._is_outdated():
                self._was_stopped = True
                builder.stop()

    def _is_outdated(self) -> bool:
        if self._watching is None or self._watching[0] != self.spec or self._watching[1].changed:
            return True
        return self._given is not None and self._given != self._unsaved()

    def _unsaved(self) -> dict[Path, str]:
        texts = ((path, with_line_feeds(text).removeprefix("\ufeff")) for path, text in self._texts.items())
        return {path: text for path, text in texts if text != _saved_text(path)}

    # The rest runs in the builder's thread.

    def _answer(self, request: Callable[[Builder], T]) -> T:
        if self._is_closed:
            raise BuildError("Sphinx has been stopped.")
        if self._failure and not self._is_outdated():
            raise self._failure.with_traceback(None)
        self._is_busy, self._was_stopped, self._failure = True, False, None
        builder = None
        try:
            builder = self._up_to_date()
            return request(builder)
        except BuildError as error:
            # After one page has failed, a builder can still give the others.
            if builder is None or builder.has_ended:
                self._stop()
                self._failure = None if self._was_stopped else error
            if self._is_closed or not self._was_stopped:
                raise
        finally:
            self._is_busy = False
            self._show_progress("")
        return self._answer(request)

    def _up_to_date(self) -> Builder:
        spec, builder = self.spec, self._builder
        if self._watching is None or self._watching[0] != spec:
            self._watching, builder = (spec, BuildWatcher(spec)), None
        watcher = self._watching[1]
        changed = watcher.take()
        if builder is None or any(map(watcher.needs_restart, changed.difference(builder.documents.values()))):
            builder, changed = self._start(spec, watcher), set()
        given, self._given = self._given or {}, self._unsaved()
        texts = {path: self._given.get(path) for path in {*given, *self._given}}
        edits = {path: text for path, text in texts.items() if text != given.get(path)}
        if changed or edits:
            builder.update(changed, edits)
        return builder

    def _start(self, spec: BuildSpec, watcher: BuildWatcher) -> Builder:
        self._stop()
        self._given = None
        self._show_progress("starting Sphinx")
        self._folder.close()
        folder = self._folder.enter_context(build_folder(spec, is_kept=True))
        self.output = output_folder(folder)
        builder = self._builder = Builder(spec, folder, self._show_progress, watcher.note)
        if self._is_closed:
            builder.stop()
        self.started = builder.start(is_live=True)
        return builder

    def _stop(self) -> None:
        builder, self._builder = self._builder, None
        if builder:
            builder.stop()

    def _show_progress(self, text: str) -> None:
        if (text or self._shows_progress) and not self._is_closed:
            self._shows_progress = bool(text)
            for listener in self.on_progress:
                self._loop.call_soon_threadsafe(listener, text)


def _saved_text(path: Path) -> str | None:
    try:
        return with_line_feeds(read_file(path).decode("utf-8-sig", "replace"))
    except OSError:
        return None

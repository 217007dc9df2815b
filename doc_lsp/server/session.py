"""The state of one editor's session, and when work on it runs.

The workspace is touched only by jobs of the worker. The event loop stays free to read messages, and so to
cancel work or to put more urgent work before it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from doc_lsp.edits.change import EditError
from doc_lsp.index.indexer import time_limit
from doc_lsp.rules.second_opinion import SecondOpinion
from doc_lsp.rules.unchecked import Tally
from doc_lsp.server.connection import Connection
from doc_lsp.server.convert import View
from doc_lsp.server.documents import Document, Documents
from doc_lsp.server.errors import Refusal
from doc_lsp.server.places import Places, cell_parts
from doc_lsp.server.positions import Positions
from doc_lsp.server.typing_pause import TypingPause
from doc_lsp.server.worker import Priority, Worker
from doc_lsp.settings import Settings
from doc_lsp.workspace.includers import includers_of, is_checked, seen_from
from doc_lsp.workspace.workspace import Workspace

T = TypeVar("T")

_IMPORT_PATIENCE_SECONDS = 3.0
INDEX_SECONDS = 0.1
_INDEX_PATIENCE_SECONDS = 1.0


class Session:
    def __init__(self, server: Connection, flags: Settings) -> None:
        self.server = server
        self.documents = Documents()
        self.workspace = Workspace(flags, self._problem, self._imported, stepwise=True, cached=True)
        self.configured = asyncio.Event()
        """Set once the editor's settings are in. Until then a finding could come from the wrong Python."""
        self.on_outdated: list[Callable[[list[Path] | None], None]] = []
        """Each is called with the pages that a change elsewhere has outdated, or with None for all."""
        self.on_text: list[Callable[[Path, str | None], None]] = []
        """Each is called as `set_text` is."""
        self.fresh_settings: Callable[[], Awaitable[object]] = self.configured.wait
        """Waits for the settings that the editor has now."""
        self.opinions: dict[Path, SecondOpinion] = {}
        """For each open file, what a real build last said of it."""
        self.tallies: dict[str, Tally] = {}
        """For each open document, what its last check could and could not judge."""
        self.unfinished: set[Path] = set()
        """The open files whose last check left work to the background."""
        self.typing = TypingPause(lambda: self.update(self.workspace.take_in_code))
        self._flags = flags
        self._worker = Worker()
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def encoding(self) -> str:
        encoding = self.server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return str(getattr(encoding, "value", encoding))

    def supports(self, capability: str) -> bool:
        return bool(self.server.capability(capability))

    def takes_markdown(self, capability: str) -> bool:
        formats = self.server.capability(capability)
        return isinstance(formats, list | tuple) and types.MarkupKind.Markdown in formats

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()

    def spawn(self, work: Coroutine[object, object, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self.server.report_fault("background work", error)

        # The loop itself holds a task only weakly.
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(finished)
        return task

    def run(self, work: Callable[[], T], priority: Priority = Priority.REQUEST) -> asyncio.Future[T]:
        """Queue work for the worker."""
        return self._worker.run(work, priority)

    def wind_down(self) -> None:
        self._worker.wind_down()

    def report_fault(self, work: str, error: Exception) -> None:
        """Report a fault from any thread."""
        self._loop.call_soon_threadsafe(self.server.report_fault, work, error)

    def _problem(self, message: str) -> None:
        self._loop.call_soon_threadsafe(self.server.tell, message)

    def _imported(self) -> None:
        self._loop.call_soon_threadsafe(self.update, self.workspace.forget_verdicts)

    def configure(self, editor: Settings, folders: Mapping[Path, Settings]) -> None:
        by_folder = {folder: self._flags.over(own) for folder, own in folders.items()}
        self.update(lambda: self.workspace.configure(self._flags.over(editor), by_folder))

    def refresh(self) -> asyncio.Task[None]:
        """Look for changes on disk."""
        return self.update(self.workspace.refresh)

    def update(self, change: Callable[[], bool]) -> asyncio.Task[None]:
        """Queue a change that may outdate every page, and that says whether it did."""
        changed = self.run(change)

        async def follow_up() -> None:
            if await changed:
                self.outdate(None)

        return self.spawn(follow_up())

    def outdate(self, paths: list[Path] | None) -> None:
        for listener in self.on_outdated:
            listener(paths)

    def set_text(self, path: Path, text: str | None) -> None:
        """Set a file's unsaved text, or drop it."""
        self.typing.turn_to(path)
        others = self.run(lambda: self.workspace.edit(path, text))
        if path.suffix == ".py" and text is not None:
            self.typing.typed_in(path)
        for listener in self.on_text:
            listener(path, text)

        async def follow_up() -> None:
            self.outdate(await others)

        self.spawn(follow_up())

    async def settled(self, uri: str, priority: Priority) -> None:
        """Wait until the library has the code of a document, whose docstrings may name what is new in it."""
        document = self.documents.get(uri)
        if document is None or (taken_in := self.typing.taken_in(document.path)) is None:
            return
        if await self.run(lambda: self.workspace.has_new_code(document.path), priority):
            await taken_in.wait()

    def view(self, uri: str, document: Document) -> View:
        """Return the view of a document or of one of its cells, on the worker."""
        page = self.workspace.page(document.path)
        includers = includers_of(self.workspace, page)
        cells = cell_parts(document, self.encoding) if document.cells else []
        own = next((cell.positions for cell in cells if cell.uri == uri), None)
        positions = own or Positions(page.lines, self.encoding)
        return View(uri, seen_from(includers, page), positions, page, includers)

    def places(self, path: Path, text: str | None = None) -> Places:
        return Places(self.documents, path, self.encoding, text)

    async def ask(
        self, uri: str, question: Callable[[View], T], priority: Priority = Priority.REQUEST
    ) -> T | None:
        """Answer without waiting long for the index. A document that is not open or not ours gives None."""

        def answer(document: Document) -> T | None:
            with time_limit(INDEX_SECONDS):
                return (
                    question(self.view(uri, document)) if is_checked(self.workspace, document.path) else None
                )

        document = self.documents.get(uri)
        if document and priority is Priority.REQUEST:
            self.typing.turn_to(document.path)
        return await self.run(lambda: answer(document), priority) if document else None

    async def ask_patiently(self, uri: str, question: Callable[[View], T]) -> T | None:
        """Answer what the user waits for, with more time for the index and a moment for an import."""

        def attempt(view: View) -> tuple[T, bool]:
            importer = view.page.project.importer
            before = importer.deferrals if importer else 0
            with time_limit(_INDEX_PATIENCE_SECONDS):
                answer = question(view)
            return answer, bool(importer and importer.deferrals > before)

        deadline = self._loop.time() + _IMPORT_PATIENCE_SECONDS
        while (result := await self.ask(uri, attempt)) and result[1] and self._loop.time() < deadline:
            await asyncio.sleep(0.05)
        return result[0] if result else None

    async def ask_at_leisure(self, uri: str, question: Callable[[View], T]) -> T | None:
        """Answer a search, or what an editor asks by itself. It gives way to typing, and an edit voids it."""
        document = self.documents.get(uri)
        answer = await self.ask(uri, question, Priority.OPEN_PAGES)
        if self.documents.get(uri) is not document:
            raise Refusal("The document has changed.", types.LSPErrorCodes.ContentModified)
        return answer

    def show(self, message: str) -> None:
        """Show a warning, from any thread."""
        self._loop.call_soon_threadsafe(self.server.show, message, types.MessageType.Warning)

    def on_request(
        self, method: str, options: object = None, ask: Callable[..., Awaitable[object]] | None = None
    ) -> Callable[[Callable[[View, Any], object]], None]:
        """Return a decorator for the function that answers a request about one document, on the worker."""

        def register(answer: Callable[[View, Any], object]) -> None:
            @self.server.feature(method, options)
            async def handle(params: Any) -> object:
                try:
                    return await (ask or self.ask)(
                        params.text_document.uri, lambda view: answer(view, params)
                    )
                except EditError as error:
                    raise Refusal(str(error)) from None

        return register

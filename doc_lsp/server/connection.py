"""The line to one editor: what it can do, and what we tell it."""

import asyncio
import contextlib
import io
import logging
import os
import sys
from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from doc_lsp import __version__
from doc_lsp.server.protocol import Protocol, is_broken_json

log = logging.getLogger(__name__)

_CELLS = [types.NotebookCellLanguage(language) for language in ("markdown", "raw", "python")]
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells(_CELLS, "jupyter-notebook")]
)


class LostOutputError(Exception):
    """Messages can no longer be sent. It holds the system's reason."""


class _Output(io.FileIO):
    """The stream to the editor. Its first failure ends the event loop, where pygls would go on unheard."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        rest = whole = memoryview(data)
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
            asyncio.get_running_loop().call_soon(sys.exit)
        return len(whole)


class Connection(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        # With whole texts, VS Code would hold changes back, and then send text that is ahead of its request.
        sync = types.TextDocumentSyncKind.Incremental
        super().__init__(
            "doc-lsp",
            __version__,
            text_document_sync_kind=sync,
            notebook_document_sync=_NOTEBOOKS,
            protocol_cls=Protocol,
        )
        self._told: set[str] = set()
        # pygls's own handlers corrupt text that holds a form feed or U+2028, and leak a future on every edit.
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
            types.NOTEBOOK_DOCUMENT_DID_OPEN,
            types.NOTEBOOK_DOCUMENT_DID_CHANGE,
            types.NOTEBOOK_DOCUMENT_DID_CLOSE,
        ):
            del self.protocol.fm.builtin_features[method]

    def listen(self) -> bool:
        """Serve until the editor leaves. Returns whether it said `shutdown` first."""
        # Whatever else is printed meanwhile, by any library, goes to standard error.
        messages = _Output(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self.start_io(sys.stdin.buffer if sys.stdin else io.BytesIO(), messages)
        if messages.failure:
            raise LostOutputError(messages.failure.strerror)
        return self.protocol._shutdown

    def shutdown(self) -> None:
        """Do nothing. pygls would wait for its reader, which is blocked if the editor left the pipe open."""

    def capability(self, path: str) -> object:
        """Return a client capability by its dotted name, or None."""
        value: object = self.client_capabilities
        for name in path.split("."):
            value = getattr(value, name, None)
        return value

    def publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def show(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"doc-lsp: {message}"))

    def tell(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        """Show a message, once."""
        if message not in self._told:
            self._told.add(message)
            self.show(message, level)

    @contextlib.contextmanager
    def guarding(self, work: str) -> Iterator[None]:
        """Report a fault in the block, and go on after it."""
        try:
            yield
        except Exception as error:
            self.report_fault(work, error)

    def report_fault(self, work: str, error: BaseException) -> None:
        log.error("Internal error in %s", work, exc_info=error)
        self._tell_of_fault(f"{type(error).__name__}: {error}")

    def report_server_error(self, error: Exception, source: object) -> None:
        """Report a handler's fault. pygls also calls this for a refusal, which has its own answer."""
        if source is JsonRpcException and is_broken_json(error):
            self.protocol.refuse_broken_json(error)
        elif isinstance(error, JsonRpcInternalError):
            log.error("Internal error: %s", error.message, exc_info=error.__context__)
            self._tell_of_fault(error.message)
        elif not isinstance(error, JsonRpcException):
            self.report_fault("reading a message", error)

    def _tell_of_fault(self, summary: str) -> None:
        self.tell(f"internal error ({summary.strip()}). The log says where.", types.MessageType.Error)

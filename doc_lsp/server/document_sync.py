"""Which of the editor's documents count as open, and with what text.

VS Code can keep a document long after its tab has closed and its file has moved, without a `didClose`. So one
whose file has vanished counts as closed, until it is edited or the file is back. Otherwise its labels would
be duplicates of the moved page's, and a rename would write it to disk again.
"""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from lsprotocol import types

from doc_lsp.server.diagnostics import DocumentDiagnostics
from doc_lsp.server.documents import CellDocument, Document
from doc_lsp.server.positions import after_change
from doc_lsp.server.session import Session
from doc_lsp.server.workspace_diagnostics import WorkspaceDiagnostics


class DocumentSync:
    def __init__(
        self, session: Session, diagnostics: DocumentDiagnostics, closed_files: WorkspaceDiagnostics
    ) -> None:
        self._session = session
        self._documents = session.documents
        self._diagnostics = diagnostics
        self._closed_files = closed_files
        self._saved: set[str] = set()
        """The open documents that have had a file. The others are new, and have none to lose."""
        self._vanished: dict[str, Document] = {}

    def open(
        self, uri: str, language: str, version: int, text: str, cells: tuple[CellDocument, ...] = ()
    ) -> None:
        self._vanished.pop(uri, None)
        self._session.refresh()
        document = self._documents.open(uri, language, version, text, cells)
        if os.path.exists(document.path):
            self._saved.add(uri)
        self._session.set_text(document.path, text)
        self._session.typing.end()
        self._diagnostics.opened(document)

    def change(self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        old = self._vanished.get(uri) or self._documents.get(uri)
        if old and not old.is_notebook:
            text = old.text
            for change in changes:
                text = after_change(text, change, self._session.encoding)
            self.put(uri, version, text)

    def put(self, uri: str, version: int, text: str, cells: tuple[CellDocument, ...] = ()) -> None:
        if uri in self._vanished:
            self._reopen(self._vanished[uri])
        if old := self._documents.get(uri):
            document = self._documents.put(uri, old.path, version, text, cells)
            self._session.set_text(document.path, text)
            self._diagnostics.edited(document)

    def close(self, uri: str) -> None:
        self._vanished.pop(uri, None)
        if (document := self._documents.get(uri)) and document.uri == uri:
            self._drop(document)
            self._diagnostics.closed(document)

    def look_for_files(self, deleted: Collection[Path | None] = ()) -> None:
        """Notice files that have gone or come back. It asks the disk, as a folder goes without its files.

        `deleted` has those that the editor reports, which may have gone before their document reached us.
        """
        for document in self._documents:
            if os.path.exists(document.path):
                self._saved.add(document.uri)
            elif document.uri in self._saved or document.path in deleted:
                self._vanished[document.uri] = document
                self._drop(document)
                self._diagnostics.vanished(document)
        for document in list(self._vanished.values()):
            if os.path.exists(document.path):
                self._reopen(document)
                self._session.outdate([document.path])

    def _drop(self, document: Document) -> None:
        self._saved.discard(document.uri)
        self._documents.close(document.uri)
        self._session.set_text(document.path, None)
        self._closed_files.renew()

    def _reopen(self, document: Document) -> None:
        # Only a document without a path needs its language.
        self.open(document.uri, "", document.version, document.text, document.cells)

"""Keeping up with the editor's documents and with the disk."""

import asyncio
import re
import time

from lsprotocol import types

from doc_lsp.server.diagnostics import DocumentDiagnostics
from doc_lsp.server.positions import after_change
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.server.workspace_diagnostics import WorkspaceDiagnostics

_WATCHED = ("**/*.{rst,py,pyi,pth}", "**/{pyproject,doc-lsp}.toml")
# The docstrings of an installed package belong to other people's documentation.
_NOT_PAGES = re.compile(r"\.(?:pyi|toml)$|/(?:site|dist)-packages/.*\.py$")
# Not every editor watches files, and few watch site-packages.
_POLL_SECONDS = 0.5
_POLL_SHARE_OF_TIME = 0.02


def register(session: Session, diagnostics: DocumentDiagnostics, closed_files: WorkspaceDiagnostics) -> None:
    server, documents = session.server, session.documents

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        is_script = item.language_id == "python" and item.uri.startswith("file:") and item.uri[-3:] != ".py"
        if not (is_script or _NOT_PAGES.search(item.uri)):
            session.refresh()
            document = documents.open(item.uri, item.language_id, item.version, item.text)
            session.set_text(document.path, document.text)
            diagnostics.opened(document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if (old := documents.get(params.text_document.uri)) and params.content_changes:
            text = old.text
            for change in params.content_changes:
                text = after_change(text, change, session.encoding)
            document = documents.put(old.uri, old.path, params.text_document.version, text)
            session.set_text(document.path, text)
            diagnostics.edited(document)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if document := documents.get(params.text_document.uri):
            documents.close(document.uri)
            session.set_text(document.path, None)
            diagnostics.closed(document)
            closed_files.renew()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.refresh()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
        session.refresh()
        diagnostics.files_changed()
        closed_files.renew()


async def watch(session: Session, diagnostics: DocumentDiagnostics) -> None:
    if session.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(glob) for glob in _WATCHED]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        session.server.client_register_capability(types.RegistrationParams([registration]))

    def look() -> tuple[bool, float]:
        start = time.thread_time()
        return session.workspace.refresh(), time.thread_time() - start

    pause = _POLL_SECONDS
    while True:
        await asyncio.sleep(pause)
        if any(session.documents):
            with session.server.guarding("looking for changes"):
                changed, cost = await session.run(look, Priority.BACKGROUND)
                pause = _POLL_SECONDS if changed else max(_POLL_SECONDS, cost / _POLL_SHARE_OF_TIME)
                diagnostics.files_changed()
                if changed:
                    session.outdate(None)

"""Keeping up with the editor's documents and with the disk."""

import asyncio
import re
import time

from lsprotocol import types

from doc_lsp.server.document_sync import DocumentSync
from doc_lsp.server.documents import path_of
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.server.workspace_diagnostics import WorkspaceDiagnostics
from doc_lsp.syntax.dialect import MARKDOWN_SUFFIXES

_WATCHED = ("**/*.{rst,md,ipynb,py,pyi,pth}", "**/{pyproject,doc-lsp}.toml")
# The docstrings of an installed package belong to other people's documentation.
_NOT_PAGES = re.compile(r"\.(?:pyi|toml|ipynb)$|/(?:site|dist)-packages/.*\.py$")
# Not every editor watches files, and few watch site-packages.
_POLL_SECONDS = 0.5
_POLL_SHARE_OF_TIME = 0.02


def register(session: Session, documents: DocumentSync, closed_files: WorkspaceDiagnostics) -> None:
    server = session.server

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        is_script = item.language_id == "python" and item.uri.startswith("file:") and item.uri[-3:] != ".py"
        is_markdown = item.uri.startswith("file:") and item.uri.endswith(MARKDOWN_SUFFIXES)
        is_other_markdown = item.language_id in ("markdown", "gfm") and not is_markdown
        if not (is_script or is_other_markdown or _NOT_PAGES.search(item.uri)):
            documents.open(item.uri, item.language_id, item.version, item.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if params.content_changes:
            documents.change(params.text_document.uri, params.text_document.version, params.content_changes)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        documents.close(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.refresh()
        documents.look_for_files()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
        session.refresh()
        deleted = (event for event in params.changes if event.type == types.FileChangeType.Deleted)
        documents.look_for_files({path_of(event.uri) for event in deleted})
        closed_files.renew()


async def watch(session: Session, documents: DocumentSync) -> None:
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
        with session.server.guarding("looking for changes"):
            documents.look_for_files()
            if any(session.documents):
                changed, cost = await session.run(look, Priority.BACKGROUND)
                pause = _POLL_SECONDS if changed else max(_POLL_SECONDS, cost / _POLL_SHARE_OF_TIME)
                if changed:
                    session.outdate(None)

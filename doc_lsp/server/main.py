"""The start of the server."""

import logging
import sys

from doc_lsp.server.builders import Builders
from doc_lsp.server.connection import Connection
from doc_lsp.server.diagnostics import DocumentDiagnostics
from doc_lsp.server.document_sync import DocumentSync
from doc_lsp.server.garbage import Garbage
from doc_lsp.server.handlers import (
    code_actions,
    completion,
    hover,
    lifecycle,
    navigation,
    notebooks,
    outline,
    preview,
    rename,
    semantic_tokens,
    status,
    sync,
)
from doc_lsp.server.indexing import Indexing
from doc_lsp.server.saving import Saving
from doc_lsp.server.second_opinions import SecondOpinions
from doc_lsp.server.session import Session
from doc_lsp.server.workspace_diagnostics import WorkspaceDiagnostics
from doc_lsp.settings import Settings


def serve(flags: Settings) -> bool:
    """Serve until the editor leaves, and return whether it said `shutdown`. It raises LostOutputError."""
    logging.basicConfig(level=logging.WARNING, stream=sys.stderr)
    # pygls warns of every notification that it has no handler for, and of every late cancellation.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    session = Session(Connection(), flags)
    builders = Builders(session)
    closed_files = WorkspaceDiagnostics(session, SecondOpinions(session, builders))
    diagnostics = DocumentDiagnostics(session, closed_files)
    garbage = Garbage()
    session.on_outdated.append(lambda _: garbage.edited())
    Indexing(session, when_done=garbage.collect)
    Saving(session)
    documents = DocumentSync(session, diagnostics, closed_files)
    lifecycle.register(session, diagnostics, documents)
    sync.register(session, documents, closed_files)
    notebooks.register(session, documents)
    rename.register(session, documents)
    preview.register(session, builders)
    for requests in (status, completion, hover, code_actions, navigation, outline, semantic_tokens):
        requests.register(session)
    # A message changes threads several times on its way in, and each time waits this long for a busy worker.
    sys.setswitchinterval(0.0002)
    try:
        return session.server.listen()
    finally:
        builders.close()
        session.workspace.close()

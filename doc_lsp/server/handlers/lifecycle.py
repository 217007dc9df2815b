"""The start and end of a session, and the editor's settings."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from doc_lsp.server.diagnostics import DocumentDiagnostics
from doc_lsp.server.document_sync import DocumentSync
from doc_lsp.server.handlers import sync
from doc_lsp.server.session import Session
from doc_lsp.settings import Settings, SettingsError, parse_settings

_SECTION = "doc-lsp"
_SETTINGS_PATIENCE_SECONDS = 2.0
_EDITOR_POLL_SECONDS = 1.0


def register(session: Session, diagnostics: DocumentDiagnostics, documents: DocumentSync) -> None:
    server = session.server
    configuration = _Configuration(session)
    session.fresh_settings = configuration.pull

    def note_folders() -> None:
        uris = [folder.uri for folder in server.workspace.folders.values()]
        uris = uris or [server.workspace.root_uri or ""]
        configuration.scopes = session.documents.set_folders(uris)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.start()
        note_folders()
        diagnostics.negotiate()
        configuration.begin(params.initialization_options)
        # From inside a container the editor cannot be seen, which does not mean that it is gone.
        if params.process_id and _is_running(params.process_id):
            session.spawn(_exit_after(params.process_id))

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        session.spawn(sync.watch(session, documents))
        await asyncio.wait([session.spawn(configuration.pull())], timeout=_SETTINGS_PATIENCE_SECONDS)
        session.configured.set()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and _SECTION in params.settings:
            configuration.apply(params.settings[_SECTION], {})
        else:
            session.spawn(configuration.pull())

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_workspace_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        note_folders()
        session.spawn(configuration.pull())


class _Configuration:
    """The `doc-lsp` section, over the initialization options."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._initial = Settings()
        self.scopes: Mapping[Path, str] = {}
        """The workspace folders, each with the editor's URI for it."""

    def begin(self, options: object) -> None:
        self._initial = self._read(options, self._session.documents.root)
        self._session.configure(self._initial, {})
        if not self._session.supports("workspace.configuration"):
            self._session.configured.set()

    async def pull(self) -> None:
        if not self._session.supports("workspace.configuration"):
            return
        folders = self.scopes
        scopes: list[str | None] = [*folders.values()]
        items = [types.ConfigurationItem(scope, _SECTION) for scope in scopes or [None]]
        with contextlib.suppress(JsonRpcException):
            tables = await self._session.server.workspace_configuration_async(
                types.ConfigurationParams(items)
            )
            # Files outside every folder go with the first.
            self.apply(tables[0] if tables else None, dict(zip(folders, tables or (), strict=False)))

    def apply(self, table: object, by_folder: Mapping[Path, object]) -> None:
        general = self._read(table, self._session.documents.root)
        folders = {folder: self._read(own, folder) for folder, own in by_folder.items()}
        self._session.configure(general, folders)

    def _read(self, table: object, base: Path) -> Settings:
        """Read key by key, so that one mistake does not cost the user the other settings."""
        settings = self._initial
        parts = [{key: value} for key, value in table.items()] if isinstance(table, dict) else [table or {}]
        for part in parts:
            try:
                settings = parse_settings(part, base, "editor settings", from_editor=True).over(settings)
            except SettingsError as error:
                self._session.server.tell(str(error))
        return settings


def _is_running(process_id: int) -> bool:
    if sys.platform == "win32":
        # Signal 0 is Ctrl+C there. The end of standard input has to do.
        return False
    try:
        os.kill(process_id, 0)
    except OSError:
        return False
    return True


async def _exit_after(process_id: int) -> None:
    """Exit once the editor has. Standard input outlives it if another of its children has the pipe."""
    while _is_running(process_id):
        await asyncio.sleep(_EDITOR_POLL_SECONDS)
    sys.exit(1)

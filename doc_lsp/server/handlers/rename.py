"""Requests that change several files: rename, and the moving of files."""

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from doc_lsp.edits.change import EditError
from doc_lsp.features.file_moves import follow_moves
from doc_lsp.features.rename import prepare, rename
from doc_lsp.server.convert import View
from doc_lsp.server.document_sync import DocumentSync
from doc_lsp.server.documents import path_of
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.server.workspace_edit import EDIT_CAPABILITIES, for_open_text, workspace_edit
from doc_lsp.workspace.search import projects_in

_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


def register(session: Session, sync: DocumentSync) -> None:
    server, documents, workspace = session.server, session.documents, session.workspace
    # An editor announces even a move that we asked for, whose edits it has already made.
    own_moves: dict[Path, Path] = {}

    def catch_up() -> None:
        """Take in the files as they now are, since not every editor reports a change at once."""
        sync.look_for_files()
        session.typing.end()
        session.refresh()

    async def ask_afresh(uri: str, question: Callable[[View], object]) -> object:
        catch_up()
        return await session.ask(uri, question)

    @session.on_request(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def on_prepare(view: View, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        if found := prepare(view.page, view.positions.read(params.position)):
            return types.PrepareRenamePlaceholder(view.positions.write_range(found.location.span), found.text)
        return None

    @session.on_request(types.TEXT_DOCUMENT_RENAME, ask=ask_afresh)
    def on_rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit | None:
        position = view.positions.read(params.position)
        # The editor then asks its Python server.
        if view.page.is_python and prepare(view.page, position) is None:
            return None
        change = rename(workspace, view.page, position, params.new_name)
        if change.moves and not _can_move_files(session):
            raise EditError("This editor cannot rename files on request. Move the file in the editor.")
        change = for_open_text(session, change)
        if change.refusals:
            raise EditError(change.refusals[0])
        own_moves.clear()
        own_moves.update(change.moves)
        return workspace_edit(session, change)

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    async def on_move(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        def answer() -> types.WorkspaceEdit | None:
            projects = projects_in(workspace, documents.folders, documents.paths()) if moves else ()
            change = follow_moves(workspace, projects, moves)
            change.moves = change.moves if _can_move_files(session) else {}
            own_moves.update(change.moves)
            return workspace_edit(session, for_open_text(session, change))

        pairs = ((path_of(file.old_uri), path_of(file.new_uri)) for file in params.files)
        moves = {old: new for old, new in pairs if old and new and own_moves.pop(old, None) != new}
        catch_up()
        # It may have to index the project, and hover must not wait for that.
        return await session.run(answer, Priority.EDITED_PAGE)


def _can_move_files(session: Session) -> bool:
    operations = session.server.capability(f"{EDIT_CAPABILITIES}.resource_operations")
    return isinstance(operations, list | tuple) and types.ResourceOperationKind.Rename in operations

"""A change to several files as the protocol's edit."""

from dataclasses import replace

from lsprotocol import types

from doc_lsp.edits.change import Change
from doc_lsp.server.session import Session

EDIT_CAPABILITIES = "workspace.workspace_edit"
_MAX_SHOWN = 3


def for_open_text(session: Session, change: Change) -> Change:
    """Refuse the files that the editor has with other text: typed since, or under another name."""
    files, refusals = [], list(change.refusals)
    for file in change.files:
        if (document := session.documents.at(file.path)) and document.text != file.text:
            refusals.append(f"{document.path.name} has unsaved changes. Save it, and try again.")
        else:
            files.append(file)
    return replace(change, files=files, refusals=refusals)


def workspace_edit(session: Session, change: Change) -> types.WorkspaceEdit | None:
    if messages := [*change.refusals, *change.notes]:
        more = f" There are {len(messages) - _MAX_SHOWN} more." if messages[_MAX_SHOWN:] else ""
        session.show(f"Some links may need mending by hand. {' '.join(messages[:_MAX_SHOWN])}{more}")
    edits: dict[tuple[str, int | None], list[types.TextEdit]] = {}
    for file in sorted(change.files, key=lambda file: file.path):
        for part, edit in map(session.places(file.path, file.text).edit, file.edits):
            edits.setdefault((part.uri, part.version), []).append(edit)
    if not (edits or change.moves):
        return None
    if not (change.moves or session.supports(f"{EDIT_CAPABILITIES}.document_changes")):
        return types.WorkspaceEdit(changes={uri: own for (uri, _), own in edits.items()})
    name_of, uri_of = types.OptionalVersionedTextDocumentIdentifier, session.documents.uri_of
    texts = [types.TextDocumentEdit(name_of(*document), own) for document, own in edits.items()]
    files = [types.RenameFile(uri_of(a), session.documents.new_uri_of(b)) for a, b in change.moves.items()]
    return types.WorkspaceEdit(document_changes=[*texts, *files])

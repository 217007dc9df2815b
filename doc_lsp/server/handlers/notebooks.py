"""Keeping up with the editor's notebooks. The cells of each make one document."""

from dataclasses import dataclass, field

from lsprotocol import types

from doc_lsp.server.document_sync import DocumentSync
from doc_lsp.server.documents import CellDocument, path_of
from doc_lsp.server.positions import after_change
from doc_lsp.server.session import Session
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.notebook import CODE, MARKDOWN, UNREAD, cell_kind, join_cells


@dataclass
class _Notebook:
    cells: list[types.NotebookCell]
    texts: dict[str, types.TextDocumentItem] = field(default_factory=dict)

    def change(self, change: types.NotebookDocumentCellChanges, encoding: str) -> None:
        if structure := change.structure:
            array = structure.array
            self.cells[array.start : array.start + array.delete_count] = array.cells or ()
            for closed in structure.did_close or ():
                self.texts.pop(closed.uri, None)
            self.texts |= {item.uri: item for item in structure.did_open or ()}
        newer = {cell.document: cell for cell in change.data or ()}
        self.cells = [newer.get(cell.document, cell) for cell in self.cells]
        for edited in change.text_content or ():
            if item := self.texts.get(edited.document.uri):
                item.version = edited.document.version
                for each in edited.changes:
                    item.text = after_change(item.text, each, encoding)

    def contents(self) -> tuple[str, tuple[CellDocument, ...]]:
        items = ((cell, self.texts[cell.document]) for cell in self.cells if cell.document in self.texts)
        cells = tuple(
            CellDocument(item.uri, item.version, _kind(cell, item), item.text) for cell, item in items
        )
        return join_cells((cell.kind, cell.text) for cell in cells), cells


def _kind(cell: types.NotebookCell, item: types.TextDocumentItem) -> str:
    if cell.kind != types.NotebookCellKind.Markup and item.language_id == MARKDOWN:
        return UNREAD
    # VS Code keeps Jupyter's metadata under a key of its own.
    outer: dict[str, object] = cell.metadata if isinstance(cell.metadata, dict) else {}
    return cell_kind(CODE if item.language_id == "python" else item.language_id, outer.get("metadata", outer))


def register(session: Session, documents: DocumentSync) -> None:
    server, notebooks = session.server, dict[str, _Notebook]()

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenNotebookDocumentParams) -> None:
        opened = params.notebook_document
        if (path := path_of(opened.uri)) and path.suffix == NOTEBOOK_SUFFIX:
            texts = {item.uri: item for item in params.cell_text_documents}
            notebook = notebooks[opened.uri] = _Notebook(list(opened.cells), texts)
            documents.open(opened.uri, "", opened.version, *notebook.contents())

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeNotebookDocumentParams) -> None:
        changed = params.notebook_document
        if (notebook := notebooks.get(changed.uri)) and params.change.cells:
            notebook.change(params.change.cells, session.encoding)
            documents.put(changed.uri, changed.version, *notebook.contents())

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseNotebookDocumentParams) -> None:
        if notebooks.pop(params.notebook_document.uri, None):
            documents.close(params.notebook_document.uri)

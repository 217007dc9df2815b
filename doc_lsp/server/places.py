"""Where the editor has a part of a page: in its file, in a notebook's JSON, or in an open notebook's cell."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from doc_lsp.disk import Disk
from doc_lsp.edits.change import EditError
from doc_lsp.project.files import UnreadableError, read_notebook
from doc_lsp.python.source import decode
from doc_lsp.server.convert import text_edit
from doc_lsp.server.documents import Document, Documents
from doc_lsp.server.positions import Positions
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.notebook import Notebook, cell_index, find_cells
from doc_lsp.text import Edit, Span, split_lines


class EditorText(NamedTuple):
    """One of the editor's documents."""

    uri: str
    version: int | None
    text: str
    positions: Positions


class Places:
    def __init__(self, documents: Documents, path: Path, encoding: str, text: str | None = None) -> None:
        """Look at a file as the editor has it, or as saved. It raises EditError if that is not `text`."""
        document, self._saved = documents.at(path), None
        if document and document.cells:
            self._cells, self._parts = find_cells(split_lines(document.text)), cell_parts(document, encoding)
            return
        if path.suffix == NOTEBOOK_SUFFIX:
            self._saved = _saved_notebook(path)
            if text is not None and (self._saved is None or self._saved.text != text):
                raise EditError(f"{path.name} has just been saved. Try again.")
            text = self._saved.saved if self._saved else None
        if text is None:
            text = document.text if document else decode(Disk().read(path) or b"")
        positions = Positions(split_lines(text), encoding)
        self._cells, self._parts = (
            [],
            [EditorText(documents.uri_of(path), documents.version_of(path), text, positions)],
        )

    def location(self, span: Span) -> types.Location:
        part = self._parts[cell_index(self._cells, span.start.line)]
        return types.Location(
            part.uri, part.positions.write_range(self._saved.saved_span(span) if self._saved else span)
        )

    def edit(self, edit: Edit) -> tuple[EditorText, types.TextEdit]:
        part = self._parts[cell_index(self._cells, edit.span.start.line)]
        return part, text_edit(
            self._saved.saved_edit(edit) if self._saved else edit, part.positions, part.text
        )


def cell_parts(notebook: Document, encoding: str) -> list[EditorText]:
    lines = split_lines(notebook.text)
    return [
        EditorText(
            cell.uri,
            cell.version,
            cell.text,
            Positions(lines, encoding, rows or range(rows.start - 1, rows.start)),
        )
        for cell, (_, rows) in zip(notebook.cells, find_cells(lines), strict=True)
    ]


def _saved_notebook(path: Path) -> Notebook | None:
    with contextlib.suppress(UnreadableError):
        return read_notebook(path)
    return None

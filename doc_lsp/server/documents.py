"""The documents that the editor has open, and the way between its URIs and our paths."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pygls.uris import to_fs_path

from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX

# pygls would take this machine's own name for that of a share on the network.
_LOCALHOST = re.compile("^file://localhost(?=/)", re.IGNORECASE)


def path_of(uri: str) -> Path | None:
    """Return a URI's path. Links stay unresolved, since a page belongs to the project it is seen in."""
    name = to_fs_path(_LOCALHOST.sub("file://", uri))
    return Path(os.path.abspath(name)) if name else None


@dataclass(frozen=True, slots=True)
class CellDocument:
    uri: str
    version: int
    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    uri: str
    path: Path
    version: int
    text: str
    cells: tuple[CellDocument, ...] = ()
    """Those of a notebook, whose text is that of all its cells."""

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix == NOTEBOOK_SUFFIX


class Documents:
    """Only the event loop changes these. Each change makes a new mapping, so the worker may always read."""

    def __init__(self) -> None:
        self.folders: list[Path] = []
        """The editor's workspace folders."""
        self._spellings: dict[Path, str] = {}
        """The start of the editor's URIs for the files in each folder that it has mentioned."""
        self._by_uri: dict[str, Document] = {}
        self._uris: dict[str, str] = {}
        """By real path."""

    def __iter__(self) -> Iterator[Document]:
        return iter(self._by_uri.values())

    @property
    def root(self) -> Path:
        return self.folders[0] if self.folders else Path.cwd()

    def set_folders(self, uris: Iterable[str]) -> dict[Path, str]:
        """Take the workspace folders that are on disk, and return them with their URIs."""
        folders = {path: uri for uri in uris if (path := path_of(uri))}
        self.folders = list(folders)
        for uri in folders.values():
            self._note_spelling(uri.removesuffix("/") + "/")
        return folders

    def _note_spelling(self, uri: str) -> None:
        starts = (uri[: slash.end()] for slash in re.finditer("/", uri))
        self._spellings = self._spellings | {folder: start for start in starts if (folder := path_of(start))}

    def paths(self) -> list[Path]:
        return [document.path for document in self]

    def get(self, uri: str) -> Document | None:
        """Return a document, or the notebook of a cell."""
        cells = (document for document in self for cell in document.cells if cell.uri == uri)
        return self._by_uri.get(uri) or next(cells, None)

    def open(
        self, uri: str, language: str, version: int, text: str, cells: tuple[CellDocument, ...] = ()
    ) -> Document:
        # A buffer that was never saved is read as a file at the top of the workspace.
        suffix = ".py" if language == "python" else ".rst"
        path = path_of(uri) or self.root / (quote(uri, safe="")[-100:] + suffix)
        self._note_spelling(uri)
        self._uris = {**self._uris, os.path.realpath(path): uri}
        return self.put(uri, path, version, text, cells)

    def put(
        self, uri: str, path: Path, version: int, text: str, cells: tuple[CellDocument, ...] = ()
    ) -> Document:
        document = Document(uri, path, version, text, cells)
        self._by_uri = {**self._by_uri, uri: document}
        return document

    def close(self, uri: str) -> None:
        self._by_uri = {key: document for key, document in self._by_uri.items() if key != uri}
        self._uris = {real: key for real, key in self._uris.items() if key != uri}

    def at(self, path: Path) -> Document | None:
        """Return the open document that is this file, under any name."""
        exact = next((document for document in self if document.path == path), None)
        return exact or self.get(self._uris.get(os.path.realpath(path), ""))

    def version_of(self, path: Path) -> int | None:
        document = self.at(path)
        return document.version if document else None

    def uri_of(self, path: Path) -> str:
        """Return the URI as the editor spells it. Under another, it would open the file a second time."""
        if document := self.at(path):
            return document.uri
        return self.new_uri_of(path)

    def new_uri_of(self, path: Path) -> str:
        """Return the URI for a new name, though an open document may have that name in other letter case."""
        if not any(path.is_relative_to(folder) for folder in self.folders):
            for folder in self.folders:
                if path.is_relative_to(real := os.path.realpath(folder)):
                    return self._spell(folder / path.relative_to(real))
        return self._spell(path)

    def _spell(self, path: Path) -> str:
        for folder in path.parents:
            if start := self._spellings.get(folder):
                return start + quote(os.fsencode(path.relative_to(folder).as_posix()))
        return path.as_uri()

"""Finding the places that a change has to edit."""

from collections.abc import Iterator
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.edits.change import Change, FileEdits, shown_name
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Edit
from doc_lsp.workspace.search import Filter, SearchedFile, searched_files
from doc_lsp.workspace.workspace import Workspace


def files_to_edit(
    workspace: Workspace, project: Project, wanted: Filter, change: Change
) -> Iterator[SearchedFile]:
    """Yield the files that may need an edit. The change gets a note for each that cannot be opened."""

    def note(path: Path, error: UnreadableError) -> None:
        if recorded_io.exists(path):
            change.notes.append(f"{shown_name(project, path)} was not searched. {error}")

    return searched_files(workspace, project, wanted, note)


def edit_at(searched: SearchedFile, location: Location, text: str) -> FileEdits:
    """Return the edit that writes a text at a place in a searched file's page."""
    place = searched.locate(location)
    return FileEdits(place.path, searched.text_of(place.path), [Edit(place.span, text)], searched.dialect)

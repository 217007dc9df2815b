"""Edits to several files, each with the text that it was computed from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from doc_lsp.project.project import Project
from doc_lsp.syntax.nodes import CsvDialect
from doc_lsp.text import Edit, apply_edits


class EditError(Exception):
    """An edit is refused. The message is one line, for the user."""


class FileEdits(NamedTuple):
    path: Path
    text: str
    """What the positions of the edits refer to."""
    edits: list[Edit]
    dialect: CsvDialect | None = None
    """That of the `csv-table` whose file it is."""

    def applied(self) -> str:
        return apply_edits(self.text, self.edits)


@dataclass(slots=True)
class Change:
    files: list[FileEdits] = field(default_factory=list)
    """As they are before any move. Until the change is guarded, a file may be listed many times."""
    moves: dict[Path, Path] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)
    """Why a file that needs an edit cannot have it."""
    notes: list[str] = field(default_factory=list)
    """What the user should know, though it is no reason to stop."""


def shown_name(project: Project, path: Path) -> str:
    return (path.relative_to(project.root) if path.is_relative_to(project.root) else path).as_posix()

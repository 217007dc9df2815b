"""The files that a build makes, or makes pages of."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.project.discovery import files_under
from doc_lsp.project.documents import source_path
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.project.project import Project


def generator_of(project: Project, path: Path) -> str:
    """Return why a file that is not there may be there in a build. It is empty if nothing says so."""
    if is_ignored(project, path):
        return ".gitignore says that a build makes it"
    folders = source_path(project, path).split("/")[:-1]
    # A file is known by its own name, or by a folder that does not exist yet.
    names = [path.stem, *(() if project.page_disk.listing(path.parent) else folders)]
    written = [f".{word}." for word in project.extensions.written_names]
    pieces = (re.findall(r"[\w.-]+", name) for name in names)
    is_named = any(
        words and all(any(f".{w}." in other for other in written) for w in words) for words in pieces
    )
    return f"{project.extensions.writer} may write it" if is_named else ""


def gallery_examples(project: Project) -> Iterator[tuple[Path, str]]:
    """Yield the files that sphinx-gallery turns into pages, with their text."""
    for gallery in project.conf.examples_dirs.known:
        for path in files_under(Path(os.path.normpath(project.folder / gallery)), ".py", ".rst", ".txt"):
            yield path, project.disk.read_text(path)

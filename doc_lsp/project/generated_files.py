"""The files that a build makes, or makes pages of."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.project.discovery import walk
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.project.project import Project


def generator_of(project: Project, path: Path) -> str:
    """Return why a file that is not there may be there in a build. It is empty if nothing says so."""
    if is_ignored(project, path):
        return ".gitignore says that a build makes it"
    inside = path.relative_to(project.folder).parts if path.is_relative_to(project.folder) else (path.name,)
    # A file is known by its own name, or by a folder that does not exist yet.
    names = [path.stem, *(part for part in inside[:-1] if not project.pages.listing(path.parent))]
    written = [f".{word}." for word in project.extensions.written_names]
    pieces = (re.findall(r"[\w.-]+", name) for name in names)
    is_named = any(
        words and all(any(f".{w}." in other for other in written) for w in words) for words in pieces
    )
    return f"{project.extensions.writer} may write it" if is_named else ""


def gallery_examples(project: Project) -> Iterator[tuple[Path, str]]:
    """The files that sphinx-gallery turns into pages, with their text."""
    for gallery in project.conf.examples_dirs.known:
        for folder, files in walk(Path(os.path.normpath(project.folder / gallery))):
            for name in files:
                if name.endswith((".py", ".rst", ".txt")):
                    yield folder / name, project.disk.read_text(folder / name)

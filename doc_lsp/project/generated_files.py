"""The files that a build makes, or makes pages of."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from doc_lsp.project.discovery import files_under
from doc_lsp.project.documents import source_path
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.project.name_search import is_spelled_out, may_be_composed
from doc_lsp.project.project import Project
from doc_lsp.spelling import is_typo
from doc_lsp.targets import FILE, Basis, Doubt, fits


def extension_doubts(project: Project) -> list[Doubt]:
    """Return `Extensions.doubts`. They are stored, so that checking a result parses no extension."""
    return project.results.get(("extension doubts",), lambda: list(project.extensions.doubts))


def _written_files(project: Project) -> list[Doubt]:
    return project.results.get(("written files",), lambda: list(project.extensions.written))


def generator_of(project: Project, path: Path) -> Doubt | None:
    """Return why a file that is not there may be there in a build, if anything says so."""
    full, name = path.as_posix(), source_path(project, path)
    doubts = [doubt for doubt in project.derived(extension_doubts) if doubt.covers(FILE, name)]
    for doubt in project.derived(_written_files):
        if fits(full, f"*/{doubt.pattern}"):
            doubts.append(doubt)
        elif fits(full, f"*/{doubt.pattern}/*"):
            doubts.append(replace(doubt, basis=Basis.COMPUTED))
    is_explained = any(doubt.prefix for doubt in doubts)
    if not is_explained and is_ignored(project, path):
        reason, remedy = ".gitignore says that a build makes it", "Make the file before the check."
        doubts.append(Doubt(FILE, reason, basis=Basis.UNREAD, remedy=remedy))
    return next((doubt for doubt in doubts if stands(project, doubt, path)), None)


def stands(project: Project, doubt: Doubt, path: Path) -> bool:
    """Return whether a doubt about an absent file holds against the signs that its name is a mistake."""
    if doubt.basis is Basis.NAMED:
        return True
    if doubt.basis is Basis.COMPUTED and not may_be_composed(project, path.stem):
        return False
    # Code can write a file of any name, but hardly one that is a slip away from its neighbour's.
    neighbours = (Path(name).stem for name in project.page_disk.listing(path.parent))
    return not any(is_typo(path.stem, other) for other in neighbours) or is_spelled_out(project, path.stem)


def gallery_examples(project: Project) -> Iterator[tuple[Path, str]]:
    """Yield the files that sphinx-gallery turns into pages, with their text."""
    for gallery in project.conf.examples_dirs.known if project.conf.lists_extension("sphinx_gallery") else ():
        folder, disk = Path(os.path.normpath(project.folder / gallery)), project.page_disk
        for path in files_under(folder, disk.listing, ".py", ".rst", ".txt"):
            yield path, disk.read_text(path)

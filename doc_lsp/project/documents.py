"""The files that Sphinx reads as documents, and their names."""

import os
import posixpath
import unicodedata
from pathlib import Path

from doc_lsp.project.project import Project


def split_suffix(project: Project, name: str) -> tuple[str, str]:
    suffix = next((suffix for suffix in project.conf.all_suffixes if name.endswith(suffix)), "")
    return name.removesuffix(suffix), suffix


def source_path(project: Project, path: Path) -> str:
    """Return a path from the source folder, which is empty for a file outside it."""
    return path.relative_to(project.folder).as_posix() if path.is_relative_to(project.folder) else ""


def document_name(project: Project, path: Path) -> str | None:
    """Return a file's document name, or None if Sphinx does not read it as a document."""
    name = possible_name(project, path)
    return None if name is None or project.conf.excludes(path) else name


def possible_name(project: Project, path: Path) -> str | None:
    """Return the `document_name`, also for a file that only some builds may exclude."""
    name = source_path(project, path)
    # macOS can list an accent apart from its letter, and Sphinx joins the two.
    name = unicodedata.normalize("NFC", name)
    return split_suffix(project, name)[0] if name and project.conf.may_read(path) else None


def absolute_name(origin: str, written: str) -> str:
    """Return the document that a name means in the document `origin`."""
    return posixpath.normpath(posixpath.join(f"/{origin}", "..", written))[1:]


def relative_name(origin: str, document: str) -> str:
    """Return how the document `origin` spells another."""
    return posixpath.relpath(f"/{document}", posixpath.dirname(f"/{origin}"))


def written_path(project: Project, page: Path, name: str) -> Path:
    """Return the file that a path names. Sphinx starts from the page, also in a file that is included."""
    return Path(os.path.normpath(project.folder / name[1:] if name.startswith("/") else page.parent / name))


def source_files(project: Project, name: str) -> list[Path]:
    """Return the files, saved or not, that would be the document of that name unless they are excluded."""
    return list(filter(project.page_disk.has_file, possible_paths(project, name)))


def possible_paths(project: Project, name: str) -> list[Path]:
    """Return every path whose `possible_name` is this one."""
    spellings = dict.fromkeys((name, unicodedata.normalize("NFD", name)))
    return [project.folder / f"{each}{suffix}" for each in spellings for suffix in project.conf.all_suffixes]

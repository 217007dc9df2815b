"""The project's own Python files from which the pages under check show text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from doc_lsp.index.target_index import indexer
from doc_lsp.page.descriptions import Description
from doc_lsp.project.ownership import is_own_file
from doc_lsp.project.project import Project
from doc_lsp.recorded_io import is_folder
from doc_lsp.workspace.workspace import Workspace


class ShownSource(NamedTuple):
    project: Project
    path: Path
    descriptions: tuple[Description, ...]


def shown_sources(workspace: Workspace, paths: Sequence[Path]) -> list[ShownSource]:
    """Return what a check of some pages and folders covers. Such a folder may hold pages, or code."""
    found: dict[tuple[Project, Path], dict[Description, None]] = defaultdict(dict)
    for project, pages, folder in dict.fromkeys(_parts(workspace, paths)):
        is_checked = cache(partial(_is_checked, project, folder))
        for description in indexer(project).shown_by(pages) if project.conf.path else ():
            for path in filter(is_checked, description.files):
                found[project, path][description] = None
    sources = (ShownSource(*key, tuple(descriptions)) for key, descriptions in found.items())
    return sorted(sources, key=lambda source: source.path)


def _is_checked(project: Project, folder: Path | None, path: Path) -> bool:
    is_covered = folder is None or path.is_relative_to(folder)
    return is_covered and is_own_file(project, path) and not project.settings.excludes(path)


_Part = tuple[Project, tuple[Path, ...] | None, Path | None]
"""A project, some of its pages or else all, and a folder of code or else all."""


def _parts(workspace: Workspace, paths: Sequence[Path]) -> Iterator[_Part]:
    pages = [path for path in paths if path.suffix != ".py" and not is_folder(path)]
    for folder in filter(is_folder, paths):
        whole = workspace.projects_under(folder)
        yield from ((project, None, None) for project in whole)
        pages += (page for page in workspace.pages_under(folder) if workspace.project_of(page) not in whole)
        if not whole and workspace.project(folder).conf.path is None and (docs := workspace.docs_for(folder)):
            yield workspace.project(docs), None, folder
    by_project = defaultdict(list)
    for page in pages:
        by_project[workspace.project_of(page)].append(page)
    yield from ((project, tuple(own), None) for project, own in by_project.items())

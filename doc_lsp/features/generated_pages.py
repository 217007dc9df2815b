"""The pages that autosummary generates, which are named after their objects and must follow a new name."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.library.queries import Dotted
from doc_lsp.page.page import Page
from doc_lsp.project.documents import written_path
from doc_lsp.project.project import Project
from doc_lsp.resolve.occurrences import meant_name


def renamed_pages(page: Page, renamed: Callable[[Dotted], Dotted]) -> Iterator[tuple[Path, Path]]:
    """Yield the old and the new file of each page that a page's tables generate, if its name changes."""
    for object_name in page.object_names:
        if object_name.entry and (option := object_name.directive.option("toctree")):
            folder, path = written_path(page.project, page.path, option.value), meant_name(page, object_name)
            old, new = (_file(page.project, folder, name) for name in (path, renamed(path)))
            if old != new:
                yield old, new


def on_disk(moves: Mapping[Path, Path]) -> dict[Path, Path]:
    """Return the moves to make. Sphinx removes no such page, and one left would describe its object twice."""
    return {old: new for old, new in moves.items() if recorded_io.exists(old) and not recorded_io.exists(new)}


def _file(project: Project, folder: Path, path: Dotted) -> Path:
    name = ".".join(path)
    return folder / f"{project.conf.autosummary_filename_map.known.get(name, name)}{project.conf.suffixes[0]}"

"""Going through all that a project has written, for the requests that are not about one page."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.reader import find_conf
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import Scope
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.project.discovery import files_under, is_bounded
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.syntax.myst_links import MARKDOWN, RestatedLine, attribute_comments, restated_lines
from doc_lsp.text import Span
from doc_lsp.workspace.workspace import Workspace

Filter = Callable[[Path, str], bool]
"""It tells whether a file is worth reading, given its text in lower case."""


def holding(words: Collection[str]) -> Filter:
    return lambda _, text: any(word in text for word in words)


@dataclass(frozen=True, slots=True)
class SearchedFile:
    """A file as a page. One in another format has `restated` lines, from which the page was made."""

    path: Path
    page: Page
    restated: Sequence[RestatedLine] = ()

    def locate(self, location: Location) -> Location:
        """Return where a place in the page really is."""
        if not self.restated or location.path != self.page.path:
            return location
        start, end = (self.restated[row].true_position(column) for row, column in location.span)
        return Location(self.path, Span(start, end))


def projects_in(workspace: Workspace, folders: Iterable[Path], opened: Iterable[Path]) -> list[Project]:
    pages = (page for folder in folders if is_bounded(folder) for page in workspace.pages_under(folder))
    projects = map(workspace.project_of, [*opened, *{page.parent: page for page in pages}.values()])
    return list({project.folder: project for project in projects}.values())


def all_pages(workspace: Workspace, project: Project, wanted: Filter = lambda *_: True) -> Iterator[Page]:
    """Yield the pages, unsaved ones too. Each is read when its turn comes."""
    conf = project.conf
    saved = (path for path in page_cache(project).documents if path.name.endswith(conf.suffixes))
    for path in dict.fromkeys([*project.buffers, *filterfalse(project.settings.excludes, saved)]):
        checkpoint()
        if path.suffix != ".py" and workspace.project(path.parent).folder == project.folder:
            with contextlib.suppress(UnreadableError):
                text = project.text_of(path).lower()
                if "include::" in text or wanted(path, text):
                    yield workspace.page(path)


def searched_files(workspace: Workspace, project: Project, wanted: Filter) -> Iterator[SearchedFile]:
    yield from (SearchedFile(page.path, page) for page in all_pages(workspace, project, wanted))
    yield from other_files(project, wanted)


def other_files(project: Project, wanted: Filter) -> Iterator[SearchedFile]:
    """Yield the files other than pages whose text can end up in the build."""
    for path in dict.fromkeys(_other_paths(project)):
        checkpoint()
        with contextlib.suppress(UnreadableError):
            text = project.text_of(path)
            if not wanted(path, text.lower()):
                continue
            if path.suffix == ".py":
                yield SearchedFile(path, Page(project, path, text))
                for cls, lines in attribute_comments(text):
                    yield _restated(project, path, lines, Scope(module_name(project, path), cls, sure=False))
            if restated := restated_lines(path, text, project.conf.all_suffixes):
                yield _restated(project, path, restated)


def _restated(
    project: Project, path: Path, restated: list[RestatedLine], scope: Scope | None = None
) -> SearchedFile:
    name = path if path.suffix in MARKDOWN else path.with_name(f"{path.name}.restated")
    return SearchedFile(path, Page(project, name, "\n".join(line.text for line in restated), scope), restated)


def _other_paths(project: Project) -> Iterator[Path]:
    conf = project.conf
    if conf.path is None:
        return
    paths = [path for path in page_cache(project).documents if path.suffix in MARKDOWN]
    paths += files_under(project.root if is_bounded(project.root) else project.folder, ".py")
    is_ours = cache(lambda folder: find_conf(project.disk, folder) in (None, conf.path))
    yield from (path for path in paths if is_ours(path.parent) and not project.settings.excludes(path))
    for name in conf.templates_path.known:
        yield from files_under(project.folder / name, *conf.suffixes)

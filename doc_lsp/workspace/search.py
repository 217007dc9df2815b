"""Going through all that a project has written, for the requests that are not about one page."""

import contextlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.reader import find_conf
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import Scope
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.project.discovery import files_under, is_bounded
from doc_lsp.project.documents import written_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.ownership import is_own_file, own_source
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import CsvDialect
from doc_lsp.syntax.restated import RestatedLine, attribute_comments, restated_lines
from doc_lsp.syntax.rst.tables import csv_dialect
from doc_lsp.text import Span
from doc_lsp.workspace.workspace import Workspace

Filter = Callable[[Path, str], bool]
"""It tells whether a file is worth reading, given its text in lower case."""
OnUnreadable = Callable[[Path, UnreadableError], None]


def holding(words: Collection[str]) -> Filter:
    """Return a filter for names. One can be broken over lines or have escapes, but not within a word."""
    parts = [re.findall(r"[^\s\\'\"{}]+", word.lower()) for word in words]
    return lambda _, text: any(all(part in text for part in name) for name in parts)


@dataclass(frozen=True, slots=True)
class SearchedFile:
    """A file as a page. One in another format has `restated` lines, from which the page was made."""

    path: Path
    page: Page
    restated: Sequence[RestatedLine] = ()
    source: str = ""
    """The text that they restate."""
    dialect: CsvDialect | None = None
    """That of the `csv-table` whose file it is."""

    def text_of(self, path: Path) -> str:
        """Return the text that was searched, for this file or one that it includes."""
        if self.restated and path == self.path:
            return self.source
        return next(file.text for file in self.page.files if file.path == path)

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


@contextlib.contextmanager
def _reading(path: Path, on_unreadable: OnUnreadable | None) -> Iterator[None]:
    checkpoint()
    try:
        yield
    except UnreadableError as error:
        if on_unreadable:
            on_unreadable(path, error)


def all_pages(
    workspace: Workspace,
    project: Project,
    wanted: Filter = lambda *_: True,
    on_unreadable: OnUnreadable | None = None,
) -> Iterator[Page]:
    """Yield the pages, unsaved ones too, and those that only we exclude. Each is read when its turn comes."""
    for path in page_paths(workspace, project):
        with _reading(path, on_unreadable):
            text = project.text_of(path).lower()
            if any(mark in text for mark in ("include::", "{include}", "file:")) or wanted(path, text):
                yield workspace.page(path)


def page_paths(workspace: Workspace, project: Project) -> Iterator[Path]:
    conf = project.conf
    # Markdown that is no document comes along with any page that includes it.
    opened = (path for path in project.buffers if not conf.is_markdown(path))
    saved = filter(conf.is_scanned, page_cache(project).documents)
    for path in dict.fromkeys([*opened, *saved]):
        if path.suffix != ".py" and workspace.project_of(path).folder == project.folder:
            yield path


def lower_text(project: Project, path: Path) -> str:
    """Return a file's text for a `Filter`. It is empty if the file cannot be read."""
    texts = project.derived(_LowerTexts)
    version = project.buffers[path] if path in project.buffers else project.page_disk.watch(path)
    if path not in texts or texts[path][0] != version:
        texts[path] = version, ""
        with contextlib.suppress(UnreadableError):
            texts[path] = version, project.text_of(path).lower()
    return texts[path][1]


class _LowerTexts(dict[Path, tuple[object, str]]):
    def __init__(self, project: Project) -> None:
        super().__init__()


def searched_files(
    workspace: Workspace, project: Project, wanted: Filter, on_unreadable: OnUnreadable
) -> Iterator[SearchedFile]:
    """Yield every file, and the legible part of any that cannot be decoded, since Sphinx reads that too."""
    errors: dict[Path, UnreadableError] = {}
    for page in all_pages(workspace, project, wanted, errors.__setitem__):
        yield SearchedFile(page.path, page)
        for path in page.unread:
            with contextlib.suppress(ValueError), _reading(path, errors.__setitem__):
                project.text_of(path)
        for path, dialect in dict(_csv_files(page)).items():
            tables = _read(project, [path], wanted, errors.__setitem__)
            yield from (replace(table, dialect=dialect) for table in tables)
    yield from other_files(project, wanted, errors.__setitem__)
    for path, error in errors.items():
        if error.legible is None:
            on_unreadable(path, error)
        elif path.suffix in (".py", ".csv"):
            yield from readings(project, path, error.legible)
        else:
            yield SearchedFile(path, Page(project, path, error.legible))


def other_files(
    project: Project, wanted: Filter, on_unreadable: OnUnreadable | None = None
) -> Iterator[SearchedFile]:
    return _read(project, other_paths(project), wanted, on_unreadable)


def _read(
    project: Project, paths: Iterable[Path], wanted: Filter, on_unreadable: OnUnreadable | None
) -> Iterator[SearchedFile]:
    for path in dict.fromkeys(paths):
        with _reading(path, on_unreadable):
            # One that cannot be read seems empty, and then raises.
            if wanted(path, lower_text(project, path) or project.text_of(path).lower()):
                page = page_cache(project).get(path) if path.suffix == ".py" else None
                yield from readings(project, path, page.own.text if page else project.text_of(path), page)


def readings(project: Project, path: Path, text: str, page: Page | None = None) -> Iterator[SearchedFile]:
    """Yield a file that is no page in each of the ways in which its text can end up in the build."""

    def restating(lines: list[RestatedLine], scope: Scope | None = None) -> SearchedFile:
        name = path.with_name(f"{path.name}.restated")
        return SearchedFile(
            path, Page(project, name, "\n".join(line.text for line in lines), scope), lines, text
        )

    if path.suffix == ".py":
        yield SearchedFile(path, page or Page(project, path, text))
        for cls, lines in attribute_comments(text):
            owner = cls[0] if cls else ""
            yield restating(lines, Scope(module_name(project, path), cls, sure=False, owner=owner))
    if restated := restated_lines(text):
        yield restating(restated)


def _csv_files(page: Page) -> Iterator[tuple[Path, CsvDialect]]:
    for _, directive in page.directives:
        if directive.kind == "csv-table" and (option := directive.option("file")):
            yield written_path(page.project, page.path, option.value), csv_dialect(directive)


def other_paths(project: Project) -> list[Path]:
    """Return the files other than pages whose text can end up in the build."""
    conf, listing = project.conf, project.page_disk.listing
    if conf.path is None:
        return []
    # m2r takes the roles of reStructuredText in Markdown.
    documents = page_cache(project).documents
    paths = [p for p in documents if conf.is_markdown(p) and not p.name.endswith(conf.myst_suffixes)]
    for place in _code_places(project):
        paths += [place] if place.suffix == ".py" else files_under(place, listing, ".py")
    is_ours = cache(lambda folder: find_conf(project.disk, folder) in (None, conf.path))
    paths = [path for path in paths if is_ours(path.parent)]
    # Autosummary looks for its templates from the source folder, not from that of conf.py.
    for name in conf.templates_path.known:
        paths += files_under(project.folder / name, project.disk.listing, *conf.suffixes)
    return list(dict.fromkeys(paths))


def _code_places(project: Project) -> list[Path]:
    """Return the folders and files of code that a build may read. A repository can hold far more."""
    conf = project.conf
    names = project.own_packages() | target_index(project).packages()
    names |= {name.partition(".")[0] for name in conf.extensions.known}
    specs = filter(None, map(project.finder.find, sorted(names)))
    places = [
        own_source(project, place) for spec in specs for place in spec.folders or filter(None, [spec.source])
    ]
    places += (project.root / part / name for name in sorted(project.own_packages()) for part in ("", "src"))
    named = (
        *conf.examples_dirs.known,
        *conf.autoapi_dirs.known,
        *conf.apidoc_module_dir.known,
        *conf.apidoc_paths.known,
    )
    places += (Path(os.path.normpath(project.folder / name)) for name in named)
    own = (place for place in places if is_bounded(project.root) and is_own_file(project, place))
    opened = (path for path in project.buffers if path.suffix == ".py" and is_own_file(project, path))
    return list(dict.fromkeys((project.folder, project.conf_folder, *own, *opened)))

"""A page for a module that has none, and its entry in a toctree."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from doc_lsp.edits import insertions
from doc_lsp.edits.change import EditError, FileEdits
from doc_lsp.edits.missing_names import directives
from doc_lsp.edits.missing_names.additions import ObjectAddition, new_file
from doc_lsp.edits.missing_names.ordering import placed
from doc_lsp.edits.missing_names.placement import ObjectPlacer, documented_as
from doc_lsp.edits.missing_names.sites import is_built
from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.page.context import Scope
from doc_lsp.page.page import Page
from doc_lsp.project.documents import document_name, relative_name, source_files, split_suffix
from doc_lsp.project.files import UnreadableError
from doc_lsp.resolve.coverage import PublicObject
from doc_lsp.rules.toctree_entries import listed_documents
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX, Dialect
from doc_lsp.syntax.nodes import TocEntry
from doc_lsp.targets import PYTHON
from doc_lsp.text import Edit, column_width, common_start
from doc_lsp.workspace.search import all_pages, holding
from doc_lsp.workspace.workspace import Workspace

_FOLDERS = ("api", "reference", "api-reference")


class NewPages:
    def __init__(self, workspace: Workspace, placer: ObjectPlacer) -> None:
        self._workspace, self._project = workspace, placer.coverage.project
        self._names = {name.path for public in placer.coverage.objects for name in public.names}
        self._taken: set[Path] = set()
        self._pages: dict[Dotted, Page] = {}
        """For each module that is documented, a page of it."""
        for public in placer.coverage.objects:
            path = () if public.owners else documented_as(public)
            if path and path[:-1] not in self._pages and (site := placer.sites.of(".".join(path))):
                self._pages[path[:-1]] = site.page
        self._entries: dict[str, tuple[Page, TocEntry]] = {}
        for page in all_pages(workspace, self._project, holding(["toctree"])):
            for xref, document in listed_documents(page):
                if isinstance(xref.node, TocEntry) and xref.file is page.own and _is_plain(page, xref.node):
                    self._entries.setdefault(document, (page, xref.node))

    def additions(self, by_module: Mapping[Dotted, list[PublicObject]]) -> Iterator[ObjectAddition]:
        """Yield the pages or, if they need a new toctree, the first with that. It raises EditError."""
        for module, objects in sorted(by_module.items()):
            nearest = max(
                self._pages, key=lambda other: (common_start([*module], [*other]), -len(other)), default=()
            )
            sibling = self._pages.get(nearest)
            path = self._path(module, sibling, nearest)
            document = split_suffix(self._project, path.relative_to(self._project.folder).as_posix())[0]
            text = "\n".join([*self._text(module, objects, path), ""])
            neighbour = self._neighbour(document, sibling)
            listing = (
                []
                if target_index(self._project).is_listed(document)
                else [self._listing(document, neighbour)]
            )
            yield ObjectAddition(objects, [new_file(path, text), *listing], documents=False)
            if listing and not neighbour:
                return

    def _path(self, module: Dotted, sibling: Page | None, its_module: Dotted) -> Path:
        """Return a free name, in the folder and the style of a sibling's page if the build leaves that."""
        project, model, name = self._project, sibling or self._root(), ".".join(module)
        is_beside = sibling is not None and sibling.document != project.conf.root_doc
        folders = [*([model.path.parent] if is_beside else []), *(project.folder / each for each in _FOLDERS)]
        stems = [
            *(module[-1:] if is_beside and its_module[-1:] == (model.path.stem,) else ()),
            name,
            f"{name}-api",
        ]
        suffix = split_suffix(project, model.path.name)[1]
        for path in (folder / f"{stem}{suffix}" for folder in folders for stem in stems):
            if self._is_free(path) and document_name(project, path) and not is_built(project, path):
                self._taken.add(path)
                return path
        raise EditError("there is no folder for a new page that Sphinx reads and git does not ignore")

    def _is_free(self, path: Path) -> bool:
        """Return whether no file has its name, with any suffix or in any case."""
        project, folder = self._project, path.parent
        unsaved = (other.name for other in (*self._taken, *project.buffers) if other.parent == folder)
        stems = {
            split_suffix(project, name)[0].lower() for name in (*project.page_disk.listing(folder), *unsaved)
        }
        return split_suffix(project, path.name)[0].lower() not in stems

    def _text(self, module: Dotted, objects: Sequence[PublicObject], path: Path) -> list[str]:
        project, name = self._project, ".".join(module)
        # One name cannot be the target of both a module and a function.
        if module in self._names or target_index(project).find(PYTHON, name):
            described = (directives.auto_directive(project, Scope(module), each.name) for each in objects)
            body = directives.joined([[f".. currentmodule:: {name}"], *described])
        else:
            body = [f".. automodule:: {name}"]
        if project.conf.is_markdown(path):
            return [f"# `{name}`", "", *insertions.in_dialect(Dialect.MYST, body)]
        return [f"``{name}``", "=" * (column_width(name) + 4), "", *body]

    def _root(self) -> Page:
        root_doc = self._project.conf.root_doc
        paths = source_files(self._project, root_doc) if isinstance(root_doc, str) else []
        if (
            not paths
            or paths[0].suffix == NOTEBOOK_SUFFIX
            or not paths[0].name.endswith(self._project.conf.page_suffixes)
        ):
            raise EditError("there is no root document to list a new page in")
        try:
            return self._workspace.page(paths[0])
        except UnreadableError:
            raise EditError("the root document cannot be read") from None

    def _neighbour(self, document: str, sibling: Page | None) -> str:
        """Return the listed document beside which a new one belongs, if there is one."""
        in_folder = (
            name for name in self._entries if posixpath.dirname(name) == posixpath.dirname(document) != ""
        )
        return sibling.document if sibling and sibling.document in self._entries else next(in_folder, "")

    def _listing(self, document: str, neighbour: str) -> FileEdits:
        page, entry = self._entries[neighbour] if neighbour else (self._root(), None)
        written = relative_name(page.document, document)
        edit = _among(page, entry, written) if entry else _in_new_toctree(page, written)
        return FileEdits(page.path, page.own.text, [edit])


def _is_plain(page: Page, entry: TocEntry) -> bool:
    first = entry.title or entry.target
    return page.path.suffix != NOTEBOOK_SUFFIX and not page.lines[first.line][: first.column].strip()


def _among(page: Page, neighbour: TocEntry, written: str) -> Edit:
    entries = [each for each in page.own.markup.toctree_entries if each.directive is neighbour.directive]
    before, _ = next(placed([each.target.text for each in entries], [written], [str.lower]))
    nearest = entries[max(before - 1, 0)]
    return insertions.beside_line(page.own, nearest.title or nearest.target, written, is_after=before > 0)


def _in_new_toctree(page: Page, written: str) -> Edit:
    dialect = page.own.markup.dialect
    body = (
        line and dialect.content_indent + line
        for line in (":caption: API reference", ":maxdepth: 1", "", written)
    )
    lines = [dialect.directive("toctree", ""), *body, *(["```"] if dialect is Dialect.MYST else [])]
    toctrees = [each for each in page.own.markup.directives if each.kind == "toctree" and each.parent is None]
    return (
        insertions.after_directive(page.own, toctrees[-1], lines)
        if toctrees
        else insertions.at_end(page.own, lines)
    )

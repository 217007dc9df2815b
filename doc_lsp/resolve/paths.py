"""Following toctree entries and the paths of files."""

import fnmatch
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from doc_lsp.config.conf import glob_pattern
from doc_lsp.dependencies import question
from doc_lsp.index.collect.documents import BUILT_IN_PAGES
from doc_lsp.index.collect.rst import doubts_about
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.cache import page_cache
from doc_lsp.page.hyperlinks import start_of
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project.documents import (
    absolute_name,
    possible_name,
    source_files,
    source_path,
    split_suffix,
    written_path,
)
from doc_lsp.project.generated_files import generator_of, stands
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, FILE, Basis, Doubt, Resolution, Target, TargetOrigin


def entry_name(page: Page, xref: Xref) -> str:
    """Return the document that a toctree entry means."""
    return absolute_name(page.document, split_suffix(page.project, xref.name)[0])


def resolve_entry(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    if xref.role == "glob":
        return _resolve_glob(page, xref, effort)
    name, index = entry_name(page, xref), target_index(page.project)
    if name in BUILT_IN_PAGES:
        return Found((Target(DOCUMENT, name, title=BUILT_IN_PAGES[name], origin=TargetOrigin.BUILT_IN),))
    if name == page.document:
        return Missing("A toctree cannot list its own page: write 'self' to link to it")
    if found := index.find(DOCUMENT, name, effort):
        return Found((found[0],))
    return _why_unknown(page, xref, name) or absent_document(page, name)


def _resolve_glob(page: Page, xref: Xref, effort: Effort) -> Resolution:
    index, pattern = target_index(page.project), absolute_name(page.document, xref.name)
    glob = glob_pattern(pattern)
    documents = index.targets(DOCUMENT, effort)
    found = [t for t in documents if glob.fullmatch(t.name) and t.name != page.document]
    if found:
        return Found(tuple(sorted(found, key=lambda target: target.name)))
    return _why_unknown(page, xref, pattern) or Missing(f"No document matches '{xref.name}'")


def _why_unknown(page: Page, xref: Xref, name: str) -> Unknown | None:
    doubts = target_index(page.project).why_unknown(DOCUMENT, name)
    path = page.project.folder / f"{name}{page.project.conf.suffixes[0]}"
    standing = (doubt for doubt in doubts if stands(page.project, doubt, path))
    return next((doubt.unknown for doubt in chain(standing, document_doubts(page, xref, name))), None)


def matches_written(page: Page, xref: Xref) -> bool:
    glob = glob_pattern(absolute_name(page.document, xref.name))
    names = page_cache(page.project).documents.values()
    return any(name != page.document and glob.fullmatch(name) for name in names)


def is_written(page: Page, name: str) -> bool:
    """Return whether a document has a file, which takes no index to tell."""
    return any(not page.project.conf.excludes(path) for path in source_files(page.project, name))


def document_doubts(page: Page, xref: Xref, name: str) -> Iterator[Doubt]:
    if reason := _unknown_start(page, xref):
        yield Doubt(DOCUMENT, reason)
    if not source_files(page.project, name):
        yield from (replace(doubt, basis=Basis.NAMED) for doubt in _generators(page.project, name))


def _generators(project: Project, document: str) -> Iterator[Doubt]:
    paths = (project.folder / f"{document}{suffix}" for suffix in project.conf.all_suffixes)
    # A pattern such as `*.ipynb` in .gitignore says nothing of a page that the author has misspelt.
    found = ((path, generator_of(project, path)) for path in paths)
    return (d for path, d in found if d and (d.place or _is_left_to_git(project, path)))


def _is_left_to_git(project: Project, path: Path) -> bool:
    """Return whether .gitignore counts for a page. It does not where we know what fills the page's folder."""
    if not path.name.endswith(project.conf.suffixes[0]):
        return False
    folder = posixpath.dirname(source_path(project, path))
    return not (folder and target_index(project).generates_in(folder))


def _unknown_start(page: Page, xref: Xref) -> str:
    """Return why we cannot tell which folder a path starts from, if we cannot."""
    project = page.project
    if not xref.name.startswith("/"):
        return "paths start from whichever page includes this file" if page.is_fragment else ""
    if project.conf.path is None:
        return "there is no conf.py to tell where '/' is"
    root, folders = project.conf.root_doc, page.document.split("/")[:-1]
    if isinstance(root, Unknown):
        return "conf.py computes root_doc, which tells where '/' is" if folders else ""
    nested = ("/".join((*folders[:end], root)) for end in range(1, len(folders) + 1))
    is_elsewhere = not source_files(project, root) and any(source_files(project, name) for name in nested)
    return "the source folder is not that of conf.py" if is_elsewhere else ""


def absent_document(page: Page, name: str) -> Missing[str]:
    if source_files(page.project, name):
        return Missing(f"conf.py excludes the document '{name}'")
    return Missing(f"There is no document '{name}'")


def resolve_path(page: Page, xref: Xref) -> Resolution:
    project = page.project
    # docutils reads these two itself, and starts from the file that holds the directive.
    start = xref.file.path if xref.role in ("csv-table", "raw") else start_of(page.path, xref)
    path = written_path(project, start, xref.name)
    if found := _files(page, xref, path):
        return Found(tuple(Target(FILE, str(file), location=Location(file)) for file in found))
    if reason := _unknown_start(page, xref):
        return Unknown(reason)
    name = possible_name(project, path)
    if name and not source_files(project, name) and target_index(project).find(DOCUMENT, name, Effort.ALL):
        return Unknown("a build generates the page")
    generator = generator_of(project, path)
    return generator.unknown if generator else Missing(f"There is no file '{xref.name}'")


def _files(page: Page, xref: Xref, path: Path) -> list[Path]:
    project, choices = page.project, [path]
    if xref.role in ("image", "figure", "graphviz"):
        choices.append(written_path(project, start_of(page.path, xref), unquote(xref.name)))
        language = project.conf.language if isinstance(project.conf.language, str) else "*"
        choices += [path.with_name(f"{path.stem}.{language}{path.suffix}")] if path.name else []
    for choice in choices:
        if project.page_disk.has_file(choice):
            return [choice]
        is_pattern = ".*" in choice.suffixes[-2:] and xref.role in ("image", "figure")
        if is_pattern and (names := fnmatch.filter(project.page_disk.listing(choice.parent), choice.name)):
            return [choice.parent / name for name in sorted(names)]
    return []


@question
def gaps(project: Project) -> list[Doubt]:
    """Return the doubts about the pages that a toctree lists, and that only the build may make."""
    return project.derived(_Gaps).doubts()


class _Gaps:
    def __init__(self, project: Project) -> None:
        self._project, self._listed, self._doubts = project, list[str](), list[Doubt]()

    def doubts(self) -> list[Doubt]:
        if target_index(self._project).listed() is not self._listed:
            kinds = {(doubt.namespace, doubt.basis): doubt for doubt in reversed(list(self._find()))}
            self._doubts, self._listed = list(kinds.values()), target_index(self._project).listed()
        return self._doubts

    def _find(self) -> Iterator[Doubt]:
        project, index = self._project, target_index(self._project)
        for name in index.listed():
            if (
                name in BUILT_IN_PAGES
                or source_files(project, name)
                or index.find(DOCUMENT, name, Effort.ALL)
            ):
                continue
            # An extension that we know makes this one, and has said what it defines.
            if any(doubt.prefix for doubt in index.why_unknown(DOCUMENT, name)):
                continue
            if set(name) & set("*?[") and any(map(glob_pattern(name).fullmatch, index.names(DOCUMENT))):
                continue
            for generator in _generators(project, name):
                yield from doubts_about(generator, f"the page '{name}'")

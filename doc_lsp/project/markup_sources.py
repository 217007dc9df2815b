"""The files other than documents whose markup can end up in a page."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from doc_lsp.project.discovery import files_under, is_bounded
from doc_lsp.project.documents import document_name
from doc_lsp.project.project import Project
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS

_TEXT_SUFFIXES = (".rst", ".md", ".txt", ".inc", ".in", ".j2", ".jinja", ".jinja2", ".tmpl", ".rst_t")
_DESCRIBES = re.compile(rf"(?:\.\. +|[`:]{{3}}\{{)(?:py:)?(?:auto\w*|{'|'.join(PYTHON_OBJECTS)})(?:::|\}})")


def find_in_markup_sources(project: Project, pattern: str) -> frozenset[Any]:
    """Return the matches in the templates, the code beside conf.py, and the project's own packages."""

    def find() -> frozenset[Any]:
        found = {match for text in template_texts(project) for match in re.findall(pattern, text)}
        return frozenset(found.union(*(project.python_files.findall(p, pattern) for p in _code(project))))

    return project.results.get(("markup sources", pattern), find)


def _code(project: Project) -> Iterator[Path]:
    if project.conf.path:
        yield from files_under(project.conf_folder, project.page_disk.listing, ".py")
    for spec in map(project.finder.find, sorted(project.own_packages())):
        if spec and spec.source and spec.source.stem == "__init__":
            yield from project.disk.files_below(spec.source.parent, endings=(".py",))
        elif spec and spec.source:
            yield spec.source


def template_texts(project: Project) -> Iterator[str]:
    tops, disk = (project.folder, project.conf_folder), project.disk
    for folder in dict.fromkeys(top / name for name in project.conf.templates_path.known for top in tops):
        yield from map(disk.read_text, files_under(folder, disk.listing, ""))


def has_stray_descriptions(project: Project) -> bool:
    """Return whether text that is no document describes Python objects, so that code could bring it in."""
    known, generation = project.derived(_StrayDescriptions), project.page_disk.generation
    if generation not in known:
        known[generation] = _search_stray_texts(project)
    return known[generation]


class _StrayDescriptions(dict[int, bool]):
    """The answer for each state of the files, since hints ask on every keystroke. No result rests on it."""

    def __init__(self, project: Project) -> None:
        super().__init__()


def _search_stray_texts(project: Project) -> bool:
    conf, disk = project.conf, project.page_disk
    if not is_bounded(project.root):
        return True
    texts = files_under(project.root, disk.listing, *_TEXT_SUFFIXES)
    stray = (path for path in texts if document_name(project, path) is None)
    others = (path for path in stray if not (conf.is_template(path) and "autosummary" in path.parts))
    code = files_under(project.conf_folder, disk.listing, ".py")
    return any(_DESCRIBES.search(disk.read_text(path)) for path in chain(code, others))

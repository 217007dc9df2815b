"""The files other than documents whose markup can end up in a page."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from doc_lsp.project.discovery import files_under
from doc_lsp.project.project import Project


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

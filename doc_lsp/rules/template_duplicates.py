"""The members that one of a project's autosummary templates describes twice."""

import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.collect import autosummary_templates, rst
from doc_lsp.index.contribution import GeneratedPage
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import PYTHON, TargetOrigin

_DESCRIBES_MEMBER = re.compile(r":toctree:|\.\. auto(?:method|attribute|property|function)::")


def check(page: Page) -> Iterator[Diagnostic]:
    """Yield one finding for each template, on the first entry whose page it spoils."""
    project = page.project
    if page.is_fragment or not project.conf.templates_path.known or ":toctree:" not in page.own.text:
        return
    suspects: dict[str, list[Path]] = {}
    for request, place in rst.generated_pages(page, page.own.text, page.document):
        if request.template not in suspects:
            suspects[request.template] = list(_suspects(project, request.template))
        if suspects[request.template] and (name := _described_twice(project, request, place)):
            suspects[request.template] = []
            message = f"The template describes '{name}' twice: with ':members:', and on its own."
            yield Diagnostic(place.path, place.span, Code.DUPLICATE_TARGET, message)


def _suspects(project: Project, template: str) -> Iterator[Path]:
    """Yield the templates that describe members in both ways. It spares working out most pages."""
    for name in (template,) if template else ("class", "module"):
        if isinstance(path := autosummary_templates.find(project, name), Path):
            text = project.disk.read_text(path)
            takes_members = "members:" in text or project.conf.autodoc_default_options != {}
            yield from [path] if takes_members and _DESCRIBES_MEMBER.search(text) else ()


def _described_twice(project: Project, request: GeneratedPage, place: Location) -> str | None:
    index, path = target_index(project), tuple(request.name.split("."))
    index.find(PYTHON, request.name, Effort.NEAR)
    for name in (f"{request.name}.{member}" for member in sorted(project.library.names(path))):
        if index.find(PYTHON, name):
            found = (t for t in index.find(PYTHON, name, Effort.NEAR) if t.certain and not t.alias_of)
            if sum(t.origin is TargetOrigin.GENERATED and t.location == place for t in found) > 1:
                return name
    return None

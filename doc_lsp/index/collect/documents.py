"""The summary of any document or request, whatever its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from doc_lsp.index.collect import autodoc, autosummary_pages, myst, rst
from doc_lsp.index.contribution import Request, Stub, Summary
from doc_lsp.page.page import Page
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import gallery_examples
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, LABEL, Source, Target, doubt_all

BUILT_IN_PAGES = {"genindex": "Index", "modindex": "Module Index", "search": "Search Page"}


def built_in(project: Project) -> Summary:
    """What comes from Sphinx, conf.py and the extensions."""
    titles = {**BUILT_IN_PAGES, "py-modindex": "Python Module Index"}
    labels = [Target(LABEL, name, title=title, source=Source.BUILT_IN) for name, title in titles.items()]
    labels += (label for example in gallery_examples(project) for label in myst.example_labels(*example))
    summary = Summary(labels)
    for page in rst.surroundings(project):
        summary.targets += (replace(t, location=None, certain=False) for t in rst.summarise(page, "").targets)
    return summary


def summarise(project: Project, path: Path, document: str, read: Callable[[Path], Page]) -> Summary:
    try:
        if path.name.endswith(project.conf.suffixes):
            page = read(path)
            summary = rst.summarise(page, document)
            summary.requests += rst.stubs(page, page.own.text, document)
            for other in page.foreign:
                summary.add(_included(project, other, document))
        else:
            summary = myst.summarise(project, path, project.text_of(path), document)
    except UnreadableError:
        summary = Summary(doubts=doubt_all(f"'{path.name}' may define it, and cannot be read"))
    summary.targets.append(Target(DOCUMENT, document, document, Location(path), summary.title))
    if project.conf.excludes(path):
        summary.doubt()
    return summary


def _included(project: Project, path: Path, document: str) -> Summary:
    """Options may cut the file short, so none of its targets is certain."""
    try:
        text = project.text_of(path)
    except (UnreadableError, ValueError):
        return Summary(doubts=list(rst.unread_doubts(project, path)))
    if path.name.endswith(project.conf.suffixes):
        summary = rst.summarise(Page(project, path, text), document)
    else:
        summary = myst.summarise(project, path, text, document)
    summary.doubt()
    return summary


def expand(project: Project, request: Request) -> Summary:
    if isinstance(request, Stub):
        return autosummary_pages.expand(project, request)
    return autodoc.expand(project, request)

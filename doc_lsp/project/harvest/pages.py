"""The summary of any document or request, whatever its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from doc_lsp.project.files import UnreadableError
from doc_lsp.project.harvest import autodoc, foreign, stubs, written
from doc_lsp.project.harvest.extensions import gallery_examples
from doc_lsp.project.harvest.summary import Request, Stub, Summary
from doc_lsp.project.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, LABEL, Source, Target, doubt_all
from doc_lsp.text import Span

BUILT_IN_PAGES = {"genindex": "Index", "modindex": "Module Index", "search": "Search Page"}


def built_in(project: Project) -> Summary:
    """What comes from Sphinx, conf.py and the extensions."""
    titles = {**BUILT_IN_PAGES, "py-modindex": "Python Module Index"}
    labels = [Target(LABEL, name, title=title, source=Source.BUILT_IN) for name, title in titles.items()]
    labels += (label for example in gallery_examples(project) for label in foreign.example_labels(*example))
    summary = Summary(labels)
    for page in written.surroundings(project):
        summary.targets += (
            replace(t, location=None, certain=False) for t in written.summarise(page, "").targets
        )
    return summary


def summarise(project: Project, path: Path, document: str, read: Callable[[Path], Page]) -> Summary:
    try:
        if path.name.endswith(project.conf.suffixes):
            page = read(path)
            summary = written.summarise(page, document)
            summary.requests += written.stubs(page, page.own.text, document)
            for other in page.foreign:
                summary.add(_included(project, other, document))
        else:
            summary = foreign.summarise(project, path, project.text_of(path), document)
    except UnreadableError:
        summary = Summary(doubts=doubt_all(f"'{path.name}' may define it, and cannot be read"))
    start = Location(path, Span.on_line(0, 0, 0))
    summary.targets.append(Target(DOCUMENT, document, document, start, summary.title))
    if project.conf.excludes(path):
        summary.doubt()
    return summary


def _included(project: Project, path: Path, document: str) -> Summary:
    """Options may cut the file short, so none of its targets is certain."""
    try:
        text = project.text_of(path)
    except (UnreadableError, ValueError):
        return Summary(doubts=list(written.unread_doubts(project, path)))
    if path.name.endswith(project.conf.suffixes):
        summary = written.summarise(Page(project, path, text), document)
    else:
        summary = foreign.summarise(project, path, text, document)
    summary.doubt()
    return summary


def expand(project: Project, request: Request) -> Summary:
    return stubs.expand(project, request) if isinstance(request, Stub) else autodoc.expand(project, request)

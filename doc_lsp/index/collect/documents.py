"""The contribution of any document or request, whatever its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from doc_lsp.config.extensions.gallery import GALLERY
from doc_lsp.index.collect import autodoc, autosummary_pages, myst, pages, rst
from doc_lsp.index.collect.extensions import apidoc, autoapi, automodapi, gallery
from doc_lsp.index.contribution import Contribution, GeneratedPage, Request
from doc_lsp.page.page import Page
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, LABEL, Target, TargetOrigin, doubt_all

BUILT_IN_PAGES = {"genindex": "Index", "modindex": "Module Index", "search": "Search Page"}
_GENERATORS = {
    GALLERY: gallery.collect,
    "autoapi.extension": autoapi.collect,
    "sphinx.ext.apidoc": apidoc.collect_bundled,
    "sphinxcontrib.apidoc": apidoc.collect_contrib,
}


def built_in(project: Project) -> Contribution:
    """Return what comes from Sphinx, conf.py and the extensions."""
    titles = {**BUILT_IN_PAGES, "py-modindex": "Python Module Index"}
    labels = [
        Target(LABEL, name, title=title, origin=TargetOrigin.BUILT_IN) for name, title in titles.items()
    ]
    contribution = Contribution(labels)
    for extension, generate in _GENERATORS.items():
        if extension in project.conf.extensions.known:
            contribution.add(generate(project))
    for page in rst.surroundings(project):
        contribution.targets += (
            replace(t, location=None, certain=False) for t in rst.collect(page, "").targets
        )
    return contribution


def collect(project: Project, path: Path, document: str, read: Callable[[Path], Page]) -> Contribution:
    try:
        if path.name.endswith(project.conf.suffixes):
            page = read(path)
            contribution = pages.collect(page, document, rst.generated_pages(page, page.own.text, document))
            for other in page.foreign:
                contribution.add(_included(project, other, document))
        else:
            contribution = myst.collect(project, path, project.text_of(path), document)
    except UnreadableError:
        contribution = Contribution(doubts=doubt_all(f"'{path.name}' may define it, and cannot be read"))
    contribution.targets.append(Target(DOCUMENT, document, document, Location(path), contribution.title))
    if project.conf.excludes(path):
        contribution.doubt()
    return contribution


def _included(project: Project, path: Path, document: str) -> Contribution:
    """Return what an included file adds. Options may cut it short, so none of that is certain."""
    try:
        text = project.text_of(path)
    except (UnreadableError, ValueError):
        return Contribution(doubts=list(rst.unread_doubts(project, path)))
    if path.name.endswith(project.conf.suffixes):
        contribution = pages.collect(Page(project, path, text), document)
    else:
        contribution = myst.collect(project, path, text, document)
    contribution.doubt()
    return contribution


def expand(project: Project, request: Request) -> Contribution:
    match request:
        case automodapi.ModuleTable():
            return automodapi.expand_table(project, request)
        case automodapi.ObjectPage():
            return automodapi.expand_page(project, request)
        case autoapi.ModulePage():
            return autoapi.expand(project, request)
        case GeneratedPage():
            return autosummary_pages.expand(project, request)
    return autodoc.expand(project, request)

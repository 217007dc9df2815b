"""The contribution of any document or request, whatever its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from doc_lsp.config.extensions.gallery import GALLERY
from doc_lsp.index.collect import autodoc, autosummary_pages, pages, rst, scripts
from doc_lsp.index.collect.extensions import apidoc, autoapi, automodapi, gallery
from doc_lsp.index.contribution import Contribution, GeneratedPage, Request
from doc_lsp.page.page import Page
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, LABEL, LISTING, Doubt, Target, TargetOrigin, doubt_all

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
    if project.conf.path:
        contribution.add(apidoc.collect_by_build_step(project))
    for page in rst.surroundings(project):
        contribution.targets += (
            replace(t, location=None, certain=False) for t in rst.collect(page, "").targets
        )
    return contribution


def collect(project: Project, path: Path, document: str, read: Callable[[Path], Page]) -> Contribution:
    conf = project.conf
    try:
        if conf.is_scanned(path):
            page = read(path)
            contribution = pages.collect(page, document, rst.generated_pages(page, page.own.text, document))
            for other in page.foreign:
                contribution.add(_included(project, other, document))
        else:
            contribution = _unparsed(path, project.text_of(path))
    except UnreadableError:
        contribution = Contribution(doubts=doubt_all(f"'{path.name}' may define it, and cannot be read"))
    if not path.name.endswith(conf.page_suffixes):
        contribution.doubt()
    contribution.targets.append(Target(DOCUMENT, document, document, Location(path), contribution.title))
    if conf.excludes(path):
        contribution.doubt()
    return contribution


def _included(project: Project, path: Path, document: str) -> Contribution:
    """Return what an included file adds. Options may cut it short, so none of that is certain."""
    try:
        text = project.text_of(path)
    except (UnreadableError, ValueError):
        return Contribution(doubts=list(rst.unread_doubts(project, path)))
    if project.conf.is_scanned(path):
        contribution = pages.collect(Page(project, path, text), document)
    else:
        contribution = _unparsed(path, text)
    contribution.doubt()
    return contribution


def _unparsed(path: Path, text: str) -> Contribution:
    """Return what we can tell of a format that only an extension reads, such as a script made a notebook."""
    if path.suffix != ".py":
        doubts = doubt_all(f"'{path.name}' may define it, and cannot be read")
        # A page makes other documents only through autosummary.
        doubts = [doubt for doubt in doubts if doubt.namespace != DOCUMENT or "autosummary" in text]
        return Contribution(doubts=doubts, is_orphan=True)
    doubts = [Doubt(LISTING, f"'{path.name}' may list it")] * ("toctree" in text)
    return Contribution(list(scripts.labels(path, text)), doubts=doubts, is_orphan="orphan" in text)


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

"""Following the part of a Markdown link after its `#`, within the page or into another."""

import re
from collections.abc import Iterator
from functools import lru_cache

from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.anchors import make_id, placed_headings
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project import registry
from doc_lsp.project.documents import source_files
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.myst_settings import finds_ids
from doc_lsp.project.project import Project
from doc_lsp.resolve.evidence import outweighs
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import Directive, LabelForm, normal_name
from doc_lsp.syntax.rst.shapes import SHAPES
from doc_lsp.targets import ANCHOR, LABEL, Basis, Resolution, Target, TargetOrigin

# The ids that Sphinx makes up, which we do not list.
_MADE_UP_ID = re.compile(r"(?:module|term|equation|index|grammar-token)-.+|id\d+")


@lru_cache(maxsize=8)
def own_anchors(page: Page) -> dict[str, Target]:
    """Return what `#name` finds before it looks in other pages: the page's labels, and then its slugs."""
    found = {}
    for file, heading, _, slug, has_anchor in placed_headings(page):
        if has_anchor:
            found[slug] = _heading(page, slug, file.location(heading.title), heading.text)
    return found | {target.name: target for target in _labels(page)}


@lru_cache(maxsize=8)
def own_ids(page: Page) -> dict[str, Target]:
    """Return what `#name` finds last: the name and the id of each heading and label."""
    titles = [(f, section.title, section.text) for f in page.files for section in f.markup.sections]
    titles += ((placed.file, placed.heading.title, placed.heading.text) for placed in placed_headings(page))
    found = {make_id(target.name): target for target in _labels(page)}
    for file, title, text in titles:
        for name in (normal_name(text), make_id(text)):
            found.setdefault(name, _heading(page, name, file.location(title), text))
    return found


def _heading(page: Page, name: str, place: Location, text: str) -> Target:
    return Target(ANCHOR, f"{page.document}#{name}", page.document, place, text, TargetOrigin.SECTION)


def _labels(page: Page) -> Iterator[Target]:
    for file in page.files:
        for label in file.markup.labels:
            if label.form is not LabelForm.LINK:
                yield Target(LABEL, label.key, page.document, file.location(label.name), label.title or "")


def why_unknown_here(page: Page, xref: Xref) -> Unknown | None:
    """Return why the page may have an anchor or id that we do not see."""
    if unknown := _slug_doubt(page, page.document, xref):
        return unknown
    if not finds_ids(page.project):
        return None
    if _MADE_UP_ID.fullmatch(xref.name):
        return Unknown("it looks like an id that Sphinx makes up")
    docstrings = target_index(page.project).docstrings(page.document)
    if any(
        xref.name in (make_id(line), normal_name(line))
        for text in docstrings
        if text
        for line in text.splitlines()
    ):
        return Unknown("a docstring may have a heading of that name")
    maker = next((d.kind for _, d in page.directives if _may_make_heading(page.project, d)), None)
    maker = maker or ("automodule" if None in docstrings else None)
    if maker and not outweighs(page, xref, Basis.COMPUTED):
        return Unknown(f"the directive '{maker}' may make a heading of that name")
    return None


def _may_make_heading(project: Project, directive: Directive) -> bool:
    if not directive.hides_content or directive.kind in SHAPES:
        return False
    registered = registry.directives(project)
    return bool(registered.find(directive.kind, "py")) or registered.may_have(directive.kind, "py")


def _slug_doubt(page: Page, document: str, xref: Xref) -> Unknown | None:
    doubts = target_index(page.project).why_unknown(ANCHOR, f"{document}#{xref.name}")
    if doubt := next(doubts, None):
        return doubt.unknown
    other = page if document == page.document else page_of(page.project, document)
    if other is None:
        return Unknown(f"only a build has the headings of '{document}'")
    if (other.unread or other.foreign) and not outweighs(page, xref, Basis.COMPUTED):
        return Unknown(f"'{document}' includes a file that we cannot read")
    return None


def page_of(project: Project, document: str) -> Page | None:
    paths = [
        path for path in source_files(project, document) if path.name.endswith(project.conf.page_suffixes)
    ]
    try:
        return page_cache(project).get(paths[0]) if paths else None
    except UnreadableError:
        return None


def resolve_anchor(page: Page, xref: Xref, document: str, effort: Effort) -> Resolution:
    """Follow the anchor of a link to a document that exists."""
    index, name = target_index(page.project), xref.name
    if found := index.find(ANCHOR, f"{document}#{name}"):
        return Found((found[0],))
    if finds_ids(page.project):
        labels = index.find(LABEL, name, effort) or (
            target
            for each in index.names(LABEL)
            if make_id(each) == name
            for target in index.find(LABEL, each)
        )
        if target := next((target for target in labels if target.document == document), None):
            return Found((target,))
        doubts = index.why_unknown(LABEL, name)
        if doubt := next((doubt for doubt in doubts if not outweighs(page, xref, doubt.basis)), None):
            return doubt.unknown
    return _slug_doubt(page, document, xref) or absent_anchor(page_of(page.project, document), document, name)


def absent_anchor(page: Page | None, document: str, name: str) -> Missing[str]:
    headings = placed_headings(page) if page else []
    if deep := next((placed for placed in headings if placed.slug == name), None):
        setting = f"myst_heading_anchors = {deep.level}"
        return Missing(f"The heading '{deep.heading.text}' has no anchor: that takes '{setting}'")
    return Missing(f"The page '{document}' has no anchor '{name}'")

"""What a MyST page adds that reStructuredText does not: anchors, and the doubts that Markdown brings."""

import re
from collections.abc import Iterator

from doc_lsp.index.collect.extensions import nbsphinx
from doc_lsp.index.contribution import Contribution
from doc_lsp.page.anchors import knows_slugs, make_id, placed_headings
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.myst_settings import finds_ids
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.myst_nodes import MystMarkup
from doc_lsp.syntax.nodes import normal_name
from doc_lsp.syntax.specs.content import PANELS, PARSED_AT_ONCE
from doc_lsp.targets import ANCHOR, DOCUMENT, EQUATION, LABEL, Basis, Doubt, Target, TargetOrigin, doubt_all

_ORPHAN = re.compile(r"(?m)^:orphan:")
_FIGURE_NAME = re.compile(r'"figure":\s*\{[^{}]*?"name":\s*"([^"]+)"')
_LABEL = re.compile(r"\)=|\{#|name:")
_DIRECTIVE = re.compile(r"(?:```|~~~|:::)\s*\{(.*?)\}")
_DEFINE_NOTHING = (PARSED_AT_ONCE | PANELS | {"admonition", "image", "figure", "raw", "code-block"}) - {
    "glossary"
}


def collect(page: Page, document: str) -> Contribution:
    contribution = Contribution(list(_anchors(page, document)))
    for file in page.files:
        if myst := file.markup.myst:
            for word in myst.equations:
                contribution.targets.append(
                    Target(EQUATION, word.text, document, file.location(word), certain=False)
                )
            contribution.doubts += _doubts(file, myst, document)
            contribution.is_orphan |= "orphan" in myst.metadata or (
                myst.settings.may_enable("fieldlist") and bool(_ORPHAN.search(file.text))
            )
    if page.path.suffix == NOTEBOOK_SUFFIX:
        saved = page.project.page_disk.read_text(page.path)
        contribution.is_orphan |= '"orphan":' in saved
        contribution.doubts += nbsphinx.cell_doubts(saved, document)
        names = map(normal_name, _FIGURE_NAME.findall(saved))
        contribution.targets += (Target(LABEL, name, document, certain=False) for name in names)
    return contribution


def _anchors(page: Page, document: str) -> Iterator[Target]:
    """Yield the slugs and, since myst-parser 5.2, the ids of the headings that have one."""
    headings = [placed for placed in placed_headings(page) if placed.has_anchor]
    names = [(placed.slug, placed) for placed in headings]
    if headings and finds_ids(page.project):
        names += ((make_id(placed.heading.text), placed) for placed in headings)
    for name, (file, heading, *_) in dict(reversed(names)).items():
        place = file.location(heading.title)
        yield Target(ANCHOR, f"{document}#{name}", document, place, heading.text, TargetOrigin.SECTION)


def _doubts(file: PageFile, myst: MystMarkup, document: str) -> Iterator[Doubt]:
    if not knows_slugs(myst.settings):
        yield Doubt(ANCHOR, "conf.py has its own myst_heading_slug_func", f"{document}#")
    if myst.may_put_in(_may_define, as_block=True):
        doubts = doubt_all(f"a substitution in '{file.path.name}' may define it", Basis.COMPUTED)
        yield from (doubt for doubt in doubts if doubt.namespace != DOCUMENT)


def _may_define(text: str) -> bool:
    return bool(_LABEL.search(text) or set(_DIRECTIVE.findall(text)) - _DEFINE_NOTHING)

"""The contribution of a page, with what autosummary and third-party directives add to it."""

from collections.abc import Iterable

from doc_lsp.index.collect import autosummary_toctrees, myst, rst
from doc_lsp.index.collect.extensions import automodapi, commands, nbsphinx, pydantic
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.page.page import Page
from doc_lsp.symbols import Location

_COLLECTORS = {
    **automodapi.COLLECTORS,
    "click": commands.collect_click,
    "argparse": commands.collect_argparse,
    **dict.fromkeys(nbsphinx.GALLERIES, nbsphinx.collect_gallery),
    **dict.fromkeys(pydantic.DESCRIPTIONS, pydantic.collect_description),
}


def collect(page: Page, document: str, stubs: Iterable[tuple[GeneratedPage, Location]] = ()) -> Contribution:
    """`stubs` are the pages that autosummary generates for the text."""
    contribution, requests = rst.collect(page, document), list(stubs)
    contribution.requests += requests
    contribution.add(autosummary_toctrees.collect(page, document, [request for request, _ in requests]))
    if any(file.markup.myst for file in page.files):
        contribution.add(own := myst.collect(page, document))
        contribution.is_orphan |= own.is_orphan
    for file, directive in page.directives:
        if collector := _COLLECTORS.get(directive.kind):
            contribution.add(collector(page, file, directive, document))
    return contribution

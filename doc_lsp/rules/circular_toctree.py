"""A toctree lists a page whose own toctrees lead back to it. Sphinx 9 stops with a RecursionError.

    .. toctree::

       ../index

Remove the entry that leads back up. To link to that page, use `:doc:` instead.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.page import Page
from doc_lsp.resolve.toctrees import way_between
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.toctree_entries import listed_documents, removal

CODE = Code.CIRCULAR_TOCTREE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for xref, name in listed_documents(page):
        if (way := way_between(page.project, name, page.document)) and _leads_up(page, name):
            message = f"The toctrees form a circle: {' -> '.join((page.document, *way))}."
            yield Diagnostic(xref.file.path, xref.span, CODE, message, fixes=removal(xref))


def _leads_up(page: Page, name: str) -> bool:
    """Return whether a document is no further from the root than the page, which makes its entry odd."""
    root = page.project.conf.root_doc
    own, other = (len(way_between(page.project, str(root), each)) for each in (page.document, name))
    return other <= own

"""What the rules about a toctree's entries share."""

from collections.abc import Iterator

from doc_lsp.diagnostics import Fix
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.resolve import paths
from doc_lsp.syntax.nodes import TocEntry
from doc_lsp.text import Span


def listed_documents(page: Page) -> Iterator[tuple[Xref, str]]:
    """Yield the entries that name another page which the author wrote, each with that page's name."""
    for xref in () if page.is_fragment else page.xrefs:
        if xref.role == "toctree" and xref.checked:
            name = paths.entry_name(page, xref)
            if name != page.document and paths.is_written(page, name):
                yield xref, name


def removal(xref: Xref) -> tuple[Fix, ...]:
    """Return the fix that removes an entry, unless it shares its line."""
    if not isinstance(xref.node, TocEntry):
        return ()
    line = xref.node.target.line
    if line == xref.node.directive.name.line or xref.file.lines[line].lstrip().startswith(("|", "+")):
        return ()
    return (Fix.of(f"Remove '{xref.name}'", Span.of_lines(line, line), ""),)

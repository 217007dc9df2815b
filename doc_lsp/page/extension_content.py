"""Whether the directives of extensions parse their content, which a page's text alone does not tell."""

from doc_lsp.config.extensions.records import Reading
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.syntax.myst_nodes import Hyperlink
from doc_lsp.syntax.nodes import Role
from doc_lsp.syntax.specs.content import parses_content


def reading_of(page: Page, xref: Xref) -> Reading:
    """Return the least certain reading among the directives around a role."""
    readings, found = page.project.extensions.readings, Reading.PARSED
    outer = xref.node.parent if isinstance(xref.node, Role | Hyperlink) else None
    while outer and outer.hides_content:
        if not parses_content(outer.kind):
            # Of a directive without content, it is the argument that holds the role.
            reading = readings.get(outer.kind.rpartition(":")[2]) if outer.content_line is not None else None
            found = min(found, reading or Reading.UNKNOWN)
        outer = outer.parent
    return found

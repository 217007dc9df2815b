"""Following any cross-reference, by the rules of its kind."""

from doc_lsp.index.target_index import Effort
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.resolve import hyperlinks, paths
from doc_lsp.resolve.xrefs import resolve_role
from doc_lsp.targets import Resolution


def resolve(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    """Follow a link. With less effort, a far part of the index may yet have what is not found."""
    if xref.role in PATH_ROLES:
        return paths.resolve_path(page, xref)
    if xref.role in ("toctree", "glob"):
        return paths.resolve_entry(page, xref, effort)
    if xref.hyperlink:
        return hyperlinks.resolve_hyperlink(page, xref, effort)
    return resolve_role(page, xref, effort)

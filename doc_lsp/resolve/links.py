"""Following any cross-reference, by the rules of its kind."""

from collections.abc import Sequence

from doc_lsp.index.target_index import Effort
from doc_lsp.outcomes import Found
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.resolve import hyperlinks, paths
from doc_lsp.resolve.xrefs import resolve_role, targets_of_role
from doc_lsp.targets import Resolution, Target


def resolve(page: Page, xref: Xref, effort: Effort = Effort.ALL) -> Resolution:
    """Follow a link. With less effort, a far part of the index may yet have what is not found."""
    if xref.role in PATH_ROLES:
        return paths.resolve_path(page, xref)
    if xref.role in ("toctree", "glob"):
        return paths.resolve_entry(page, xref, effort)
    if xref.hyperlink:
        return hyperlinks.resolve_hyperlink(page, xref, effort)
    return resolve_role(page, xref, effort)


def targets_of(page: Page, xref: Xref) -> Sequence[Target]:
    """Return what `resolve` finds. It is quicker, since it does not ask why a role leads nowhere."""
    is_role = not (xref.role in (*PATH_ROLES, "toctree", "glob") or xref.hyperlink)
    if is_role and (found := targets_of_role(page, xref)) is not None:
        return found
    resolution = resolve(page, xref)
    return resolution.value if isinstance(resolution, Found) else ()

"""Following a Markdown link as myst-parser does: to a file, or else to whatever has that name."""

import os
import re
from dataclasses import replace
from pathlib import Path

from doc_lsp.file_names import relative_path
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.hyperlinks import PROJECT, SCHEME, Destination, start_of
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import INVENTORY, Xref
from doc_lsp.project.documents import possible_name, source_path, split_suffix, written_path
from doc_lsp.project.myst_settings import finds_ids, myst_settings
from doc_lsp.resolve import anchors, paths
from doc_lsp.resolve.doubts import why_unknown
from doc_lsp.resolve.evidence import outweighs
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.xrefs import rescued, rivals, search_local, unlisted_inventory
from doc_lsp.symbols import Location
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.targets import ANCHOR, ANY, DOCUMENT, LABEL, PYTHON, Basis, Resolution, Target, TargetOrigin

# No label, object or page of any project is named like these.
_PATH = re.compile(
    r"\.(?:md|rst|ipynb|html?|pdf|png|jpe?g|svg|csv|zip)$|/$|^\.\.?/|^/|://|^www\.", re.IGNORECASE
)


def destination_of(xref: Xref) -> Destination:
    assert xref.hyperlink
    return Destination.of(xref.hyperlink.value)


def is_local(xref: Xref) -> bool:
    """Return whether a link is nothing but `#name`."""
    return xref.role == "any" and not destination_of(xref).path


def is_file_link(page: Page, xref: Xref) -> bool:
    """Return whether a link finds its target as a path, and not as a name."""
    return xref.role == "any" and not is_local(xref) and isinstance(_file(page, xref, Effort.NEAR), Found)


def resolve_hyperlink(page: Page, xref: Xref, effort: Effort) -> Resolution:
    if xref.role == INVENTORY:
        return _in_inventories(page, xref)
    if xref.role == ANCHOR:
        document = linked_document(page, xref)
        return (
            anchors.resolve_anchor(page, xref, document, effort) if document else Unknown("it is in no page")
        )
    found = _local(page, xref, effort) if is_local(xref) else _file_or_name(page, xref, effort)
    return (isinstance(found, Missing) and rescued(page, xref, effort)) or found


def linked_document(page: Page, xref: Xref) -> str | None:
    """Return the document that the path before a link's `#` names, if there is one."""
    found = _file(page, replace(xref, role="any", name=destination_of(xref).path), Effort.NEAR)
    return found.value[0].name if isinstance(found, Found) and found.value[0].type == DOCUMENT else None


def _file(page: Page, xref: Xref, effort: Effort) -> Resolution:
    """Follow a link as a path. With the suffix of a document it is a link to a page, and else a download."""
    project, path = page.project, written_path(page.project, start_of(page.path, xref), xref.name)
    stem, suffix = split_suffix(project, source_path(project, path) or path.name)
    as_file = paths.resolve_path(page, replace(xref, role="download"))
    if not suffix:
        return Missing(f"'{xref.name}' is not a page") if destination_of(xref).scheme == PROJECT else as_file
    if isinstance(as_file, Missing):
        return as_file
    # An excluded file still names its document, as the Markdown twin of a notebook does.
    if found := target_index(project).find(DOCUMENT, stem, effort) if source_path(project, path) else []:
        return Found((found[0],))
    return _unread_document(page, xref, path) if isinstance(as_file, Found) else as_file


def _unread_document(page: Page, xref: Xref, path: Path) -> Resolution:
    project, real = page.project, Path(os.path.realpath(path))
    if name := possible_name(project, real):
        return Found((Target(DOCUMENT, name, name, Location(real)),))
    if not project.conf.knows_documents or page.is_fragment:
        return Unknown("we cannot tell which files Sphinx reads")
    if source_path(project, path):
        return Missing(f"conf.py excludes '{xref.name}'")
    return Missing(f"'{xref.name}' lies outside the source folder, so it is no page")


def _file_or_name(page: Page, xref: Xref, effort: Effort) -> Resolution:
    destination, as_file = destination_of(xref), _file(page, xref, effort)
    is_path = destination.scheme == PROJECT or destination.fragment is not None
    if isinstance(as_file, Found) or is_path:
        return as_file
    as_name = _name(page, _rebased(page, xref), effort)
    if isinstance(as_name, Found) or not (_PATH.search(xref.name) or isinstance(as_file, Unknown)):
        return as_name
    if isinstance(as_name, Missing) and re.match(r"[a-zA-Z][\w+.-]*://", xref.name):
        return as_name
    return as_file


def _rebased(page: Page, xref: Xref) -> Xref:
    start = start_of(page.path, xref)
    if start == page.path:
        return xref
    return xref.renamed(relative_path(start.parent / xref.name, page.path.parent).as_posix())


def _local(page: Page, xref: Xref, effort: Effort) -> Resolution:
    if not xref.name:
        return Missing("The link has no destination")
    if own := anchors.own_anchors(page).get(xref.name):
        return Found((own,))
    own = anchors.own_ids(page).get(xref.name)
    has_id = own is not None and finds_ids(page.project)
    found = _name(page, xref, Effort.NEAR if has_id else effort)
    if own and has_id and not isinstance(found, Found):
        return Found((own,))
    if not isinstance(found, Missing):
        return found
    if page.is_fragment or page.files[0].markup.dialect is Dialect.RST:
        return Unknown("the anchors of an included file depend on the page that includes it")
    absent = anchors.absent_anchor(page, page.document, xref.name)
    return anchors.why_unknown_here(page, xref) or (absent if own else found)


def _name(page: Page, xref: Xref, effort: Effort) -> Resolution:
    if found := _in_domains(
        page, search_local(page, xref, PYTHON, Effort.NONE) or _search(page, xref, effort)
    ):
        return Found(tuple(found))
    outside = inventories(page.project).matching(ANY, ANY, xref.name)
    if isinstance(outside, list) and (found := _in_domains(page, outside, are_own=False)):
        return Found(tuple(found))
    unknown = outside if isinstance(outside, Unknown) else unlisted_inventory(page, xref)
    if unknown and not (_PATH.search(xref.name) or outweighs(page, xref, Basis.UNREAD)):
        return unknown
    return (None if _PATH.search(xref.name) else why_unknown(page, xref)) or _absent(page, xref)


def _search(page: Page, xref: Xref, effort: Effort) -> list[Target]:
    """Search the project. A path can be a page or a label, but is not worth the reading of all the code."""
    index = target_index(page.project)
    index.find(DOCUMENT, paths.entry_name(page, xref), Effort.NEAR)
    return search_local(page, xref, LABEL, Effort.NEAR) or (
        [] if _PATH.search(xref.name) else search_local(page, xref, PYTHON, effort)
    )


def _in_domains(page: Page, targets: list[Target], are_own: bool = True) -> list[Target]:
    """Return those that `myst_ref_domains` leaves. The project's own labels and pages always count."""
    settings = myst_settings(page.project)
    if settings.ref_domains is None or "ref_domains" in settings.unknown:
        return targets
    always = (LABEL, DOCUMENT) if are_own else ()
    return [t for t in targets if t.type in always or t.type.partition(":")[0] in settings.ref_domains]


def _absent(page: Page, xref: Xref) -> Missing[str]:
    scheme = SCHEME.match(xref.name)
    if scheme and not is_local(xref) and scheme[1] not in inventories(page.project).site_names:
        return Missing(f"myst_url_schemes does not list '{scheme[1]}', so MyST looks for this in the project")
    if target_index(page.project).find(LABEL, xref.name.lower()):
        return Missing(
            f"The label '{xref.name}' is not before a heading or caption, so the link needs a text"
        )
    if is_local(xref):
        return Missing(f"No heading, label or object has the name '{xref.name}'")
    return Missing(f"No file, page, label or object has the name '{xref.name}'")


def inventory_patterns(xref: Xref) -> tuple[str, str]:
    """Return the patterns for the inventory and for the type that an `inv:` link gives."""
    site, domain, type, *_ = (part or ANY for part in [*destination_of(xref).path.split(":"), "", ""])
    return site, f"{domain}:{type}"


def _in_inventories(page: Page, xref: Xref) -> Resolution:
    (site, type), sites = inventory_patterns(xref), inventories(page.project)
    found = sites.matching(site, type, xref.name)
    if isinstance(found, Unknown) or found:
        return found if isinstance(found, Unknown) else Found(tuple(found))
    if ANY not in site and sites.lacks(site):
        absent = f"intersphinx_mapping has no inventory '{site}'"
    else:
        where = "No inventory has" if ANY in site else f"The inventory '{site}' does not have"
        absent = f"{where} '{xref.name}'" + ("" if type == "*:*" else f" of the type '{type}'")
    return unlisted_inventory(page, xref) or Missing(absent)


def hyperlink_rivals(page: Page, xref: Xref) -> list[Target]:
    """Return the targets that myst-parser cannot choose between, if there are several."""
    found = resolve_hyperlink(page, xref, Effort.NEAR) if xref.role in ("any", INVENTORY) else None
    if not isinstance(found, Found):
        return []
    if found.value[0].origin is TargetOrigin.EXTERNAL:
        is_own_absent = xref.role == INVENTORY or not (
            search_local(page, xref, PYTHON, Effort.ALL) or why_unknown(page, xref)
        )
        return list(found.value) if found.value[1:] and is_own_absent else []
    is_name = not (xref.name in anchors.own_anchors(page) if is_local(xref) else is_file_link(page, xref))
    kept = _in_domains(page, rivals(page, _rebased(page, xref))) if is_name else []
    return kept if kept[1:] and "ref_domains" not in myst_settings(page.project).unknown else []

"""Where a cross-reference leads: its hover, its definition and its link. Also the targets as symbols."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from doc_lsp.answers import DocumentLink, Hover, Syntax, WorkspaceSymbol, matches
from doc_lsp.features.describe.objects import ObjectDescription, description_of, documentation
from doc_lsp.file_names import relative_path
from doc_lsp.index.collect.descriptions import kind_of
from doc_lsp.index.documented import full_name
from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import INVENTORY, PATH_ROLES, TYPES, Xref
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.render.escaping import code_block, escape, writers
from doc_lsp.resolve.hyperlinks import is_file_link
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.links import resolve
from doc_lsp.resolve.occurrences import (
    OBJECT,
    Occurrence,
    meant_name,
    occurrence_at,
    occurrences,
    substitution_finder,
    target_of,
)
from doc_lsp.resolve.xrefs import resolve_inside, resolve_outside
from doc_lsp.settings import is_url
from doc_lsp.symbols import Kind, Location, Symbol
from doc_lsp.targets import (
    ANCHOR,
    DOCUMENT,
    FILE,
    LABEL,
    PYTHON,
    SUBSTITUTION,
    TERM,
    Resolution,
    Target,
    TargetOrigin,
)
from doc_lsp.text import Position, split_lines

_SYNTAX = {
    ANCHOR: Syntax.SECTION,
    LABEL: Syntax.LABEL,
    DOCUMENT: Syntax.DOCUMENT,
    TERM: Syntax.TERM,
    SUBSTITUTION: Syntax.SUBSTITUTION,
    FILE: Syntax.FILE,
}
_NOUNS = {DOCUMENT: "Document", "std:envvar": "Environment variable", "std:confval": "Setting"}
_MAX_LISTED = 20
_MAX_PREVIEW_LINES = 12
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def icon_of(type: str) -> Kind | Syntax:
    return (type.startswith("py:") and kind_of(type)) or _SYNTAX.get(type, Syntax.CHOICE)


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    occurrence, xref = occurrence_at(page, position), page.xref_at(position)
    resolution = _resolution(page, xref) if xref else None
    if occurrence and occurrence.symbol.type == OBJECT:
        is_last = xref is not None and occurrence.location.span.end == xref.span.end
        # Many projects also write parameters in the default role, and those need no word on the link.
        is_wanted = xref and is_last and (not xref.implicit or isinstance(resolution, Found))
        link = resolution if is_wanted else None if is_last else _published(page, occurrence.name)
        text = describe_object(page, occurrence.name, link, markdown)
        return Hover(text, occurrence.location.span) if text else None
    if xref and resolution:
        text = _describe(page, resolution, markdown)
        return Hover(text, xref.span) if text else None
    if occurrence and not occurrence.defines and (target := _local_target(page, occurrence)):
        return Hover(describe_target(page, target, markdown), occurrence.location.span)
    return _expression_hover(page, position, markdown)


def _expression_hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    """Show the text of a MyST substitution."""
    myst = page.own.markup.myst
    for phrase in (expression.phrase for expression in myst.expressions) if myst else ():
        if myst and phrase.span.touches(position) and (text := myst.settings.substitutions.get(phrase.text)):
            return Hover(code_block(text, "markdown") if markdown else text, phrase.span)
    return None


def _resolution(page: Page, xref: Xref) -> Resolution:
    """Resolve a link, without blaming an absent inventory while the project may still have the target."""
    resolution = resolve(page, xref)
    if isinstance(resolution, Unknown) and xref.external is None and xref.role in TYPES:
        inside = resolve_inside(page, xref)
        return inside if isinstance(inside, Unknown) else resolution
    return resolution


def _published(page: Page, name: Dotted) -> Resolution | None:
    """Return the published target of the module or class before a link's last component."""
    listing = inventories(page.project).look_up("py:obj", ".".join(name))
    return Found((listing,)) if isinstance(listing, Target) else None


def definition(page: Page, position: Position) -> Location | None:
    """Return where a link leads. For a Python name that is its source, unless a page describes it by hand."""
    occurrence, xref = occurrence_at(page, position), page.xref_at(position)
    target = target_of(page, xref) if xref else None
    if occurrence and occurrence.symbol.type == OBJECT:
        if not (xref and occurrence.location.span.end == xref.span.end):
            target = None
        if target is None or target.origin is not TargetOrigin.WRITTEN:
            description = _description(page, occurrence.name)
            if description and description.symbol and description.symbol.location:
                return description.symbol.location
    elif occurrence and xref is None and not occurrence.defines:
        target = _local_target(page, occurrence)
    elif xref and xref.role == "glob" and isinstance(found := resolve(page, xref), Found):
        target = found.value[0]
    return target.location if target else None


def _local_target(page: Page, occurrence: Occurrence) -> Target | None:
    """Return the target of `|name|` or `name_`."""
    if occurrence.symbol.type == SUBSTITUTION:
        return substitution_finder(page)(" ".join(occurrence.text.split()))
    defined = next(
        (m for m in occurrences(page, LABEL, range(0)) if m.defines and m.symbol == occurrence.symbol), None
    )
    if defined is None:
        return None
    labels = (label for file in page.files for label in file.markup.labels)
    label = next((label for label in labels if label.name.span == defined.location.span), None)
    if label is None:
        return Target(LABEL, defined.text, "", defined.location, defined.text, TargetOrigin.SECTION)
    return Target(LABEL, defined.text, "", defined.location, label.title or "", url=label.link)


def _description(page: Page, name: Dotted) -> ObjectDescription | None:
    """Describe an object of an installed package. Of any other, a role's own target says all we know."""
    return None if page.library.lacks_package(name) else description_of(page, name)


def describe_object(page: Page, name: Dotted, resolution: Resolution | None, markdown: bool) -> str:
    """Return what the source says, and where the link goes."""
    target = resolution.value[0] if isinstance(resolution, Found) else None
    description = _description(page, name)
    if target is None and len(name) == 1 and not (description and description.symbol):
        description = None
    if target and not (description and description.symbol):
        kind = kind_of(target.type) or Kind.DATA
        description = ObjectDescription(
            target.name, Symbol(target.name, kind, target.title, _excerpt(page, target))
        )
    if description is None:
        return _describe(page, resolution, markdown) if isinstance(resolution, Unknown) else ""
    note = _whereabouts(target, markdown) if target else ""
    if isinstance(resolution, Missing):
        note = "No page documents it."
    elif isinstance(resolution, Unknown) and description.symbol:
        note = (escape if markdown else str)(
            f"The link is not checked: {resolution.reason}. {resolution.remedy}".rstrip()
        )
    return documentation(description, markdown, note)


def _describe(page: Page, resolution: Resolution, markdown: bool) -> str:
    code, prose = writers(markdown)
    match resolution:
        case Found((target,)):
            return describe_target(page, target, markdown)
        case Found(targets):
            lines = [f"- {code(_name(page, t))} {prose(t.title)}".rstrip() for t in targets[:_MAX_LISTED]]
            more = [f"- and {len(targets) - _MAX_LISTED} more"] if len(targets) > _MAX_LISTED else []
            return "\n".join([*lines, *more])
        case Unknown(reason, remedy=remedy):
            return prose(f"Not checked: {reason}. {remedy}".rstrip())
    # The diagnostic already says what is wrong.
    return ""


def _name(page: Page, target: Target) -> str:
    return str(relative_path(Path(target.name), page.project.root)) if target.type == FILE else target.name


def describe_target(page: Page, target: Target, markdown: bool) -> str:
    # Imported here so that the first diagnostics do not wait for docutils.
    from doc_lsp.render.markdown import to_markdown

    code, prose = writers(markdown)
    noun = _NOUNS.get(target.type) or target.type.removeprefix("std:").replace(":", " ").capitalize()
    noun = "Heading" if target.origin is TargetOrigin.SECTION else noun
    title, excerpt = target.title, _excerpt(page, target)
    if markdown and target.type == SUBSTITUTION:
        title = title and code_block(title, "rst")
    elif markdown:
        title = title and f"**{escape(title)}**"
        is_markdown = target.location is not None and page.project.conf.is_markdown(target.location.path)
        write = code_block if target.type == FILE else escape if is_markdown else to_markdown
        excerpt = excerpt and write(excerpt)
    if markdown and target.type == FILE and target.location and target.name.lower().endswith(_PICTURES):
        excerpt = f"![]({target.location.path.as_uri()})"
    parts = (title, f"{prose(noun)} {code(_name(page, target))}", _whereabouts(target, markdown), excerpt)
    return "\n\n".join(filter(None, parts))


def _whereabouts(target: Target, markdown: bool) -> str:
    code, prose = writers(markdown)
    # An inventory comes from another site, so its addresses are kept from ending the link or running code.
    url = quote(target.url, safe="%/:?#&=+,;@!$*~") if is_url(target.url) else ""
    if target.origin is TargetOrigin.EXTERNAL:
        site = prose(target.document)
        site = site if not url else f"[{site}]({url})" if markdown else f"{site}: {url}"
        return f"Published in {site}"
    if target.url:
        return f"Leads to {f'<{url}>' if url and markdown else code(target.url)}"
    if target.origin is TargetOrigin.BUILT_IN or not target.document:
        return ""
    if target.type == DOCUMENT:
        return "Autosummary generates it." if target.origin is TargetOrigin.GENERATED else ""
    return f"On the page {code(target.document)}"


def _excerpt(page: Page, target: Target) -> str:
    """Return the first paragraph at a target, or the first lines of a file."""
    place = target.location if target.origin in (TargetOrigin.WRITTEN, TargetOrigin.SECTION) else None
    if place is None or target.type == SUBSTITUTION:
        return ""
    with contextlib.suppress(UnreadableError):
        if target.type == FILE:
            lines = split_lines(page.project.text_of(place.path)[:2_000])[:_MAX_PREVIEW_LINES]
            return "" if "\0" in "".join(lines) else "\n".join(lines).rstrip()
        if not target.url and place.path.name.endswith(page.project.conf.page_suffixes):
            return _first_paragraph(page_cache(page.project).get(place.path), target, place.span.start.line)
    return ""


def _first_paragraph(page: Page, target: Target, row: int) -> str:
    markup = page.own.markup
    headings = [section.title.line for section in markup.sections if section.title.line > row]
    own_heading = (
        target.type in (LABEL, DOCUMENT) and target.origin is not TargetOrigin.SECTION and target.title
    )
    is_above_heading = own_heading and all(section.title.line != row for section in markup.sections)
    ends = headings[1:] if is_above_heading else headings
    if target.type not in (LABEL, DOCUMENT, ANCHOR):
        directive = markup.directive_at(Position(row, len(page.lines[row])))
        ends = [directive.last_line + 1] if directive else ends
    skipped = {*headings, *(term.name.line for term in markup.terms)}
    rows = range(row + 1, ends[0] if ends else len(page.lines))
    paragraphs = (p.phrase for p in markup.prose if p.phrase.words[0].line in rows)
    return next((phrase.text for phrase in paragraphs if phrase.words[0].line not in skipped), "")


def links(page: Page) -> Iterator[DocumentLink]:
    """Yield the links to documents, files and published pages. Other names are left to go-to-definition."""
    for xref in page.xrefs:
        if xref.file is not page.own:
            continue
        is_file = xref.role in PATH_ROLES or xref.role in ("toctree", "std:doc")
        is_file |= bool(xref.hyperlink) and is_file_link(page, xref)
        if not (is_file or xref.role == INVENTORY or isinstance(resolve_outside(page, xref), Found)):
            continue
        target = target_of(page, xref)
        if target and is_url(target.url):
            yield DocumentLink(xref.span, target.url)
        elif target and is_file and target.location and target.origin is TargetOrigin.WRITTEN:
            yield DocumentLink(xref.span, target.location.path)


def workspace_symbols(project: Project, query: str) -> Iterator[WorkspaceSymbol]:
    index = target_index(project)
    index.indexer.complete()
    for namespace in (PYTHON, LABEL, DOCUMENT, TERM, "std:envvar", "std:confval"):
        for target in index.targets(namespace):
            is_generated = target.type == DOCUMENT and target.origin is TargetOrigin.GENERATED
            if target.location and not (
                target.alias_of or is_generated or target.origin is TargetOrigin.SECTION
            ):
                yield WorkspaceSymbol(target.name, icon_of(target.type), target.location, target.document)
    for page in page_cache(project).pages():
        for section in page.own.markup.sections:
            if matches(query, section.title.text):
                place = Location(page.path, section.title.span)
                yield WorkspaceSymbol(section.text, Syntax.SECTION, place, page.document)
        yield from _undescribed_entries(page, query) if query else ()


def _undescribed_entries(page: Page, query: str) -> Iterator[WorkspaceSymbol]:
    """Yield the rows of tables that make no pages, since of many members that is all the docs have."""
    for object_name in page.object_names:
        is_bare = object_name.entry and not object_name.directive.option("toctree")
        if is_bare and matches(query, ".".join(full_name(object_name))):
            path = meant_name(page, object_name)
            name, identity = ".".join(path), page.library.identify(path)
            if identity and not target_index(page.project).find(PYTHON, name):
                place = object_name.file.location(object_name.components[-1])
                yield WorkspaceSymbol(name, identity.kind, place, page.document)

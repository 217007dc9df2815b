"""The edits that put objects at their sites: as entries, as directives, or through a directive's options."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doc_lsp.edits import insertions
from doc_lsp.edits.change import FileEdits
from doc_lsp.edits.missing_names import directives
from doc_lsp.edits.missing_names.member_options import MEMBERS, new_options, widened
from doc_lsp.edits.missing_names.ordering import SortKey, placed
from doc_lsp.edits.missing_names.placement import ObjectPlacement
from doc_lsp.edits.missing_names.sites import TargetSite, sites_in
from doc_lsp.index.collect.autodoc_options import read_selection
from doc_lsp.library.queries import CLASS_DIRECTIVES, ENTRY, MODULE, Dotted
from doc_lsp.outcomes import Found
from doc_lsp.page.context import Scope
from doc_lsp.project.project import Project
from doc_lsp.resolve.coverage import PublicObject
from doc_lsp.symbols import CLASS_KINDS
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import AUTODOC, MODULE_SETTERS
from doc_lsp.text import Edit, Span, indent_of

_TABLE_OPTIONS = ("toctree", "nosignatures", "signatures")


class ObjectAddition(NamedTuple):
    """Edits that stand or fall together."""

    objects: list[PublicObject]
    files: list[FileEdits]
    documents: bool = True
    """False if it only makes the page or the set-up that the objects need."""
    needs_autodoc: bool = True


def new_file(path: Path, text: str) -> FileEdits:
    return FileEdits(path, "", [Edit(Span.on_line(0, 0, 0), text)])


def additions(placements: Sequence[ObjectPlacement]) -> list[ObjectAddition]:
    """Return an addition for each placement, or for each group that shares a directive."""
    groups: dict[tuple[Directive, bool], list[ObjectPlacement]] = defaultdict(list)
    for placement in placements:
        site = placement.site
        is_like = placement.is_beside and not (site.is_entry and _has_other_template(placement))
        groups[(_run_around(site)[0] if is_like else site).directive, is_like].append(placement)
    found: list[ObjectAddition] = []
    for (_, is_like), group in groups.items():
        found += (_beside if is_like else _new_table if group[0].site.is_entry else _within)(group)
    # At the end of a directive, what goes into it must come before what goes below it.
    return sorted(found, key=_depth, reverse=True)


def _depth(addition: ObjectAddition) -> float:
    """Return the indent of the first line that it adds. What extends a line goes before all others."""
    text = addition.files[0].edits[0].text
    return indent_of(text.lstrip("\n")) if "\n" in text else math.inf


def _addition(group: Sequence[ObjectPlacement], *edits: Edit) -> ObjectAddition:
    site = group[0].site
    file = FileEdits(site.file.path, site.page.project.text_of(site.file.path), list(edits))
    is_written = site.name is None or site.is_entry
    return ObjectAddition([placement.public for placement in group], [file], needs_autodoc=not is_written)


def _has_other_template(placement: ObjectPlacement) -> bool:
    """Return whether a table's template is for another sort of object."""
    site, library = placement.site, placement.site.page.library
    other = library.identify(site.path) if site.directive.option("template") else None
    kinds = {placement.name.kind, other.kind} if other else set()
    return len(kinds) > 1 and not kinds.issubset(CLASS_KINDS)


def _run_around(site: TargetSite) -> list[TargetSite]:
    """Return a table's entries, or the descriptions of one owner's objects in a section."""
    page, directive = site.page, site.directive
    if site.is_entry:
        return list(sites_in(page, directive))
    rows = [section.first_line for section in site.file.markup.sections]
    start = max((row for row in rows if row < directive.marker.line), default=0)
    end = min((row for row in rows if row > directive.marker.line), default=len(site.file.lines))
    near = (other for other in site.file.markup.directives if start <= other.marker.line < end)
    alike = (
        other for other in near if other.parent is directive.parent or other.dialect is directive.dialect
    )
    found = (each for other in alike if not other.entries for each in sites_in(page, other))
    return [
        each
        for each in found
        if each.path[:-1] == site.path[:-1]
        and each.directive.kind not in (MODULE, *MODULE_SETTERS)
        and each.directive.marker.column == directive.marker.column
    ] or [site]


def _orders(project: Project) -> list[SortKey]:
    """Return the orders that a list of sites or placements may keep: by name, and as in the source."""

    def path_of(item: TargetSite | ObjectPlacement) -> Dotted:
        return item.name.path if isinstance(item, ObjectPlacement) else item.path

    def place(item: TargetSite | ObjectPlacement) -> tuple[Path, Span] | None:
        found = project.library.find(path_of(item))
        location = project.library.describe(found.value).location if isinstance(found, Found) else None
        return (location.path, location.span) if location else None

    return [lambda item: ".".join(path_of(item)).lower(), path_of, place]


def _beside(group: Sequence[ObjectPlacement]) -> Iterator[ObjectAddition]:
    run = _run_around(group[0].site)
    for count, neighbours in placed(run, group, _orders(run[0].page.project)):
        site = run[max(count - 1, 0)]
        for placement in neighbours:
            if site.name and (entry := site.name.entry):
                edit = insertions.beside_line(site.file, entry.line, _entry(placement), is_after=count > 0)
                yield _addition([placement], edit)
            else:
                add = insertions.after_directive if count else insertions.before_directive
                lines = _described(placement, site.page.scopes[site.directive], placement.site.directive)
                is_same = site.directive.dialect is placement.site.directive.dialect
                beside = site if is_same else placement.site
                yield _addition([placement], add(site.file, beside.directive, lines))


def _entry(placement: ObjectPlacement) -> str:
    """Return an entry that is spelt as that of its site is."""
    site, name = placement.site, placement.name
    assert site.name and site.name.entry
    length = len(site.name.query.name) + len(name.path) - len(site.path)
    text = directives.spelling(site.page.project, site.name.scope, ENTRY, name, length)
    return f"~{text}" if site.name.entry.shortened else text


def _described(placement: ObjectPlacement, scope: Scope, like: Directive) -> list[str]:
    project = placement.site.page.project
    if placement.site.name is None:
        return directives.description(project, scope, placement.name, like)
    return directives.auto_directive(project, scope, placement.name, like)


def _new_table(group: Sequence[ObjectPlacement]) -> Iterator[ObjectAddition]:
    """Yield a table below that of the site, for what a generated page does not show."""
    site = group[0].site
    options = filter(None, map(site.directive.option, _TABLE_OPTIONS))
    body = [*(f":{option.name.text}: {option.value}".rstrip() for option in options), "", *map(_entry, group)]
    lines = [".. autosummary::", *(line and insertions.STEP + line for line in body)]
    lines = insertions.in_dialect(site.directive.dialect, lines)
    yield _addition(group, insertions.after_directive(site.file, site.directive, lines))


def _within(group: Sequence[ObjectPlacement]) -> Iterator[ObjectAddition]:
    site = group[0].site
    page, file, directive = site.page, site.file, site.directive
    members = [placement for placement in group if placement.name.path[:-1] == site.path]
    if directive.kind in AUTODOC and (through_options := _through_options(site, group)):
        yield through_options
        group = [placement for placement in group if placement.public not in through_options.objects]
    is_class = directive.kind in (*CLASS_DIRECTIVES, "class", "py:class", "exception", "py:exception")
    setters = [other for other in file.markup.directives if other.kind in (MODULE, *MODULE_SETTERS)]
    for placement in group:
        if is_class and placement in members and directive.dialect is Dialect.RST:
            lines = _described(placement, page.inner_scopes[directive], directive)
            yield _addition([placement], insertions.append_inside(file, directive, lines))
        elif setters[-1:] == [directive]:
            lines = directives.auto_directive(page.project, Scope(site.path), placement.name)
            yield _addition(
                [placement], insertions.at_end(file, insertions.in_dialect(file.markup.dialect, lines))
            )
        else:
            # An extension's directive may leave any module as the current one.
            scope = page.scopes[directive] if is_class else Scope(site.path if directive in setters else ())
            lines = _described(placement, scope, directive)
            lines = insertions.in_dialect(directive.dialect, lines) if site.name else lines
            yield _addition([placement], insertions.after_directive(file, directive, lines))


def _through_options(site: TargetSite, group: Sequence[ObjectPlacement]) -> ObjectAddition | None:
    """Return the change of options that shows some of the objects, as members or as members of those."""
    project, directive = site.page.project, site.directive
    selection, listed = read_selection(project, directive), directive.option(MEMBERS)
    # A module's members are spelt out, since what it passes on from others may be described there.
    if selection is None and directive.kind not in CLASS_DIRECTIVES:
        return None
    wanted = {placement.name.path: placement for placement in group}
    if not (wider := widened(project, site.path, selection, wanted)):
        return None
    edits, items = [], listed.items if listed else []
    names = set() if wider[0].wants_all or not selection else wider[0].listed - selection.listed
    if names and not items:
        return None
    for count, new in placed([item.text for item in items], sorted(names), [str.lower]) if names else ():
        at = items[count - 1].span.end if count else items[0].span.start
        edits.append(Edit(Span(at, at), "".join(f", {name}" if count else f"{name}, " for name in new)))
    edits += (insertions.last_option(site.file, directive, flag) for flag in new_options(selection, wider[0]))
    return _addition([wanted[path] for path in wanted if path in wider[1]], *edits)

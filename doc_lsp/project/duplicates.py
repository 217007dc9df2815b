"""The targets of a page that the project has more than once."""

from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.project.catalog import Catalog, catalog
from doc_lsp.project.page import Page
from doc_lsp.rst.nodes import Label, LabelForm
from doc_lsp.symbols import Location
from doc_lsp.targets import LABEL, PYTHON, TERM, Source, Target, namespace_of


class Clash(NamedTuple):
    place: Location
    target: Target
    other: Target


def find_clashes(page: Page) -> Iterator[Clash]:
    """Only where the page spells out a name, and not for the members that a directive brings along."""
    if page.is_fragment:
        return
    yield from _link_clashes(page)
    knows_pages = page.project.conf.path and page.project.conf.knows_documents
    index = catalog(page.project) if knows_pages else Catalog(page.project, only=page)
    summary = index.contribution(page)
    if summary is None:
        return
    named = [(namespace_of(t.type), t.name) for t in summary.targets if t.certain and not t.alias_of]
    named += ((PYTHON, request.name) for request, _ in summary.requests)
    places = {target.location for target in summary.targets} | {place for _, place in summary.requests}
    for namespace, name in dict.fromkeys(named):
        if namespace not in (LABEL, TERM, PYTHON):
            continue
        rivals = [
            t for t in index.definitions(namespace, name) if t.certain and t.name == name and not t.alias_of
        ]
        if len(rivals) > 1:
            yield from _clashes(page, _distinct(rivals), places)


def _link_clashes(page: Page) -> Iterator[Clash]:
    """A name for a URL is no label, yet its page cannot have a label of that name as well."""
    firsts: dict[str, tuple[Label, Target]] = {}
    for part in page.parts:
        for label in (label for label in part.markup.block_labels if not label.tentative):
            place = Location(part.path, label.name.span)
            target = Target(LABEL, label.key, page.document, place)
            first, other = firsts.setdefault(label.key, (label, target))
            if (first.form is LabelForm.LINK) != (label.form is LabelForm.LINK):
                yield Clash(place, target, other)


def _distinct(targets: list[Target]) -> list[Target]:
    """A generated page may also lie on disk, from an earlier build, and two entries may ask for one page."""
    seen: dict[str, Target] = {}
    for target in targets:
        if target.source is Source.GENERATED:
            seen.setdefault(target.document, target)
    written = [t for t in targets if t.source is not Source.GENERATED and t.document not in seen]
    return written + list(seen.values())


def _clashes(page: Page, targets: list[Target], places: set[Location | None]) -> Iterator[Clash]:
    def is_own(target: Target) -> bool:
        return target.location in places and (
            target.document == page.document or target.source is Source.GENERATED
        )

    def order(target: Target) -> tuple[object, ...]:
        return (
            is_own(target),
            target.source is not Source.IMPLIED,
            target.location.span if target.location else (),
        )

    ordered = sorted(targets, key=order)
    for target in ordered[1:]:
        if target.location and is_own(target) and _conflict(ordered[0], target):
            yield Clash(target.location, target, ordered[0])


def _conflict(one: Target, other: Target) -> bool:
    """Sphinx lets a label without a title be overwritten, unless its own page does that."""
    first, second = sorted((one, other), key=lambda t: (t.document, t.source is Source.SECTION))
    is_local = first.document == second.document and second.source is not Source.SECTION
    return first.type != LABEL or is_local or bool(first.title)

"""A label, glossary term or Python object is defined twice, so a link to it can lead to either.

    .. autoclass:: Kettle
       :members:

       .. automethod:: boil

Between pages both are marked, and within a page the later one. A description with `:no-index:` makes no
target, and so no duplicate. Where an autosummary template describes a member twice, the entry is marked.

Rename or remove one of them, or give one description `:no-index:`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.index.target_index import TargetIndex, target_index
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import document_name, source_path
from doc_lsp.rules import template_duplicates
from doc_lsp.rules.added_option import add_option
from doc_lsp.rules.context import RuleContext
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import Directive, Label, LabelForm
from doc_lsp.targets import LABEL, PYTHON, TERM, Target, TargetOrigin, namespace_of

CODE = Code.DUPLICATE_TARGET


class Clash(NamedTuple):
    place: Location
    target: Target
    other: Target


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    yield from template_duplicates.check(page)
    directives = {
        (file.path, word.line): (file, directive)
        for file, directive in page.directives
        for word in directive.arguments
    }
    for clash in _find_clashes(page):
        sections = [t.document for t in (clash.target, clash.other) if t.origin is TargetOrigin.SECTION]
        if not page.project.conf.may_suppress(*(f"autosectionlabel.{document}" for document in sections)):
            place = clash.place
            owner = directives.get((place.path, place.span.start.line))
            fixes = _fixes(clash, *owner) if owner else ()
            yield Diagnostic(place.path, place.span, CODE, _message(page, clash), fixes=fixes)


def _message(page: Page, clash: Clash) -> str:
    target, other = clash.target, clash.other
    where = f"in '{other.document}'"
    if place := other.location:
        name = source_path(page.project, place.path) or place.path.name
        line = place.span.start.line + 1
        where = f"on line {line}" if place.path == clash.place.path else f"in {name}:{line}"
        if place == clash.place:
            where = _second_reading(page, clash)
    if target.type in (LABEL, TERM):
        return f"The {'label' if target.type == LABEL else 'term'} '{target.name}' is also defined {where}."
    how = {TargetOrigin.IMPLIED: " by the directive", TargetOrigin.GENERATED: " by the page generated"}
    return f"'{target.name}' is also described{how.get(other.origin, '')} {where}."


def _second_reading(page: Page, clash: Clash) -> str:
    """Say where else Sphinx reads a line that it reads for two pages."""
    own = document_name(page.project, clash.place.path)
    documents = clash.target.document, clash.other.document
    if own in documents and (includer := next((name for name in documents if name != own), None)):
        return f"in '{includer}', which includes this page"
    return f"in '{clash.other.document}', which includes this file too"


def _fixes(clash: Clash, file: PageFile, directive: Directive) -> tuple[Fix, ...]:
    is_description = clash.target.type.startswith("py:") and clash.target.origin is not TargetOrigin.GENERATED
    if not is_description or clash.other.location == clash.place:
        return ()
    return add_option(file, directive, "no-index")


def _find_clashes(page: Page) -> Iterator[Clash]:
    """Yield clashes where the page spells out a name, and not for members that a directive brings along."""
    if page.is_fragment:
        return
    yield from _link_clashes(page)
    knows_pages = page.project.conf.path and page.project.conf.knows_documents
    index = target_index(page.project) if knows_pages else TargetIndex(page.project, only=page)
    contribution = index.contribution(page)
    if contribution is None:
        return
    named = [(namespace_of(t.type), t.name) for t in contribution.targets if t.certain and not t.alias_of]
    named += ((PYTHON, request.name) for request, _ in contribution.requests)
    places = {target.location for target in contribution.targets} | {
        place for _, place in contribution.requests
    }
    for namespace, name in dict.fromkeys(named):
        if namespace not in (LABEL, TERM, PYTHON):
            continue
        found = index.definitions(namespace, name)
        rivals = [t for t in found if t.certain and t.name == name and not t.alias_of]
        if len(rivals) > 1:
            yield from _clashes(page, _distinct(rivals), places)


def _link_clashes(page: Page) -> Iterator[Clash]:
    """Yield each clash of a label with a name for a URL, which one page cannot have both of."""
    firsts: dict[str, tuple[Label, Target]] = {}
    for file in page.files:
        for label in (label for label in file.markup.block_labels if not label.tentative):
            place = file.location(label.name)
            target = Target(LABEL, label.key, page.document, place)
            first, other = firsts.setdefault(label.key, (label, target))
            if (first.form is LabelForm.LINK) != (label.form is LabelForm.LINK):
                yield Clash(place, target, other)


def _distinct(targets: list[Target]) -> list[Target]:
    """Count a generated page once, though it may also lie on disk, or two entries may ask for it."""
    seen: dict[str, Target] = {}
    for target in targets:
        if target.origin is TargetOrigin.GENERATED:
            seen.setdefault(target.document, target)
    written = [t for t in targets if t.origin is not TargetOrigin.GENERATED and t.document not in seen]
    return written + list(seen.values())


def _clashes(page: Page, targets: list[Target], places: set[Location | None]) -> Iterator[Clash]:
    def is_own(target: Target) -> bool:
        is_here = target.document == page.document or target.origin is TargetOrigin.GENERATED
        return is_here and target.location in places

    def order(target: Target) -> tuple[object, ...]:
        span = target.location.span if target.location else ()
        return is_own(target), target.origin is not TargetOrigin.IMPLIED, span

    ordered = sorted(targets, key=order)
    for target in ordered[1:]:
        if target.location and is_own(target) and _conflict(ordered[0], target):
            yield Clash(target.location, target, ordered[0])
    # An entry's target is in a page of its own, so here too both are marked.
    first = ordered[0]
    other = next((target for target in ordered if target.document != first.document), None)
    is_written = is_own(first) and first.origin is not TargetOrigin.IMPLIED
    if (
        other
        and first.location
        and first.location != other.location
        and is_written
        and _conflict(first, other)
    ):
        yield Clash(first.location, first, other)


def _conflict(one: Target, other: Target) -> bool:
    """Return whether Sphinx warns. It lets another page overwrite a label without a title."""
    first, second = sorted((one, other), key=lambda t: (t.document, t.origin is TargetOrigin.SECTION))
    is_local = first.document == second.document and second.origin is not TargetOrigin.SECTION
    return first.type != LABEL or is_local or bool(first.title)

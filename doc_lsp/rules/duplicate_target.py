"""A label, glossary term or Python object is defined twice, so a link to it can lead to either.

    .. autoclass:: Kettle
       :members:

       .. automethod:: boil

Between pages both are marked, and within a page the later one. A description with `:no-index:` makes no
target, and so no duplicate. Where an autosummary template describes a member twice, the entry is marked.
What a docstring defines is marked in the docstring. Napoleon makes a description of each name under
Attributes and Methods, so these clash with the members that `:members:` describes.

Rename or remove one of them, or give one description `:no-index:`. With `napoleon_use_ivar = True`, an
Attributes section describes no objects.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse, islice

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import TargetIndex, target_index
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.rules import docstring_duplicates, template_duplicates
from doc_lsp.rules.clashes import Clash, clash_message, directives_by_line, is_conflict, no_index_fixes
from doc_lsp.rules.context import RuleContext
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import Label, LabelForm
from doc_lsp.targets import LABEL, PYTHON, TERM, Target, TargetOrigin, namespace_of

CODE = Code.DUPLICATE_TARGET


def check(context: RuleContext) -> Iterator[Diagnostic]:
    if context.docstring:
        yield from docstring_duplicates.check(context.docstring)
        return
    page = context.page
    yield from template_duplicates.check(page)
    directives = directives_by_line(page)
    for clash in _find_clashes(page):
        sections = [t.document for t in (clash.target, clash.other) if t.origin is TargetOrigin.SECTION]
        if not page.project.conf.may_suppress(*(f"autosectionlabel.{document}" for document in sections)):
            place = clash.place
            owner = directives.get((place.path, place.span.start.line))
            fixes = no_index_fixes(page, clash, *owner) if owner else ()
            yield Diagnostic(place.path, place.span, CODE, clash_message(page, clash), fixes=fixes)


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
        if len(found := index.definitions(namespace, name)) > 1:
            known = page.project.derived(_KnownRivals)
            if (rivals := known.get((namespace, name))) is None or rivals.found is not found:
                rivals = known[namespace, name] = _Rivals(name, found)
            yield from _clashes(page, rivals, places)


class _Rivals:
    """The targets of one name, arranged once, since each of a thousand pages may include the same label."""

    def __init__(self, name: str, found: list[Target]) -> None:
        self.found = found
        distinct = _distinct([t for t in found if t.certain and t.name == name and not t.alias_of])
        self.ordered = sorted(
            distinct,
            key=lambda t: (t.origin is not TargetOrigin.IMPLIED, t.location.span if t.location else ()),
        )
        self.numbers = defaultdict[str | None, list[int]](list)
        """The places in that list, by document. A generated page counts as any document."""
        for number, target in enumerate(self.ordered):
            document = None if target.origin is TargetOrigin.GENERATED else target.document
            self.numbers[document].append(number)


class _KnownRivals(dict[tuple[str, str], _Rivals]):
    def __init__(self, project: Project) -> None:
        super().__init__()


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


def _clashes(page: Page, rivals: _Rivals, places: set[Location | None]) -> Iterator[Clash]:
    def is_own(target: Target) -> bool:
        is_here = target.document == page.document or target.origin is TargetOrigin.GENERATED
        return is_here and target.location in places

    numbers = sorted([*rivals.numbers.get(page.document, ()), *rivals.numbers.get(None, ())])
    own = filter(is_own, map(rivals.ordered.__getitem__, numbers))
    # Of the other pages' targets, only the first is ever named.
    ordered = [*islice(filterfalse(is_own, rivals.ordered), 1), *own]
    if len(ordered) < 2:
        return
    for target in ordered[1:]:
        if target.location and is_own(target) and is_conflict(ordered[0], target):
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
        and is_conflict(first, other)
    ):
        yield Clash(first.location, first, other)

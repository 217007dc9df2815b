"""The objects whose names could stand at the cursor."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from doc_lsp.answers import matches
from doc_lsp.features.completion.context import ObjectName, Typing
from doc_lsp.index.documented import documented_symbols
from doc_lsp.library.members import Origin
from doc_lsp.library.queries import ENTRY, LISTED, MEMBER_ROLES, MODULE, Dotted, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.symbols import Kind
from doc_lsp.syntax.specs.autodoc import MODULE_SETTERS
from doc_lsp.text import Position

_CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.DATA})
# Sphinx does not check kinds, but an author wants the kind that the directive is for.
_WANTED = {
    MODULE: {Kind.MODULE},
    "autoclass": {Kind.CLASS, Kind.EXCEPTION},
    "autoexception": {Kind.EXCEPTION},
    "autofunction": _CALLABLES,
    "autodecorator": _CALLABLES,
    "autodata": {Kind.DATA},
    "autotype": {Kind.DATA, Kind.CLASS},
    "automethod": {Kind.METHOD},
    "autoproperty": {Kind.PROPERTY},
    "autoattribute": {Kind.ATTRIBUTE, Kind.PROPERTY},
}


@dataclass(frozen=True, slots=True)
class Candidate:
    path: Dotted
    origin: Origin
    query: Query
    """The name as it would be written, were it to end here."""
    documented: Kind | None = None
    """Its kind, if only the project's pages know of it."""


def query_at(page: Page, typing: ObjectName) -> Query:
    kind, scope = typing.directive.kind, page.scopes[typing.directive]
    role = MODULE if kind in MODULE_SETTERS else kind
    return (scope.intended or scope).query(role, (*typing.before, "_"), typing.module_length)


def candidates(page: Page, query: Query, typing: Typing) -> Iterator[Candidate]:
    """Cheap to list. `kind_if_fitting` does the work, for those that are about to be shown."""
    library, before = page.library, query.name[:-1]
    owners = [route.path[:-1] for route in query.routes()]
    if query.role not in (ENTRY, LISTED):
        # The name may go on: dotted ones are absolute, except that `Class.member` starts in the module.
        owners += [before, *([query.module] if query.role in MEMBER_ROLES and not before else [])]
    owners = list(dict.fromkeys(owners))
    for rank, owner in enumerate(owners):
        names = (
            dict.fromkeys(library.submodules(owner), Origin.OWN)
            if query.role == MODULE
            else library.names(owner, hurried=True)
        )
        for name in filter(partial(matches, typing.typed), names):
            # In a class, the module's names come after the members.
            origin = Origin.OBJECT if rank and query.cls and not before else names[name]
            yield Candidate((*owner, name), origin, query.with_component(len(before), name))
    absent = {owner for owner in owners if not owner or isinstance(library.find(owner[:1]), Missing)}
    if absent and not (
        query.module and query.role != MODULE and not isinstance(library.find(query.module[:1]), Missing)
    ):
        documented = _documented(page, query, absent, typing.span.start)
        yield from (candidate for candidate in documented if matches(typing.typed, candidate.path[-1]))


def _documented(page: Page, query: Query, owners: set[Dotted], cursor: Position) -> Iterator[Candidate]:
    kinds: dict[Dotted, Kind] = {}
    typed = page.reference_at(cursor)
    for path, symbol in documented_symbols(page):
        # The half-typed name is itself in a page.
        place = symbol.location
        is_here = place and place.path == page.own.path and place.span.start.line == cursor.line
        if is_here or (not place and typed and path == typed.query.name):
            continue
        for owner in owners:
            if len(path) > len(owner) and path[: len(owner)] == owner:
                step = path[: len(owner) + 1]
                kinds.setdefault(step, symbol.kind if step == path else guess_kind(step[-1]))
    for path, kind in kinds.items():
        if isinstance(page.library.find(path[:1]), Missing):
            yield Candidate(path, Origin.OWN, query.with_component(len(query.name) - 1, path[-1]), kind)


def guess_kind(name: str) -> Kind:
    """For a name that has targets below it, and is none itself."""
    return Kind.CLASS if name[:1].isupper() else Kind.MODULE


def kind_if_fitting(page: Page, candidate: Candidate) -> Kind | None:
    """None if the name would not resolve here, and leads to none that would."""
    library, query, path = page.library, candidate.query, candidate.path
    ends_here = any(route.path == path for route in query.routes())
    kind = candidate.documented
    if kind is None:
        outcome = library.glance(query if ends_here else path)
        if isinstance(outcome, Missing):
            return None
        if not isinstance(outcome, Found):
            return Kind.DATA if ends_here else None
        kind = Kind.MODULE if query.role == MODULE else library.kind(outcome.value)
    if query.role not in _WANTED or (ends_here and kind in _WANTED[query.role]):
        return kind
    holds_members = query.role in MEMBER_ROLES and kind in _WANTED["autoclass"]
    leads_on = (kind is Kind.MODULE or holds_members) and path == query.name
    return kind if leads_on or (holds_members and path == query.module + query.name) else None

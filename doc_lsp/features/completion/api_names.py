"""Completion of the names in API directives: entries, arguments, member lists and base classes."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from doc_lsp.answers import CompletionItem, Syntax, matches
from doc_lsp.features.completion.context import (
    ApiNameContext,
    CompletionContext,
    OptionValueContext,
    completion_context,
)
from doc_lsp.features.describe.objects import object_documentation
from doc_lsp.index.documented import documented_symbols
from doc_lsp.library.class_tables import RUBRICS
from doc_lsp.library.members import Origin
from doc_lsp.library.queries import ENTRY, LISTED, MEMBER_DIRECTIVES, MODULE, Dotted, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.page.summary_tables import RubricTable, class_of, rubric_tables
from doc_lsp.project.discovery import files_under
from doc_lsp.recorded_io import list_folder
from doc_lsp.symbols import Kind
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, MODULE_SETTERS, base_directive, option_spec
from doc_lsp.syntax.specs.types import OptionType
from doc_lsp.text import Edit, Position, Span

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


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    match context := completion_context(page, position):
        case OptionValueContext():
            return _values(page, context)
        case ApiNameContext():
            table = page.by_directive[context.directive]
            alike = (n for n in table if matches(context.typed, n.query.name[-1]))
            rivals = (n.query for n in alike if not n.word.span.touches(position))
            listed = {route.path for query in rivals for route in query.routes()}
            return _objects(page, context, _query_at(page, context), listed)
    return None


def _values(page: Page, context: OptionValueContext) -> Iterable[CompletionItem] | None:
    directive, name = context.directive, context.option.name.text.lower()
    spec = option_spec(directive.kind, name) if directive.kind in API_DIRECTIVES else None
    if spec is None:
        return None
    if (directive.kind, name) == ("autosummary", "template"):
        return _templates(page, context)
    if spec.value is OptionType.BASES and (cls := class_of(page, directive)):
        return (
            CompletionItem(base, Kind.CLASS, Edit(context.span, base)) for base in page.library.bases(cls)
        )
    if spec.value is OptionType.MEMBERS and (scope := page.inner_scopes.get(directive)):
        query = (scope.intended or scope).query(LISTED, ("_",))
        owner = query.module + query.cls
        listed = {
            (*owner, word.text) for word in context.option.items if not word.span.overlaps(context.span)
        }
        wanted = {"private-members": 1, "special-members": 2}.get(name)
        items = _objects(page, context, query, listed)
        return (item for item in items if wanted in (None, privacy(item.label)))
    return None


def privacy(name: str) -> int:
    return 2 if name.startswith("__") and name.endswith("__") else int(name.startswith("_"))


def _near_packages(page: Page) -> set[str]:
    """Return the packages that the page names, and those whose source is in the project."""
    named = {route.path[0] for n in page.object_names for route in n.query.routes()[:1]}
    return named | page.project.own_packages()


def _distance(package: str, near: set[str]) -> int:
    """Rank a package by how likely the page is to name it. Few projects document the standard library."""
    return 0 if package in near else 2 if package in sys.stdlib_module_names else 1


def _templates(page: Page, context: OptionValueContext) -> Iterator[CompletionItem]:
    """Yield the files under `templates_path`, except those of the HTML theme."""
    project, (start, end) = page.project, context.span
    span = Span.on_line(start.line, start.column, max(len(page.lines[start.line].rstrip()), end.column))
    tops = (project.folder / name for name in project.conf.templates_path.known)
    files = {path.relative_to(top) for top in tops for path in files_under(top, list_folder, "")}
    names = sorted(file.as_posix() for file in files if file.suffix != ".html")
    return (CompletionItem(name, Syntax.FILE, Edit(span, name)) for name in names)


def _objects(
    page: Page, context: ApiNameContext | OptionValueContext, query: Query, listed: set[Dotted]
) -> Iterator[CompletionItem]:
    near = cache(partial(_near_packages, page))
    table = next((t for t in rubric_tables(page, page.own) if t.directive is context.directive), None)

    def rank(candidate: Candidate) -> tuple[object, ...]:
        name = candidate.path[-1]
        loosely = not name.lower().startswith(context.typed.lower())
        distance = _distance(name, near()) if len(candidate.path) == 1 else 0
        is_listed = candidate.path in listed
        is_misplaced = bool(table and _belongs_elsewhere(page, table, candidate))
        return loosely, is_listed, privacy(name), is_misplaced, candidate.origin, distance, name.lower(), name

    offered = set()
    for candidate in sorted(_candidates(page, query, context), key=rank):
        name = candidate.path[-1]
        if name not in offered and (kind := _kind_if_fitting(page, candidate)):
            offered.add(name)
            describe = partial(object_documentation, page, candidate.path)
            yield CompletionItem(name, kind, Edit(context.span, name), describe=describe)


def _belongs_elsewhere(page: Page, table: RubricTable, candidate: Candidate) -> bool:
    """Return whether it is a member of the class, of a kind that the table's rubric does not cover."""
    if candidate.path[:-1] != table.cls.route.path:
        return False
    kind = _kind_if_fitting(page, candidate)
    return kind is None or RUBRICS.get(kind) != table.rubric


def _query_at(page: Page, context: ApiNameContext) -> Query:
    kind, scope = context.directive.kind, page.scopes[context.directive]
    directive = MODULE if kind in MODULE_SETTERS else base_directive(kind)
    return (scope.intended or scope).query(directive, (*context.before, "_"), context.module_length)


def _candidates(page: Page, query: Query, context: CompletionContext) -> Iterator[Candidate]:
    """Yield what is cheap to list. `_kind_if_fitting` does the work, for those about to be shown."""
    library, before = page.library, query.name[:-1]
    owners = [route.path[:-1] for route in query.routes()]
    if query.directive not in (ENTRY, LISTED):
        # The name may go on: dotted ones are absolute, except that `Class.member` starts in the module.
        owners += [before, *([query.module] if query.directive in MEMBER_DIRECTIVES and not before else [])]
    owners = list(dict.fromkeys(owners))
    for rank, owner in enumerate(owners):
        if query.directive == MODULE:
            names = dict.fromkeys(library.submodules(owner), Origin.OWN)
        else:
            names = library.names(owner, hurried=True)
        for name in filter(partial(matches, context.typed), names):
            # In a class, the module's names come after the members.
            origin = Origin.OBJECT if rank and query.cls and not before else names[name]
            yield Candidate((*owner, name), origin, query.with_component(len(before), name))
    absent = {owner for owner in owners if not owner or library.lacks_package(owner)}
    is_relative = query.module and query.directive != MODULE
    if absent and (not is_relative or library.lacks_package(query.module)):
        documented = _documented(page, query, absent, context.span.start)
        yield from (candidate for candidate in documented if matches(context.typed, candidate.path[-1]))


def _documented(page: Page, query: Query, owners: set[Dotted], cursor: Position) -> Iterator[Candidate]:
    kinds: dict[Dotted, Kind] = {}
    typed = page.object_name_at(cursor)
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
        if page.library.lacks_package(path):
            yield Candidate(path, Origin.OWN, query.with_component(len(query.name) - 1, path[-1]), kind)


def guess_kind(name: str) -> Kind:
    """Guess the kind of a name that has targets below it, and is none itself."""
    return Kind.CLASS if name[:1].isupper() else Kind.MODULE


def _kind_if_fitting(page: Page, candidate: Candidate) -> Kind | None:
    """Return the candidate's kind, or None if it would not resolve here and leads to none that would."""
    library, query, path = page.library, candidate.query, candidate.path
    ends_here = any(route.path == path for route in query.routes())
    kind = candidate.documented
    if kind is None:
        outcome = library.look_up_quickly(query if ends_here else path)
        if isinstance(outcome, Missing):
            return None
        if not isinstance(outcome, Found):
            return Kind.DATA if ends_here else None
        kind = Kind.MODULE if query.directive == MODULE else library.kind(outcome.value)
    if query.directive not in _WANTED or (ends_here and kind in _WANTED[query.directive]):
        return kind
    holds_members = query.directive in MEMBER_DIRECTIVES and kind in _WANTED["autoclass"]
    leads_on = (kind is Kind.MODULE or holds_members) and path == query.name
    return kind if leads_on or (holds_members and path == query.module + query.name) else None

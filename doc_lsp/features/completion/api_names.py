"""Completion of the names in API directives: entries, arguments, member lists and base classes."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial

from doc_lsp.answers import Item, Syntax, matches
from doc_lsp.features.completion.candidates import Candidate, candidates, kind_if_fitting, query_at
from doc_lsp.features.completion.context import ObjectName, OptionValue, Typing, typing_at
from doc_lsp.features.describe.objects import object_documentation
from doc_lsp.library.queries import LISTED, Dotted, Query
from doc_lsp.page.page import Page
from doc_lsp.page.summary_tables import class_of
from doc_lsp.project.discovery import walk
from doc_lsp.symbols import Kind
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, option_spec
from doc_lsp.syntax.specs.types import Value
from doc_lsp.text import Edit, Position, Span


def complete(page: Page, position: Position) -> Iterable[Item] | None:
    match typing := typing_at(page, position):
        case OptionValue():
            return _values(page, typing)
        case ObjectName():
            table = page.by_directive[typing.directive]
            alike = (r for r in table if matches(typing.typed, r.query.name[-1]))
            rivals = (r.query for r in alike if not r.word.span.touches(position))
            listed = {route.path for query in rivals for route in query.routes()}
            return _objects(page, typing, query_at(page, typing), listed)
    return None


def _values(page: Page, typing: OptionValue) -> Iterable[Item] | None:
    directive, name = typing.directive, typing.option.name.text.lower()
    spec = option_spec(directive.kind, name) if directive.kind in API_DIRECTIVES else None
    if spec is None:
        return None
    if (directive.kind, name) == ("autosummary", "template"):
        return _templates(page, typing)
    if spec.value is Value.BASES and (cls := class_of(page, directive)):
        return (Item(base, Kind.CLASS, Edit(typing.span, base)) for base in page.library.bases(cls))
    if spec.value is Value.MEMBERS and (scope := page.inner_scopes.get(directive)):
        query = (scope.intended or scope).query(LISTED, ("_",))
        owner = query.module + query.cls
        listed = {(*owner, word.text) for word in typing.option.items if not word.span.overlaps(typing.span)}
        wanted = {"private-members": 1, "special-members": 2}.get(name)
        items = _objects(page, typing, query, listed)
        return (item for item in items if wanted in (None, privacy(item.label)))
    return None


def privacy(name: str) -> int:
    return 2 if name.startswith("__") and name.endswith("__") else int(name.startswith("_"))


def _near_packages(page: Page) -> set[str]:
    """Those that the page names, and those whose source is in the project."""
    named = {route.path[0] for r in page.references for route in r.query.routes()[:1]}
    return named | page.project.own_packages()


def _distance(package: str, near: set[str]) -> int:
    """Few projects document the standard library."""
    return 0 if package in near else 2 if package in sys.stdlib_module_names else 1


def _templates(page: Page, typing: OptionValue) -> Iterator[Item]:
    """The files under `templates_path`, except those of the HTML theme."""
    project, (start, end) = page.project, typing.span
    span = Span.on_line(start.line, start.column, max(len(page.lines[start.line].rstrip()), end.column))
    tops = (project.folder / name for name in project.conf.templates_path.known)
    names = (
        (folder / file).relative_to(top).as_posix()
        for top in tops
        for folder, files in walk(top)
        for file in files
        if not file.endswith(".html")
    )
    return (Item(name, Syntax.FILE, Edit(span, name)) for name in sorted(set(names)))


def _objects(page: Page, typing: Typing, query: Query, listed: set[Dotted]) -> Iterator[Item]:
    near = cache(partial(_near_packages, page))

    def rank(candidate: Candidate) -> tuple[object, ...]:
        name = candidate.path[-1]
        loosely = not name.lower().startswith(typing.typed.lower())
        distance = _distance(name, near()) if len(candidate.path) == 1 else 0
        return (
            loosely,
            candidate.path in listed,
            privacy(name),
            candidate.origin,
            distance,
            name.lower(),
            name,
        )

    offered = set()
    for candidate in sorted(candidates(page, query, typing), key=rank):
        name = candidate.path[-1]
        if name not in offered and (kind := kind_if_fitting(page, candidate)):
            offered.add(name)
            describe = partial(object_documentation, page, candidate.path)
            yield Item(name, kind, Edit(typing.span, name), describe=describe)

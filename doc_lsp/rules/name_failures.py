"""The mistakes behind a page's missing names: one for each cause, however many names it breaks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from doc_lsp.library.queries import ENTRY, LISTED, MODULE, Absence, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import AUTODOC, MODULE_SETTERS

# Each search for a suggestion goes through all the names of a module.
MAX_ADVISED = 200


@dataclass(frozen=True, slots=True)
class Failure:
    object_name: ObjectName
    query: Query
    missing: Absence
    suggestions: tuple[str, ...]

    @property
    def absent_package(self) -> str | None:
        """Return the top-level package that is not there at all, if that is the cause."""
        route, query = self.missing.route, self.query
        if self.missing.depth or self.missing.note or self.suggestions or not route.path[0].isidentifier():
            return None
        # Without a module, a capitalised word is a class that lost its `currentmodule`.
        is_class = route.path[0][0].isupper() and not route.supplied and len(route.path) < 3
        return None if is_class and query.directive != MODULE else route.path[0]


def find_failures(page: Page) -> list[Failure]:
    suggester = _Suggester(page)
    causes: dict[ObjectName, None] = {}
    dependants: dict[ObjectName, list[ObjectName]] = defaultdict(list)
    for object_name, (query, outcome) in page.verdicts.items():
        if not object_name.checked or _is_ignored(page, object_name):
            continue
        broken = object_name.scope.broken
        if broken and _depends(page, object_name, broken):
            dependants[broken].append(object_name)
        elif isinstance(outcome, Missing):
            causes[object_name] = None
            if broken and query != object_name.query:
                dependants.setdefault(broken, [])
    for broken, names in dependants.items():
        if broken.directive.kind in MODULE_SETTERS and isinstance(page.verdicts[broken][1], Missing):
            # Sphinx never checks `currentmodule`, so with one name at stake and no near miss, we name that.
            alone = len(names) == 1 and not names[0].scope.intended
            causes[names[0] if alone and not suggester.failure(broken).absent_package else broken] = None
    return [suggester.failure(n) for n in page.object_names if n in causes and not _is_ignored(page, n)]


def imported_names(page: Page) -> Iterator[ObjectName]:
    """Yield the entries and auto* arguments that Sphinx is sure to import, but for those to be ignored."""
    for name in page.object_names:
        is_imported = name.query.directive == ENTRY or (
            name.query.directive != LISTED and name.directive.kind in AUTODOC
        )
        is_sure = name.checked and not name.directive.tentative
        if is_imported and is_sure and not _is_ignored(page, name):
            yield name


def _depends(page: Page, object_name: ObjectName, broken: ObjectName) -> bool:
    """Return whether the name fails, as written, for no other reason than the broken module or class."""
    query, outcome = page.verdicts[object_name]
    if query.directive == MODULE or object_name is broken:
        return False
    if not isinstance(outcome, Missing):
        return query != object_name.query
    if outcome.cause.index > 0 or not "".join(query.name).replace("_", "a").isalnum():
        return False
    if query == object_name.query:
        routes = query.routes()
        return query.directive == ENTRY or not routes or routes[0].supplied > 0
    # Under the mended scope it is still wrong: a mistake of its own, unless it is the same word again.
    return query.name[0] in broken.query.name


def _is_ignored(page: Page, object_name: ObjectName) -> bool:
    if not page.project.settings.ignore_names:
        return False
    query = object_name.query
    spellings = [query.name, *(route.path for route in query.routes())]
    return page.project.settings.ignores_name(*(".".join(name) for name in spellings))


class _Suggester:
    """This adds suggestions to the failures of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._listed: dict[Directive, set[str]] = {}
        self._advised = 0

    def failure(self, object_name: ObjectName) -> Failure:
        query, outcome = self._page.verdicts[object_name]
        assert isinstance(outcome, Missing)
        missing = outcome.cause
        # Whether a package is absent or misspelt turns on the suggestions, so it always gets them.
        self._advised += missing.depth > 0
        if missing.depth and self._advised > MAX_ADVISED:
            return Failure(object_name, query, missing, ())
        suggestions = self._page.library.suggest(query, missing, self._found_in(object_name.directive))
        return Failure(object_name, query, missing, suggestions)

    def _found_in(self, directive: Directive) -> set[str]:
        """Return the names that a table already lists, which are less likely to be the one meant."""
        if directive not in self._listed:
            page = self._page
            found = (n for n in page.by_directive[directive] if isinstance(page.verdicts[n][1], Found))
            self._listed[directive] = {object_name.query.name[-1] for object_name in found}
        return self._listed[directive]

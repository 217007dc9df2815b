"""The mistakes behind a page's missing names: one for each cause, however many names it breaks."""

from collections import defaultdict
from dataclasses import dataclass

from doc_lsp.library.queries import ENTRY, MODULE, Absence, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import Reference
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import MODULE_SETTERS

# Each search for a suggestion goes through all the names of a module.
MAX_ADVISED = 200


@dataclass(frozen=True, slots=True)
class Failure:
    reference: Reference
    query: Query
    missing: Absence
    suggestions: tuple[str, ...]

    @property
    def absent_package(self) -> str | None:
        """The top-level package that is not there at all, if that is the cause."""
        route, query = self.missing.route, self.query
        if self.missing.depth or self.missing.note or self.suggestions or not route.path[0].isidentifier():
            return None
        # Without a module, a capitalised word is a class that lost its `currentmodule`.
        is_class = route.path[0][0].isupper() and not route.supplied and len(route.path) < 3
        return None if is_class and query.role != MODULE else route.path[0]


def find_failures(page: Page) -> list[Failure]:
    advice = _Advice(page)
    causes: dict[Reference, None] = {}
    dependants: dict[Reference, list[Reference]] = defaultdict(list)
    for reference, (query, outcome) in page.verdicts.items():
        if not reference.checked or _is_ignored(page, reference):
            continue
        broken = reference.scope.broken
        if broken and _depends(page, reference, broken):
            dependants[broken].append(reference)
        elif isinstance(outcome, Missing):
            causes[reference] = None
            if broken and query != reference.query:
                dependants.setdefault(broken, [])
    for broken, names in dependants.items():
        if broken.directive.kind in MODULE_SETTERS and isinstance(page.verdicts[broken][1], Missing):
            # Sphinx never checks `currentmodule`, so with one name at stake and no near miss, we name that.
            alone = len(names) == 1 and not names[0].scope.intended
            causes[names[0] if alone and not advice.failure(broken).absent_package else broken] = None
    return [advice.failure(r) for r in page.references if r in causes and not _is_ignored(page, r)]


def _depends(page: Page, reference: Reference, broken: Reference) -> bool:
    """Whether the name fails, as written, for no other reason than the broken module or class."""
    query, outcome = page.verdicts[reference]
    if query.role == MODULE or reference is broken:
        return False
    if not isinstance(outcome, Missing):
        return query != reference.query
    if outcome.cause.index > 0 or not "".join(query.name).replace("_", "a").isalnum():
        return False
    if query == reference.query:
        routes = query.routes()
        return query.role == ENTRY or not routes or routes[0].supplied > 0
    # Under the mended scope it is still wrong: a mistake of its own, unless it is the same word again.
    return query.name[0] in broken.query.name


def _is_ignored(page: Page, reference: Reference) -> bool:
    query = reference.query
    spellings = [query.name, *(route.path for route in query.routes())]
    return page.project.settings.ignores_name(*(".".join(name) for name in spellings))


class _Advice:
    """Adds suggestions to the failures of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._listed: dict[Directive, set[str]] = {}
        self._advised = 0

    def failure(self, reference: Reference) -> Failure:
        query, outcome = self._page.verdicts[reference]
        assert isinstance(outcome, Missing)
        missing = outcome.cause
        # Whether a package is absent or misspelt turns on the suggestions, so it always gets them.
        self._advised += missing.depth > 0
        if missing.depth and self._advised > MAX_ADVISED:
            return Failure(reference, query, missing, ())
        suggestions = self._page.library.suggest(query, missing, self._found_in(reference.directive))
        return Failure(reference, query, missing, suggestions)

    def _found_in(self, directive: Directive) -> set[str]:
        """A name that the table already lists is less likely to be the one that was meant."""
        if directive not in self._listed:
            page = self._page
            found = (r for r in page.by_directive[directive] if isinstance(page.verdicts[r][1], Found))
            self._listed[directive] = {reference.query.name[-1] for reference in found}
        return self._listed[directive]

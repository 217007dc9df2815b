"""Second opinions from really importing, for users who allow that."""

from dataclasses import replace
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.library.lookup import mocks_for
from doc_lsp.library.queries import Absence, Definition, Outcome, Query, Route
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.python.importer import Answer, Importer, Question
from doc_lsp.symbols import Kind, Location, Symbol
from doc_lsp.text import Span


def ask(importer: Importer, conf: Config, directive: str, route: Route) -> Answer | None:
    mocks = mocks_for(conf, directive)
    return importer.ask(Question(route.path, route.module_length, mocks.known + conf.replaced_modules.known))


def symbol_of(route: Route, answer: Answer) -> Symbol:
    location = Location(Path(answer.file), Span.on_line(answer.line, 0, 0)) if answer.file else None
    return Symbol(
        ".".join(route.path), Kind(answer.kind), answer.signature, answer.docstring, location=location
    )


def judge(importer: Importer, conf: Config, query: Query, static: Outcome) -> Outcome:
    """Return the outcome after importing. It stays the static one until the importer knows better."""
    failures: list[tuple[Absence, Answer]] = []
    for route in query.routes():
        answer = ask(importer, conf, query.directive, route)
        if answer is None:
            return static
        if answer.timed_out:
            return replace(static, reason=answer.error) if isinstance(static, Unknown) else static
        if answer.depth == len(route.path):
            same = isinstance(static, Found) and static.value.route == route
            return static if same else Found(Definition(route, symbol_of(route, answer)))
        failures.append((Absence(route, answer.depth, note=answer.error, known=answer.names), answer))
    if isinstance(static, Missing) or not failures or any(answer.declared for _, answer in failures):
        return static
    missing, answer = max(failures, key=lambda failure: (bool(failure[1].error), failure[0].index))
    # Sphinx imports after conf.py has run, which we never do.
    if conf.prepares_imports and (answer.error or isinstance(static, Found)):
        return static
    return Missing(missing) if conf.path_complete and conf.autodoc_mock_imports.complete else static

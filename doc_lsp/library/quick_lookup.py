"""Lookups for completion, which cannot wait for the search that proves a name missing."""

import itertools

from doc_lsp.library import lookup
from doc_lsp.library.interpreter import flow, modules, stubs
from doc_lsp.library.interpreter.memo import TooComplexError
from doc_lsp.library.interpreter.values import Module, Program, Value, definite
from doc_lsp.library.members import Origin, member_names
from doc_lsp.library.queries import Definition, Outcome, Route
from doc_lsp.outcomes import Found, Missing, Unknown

# Enough for a small module, and enough to pick up what a diagnostic has worked out since.
_FIRST_STEPS, _LATER_STEPS = 300, 20


def names(program: Program, owner: Value) -> tuple[dict[str, Origin], bool]:
    """Return the names, and whether they take in those that code adds, as they do if that is cheap."""
    found = member_names(program, owner, traced=False)
    attempt = next(program.memo.get(("attempts", owner), itertools.count, itertools.count()))
    program.memo.renew_budget(_LATER_STEPS if attempt else _FIRST_STEPS)
    try:
        return member_names(program, owner), True
    except TooComplexError:
        return found, False
    finally:
        program.memo.renew_budget()


def outcome(program: Program, directive: str, routes: list[Route]) -> Outcome:
    """Look up a name. Missing here means only that nothing speaks for it."""
    quick = lookup.first(program, directive, routes, prove=False)
    if not isinstance(quick, Missing) or not quick.cause.owners:
        return quick
    route, depth, owner = quick.cause.route, quick.cause.depth, quick.cause.owners[0]
    name, is_on_the_way = route.path[depth], depth < len(route.path) - 1
    if is_on_the_way or name not in member_names(program, owner, traced=False):
        return lookup.first(program, directive, routes)
    if not isinstance(owner, Module):
        return quick
    stub = program.module_frame(owner, stub=True)
    published = flow.bound(program, stub, name)[0] if stub and stubs.is_published(program, stub, name) else ()
    if member := definite(published):
        return Found(Definition(route, member, owner))
    listed = modules.exports(program, owner)
    return Unknown("it is in __all__", route.path) if listed and name in listed[0] else quick

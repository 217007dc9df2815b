"""Sphinx's rules for turning a name into an object."""

import ast
from dataclasses import replace

from doc_lsp.config.conf import Config, Names
from doc_lsp.library import declarations
from doc_lsp.library.interpreter import hierarchy
from doc_lsp.library.interpreter.memo import TooComplexError
from doc_lsp.library.interpreter.values import (
    Class,
    Constant,
    Member,
    Mock,
    Module,
    Opaque,
    Program,
    Value,
    Values,
    definite,
    given,
)
from doc_lsp.library.queries import (
    ENTRY,
    LISTED,
    MEMBER_DIRECTIVES,
    Absence,
    Definition,
    Dotted,
    Outcome,
    Query,
    Route,
)
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.python.scope import Deletion, Import
from doc_lsp.python.typed_dicts import Key

ANY = "any"
TOO_INTRICATE = "the code that defines it is too intricate to follow"


def look_up(program: Program, query: Query) -> Outcome:
    routes = query.routes()
    if not routes:
        is_bare_member = len(query.name) == 1 and query.directive in MEMBER_DIRECTIVES
        needs = "class" if is_bare_member and not query.cls else "module"
        note = f"{query.directive} needs a current {needs} to find '{'.'.join(query.name)}', or a longer name"
        return Missing(Absence(Route(query.name), 0, note=note))
    return first(program, query.directive, routes)


def find(program: Program, path: Dotted) -> Outcome:
    """Return whatever a reader would take a full name to mean, without the quirks of any one directive."""
    return first(program, ANY, [Route(path, 0, 1)])


def first(program: Program, directive: str, routes: list[Route], *, prove: bool = True) -> Outcome:
    program.memo.renew_budget()
    outcomes: list[Outcome] = []
    try:
        # Most names are plainly there. Only the others pay for the search that can prove one missing.
        for thorough in (False, True) if prove else (False,):
            outcomes = []
            for route in routes:
                if isinstance(outcome := _follow(program, directive, route, thorough), Found):
                    return outcome
                outcomes.append(outcome)
    except (TooComplexError, RecursionError):
        return Unknown(TOO_INTRICATE, routes[0].path)
    missing = [outcome.cause for outcome in outcomes if isinstance(outcome, Missing)]
    # The route that gets furthest is the one that the author meant.
    best = max(missing, key=lambda absence: (absence.index, bool(absence.note)), default=None)
    unknown = [(route, o) for route, o in zip(routes, outcomes, strict=True) if isinstance(o, Unknown)]
    if best and (not unknown or (best.index > 0 and len(unknown) == 1 and _is_stray(best, unknown[0][0]))):
        return Missing(best)
    return unknown[0][1]


def _is_stray(missing: Absence, unknown: Route) -> bool:
    """Return whether the doubt is only that a class has a member named like itself, as in `Box.Box.open`."""
    path, supplied = unknown.path, unknown.supplied
    return supplied > missing.route.supplied and path[supplied - 1] == path[supplied]


def mocks_for(conf: Config, directive: str) -> Names:
    return conf.autosummary_mock_imports if directive == ENTRY else conf.autodoc_mock_imports


def _follow(program: Program, directive: str, route: Route, thorough: bool) -> Outcome:
    path = route.path
    if mocks_for(program.conf, directive).covers(".".join(path)) and directive != ANY:
        return Unknown(f"conf.py mocks '{path[0]}'", route.path)
    if not all(path):
        return _before_gap(program, directive, route, thorough)
    module, length = longest_module(program, path[: route.module_length or max(1, len(path) - 1)])
    if module is None:
        return Missing(Absence(route, 0))
    if isinstance(module, Opaque):
        return Unknown(module.reason, route.path)
    outcome: Outcome = Found(Definition(route, Member(path[length - 1], None, preset=given((module,)))))
    owners: Values = (module,)
    for depth in range(length, len(path)):
        if depth > length:
            owners = _values(program, path[:depth], owners, directive, thorough)
        outcome = _step(program, directive, route, depth, owners, thorough)
        if isinstance(outcome, Missing) and depth == len(path) - 1:
            if directive == LISTED and _is_alias(owners, path[depth - 1]):
                return Unknown("autodoc shows an alias of a class without its members", path)
            missing = outcome.cause
            return _declared(program, directive, missing, module) or Missing(
                _explained(program, directive, missing)
            )
        if not isinstance(outcome, Found):
            break
    return outcome


def _is_alias(owners: Values, name: str) -> bool:
    return all(hierarchy.name_of(owner) not in ("", name) for owner in owners)


def _before_gap(program: Program, directive: str, route: Route, thorough: bool) -> Outcome:
    """Return the first fault of a name with a stray dot, which may come before the dot."""
    gap = route.path.index("")
    start = _follow(program, directive, route._replace(path=route.path[:gap]), thorough) if gap else None
    return Missing(replace(start.cause, route=route) if isinstance(start, Missing) else Absence(route, gap))


def longest_module(program: Program, path: Dotted) -> tuple[Value | None, int]:
    module, length = None, 0
    for end in range(1, len(path) + 1):
        inner = program.import_module(".".join(path[:end]))
        if inner is None:
            break
        module, length = inner, end
    return module, length


def _name_on(owner: Value, name: str, directive: str) -> str:
    """Return a private name as autodoc mangles it, for the class at hand. Autosummary does not."""
    if directive != ENTRY and isinstance(owner, Class) and name.startswith("__") and not name.endswith("__"):
        return f"_{owner.node.name}{name}"
    return name


def _values(program: Program, path: Dotted, owners: Values, directive: str, thorough: bool) -> Values:
    groups = (program.attribute(owner, _name_on(owner, path[-1], directive), thorough) for owner in owners)
    values = program.values_of(tuple(member for group in groups for member in group))
    # `None` is what a failed import leaves behind, or a placeholder for something set later.
    kept = tuple(value for value in values if value != Constant(None))
    return kept or (Opaque(f"'{path[-1]}' is set at run time"),)


def _step(
    program: Program, directive: str, route: Route, depth: int, owners: Values, thorough: bool
) -> Outcome:
    doubt = None
    for owner in owners:
        if isinstance(owner, Mock):
            return Unknown(f"conf.py mocks '{owner.module}'", route.path)
        members = program.attribute(owner, _name_on(owner, route.path[depth], directive), thorough)
        if member := definite(members):
            return Found(Definition(route, member, owner))
        doubt = doubt or next((member for member in members if isinstance(member, Opaque)), None)
    missing = Absence(route, depth, owners)
    if doubt is None:
        return Missing(missing)
    is_last = depth == len(route.path) - 1
    return (_declared(program, directive, missing, None) if is_last else None) or Unknown(
        doubt.reason, route.path
    )


def _declared(program: Program, directive: str, missing: Absence, module: Value | None) -> Outcome | None:
    name = missing.route.path[-1]
    for owner in missing.owners:
        members = declarations.declarations(program, owner, name)
        if directive == ENTRY:
            member = declarations.for_summary(program, owner, name, module) if missing.index > 0 else None
        elif directive == LISTED:
            member = next(filter(declarations.is_noted, members), None)
        else:
            allowed = directive in (ANY, "autoattribute") or (
                directive == "autodata" and not isinstance(owner, Class)
            )
            member = next(members, None) if allowed else None
        if member:
            return Found(Definition(missing.route, member, owner))
    return None


def _explained(program: Program, directive: str, missing: Absence) -> Absence:
    """Say why a name is missing, where the source does hold it."""
    name, owner = missing.route.path[-1], missing.owners[0]
    frame = program.module_frame(owner) if isinstance(owner, Module) else None
    bindings = frame.scope.bindings.get(name, []) if frame else []
    members = list(declarations.declarations(program, owner, name))
    bindings = bindings or [member.binding for member in members if member.binding]
    if not bindings:
        return missing
    if any(isinstance(binding.source, Deletion) for binding in bindings):
        reason = "is deleted on import"
    elif isinstance(bindings[0].statement, Key):
        reason = "is a key that a call of TypedDict gives, so it needs autoattribute"
    elif any(map(declarations.is_noted, members)):
        if directive == ENTRY and missing.index > 0 and not declarations.summarises_inherited(program):
            reason = "is only declared, and autosummary looks in base classes only from Sphinx 6.2 on"
        elif directive == ENTRY and missing.index > 0:
            reason = "is only declared, in a file other than its class's __module__"
        elif directive == ENTRY:
            reason = f"is only declared, so autosummary finds it only as '{missing.route.path[-2]}.{name}'"
        else:
            reason = f"is only declared, so it needs {'autodata' if frame else 'autoattribute'}"
    elif isinstance(bindings[0].target, ast.Attribute):
        needs = "an annotation or a '#:' comment" if directive in (ENTRY, LISTED) else "autoattribute"
        reason = f"is set on instances only, so it needs {needs}"
    elif all(binding.guards for binding in bindings):
        reason = "is defined only in code that does not run on import"
    elif isinstance(source := bindings[-1].source, Import):
        reason = f"is imported from '{'.' * source.level}{source.module}', which lacks it"
    else:
        return missing
    return replace(missing, note=f"'{name}' {reason}")

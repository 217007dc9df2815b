"""Which bindings of a name can be in force at a point in a scope."""

import ast
import builtins

from doc_lsp.library.interpreter import data, stars
from doc_lsp.library.interpreter.values import (
    Constant,
    Frame,
    Member,
    Members,
    Native,
    Opaque,
    Program,
    definite,
    given,
    union,
)
from doc_lsp.python.scope import (
    END,
    Binding,
    Comprehension,
    Condition,
    Deletion,
    Guards,
    Import,
    Point,
    mangle,
)

# Any other call in a condition may depend on the machine or the moment.
_STABLE_CALLS = frozenset({"startswith", "endswith", "system", "python_implementation"})


def holds(program: Program, frame: Frame, guards: Guards, at: Point = END) -> bool | None:
    """Return whether guarded code has run, for later code at `at`, or None if it may have."""
    certain = True
    for test, expected, end, _ in guards:
        if at < end:
            continue
        outcome = None if isinstance(test, Condition) else _decide(program, frame, test)
        if outcome is None:
            certain = False
        elif outcome != expected:
            return False
    return True if certain else None


def _decide(program: Program, frame: Frame, test: ast.expr) -> bool | None:
    def compute() -> bool | None:
        calls = (node.func for node in ast.walk(test) if isinstance(node, ast.Call))
        if frame.owner and any(getattr(callee, "attr", None) not in _STABLE_CALLS for callee in calls):
            return None
        return data.truth(program.evaluate(test, frame))

    return program.memo.get(("decide", test, frame), compute, None)


def bound(
    program: Program, frame: Frame, name: str, at: Point = END, thorough: bool = False
) -> tuple[Members, bool]:
    """Return a name's definitions in one scope, likeliest first, and whether they hide all outer ones."""
    scope = frame.scope
    bindings = scope.bindings.get(name) or (scope.annotations.get(name, []) if frame.file.is_stub else [])
    if scope.stars:
        bindings = sorted(
            [*bindings, *stars.likely(program, frame, name, thorough)], key=lambda binding: binding.at
        )
    if not bindings:
        return (), False
    found: list[Member | Opaque] = []
    fallbacks: list[Member | Opaque] = []
    for binding in reversed(bindings):
        ahead = at < binding.at < END
        if ahead and not _comes_round(binding, at):
            continue
        runs = holds(program, frame, binding.guards, at)
        if runs is False:
            continue
        members: Members = ()
        certain = not ahead
        if isinstance(binding.source, Import):
            members, arrives = program.imported(frame, binding, name, thorough)
            certain &= arrives
        elif not isinstance(binding.source, Deletion):
            members = (Member(name, frame.owner, frame, binding),)
        is_fallback = binding.guards and any(guard.test is Condition.HANDLER for guard in binding.guards)
        (fallbacks if is_fallback else found).extend(members)
        if runs and certain:
            return union((found, fallbacks)), not isinstance(binding.source, Deletion)
    return union((found, fallbacks)), False


def _comes_round(binding: Binding, at: Point) -> bool:
    """Return whether a later binding reaches `at` through the next pass of a loop around both."""
    loops = (guard for guard in binding.guards if guard.test is Condition.LOOP)
    return any(guard.start <= at for guard in loops)


def resolve(program: Program, start: Frame, name: str, at: Point) -> Members:
    """Return what a name in an expression refers to."""
    found: list[Member | Opaque] = []
    frame: Frame | None = start
    in_function = False
    while frame is not None:
        is_class = isinstance(frame.node, ast.ClassDef)
        if not (is_class and in_function) and not (frame.parent and name in frame.scope.global_names):
            own_name = mangle(name, frame.node.name) if isinstance(frame.node, ast.ClassDef) else name
            members, hides = bound(program, frame, own_name, END if in_function or frame.file.is_stub else at)
            if not members and in_function and name in frame.scope.bindings:
                # A helper may have run before the module deleted the name.
                members, hides = bound(program, frame, name, frame.scope.bindings[name][-1].start)
            found += members
            if not hides and name in frame.parameters:
                return (*found, Member(name, None, frame, preset=frame.parameters[name]))
            if hides or (frame.owner is None and name in frame.scope.bindings):
                return tuple(found)
        in_function |= frame.owner is None and not isinstance(frame.node, Comprehension)
        frame = frame.parent
    if name == "__name__" and not definite(tuple(found)):
        return (Member(name, None, preset=given((Constant(start.module.name),))),)
    if hasattr(builtins, name) and (not name.startswith("__") or name == "__import__"):
        # An unreadable star import is not taken to replace a builtin.
        known = (member for member in found if isinstance(member, Member))
        return (*known, Member(name, None, preset=given((Native(getattr(builtins, name)),))))
    return tuple(found)

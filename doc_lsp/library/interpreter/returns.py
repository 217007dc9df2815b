"""What a `__getattr__`, or a helper that it calls, can return for one name.

Other calls give whatever any `return` may. Here it matters that a statement raises, so each is followed.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from doc_lsp.library.interpreter import data
from doc_lsp.library.interpreter.values import (
    Constant,
    Frame,
    Function,
    HookCall,
    Opaque,
    Program,
    Value,
    Values,
    union,
)
from doc_lsp.python.scope import called_name


def returned(program: Program, frame: Frame, hook_call: HookCall, body: Sequence[ast.stmt]) -> Values:
    """Return the results of a function's body. There is none if it is sure to raise."""
    run = _Run(program, frame, hook_call)
    reaches_end = run.block(body)
    return union([run.results, [Constant(None)] if reaches_end else []])


@dataclass
class _Run:
    """Each method returns whether the code after its statements can be reached."""

    program: Program
    frame: Frame
    hook_call: HookCall
    results: list[Value] = field(default_factory=list)

    def block(self, body: Sequence[ast.stmt]) -> bool:
        return all(map(self._statement, body))

    def _any(self, blocks: Sequence[Sequence[ast.stmt]]) -> bool:
        reached = [self.block(body) for body in blocks]
        return any(reached)

    def _values(self, node: ast.expr) -> Values:
        return self.program.evaluate(node, self.frame)

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Return(value):
                self.results += self._values(value) if value else [Constant(None)]
                return False
            case ast.Raise():
                return False
            case ast.Expr(value) | ast.Assign(_, value) | ast.AnnAssign(_, _, value):
                goes_on = not isinstance(value, ast.Call | ast.Subscript) or bool(self._values(value))
                self.hook_call.has_written |= goes_on and self._may_write(node)
                return goes_on
            case ast.If(test, body, orelse):
                truth = data.truth(self._values(test))
                return self._any([body, orelse] if truth is None else [body if truth else orelse])
            case ast.Try() | ast.TryStar():
                goes_on = self._any([node.body + node.orelse, *(handler.body for handler in node.handlers)])
                return self.block(node.finalbody) and goes_on
            case ast.Match():
                return self._match(node)
            case ast.For() | ast.While():
                return self._any([node.body, node.orelse, []])
            case ast.With():
                # A context manager can swallow an exception.
                return self._any([node.body, []])
        return True

    def _may_write(self, node: ast.Expr | ast.Assign | ast.AnnAssign) -> bool:
        """Return whether it stores into an object, or calls for its effect what we do not follow."""
        match node:
            case ast.Assign(targets):
                return not all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
            case ast.Expr(ast.Call(function) as call) if called_name(call) not in ("warn", "warning"):
                is_followed = all(isinstance(callee, Function) for callee in self._values(function))
                return not is_followed or any(isinstance(value, Opaque) for value in self._values(call))
        return False

    def _match(self, node: ast.Match) -> bool:
        subject, possible = self._values(node.subject), []
        for case in node.cases:
            fits = self._fits(case.pattern, subject)
            holds = data.truth(self._values(case.guard)) if case.guard else True
            if fits is not False and holds is not False:
                possible.append(case.body)
            if fits and holds:
                return self._any(possible)
        return self._any([*possible, []])

    def _fits(self, pattern: ast.pattern, subject: Values) -> bool | None:
        match pattern:
            case ast.MatchValue(value):
                return data.compare(subject, ast.Eq(), self._values(value))
            case ast.MatchAs(inner):
                return self._fits(inner, subject) if inner else True
            case ast.MatchOr(patterns):
                fits = {self._fits(inner, subject) for inner in patterns}
                return True if True in fits else None if None in fits else False
        return None

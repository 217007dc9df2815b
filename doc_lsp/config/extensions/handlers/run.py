"""The statements of a handler, and each way through them."""

import ast
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.handlers.expressions import (
    MAX_STEPS,
    Closure,
    HandlerExpressions,
    Locals,
    PlainMethod,
    RaisedError,
    TooIntricateError,
)
from doc_lsp.config.extensions.handlers.values import Unevaluated, unevaluated_from

_MAX_RUNS = 200


class _Jump(Exception):
    """A `return`, `break` or `continue`, with its statement's type and any value."""


Run = TypeVar("Run", bound="HandlerRun")


def every_run(start: Callable[[list[bool]], Run]) -> Iterator[Run]:
    """Yield a run for each way through a handler. It raises TooIntricateError after the first few hundred."""
    waiting, count, steps = deque([list[bool]()]), 0, 0
    while waiting:
        checkpoint()
        if (count := count + 1) > _MAX_RUNS or steps > MAX_STEPS:
            raise TooIntricateError
        given = waiting.popleft()
        yield (run := start(list(given)))
        steps += run.steps
        waiting += ([*run.choices[:at], True] for at in range(len(given), len(run.choices)))


class HandlerRun(HandlerExpressions):
    """One way through a handler. A subclass gives meaning to the objects that Sphinx passes."""

    def _enter(self, function: Closure, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        node, around = function.node, function.around
        positional = [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]
        names = {name: Unevaluated(name) for name in (*positional, *(p.arg for p in node.args.kwonlyargs))}
        given = dict(zip(positional, arguments, strict=False)) | keywords
        if node.args.vararg:
            given[node.args.vararg.arg] = tuple(arguments[len(positional) :])
        frame = Locals(around.block.module.blocks[node], around.names.new_child(names | given))
        if isinstance(node, ast.Lambda):
            return self.evaluate(node.body, frame)
        if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node)):
            return unevaluated_from(arguments)
        try:
            self._run(node.body, frame)
        except _Jump as jump:
            return jump.args[1]
        return None

    def _run(self, body: Sequence[ast.stmt], frame: Locals) -> None:
        for node in body:
            match node:
                case ast.Expr(value):
                    self.evaluate(value, frame)
                case ast.Assign(targets, value):
                    result = self.evaluate(value, frame)
                    for target in targets:
                        self._assign(target, result, frame)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, self.evaluate(value, frame), frame)
                case ast.AugAssign(target, operator, value):
                    self._update(target, operator, value, frame)
                case ast.Return(value):
                    raise _Jump(ast.Return, value and self.evaluate(value, frame))
                case ast.Break() | ast.Continue():
                    raise _Jump(type(node), None)
                case ast.Raise(error):
                    raise RaisedError(ast.unparse(error) if error else "")
                case ast.FunctionDef(name):
                    frame.names[name] = Closure(node, frame)
                case _:
                    self._block(node, frame)

    def _update(self, target: ast.expr, operator: ast.operator, value: ast.expr, frame: Locals) -> None:
        old, new = self.evaluate(target, frame), self.evaluate(value, frame)
        if isinstance(old, list) and isinstance(operator, ast.Add):
            self.call(PlainMethod(old, "extend"), [new], {})
        else:
            self._assign(target, self.operate(operator, old, new), frame)

    def _block(self, node: ast.stmt, frame: Locals) -> None:
        match node:
            case ast.If(test, body, orelse):
                self._run(body if self._holds(test, frame) else orelse, frame)
            case ast.For(target, items):
                self._loop(node, self._rounds(target, self.evaluate(items, frame), frame), frame)
            case ast.While(test):
                # Further rounds could lead to any value, so the first stands for them.
                self.is_vague = True
                self._loop(node, iter([None] if self._holds(test, frame) else []), frame)
            case ast.With(_, body):
                self._run(body, frame)
            case ast.Try():
                self._try(node, frame)
            case ast.Match(subject, cases):
                value = self.evaluate(subject, frame)
                chosen = (case for case in cases if self.truth(self._fits(case, value, frame)))
                self._run(case.body if (case := next(chosen, None)) else [], frame)

    def _fits(self, case: ast.match_case, value: Any, frame: Locals) -> Any:
        patterns = case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
        known = [self.evaluate(p.value, frame) for p in patterns if isinstance(p, ast.MatchValue)]
        is_plain = len(known) == len(patterns) and case.guard is None
        return self.operate(ast.In(), value, known) if is_plain else Unevaluated(is_derived=True)

    def _try(self, node: ast.Try, frame: Locals) -> None:
        try:
            if node.handlers and self.choose():
                self.is_vague = True
                raise RaisedError("")
            self._run(node.body, frame)
        except RaisedError:
            if not node.handlers:
                raise
            self._run(next((h for h in node.handlers[:-1] if self.choose()), node.handlers[-1]).body, frame)
        else:
            # A body that only tries whether something exists says nothing of what it found.
            self.is_vague |= bool(node.handlers)
            self._run(node.orelse, frame)
        self._run(node.finalbody, frame)

    def _loop(self, node: ast.For | ast.While, rounds: Iterator[None], frame: Locals) -> None:
        for _ in rounds:
            try:
                self._run(node.body, frame)
            except _Jump as jump:
                if jump.args[0] is ast.Return:
                    raise
                if jump.args[0] is ast.Break:
                    return
        self._run(node.orelse, frame)

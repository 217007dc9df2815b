"""Running statements. Where a test cannot be decided, each branch is run and the results are merged."""

import ast
import contextlib
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from doc_lsp.config.evaluator import containers, operators
from doc_lsp.config.evaluator.calls import Calls
from doc_lsp.config.evaluator.expressions import FAULTS, SYS_MODULES
from doc_lsp.config.evaluator.files import OpenFile
from doc_lsp.config.evaluator.state import Jump, UnreachableError
from doc_lsp.config.evaluator.values import (
    MORE,
    UNKNOWN,
    Imported,
    Maybe,
    Set,
    is_exact,
    items,
    options,
    present,
    truth,
)

_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError", "Exception")


class Statements(Calls):
    @abstractmethod
    def run_import(self, node: ast.Import | ast.ImportFrom) -> None: ...

    @abstractmethod
    def cannot_import(self, node: ast.Import | ast.ImportFrom) -> bool: ...

    def run(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            self.spend()
            self.is_relevant = self.frame.is_relevant or statement in self.frame.module.relevant
            self._statement(statement)

    def bind(self, name: str, value: Any) -> None:
        frame = self.frame
        if name in frame.global_names and frame.names is not frame.module.names:
            containers.store(frame.module.names, name, value, self.is_certain)
        else:
            containers.store(frame.names, name, value)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value)
            case ast.Starred(inner):
                self.assign(inner, UNKNOWN)
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, containers.unpacked(value, len(parts)), strict=True):
                    self.assign(part, item)
            case ast.Attribute() if self.value(target) is self.sys_path:
                # A new value that we cannot tell still holds the environment's entries.
                new = items(value) if value is not UNKNOWN else [*self.sys_path, MORE]
                containers.set_item(self.sys_path, slice(None), new, certain=True)
            case ast.Attribute(inner, name) if isinstance(module := self.value(inner), Imported):
                self.effects.add(f"{module.name}.{name}")
            case ast.Subscript(inner, index):
                self._assign_item(self.value(inner), self.value(index), value)

    def _assign_item(self, container: Any, key: Any, value: Any) -> None:
        for owner in options(container):
            if owner == SYS_MODULES:
                self.replaced_modules += [] if value == Imported(key) else [key]
            elif isinstance(owner, Imported):
                self.effects.add(owner.name)
            with contextlib.suppress(*FAULTS):
                containers.set_item(owner, key, value, self.is_certain and owner is container)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self.run_import(node)
            case ast.Assign(targets, expression):
                value = self.value(expression)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self.assign(target, self.value(expression))
            case ast.AugAssign():
                self._augment(node)
            case ast.Expr(ast.Call() as call):
                self.note_effect(call)
            case ast.Expr(expression):
                self.value(expression)
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.Global(names):
                self.frame.global_names.update(names)
            case ast.FunctionDef(name) if self._is_plain(node):
                self.bind(name, function := self.function(node))
                self.frame.module.functions.append(function)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.bind(name, UNKNOWN)
                self.distrust(node, self.frame)
            case ast.Return() | ast.Break() | ast.Continue():
                value = self.value(node.value) if isinstance(node, ast.Return) and node.value else None
                self.frame.jumps.append(Jump(type(node), self.snapshot(), value))
                raise UnreachableError
            case ast.Raise():
                raise UnreachableError
            case _:
                self._compound(node)

    def _is_plain(self, node: ast.FunctionDef) -> bool:
        """Return whether a call of a function does just what its body says."""
        is_wrapped = any("cache" not in ast.unparse(decorator) for decorator in node.decorator_list)
        text = "\n".join(self.frame.module.lines[node.lineno - 1 : node.end_lineno])
        return not is_wrapped and bool(text) and "yield" not in text and "nonlocal" not in text

    def _augment(self, node: ast.AugAssign) -> None:
        owners = options(self.value(node.target))
        if not all(isinstance(owner, list | dict) for owner in owners):
            self.assign(node.target, self.value(ast.BinOp(node.target, node.op, node.value)))
            return
        value, certain = self.value(node.value), self.is_certain and len(owners) == 1
        for owner in owners:
            if isinstance(owner, dict):
                containers.update(owner, value, certain)
            elif isinstance(node.op, ast.Add | ast.BitOr):
                containers.call_list_method(owner, "extend", [value], certain)
            elif isinstance(node.op, ast.Sub) and isinstance(owner, Set) and certain:
                owner[:] = operators.binary(node.op, owner, value)
            else:
                containers.forget(owner)

    def _delete(self, target: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self.frame.names.pop(target.id, None)
        elif isinstance(target, ast.Subscript):
            for owner in options(self.value(target.value)):
                with contextlib.suppress(*FAULTS):
                    containers.delete_item(owner, self.value(target.slice), self.is_certain)

    def _compound(self, node: ast.stmt) -> None:
        match node:
            case ast.If(test, body, orelse):
                if (verdict := truth(self.value(test))) is None:
                    self.branch(partial(self.run, body), partial(self.run, orelse))
                else:
                    self.run(body if verdict else orelse)
            case ast.For():
                self._loop(node, self.loop_items(node.iter))
            case ast.While(test):
                self._loop(node, [] if truth(self.value(test)) is False else [MORE])
            case ast.Try() | ast.TryStar():
                self._try(node)
                self.run(node.finalbody)
            case ast.With(managers, body):
                for manager in managers:
                    value = self.value(manager.context_expr)
                    if manager.optional_vars:
                        self.assign(manager.optional_vars, value if isinstance(value, OpenFile) else UNKNOWN)
                if any("suppress" in ast.unparse(manager) for manager in managers):
                    self._try(ast.Try(body, [ast.ExceptHandler(ast.Name("Exception"), None, [])], [], []))
                else:
                    self.run(body)
            case ast.Match(_, cases):
                for part in (part for case in cases for part in ast.walk(case.pattern)):
                    if name := getattr(part, "name", None):
                        self.bind(name, UNKNOWN)
                self.branch(lambda: None, *(partial(self.run, case.body) for case in cases))

    def _loop(self, node: ast.For | ast.While, listed: list[Any]) -> None:
        frame, start = self.frame, len(self.frame.jumps)

        def run_once(item: Any) -> None:
            if isinstance(node, ast.For):
                self.assign(node.target, item)
            first = len(frame.jumps)
            try:
                self.run(node.body)
                is_left = False
            except UnreachableError:
                is_left = True
            skips = [jump.names for jump in frame.take_jumps(ast.Continue, first)]
            if is_left or skips:
                self.resume(skips if is_left else [*skips, self.snapshot()])

        def run_all() -> None:
            for item in listed:
                if isinstance(item, Maybe):
                    self.branch(lambda: None, partial(run_once, item.value))
                else:
                    run_once(item)
            self.run(node.orelse)

        if not is_exact(item for item in listed if present(item) is UNKNOWN):
            self._widen(node)
        endings = self.ending_of(run_all)
        self.resume(endings + [jump.names for jump in frame.take_jumps(ast.Break, start)])

    def _widen(self, loop: ast.For | ast.While) -> None:
        """Make unknown what one round of a loop may leave for the next, since we run only one."""
        nodes = [node for statement in loop.body for node in ast.walk(statement)]
        self.spend(len(nodes) // 10)
        for name in {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}:
            if isinstance(old := present(self.frame.names.get(name)), list):
                old.append(MORE)
            elif name in self.frame.names:
                self.bind(name, UNKNOWN)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        handlers = [handler for handler in node.handlers if not _gives_up(handler)]
        if not handlers:
            self.run([*node.body, *node.orelse])
            return
        first = node.body[0]
        caught = ast.unparse(handlers[0].type) if handlers[0].type else "Exception"
        is_guard = isinstance(first, ast.Import | ast.ImportFrom) and any(e in caught for e in _IMPORT_ERRORS)
        if is_guard and isinstance(first, ast.Import | ast.ImportFrom) and self.cannot_import(first):
            self.run(handlers[0].body)
            return
        with self.uncertain():
            start = self.snapshot()
            finished = self.ending_of(partial(self.run, node.body))
            # The exception can come at any point of the body.
            reached = [start, self.snapshot()]
            endings = self.ending_of(partial(self.run, node.orelse)) if finished else []
            for handler in handlers:
                self.resume(reached)
                endings += self.ending_of(partial(self.run, handler.body))
        self.resume(endings)


def _gives_up(handler: ast.ExceptHandler) -> bool:
    """Return whether a handler ends the build, so that any build which goes on has not needed it."""
    match handler.body[-1:]:
        case [ast.Raise()] | [ast.Expr(ast.Call(ast.Attribute(_, "exit") | ast.Name("exit")))]:
            return True
    return False

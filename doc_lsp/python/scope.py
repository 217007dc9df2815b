"""What the statements of a module, class or function body bind and do, and under which conditions."""

import ast
import importlib.util
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

Point = tuple[int, int]
END: Point = (1 << 30, 0)

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
ScopeNode = ast.Module | ast.ClassDef | FunctionNode | ast.Lambda | Comprehension


def start_of(node: ast.expr | ast.stmt) -> Point:
    return node.lineno, node.col_offset


def end_of(node: ast.expr | ast.stmt) -> Point:
    return node.end_lineno or node.lineno, node.end_col_offset or 0


def first_line(statement: ast.stmt) -> int:
    return min([statement.lineno, *(node.lineno for node in getattr(statement, "decorator_list", ()))])


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(part, name, None), list):
                yield block


class Condition(Enum):
    """Why a block may not run, where no expression decides it."""

    LOOP = auto()
    BRANCH = auto()
    HANDLER = auto()


class Guard(NamedTuple):
    test: ast.expr | Condition
    expected: bool
    end: Point
    """Where the guarded block ends."""
    start: Point = END
    """Where it starts, for a loop."""


Guards = tuple[Guard, ...]


class Import(NamedTuple):
    module: str
    level: int = 0
    name: str | None = None
    """None for `import module`, and `*` for a star import."""

    def absolute(self, package: str) -> str | None:
        """Return the module's full name, as read in a package, or None if the import leaves that."""
        try:
            return importlib.util.resolve_name("." * self.level + self.module, package)
        except ImportError:
            return None


class Assignment(NamedTuple):
    value: ast.expr | None
    """None for a value that we do not follow, as in `with ... as name`."""
    path: tuple[int | None, ...] = ()
    """The way from the value to the target: an index for unpacking, or None for each item of a loop."""


class Deletion(NamedTuple):
    pass


Binder = ast.ClassDef | FunctionNode | Import | Assignment | Deletion


@dataclass(eq=False, slots=True)
class Binding:
    name: str
    source: Binder
    statement: ast.stmt | None
    target: ast.expr | ast.stmt | ast.alias
    guards: Guards
    at: Point
    """From where on the name is bound."""

    @property
    def start(self) -> Point:
        return self.target.lineno, self.target.col_offset


class AttributeStore(NamedTuple):
    """An assignment to `x.name` or `x[key]`, or a deletion of one."""

    target: ast.Attribute | ast.Subscript
    source: Assignment | Deletion
    statement: ast.stmt | None
    guards: Guards


class Step(NamedTuple):
    """An expression that is evaluated when the scope runs."""

    value: ast.expr
    guards: Guards
    discarded: bool = False


@dataclass(eq=False, slots=True)
class LexicalScope:
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    stars: list[Binding] = field(default_factory=list)
    annotations: dict[str, list[Binding]] = field(default_factory=dict)
    """Names with an annotation, whether or not they have a value."""
    stores: list[AttributeStore] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    results: list[Step] = field(default_factory=list)
    definitions: list[Binding] = field(default_factory=list)
    global_names: set[str] = field(default_factory=set)

    def declarations(self, name: str) -> list[Binding]:
        return [*self.annotations.get(name, ()), *self.bindings.get(name, ())]


def mangle(name: str, class_name: str) -> str:
    private = class_name and name.startswith("__") and not name.endswith("__")
    return f"_{class_name.lstrip('_')}{name}" if private else name


def called_name(node: ast.expr | None) -> str:
    """Return the last component of a decorator, or of what a call calls."""
    callee = node.func if isinstance(node, ast.Call) else node
    return getattr(callee, "attr", None) or getattr(callee, "id", "")


def read_scope(node: ScopeNode, *, walrus: bool = True) -> LexicalScope:
    """Read a body. `walrus` is False where the text has no `:=`, which saves a walk over all expressions."""
    reader = _ScopeReader(node.name if isinstance(node, ast.ClassDef) else "", walrus)
    if isinstance(node, ast.Lambda):
        reader.result(node.body, ())
    elif isinstance(node, Comprehension):
        reader.comprehension(node)
    elif isinstance(node, FunctionNode) and not _leaves(node.body):
        implicit = ast.Return(lineno=END[0] - 1, col_offset=0)
        reader.block([*node.body, implicit], ())
    else:
        reader.block(node.body, ())
    return reader.scope


def _leaves(body: Sequence[ast.stmt]) -> bool:
    """Return whether a block never reaches its own end."""
    match body[-1:]:
        case [ast.If() as last]:
            return _leaves(last.body) and _leaves(last.orelse)
        case [ast.Try() as last]:
            return _leaves(last.body + last.orelse) and all(
                _leaves(handler.body) for handler in last.handlers
            )
        case [ast.With() as last]:
            return _leaves(last.body)
        case [ast.Return() | ast.Raise() | ast.Continue()]:
            return True
    return False


def _captures(pattern: ast.AST) -> Iterator[str]:
    for node in ast.walk(pattern):
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            yield name


class _ScopeReader:
    def __init__(self, class_name: str, walrus: bool) -> None:
        self.scope = LexicalScope()
        self.class_name = class_name
        self.walrus = walrus

    def block(self, body: Sequence[ast.stmt], guards: Guards) -> None:
        for statement in body:
            self._statement(statement, guards)
            # What follows an early exit runs only if that exit was not taken.
            if isinstance(statement, ast.If) and _leaves(statement.body) != _leaves(statement.orelse):
                guards = (*guards, Guard(statement.test, _leaves(statement.orelse), end_of(body[-1])))

    def comprehension(self, node: Comprehension) -> None:
        guards: Guards = ()
        for loop in node.generators:
            self._assign(loop.target, Assignment(loop.iter, (None,)), None, (), (0, 0))
            guards += tuple(Guard(test, True, END) for test in loop.ifs)
        for value in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
            self.result(value, guards)

    def result(self, value: ast.expr, guards: Guards) -> None:
        self.scope.results.append(Step(value, guards))
        self._step(value, guards)

    def _guarded(
        self, body: Sequence[ast.stmt], guards: Guards, test: ast.expr | Condition, expected: bool = True
    ) -> None:
        if body:
            self.block(body, (*guards, Guard(test, expected, end_of(body[-1]))))

    def _statement(self, node: ast.stmt, guards: Guards) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.scope.definitions.append(self._bind(node.name, node, node, node, guards))
            case ast.Import():
                for alias in node.names:
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._bind(alias.asname or module, Import(module), node, alias, guards)
            case ast.ImportFrom():
                for alias in node.names:
                    source = Import(node.module or "", node.level, alias.name)
                    if alias.name == "*":
                        self.scope.stars.append(Binding("*", source, node, alias, guards, end_of(node)))
                    else:
                        self._bind(alias.asname or alias.name, source, node, alias, guards)
            case ast.Assign():
                self._step(node.value, guards)
                for target in node.targets:
                    self._assign(target, Assignment(node.value), node, guards)
            case ast.AnnAssign():
                self._annotated(node, guards)
            case ast.AugAssign():
                self._step(node.value, guards)
                combined = ast.copy_location(ast.BinOp(node.target, node.op, node.value), node)
                self._assign(node.target, Assignment(combined), node, guards)
            case ast.Delete():
                for target in node.targets:
                    self._assign(target, Deletion(), node, guards)
            case ast.Expr(value=value) if not isinstance(value, ast.Constant):
                self._step(value, guards, discarded=True)
            case ast.Return():
                self.result(node.value or ast.copy_location(ast.Constant(None), node), guards)
            case ast.Global():
                self.scope.global_names.update(node.names)
            case _ if type(node).__name__ == "TypeAlias":
                alias_statement: Any = node  # The node's class is new in Python 3.12.
                self._assign(alias_statement.name, Assignment(None), node, guards)
            case _:
                self._compound(node, guards)

    def _compound(self, node: ast.stmt, guards: Guards) -> None:
        match node:
            case ast.If():
                self._step(node.test, guards)
                self._guarded(node.body, guards, node.test)
                self._guarded(node.orelse, guards, node.test, False)
            case ast.For() | ast.AsyncFor() | ast.While():
                inside = (*guards, Guard(Condition.LOOP, True, end_of(node.body[-1]), start_of(node.body[0])))
                if isinstance(node, ast.While):
                    self._step(node.test, guards)
                else:
                    self._step(node.iter, guards)
                    self._assign(node.target, Assignment(node.iter, (None,)), None, inside, end_of(node.iter))
                self.block(node.body, inside)
                self._guarded(node.orelse, guards, Condition.BRANCH)
            case ast.Try() | ast.TryStar():
                self._guarded([*node.body, *node.orelse], guards, Condition.BRANCH)
                for handler in node.handlers:
                    self._guarded(handler.body, guards, Condition.HANDLER)
                self.block(node.finalbody, guards)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    self._step(item.context_expr, guards)
                    if item.optional_vars:
                        self._assign(
                            item.optional_vars, Assignment(None), None, guards, end_of(item.optional_vars)
                        )
                # A context manager can swallow an exception, as `suppress(ImportError)` does.
                self._guarded(node.body, guards, Condition.BRANCH)
            case ast.Match():
                self._step(node.subject, guards)
                for case in node.cases:
                    inside = (*guards, Guard(Condition.BRANCH, True, end_of(case.body[-1])))
                    for name in _captures(case.pattern):
                        self._bind(name, Assignment(None), None, node.subject, inside)
                    self.block(case.body, inside)

    def _annotated(self, node: ast.AnnAssign, guards: Guards) -> None:
        if isinstance(node.target, ast.Name):
            name = mangle(node.target.id, self.class_name)
            declaration = Binding(name, Assignment(None), node, node.target, guards, end_of(node))
            self.scope.annotations.setdefault(name, []).append(declaration)
        if node.value:
            self._step(node.value, guards)
            self._assign(node.target, Assignment(node.value), node, guards)
        elif isinstance(node.target, ast.Attribute):
            self._assign(node.target, Assignment(None), node, guards)

    def _step(self, value: ast.expr, guards: Guards, discarded: bool = False) -> None:
        self.scope.steps.append(Step(value, guards, discarded))
        for node in ast.walk(value) if self.walrus else ():
            if isinstance(node, ast.NamedExpr):
                self._assign(node.target, Assignment(node.value), None, guards, end_of(node))

    def _assign(
        self,
        target: ast.expr,
        source: Assignment | Deletion,
        statement: ast.stmt | None,
        guards: Guards,
        at: Point | None = None,
    ) -> None:
        match target:
            case ast.Name():
                self._bind(target.id, source, statement, target, guards, at)
            case ast.Attribute() | ast.Subscript():
                self.scope.stores.append(AttributeStore(target, source, statement, guards))
            case ast.Starred():
                self._assign(target.value, source, statement, guards, at)
            case ast.Tuple() | ast.List():
                for index, item in enumerate(target.elts):
                    part = source
                    if isinstance(source, Assignment):
                        # From a starred target on, the index is not known.
                        source = Assignment(None) if isinstance(item, ast.Starred) else source
                        part = Assignment(source.value, (*source.path, index))
                    self._assign(item, part, statement, guards, at)

    def _bind(
        self,
        name: str,
        source: Binder,
        statement: ast.stmt | None,
        target: ast.expr | ast.stmt | ast.alias,
        guards: Guards,
        at: Point | None = None,
    ) -> Binding:
        at = at or (end_of(statement) if statement else (target.lineno, target.end_col_offset or 0))
        binding = Binding(mangle(name, self.class_name), source, statement, target, guards, at)
        self.scope.bindings.setdefault(binding.name, []).append(binding)
        return binding

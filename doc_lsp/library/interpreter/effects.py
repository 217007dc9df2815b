"""The attributes that running some code adds to objects: by assignment, `setattr`, `globals()` and calls."""

import ast
import dataclasses
import enum
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from doc_lsp.library.interpreter import calls, classes, data, expressions, flow, hierarchy, transforms
from doc_lsp.library.interpreter.natives import SYS_MODULES, WRAPPED
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    Instance,
    Items,
    Mock,
    Module,
    Namespace,
    Native,
    Opaque,
    Partial,
    Pattern,
    Program,
    Table,
    Thunk,
    Value,
    Values,
    given,
    union,
)
from doc_lsp.python.scope import (
    Assignment,
    AttributeStore,
    Binding,
    Comprehension,
    FunctionNode,
    Step,
    end_of,
)

EVERY_LINE = range(1 << 31)
_SHALLOW = 3
_BASES = Opaque("the bases that a metaclass is given")
_DUNDER: Values = (Pattern("__", "__"),)
_PRIVATE: Values = (Pattern("_", ""),)
# Methods of containers and loggers, which keep or show an object without changing it.
_HARMLESS = frozenset(
    "add append count debug discard error extend format get index info insert pop remove setdefault "
    "union warn warning".split()
)
_INERT = frozenset(
    "all any bool callable dict enumerate frozenset getattr hasattr int isinstance issubclass iter len list "
    "max min next print range repr set sorted str sum tuple zip".split()
)
_ORDERING = "__lt__ __le__ __gt__ __ge__"
_DATACLASS = "__dataclass_fields__ __dataclass_params__ __slots__ __replace__ __getstate__ __setstate__"
_STANDARD_DECORATORS = {
    Native(functools.total_ordering): tuple(map(Constant, _ORDERING.split())),
    Native(dataclasses.dataclass): tuple(map(Constant, f"{_ORDERING} {_DATACLASS}".split())),
}


@dataclass(frozen=True, slots=True)
class Write:
    target: Value
    names: Values
    value: Thunk
    frame: Frame
    node: ast.expr
    statement: ast.stmt | None = None
    deliberate: bool = False
    """Made by a function that the traced code calls only for its effect."""
    guessed: bool = False
    """Assumed of a function that is handed the target, and that we cannot read."""

    def binding(self, name: str) -> Binding:
        return Binding(name, Assignment(None), self.statement, self.node, (), end_of(self.node))


def _calls_in(node: ast.AST) -> Iterator[ast.Call | Comprehension]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call | Comprehension):
            yield node
        if not isinstance(node, ast.Lambda | Comprehension):
            pending += ast.iter_child_nodes(node)


def _calling_steps(frame: Frame) -> list[tuple[Step, list[ast.Call | Comprehension]]]:
    """Return the steps with calls, less those of harmless builtins. Deciding whether each runs is costly."""

    def is_inert(node: ast.AST) -> bool:
        name = getattr(getattr(node, "func", None), "id", "")
        outer: Frame | None = frame
        while outer and name not in outer.scope.bindings and name not in outer.parameters:
            outer = outer.parent
        return name in _INERT and outer is None

    steps = (
        (step, [node for node in _calls_in(step.value) if not is_inert(node)]) for step in frame.scope.steps
    )
    return [(step, found) for step, found in steps if found]


class Trace:
    """This follows code from one module, into the functions that could change it or its classes."""

    def __init__(self, program: Program, root: Module) -> None:
        self.program = program
        self.root = root
        self.writes: list[Write] = []
        self._seen: set[object] = set()

    def run(self, frame: Frame, lines: range = EVERY_LINE) -> None:
        program, scope = self.program, frame.scope
        for store in scope.stores:
            if store.target.lineno in lines and flow.holds(program, frame, store.guards) is not False:
                self._store(store, frame)
        steps = program.memo.get(("calls", scope), lambda: _calling_steps(frame), None)
        for step, found in steps or ():
            runs = step.value.lineno in lines and flow.holds(program, frame, step.guards) is not False
            for node in found if runs else ():
                if isinstance(node, ast.Call):
                    discarded, before = step.discarded and node is step.value, len(self.writes)
                    self._call(node, frame, discarded)
                    if discarded and frame.depth == 0:
                        self._mark_deliberate(before)
                else:
                    self.run(program.inner_frame(node, frame))
        for binding in scope.definitions:
            made = binding.source
            assert isinstance(made, ast.ClassDef | FunctionNode)
            is_decorated = made.decorator_list and made.lineno in lines
            if is_decorated and flow.holds(program, frame, binding.guards) is not False:
                self._decorate(made, frame)

    def create(self, cls: Class) -> None:
        """Follow all that a class statement runs: its body, its metaclass and its bases' hooks."""
        program, body = self.program, classes.body(self.program, cls)
        self.run(body)
        self._decorate(cls.node, cls.frame)
        caller = dataclasses.replace(body, creating=cls)
        parts: list[Values] = [(Constant(cls.node.name),), (_BASES,), (Namespace(cls),)]
        keywords = (given(ANYTHING),) if any(k.arg != "metaclass" for k in cls.node.keywords) else ()

        def hook(owner: hierarchy.Ancestor, name: str, *positional: Values) -> None:
            if isinstance(owner, Class) and (members := classes.own_attribute(program, owner, name)):
                arguments = Arguments.of(*positional)._replace(spread=keywords)
                for function in program.values_of(members):
                    self._invoke(function, arguments, caller, self._site(cls))

        for meta in hierarchy.metaclasses(program, cls):
            before = len(self.writes)
            hook(meta, "__new__", (meta,), *parts)
            hook(meta, "__init__", (cls,), *parts)
            if isinstance(meta, Class) and classes.own_attribute(program, meta, "__prepare__"):
                self._write((cls,), ANYTHING, cls.frame, self._site(cls))
            if transforms.is_transforming(meta):
                self._keep_named(before)
                self._write((cls,), _PRIVATE, cls.frame, self._site(cls))
        for base in hierarchy.mro(program, cls)[1:]:
            hook(base, "__init_subclass__", (cls,))
        for name, bindings in body.scope.bindings.items():
            if isinstance(source := bindings[-1].source, Assignment) and isinstance(source.value, ast.Call):
                for value in program.evaluate(source.value, body):
                    for base in hierarchy.mro(program, value.cls) if isinstance(value, Instance) else ():
                        hook(base, "__set_name__", (value,), (cls,), (Constant(name),))

    def _mark_deliberate(self, start: int) -> None:
        later = self.writes[start:]
        self.writes[start:] = (dataclasses.replace(w, deliberate=w.frame.depth == 1) for w in later)

    def _site(self, cls: Class) -> ast.expr:
        return ast.copy_location(ast.Name(cls.node.name), cls.node)

    def _write(
        self, targets: Values, names: Values, frame: Frame, node: ast.expr, value: Thunk | None = None
    ) -> None:
        self.writes += (Write(target, names, value or given(ANYTHING), frame, node) for target in targets)

    def _store(self, store: AttributeStore, frame: Frame) -> None:
        target, source = store.target, store.source
        if not isinstance(source, Assignment):
            return
        owners = self.program.evaluate(target.value, frame)
        names: Values
        if isinstance(target, ast.Attribute):
            names = (Constant(target.attr),)
        else:
            owners = _behind(owners)
            names = self.program.evaluate(target.slice, frame) if owners else ()
        value = functools.partial(expressions.assigned, self.program, source, frame)
        self.writes += (Write(owner, names, value, frame, target, store.statement) for owner in owners)

    def _decorate(self, node: ast.ClassDef | FunctionNode, frame: Frame) -> None:
        plain = expressions.defined(node, frame)
        if ("decorated", plain) in self._seen:
            return
        self._seen.add(("decorated", plain))
        for decorator in node.decorator_list:
            before = len(self.writes)
            if isinstance(decorator, ast.Call):
                self._call(decorator, frame, discarded=False)
            for callee in self.program.evaluate(decorator, frame):
                self._invoke(callee, Arguments.of((plain,)), frame, decorator, isinstance(plain, Class))
            if isinstance(plain, Class) and transforms.is_transform(self.program, decorator, frame):
                self._keep_named(before)
                self._write((plain,), _DUNDER, frame, decorator)

    def _keep_named(self, start: int) -> None:
        """Drop those of the latest writes whose names are computed."""
        later = self.writes[start:]
        self.writes[start:] = (w for w in later if w.names == tuple(map(Constant, data.strings(w.names))))

    def _call(self, node: ast.Call, frame: Frame, discarded: bool) -> None:
        program = self.program
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        receivers = program.evaluate(node.func.value, frame) if isinstance(node.func, ast.Attribute) else ()
        if _all_data(receivers) or (method == "register" and WRAPPED in receivers):
            return
        arguments = expressions.arguments_of(program, node, frame)
        if owners := _behind(receivers):
            if method == "update":
                pairs = data.pairs_of(arguments.at(0)) if arguments.positional or arguments.spread else ()
                for names, values in (*pairs, *(((Constant(k),), v()) for k, v in arguments.keywords)):
                    self._write(owners, names, frame, node, given(values))
            elif method in ("setdefault", "__setitem__"):
                self._write(owners, arguments.at(0), frame, node, functools.partial(arguments.at, 1))
        elif method == "__setattr__":
            skipped = len(arguments.positional) - 2
            self._write(arguments.at(0) if skipped else receivers, arguments.at(skipped), frame, node)
        elif frame.creating and expressions.builds_class(node):
            # The metaclass must build the class from the bases and the namespace that it was given.
            passed = {argument() for argument in arguments.positional}
            if not {(_BASES,), (Namespace(frame.creating),)} <= passed:
                self._write((frame.creating,), ANYTHING, frame, node)
        elif not (frame.creating and method in ("__init__", "__init_subclass__") and _is_super(node.func)):
            for callee in program.evaluate(node.func, frame):
                if not (isinstance(callee, Opaque) and method in _HARMLESS):
                    self._invoke(callee, arguments, frame, node, discarded)

    def _invoke(
        self, callee: Value, arguments: Arguments, frame: Frame, node: ast.expr, discarded: bool = False
    ) -> None:
        if isinstance(callee, Native):
            self._native(callee, arguments, frame, node)
            return
        if isinstance(callee, Partial):
            for inner in callee.callees:
                self._invoke(inner, callee.completed(arguments), frame, node, discarded)
            return
        if isinstance(callee, Mock) or (isinstance(callee, Class | Function) and calls.is_standard(callee)):
            return
        thunks = (*arguments.positional, *dict(arguments.keywords).values(), *arguments.spread)
        passed = union(thunk() for thunk in thunks)
        receiver = callee.receiver if isinstance(callee, Function) else None
        exposed = self._exposed((*passed, receiver) if receiver else passed)
        if Constant(self.root.name) in passed and (discarded or not isinstance(callee, Opaque)):
            exposed += (self.root,)
        for function in self._functions(callee, arguments, frame):
            if isinstance(function, Function) and calls.is_readable(function) and calls.may_descend(frame):
                nearby = function.frame.module.package == self.root.package or discarded
                decorates = any(isinstance(value, Function) for value in passed)
                if exposed or ((nearby or decorates) and frame.depth < _SHALLOW):
                    self._follow(function, arguments, frame, node, passed)
            elif _may_change_arguments(function, for_effect=discarded):
                targets = (value for value in exposed if not _are_both_compiled(function, value))
                self.writes += (
                    Write(t, ANYTHING, given(ANYTHING), frame, node, guessed=True) for t in targets
                )

    def _follow(
        self, function: Function, arguments: Arguments, frame: Frame, node: ast.expr, passed: Values
    ) -> None:
        if (key := (function, passed, frame.creating)) in self._seen:
            return
        self._seen.add(key)
        inner = self.program.enter(function, arguments, frame)
        if "__all__" in inner.file.text_of(function.node):
            self._write((self.root,), (Constant("__all__"),), frame, node)
        self.run(inner)

    def _functions(self, callee: Value, arguments: Arguments, frame: Frame) -> Values:
        """Return the code that a call runs."""
        program = self.program
        if isinstance(callee, Class):
            instance = Instance(callee, arguments, frame.depth)
            makers = program.values_of(program.attribute(callee, "__new__"))
            bound = (dataclasses.replace(m, receiver=callee) for m in makers if isinstance(m, Function))
            return (*bound, *program.values_of(program.attribute(instance, "__init__")))
        if isinstance(callee, Instance):
            return program.values_of(program.attribute(callee, "__call__"))
        return (callee,)

    def _exposed(self, passed: Values) -> Values:
        """Return the modules and classes that a callee gets hold of."""
        inside = (data.elements((v,)) for v in passed if isinstance(v, Items))
        tables = (values for table in passed if isinstance(table, Table) for _, values in table.pairs)
        values = union([passed, *inside, *tables])
        return union([(v for v in values if isinstance(v, Class) or v is self.root), _behind(values)])

    def _native(self, callee: Native, arguments: Arguments, frame: Frame, node: ast.expr) -> None:
        target = callee.target
        if target is setattr:
            self._write(arguments.at(0), arguments.at(1), frame, node, functools.partial(arguments.at, 2))
        elif target is exec:
            spaces = union(_behind(argument()) for argument in arguments.positional[1:])
            owners = spaces if arguments.positional[1:] or not frame.owner else (frame.owner,)
            self._write(owners, ANYTHING, frame, node)
        elif target is enum.global_enum or getattr(target, "__name__", "") == "_convert_":
            self._write((frame.module,), ANYTHING, frame, node)
        elif callee in _STANDARD_DECORATORS and arguments.positional:
            self._write(arguments.at(0), _STANDARD_DECORATORS[callee], frame, node)


def _may_change_arguments(unread: Value, for_effect: bool) -> bool:
    if isinstance(unread, Function):
        # Compiled code that is called for its result, such as `view(cls)`, is taken to only read a class.
        return not calls.is_standard(unread) and (for_effect or not unread.frame.file.is_stub)
    return isinstance(unread, Opaque)


def _are_both_compiled(callee: Value, cls: Value) -> bool:
    """Return whether both are compiled. What one adds to the other is then in the binary, which we search."""
    return all(isinstance(value, Function | Class) and value.frame.file.is_stub for value in (callee, cls))


def _behind(values: Values) -> Values:
    """Return the objects whose attributes these dictionaries hold. `sys.modules` stands for itself."""
    tables = (value for value in values if isinstance(value, Namespace) or value == SYS_MODULES)
    return tuple(table.owner if isinstance(table, Namespace) else table for table in tables)


def _all_data(values: Values) -> bool:
    return bool(values) and all(isinstance(value, data.Data) for value in values)


def _is_super(method: ast.expr) -> bool:
    match method:
        case ast.Attribute(ast.Call(ast.Name("super"))):
            return True
    return False

"""The model as a whole: it joins the parts, and remembers their answers."""

import ast
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.library.interpreter import calls, classes, expressions, modules, natives, patches
from doc_lsp.library.interpreter.memo import Memo
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    Instance,
    Member,
    Members,
    Mock,
    Module,
    Native,
    Opaque,
    Property,
    Super,
    Value,
    Values,
    given,
    union,
)
from doc_lsp.python import stdlib
from doc_lsp.python.files import PythonFiles
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.scope import Binding, ScopeNode

_A_FUNCTION = Native(lambda: None)
_A_METHOD = Native(types.MethodType(lambda _: None, object))


@dataclass(eq=False, repr=False)
class Interpreter:
    """This implements `Program`."""

    disk: Disk
    finder: Finder
    conf: Config
    version: tuple[int, int]
    stdlib: Path
    files: PythonFiles
    companions: Callable[[], set[str]]
    _modules: dict[str, Value | None] = field(default_factory=dict)
    _frames: dict[tuple[object, object], Frame] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tracker = self.files.tracker
        self.memo = Memo(self.tracker)
        self.tracker.attach(self)

    def import_module(self, name: str) -> Value | None:
        if name not in self._modules:
            self._modules[name] = self._import(name)
        return self._modules[name]

    def _import(self, name: str) -> Value | None:
        conf = self.conf
        if conf.replaced_modules.covers(name):
            return Opaque(f"conf.py replaces '{name}'")
        if conf.autodoc_mock_imports.covers(name) and conf.autosummary_mock_imports.covers(name):
            return Mock(name)
        if live := stdlib.live_module(name):
            return Native(live)
        spec = self.finder.find(name)
        is_other = self.version != sys.version_info[:2]
        if spec is None and "." not in name and (is_other or stdlib.is_standard(name)):
            stub = stdlib.typeshed_stub(name, self.version)
            spec = ModuleSpec(name, stub=stub) if stub else None
        return Module(spec) if spec else None

    def module_frame(self, module: Module, *, stub: bool = False) -> Frame | None:
        path = module.spec.stub if stub else module.spec.source
        if path is None:
            return None
        file = self.files.get(path)
        if (module, stub) not in self._frames:
            self._frames[module, stub] = Frame(module, file, file.tree)
        return self._frames[module, stub]

    def inner_frame(self, node: ScopeNode, parent: Frame) -> Frame:
        if (node, parent) not in self._frames:
            self._frames[node, parent] = replace(parent, node=node, parent=parent, parameters={}, caller=None)
        return self._frames[node, parent]

    def evaluate(self, node: ast.expr, frame: Frame) -> Values:
        if isinstance(node, ast.Constant):
            return (Constant(node.value),)
        return self.memo.get((node, frame), lambda: expressions.evaluate(self, node, frame), ANYTHING)

    def values_of(self, members: Members) -> Values:
        if len(members) == 1 and isinstance(member := members[0], Member):
            return self._member_values(member)
        return union(self._member_values(m) if isinstance(m, Member) else (m,) for m in members)

    def _member_values(self, member: Member) -> Values:
        return self.memo.get(member, lambda: union([expressions.member_values(self, member)]), ANYTHING)

    def attribute(self, owner: Value, name: str, thorough: bool = False) -> Members:
        """Return the definitions of an attribute. An empty answer is proof only when `thorough`."""
        # A module that imports a name from itself, by whatever route, does not define it.
        on_cycle: Members = () if isinstance(owner, Module) else (COMPUTED,)
        return self.memo.get(
            (owner, name, thorough), lambda: self._attribute(owner, name, thorough), on_cycle
        )

    def _attribute(self, owner: Value, name: str, thorough: bool) -> Members:
        if thorough:
            if isinstance(owner, Module):
                return patches.patched(self, owner, name, modules.attribute(self, owner, name, True))
            return patches.patched(self, owner, name, self.attribute(owner, name))
        match owner:
            case Module():
                return modules.attribute(self, owner, name, False)
            case Class():
                return classes.class_attribute(self, owner, name)
            case Instance():
                return classes.instance_attribute(self, owner, name)
            case Super():
                return classes.super_attribute(self, owner, name)
            case Native():
                return natives.attribute(self, owner, name)
            case Mock():
                return (Member(name, owner, preset=given((owner,))),)
            case Property() if name in ("setter", "getter", "deleter", "fget"):
                return (Member(name, owner, preset=given(owner.getter if name == "fget" else (owner,))),)
            case Property():
                return natives.attribute(self, Native(property), name)
            case Function(node):
                # A wrapper made by a decorator takes over the attributes of what it wraps.
                is_wrapper = owner.frame.owner is None or getattr(node, "decorator_list", None)
                # A stub's `def` stands for any callable.
                is_wrapper = is_wrapper or owner.frame.file.is_stub
                found = natives.attribute(self, _A_METHOD if owner.receiver else _A_FUNCTION, name)
                return found or ((COMPUTED,) if is_wrapper else ())
            case Constant(tuple() as fields) if hasattr(fields, name):
                return (Member(name, owner, preset=given((Constant(getattr(fields, name)),))),)
            case Constant(value) if value not in (None, Ellipsis):
                return natives.attribute(self, Native(type(value)), name)
        return (owner if isinstance(owner, Opaque) else COMPUTED,)

    def entry(self, module: Module, name: str) -> Members:
        def compute() -> Members:
            return patches.patched(self, module, name, modules.attribute(self, module, name, True, False))

        return self.memo.get(("entry", module, name), compute, ())

    def imported(self, frame: Frame, binding: Binding, name: str, thorough: bool) -> tuple[Members, bool]:
        return modules.imported(self, frame, binding, name, thorough)

    def call(self, callee: Value, arguments: Arguments, caller: Frame) -> Values:
        return calls.call(self, callee, arguments, caller)

    def enter(self, function: Function, arguments: Arguments | None, caller: Frame) -> Frame:
        return calls.enter(self, function, arguments, caller)

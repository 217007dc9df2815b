"""The objects that the model reasons about.

None is changed once it is made. The commonest are not `frozen` only because that makes them slow to build.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from doc_lsp.config.conf import Config
from doc_lsp.dependencies import Tracker
from doc_lsp.disk import Disk
from doc_lsp.library.interpreter.memo import Memo
from doc_lsp.python.files import PythonFiles
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.scope import Assignment, Binder, Binding, FunctionNode, LexicalScope, ScopeNode
from doc_lsp.python.source import SourceFile

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Opaque:
    """Any object at all."""

    reason: str
    additive: bool = False
    """It comes from code that adds computed names, which is not taken to replace a name that we know."""


@dataclass(frozen=True, slots=True)
class Mock:
    """Something from a module that Sphinx replaces with a mock."""

    module: str


@dataclass(unsafe_hash=True, slots=True)
class Constant:
    value: object


@dataclass(frozen=True, slots=True)
class Pattern:
    """A string of which only the ends are known."""

    prefix: str
    suffix: str
    member_of: Module | Class | None = None
    """The object that has an attribute of this name, if it came from listing those."""


@dataclass(eq=False, slots=True)
class Items:
    """A list, tuple or set."""

    slots: tuple[Values, ...]
    exact: bool = True
    """Whether each slot is the item at that index. If not, the slots only cover every item."""


@dataclass(eq=False, slots=True)
class Table:
    """A dictionary: the possible keys and values of each pair."""

    pairs: tuple[tuple[Values, Values], ...]


@dataclass(frozen=True, slots=True)
class Native:
    """An object of the standard library in our own interpreter."""

    target: object = field(compare=False)
    identity: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "identity", id(self.target))


@dataclass(eq=False, slots=True)
class Module:
    spec: ModuleSpec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def package(self) -> str:
        """Return the top-level package."""
        return self.name.partition(".")[0]


@dataclass(unsafe_hash=True, slots=True)
class Class:
    node: ast.ClassDef
    frame: Frame
    """Where the class statement runs."""


@dataclass(unsafe_hash=True, slots=True)
class Function:
    node: FunctionNode | ast.Lambda
    frame: Frame
    receiver: Value | None = None
    wrapper: type | None = None
    """`classmethod` or `staticmethod`."""


@dataclass(frozen=True, slots=True)
class Partial:
    callees: Values
    arguments: Arguments

    def completed(self, more: Arguments) -> Arguments:
        own = self.arguments
        return Arguments(
            own.positional + more.positional, own.keywords + more.keywords, own.spread + more.spread
        )


@dataclass(frozen=True, slots=True)
class Property:
    getter: Values


@dataclass(eq=False, slots=True)
class Instance:
    cls: Class
    arguments: Arguments | None = None
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Namespace:
    """The dictionary behind an object's attributes: `globals()`, `vars(x)`."""

    owner: Value


@dataclass(frozen=True, slots=True)
class Super:
    cls: Class
    receiver: Value


Value = (
    Opaque | Mock | Constant | Pattern | Items | Table | Native | Module | Class | Function | Property
    | Instance | Namespace | Super | Partial
)  # fmt: skip
Values = tuple[Value, ...]
Thunk = Callable[[], Values]

COMPUTED = Opaque("its value is computed at run time")
ANYTHING: Values = (COMPUTED,)


class Arguments(NamedTuple):
    positional: tuple[Thunk, ...] = ()
    keywords: tuple[tuple[str, Thunk], ...] = ()
    spread: tuple[Thunk, ...] = ()
    """What `*` and `**` pass to parameters that we cannot tell."""

    @classmethod
    def of(cls, *positional: Values) -> Arguments:
        return cls(tuple(given(values) for values in positional))

    def at(self, index: int) -> Values:
        return self.positional[index]() if index < len(self.positional) else ANYTHING


@dataclass(eq=False, slots=True)
class HookCall:
    """One attribute access that falls to a `__getattr__`."""

    owner: Value
    name: str
    has_written: bool = False
    """Whether the code that has run so far may have added to a module."""

    def is_about(self, keys: Values) -> bool:
        """Return whether a key is the name, or is made of it. Only then is absence worth proving."""
        match keys:
            case [Constant(str(key))]:
                return self.name in key and not self.has_written
        return False


@dataclass(eq=False, slots=True)
class Frame:
    """One run of a module, class body, function or comprehension."""

    module: Module
    file: SourceFile
    node: ScopeNode
    parent: Frame | None = None
    parameters: dict[str, Thunk] = field(default_factory=dict)
    caller: Frame | None = None
    depth: int = 0
    creating: Class | None = None
    """The class that a metaclass is building in this run."""
    hook_call: HookCall | None = None
    """What a `__getattr__` is asked, in its run and in those of its helpers."""
    calls: Iterator[int] | None = None
    """Counts the frames below one outermost call, which all share it."""
    scope: LexicalScope = field(init=False)
    owner: Module | Class | None = field(init=False)
    """What this frame's names are attributes of."""

    def __post_init__(self) -> None:
        self.scope = self.file.scope(self.node)
        if isinstance(self.node, ast.ClassDef) and self.parent:
            self.owner = Class(self.node, self.parent)
        else:
            self.owner = self.module if isinstance(self.node, ast.Module) else None


@dataclass(unsafe_hash=True, slots=True)
class Member:
    """One definition of a name."""

    name: str
    owner: Value | None
    frame: Frame | None = None
    binding: Binding | None = None
    """Where it is written, if anywhere."""
    preset: Thunk | None = None
    """Its values, where they do not follow from the binding."""
    raw: Member | None = None
    """The member as its class holds it, before the descriptor protocol."""

    @property
    def source(self) -> Binder | None:
        return self.binding.source if self.binding else None

    @property
    def assigned(self) -> ast.expr | None:
        return self.source.value if isinstance(self.source, Assignment) else None

    @property
    def in_stub(self) -> bool:
        return self.frame is not None and self.frame.file.is_stub

    @property
    def comment(self) -> str | None:
        """Return what autodoc takes as the docstring of its assignment."""
        if self.frame and self.binding and isinstance(self.source, Assignment):
            return self.frame.file.comment(self.binding.statement)
        return None


Members = tuple[Member | Opaque, ...]


class Program(Protocol):
    """The questions that the parts of the model ask one another. `Interpreter` joins them up."""

    disk: Disk
    """For all but the text of Python files. Any change to what is read from here outdates every result."""
    finder: Finder
    conf: Config
    version: tuple[int, int]
    stdlib: Path
    memo: Memo
    files: PythonFiles
    tracker: Tracker

    def companions(self) -> set[str]:
        """Return the top-level packages that a build is likely to import, whatever name is asked for."""

    def import_module(self, name: str) -> Value | None: ...
    def module_frame(self, module: Module, *, stub: bool = False) -> Frame | None: ...
    def inner_frame(self, node: ScopeNode, parent: Frame) -> Frame: ...
    def evaluate(self, node: ast.expr, frame: Frame) -> Values: ...
    def values_of(self, members: Members) -> Values: ...
    def attribute(self, owner: Value, name: str, thorough: bool = False) -> Members: ...
    def entry(self, module: Module, name: str) -> Members:
        """Return what a module's own dictionary holds, which `__getattr__` has no part in."""

    def imported(self, frame: Frame, binding: Binding, name: str, thorough: bool) -> tuple[Members, bool]: ...
    def call(self, callee: Value, arguments: Arguments, caller: Frame) -> Values: ...
    def enter(self, function: Function, arguments: Arguments | None, caller: Frame) -> Frame: ...


def given(values: Values) -> Thunk:
    return lambda: values


def union(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    items = [item for group in groups for item in group]
    return tuple(dict.fromkeys(items) if len(items) > 1 else items)


def definite(members: Members) -> Member | None:
    """Return the likeliest definition, if any is known."""
    return next((member for member in members if isinstance(member, Member)), None)


def is_open_ended(answers: Values) -> bool:
    """Return whether a `__getattr__` gave these without our seeing that it knows the name."""
    known = any(isinstance(answer, Module | Class | Function) for answer in answers)
    return not known and any(isinstance(answer, Opaque) for answer in answers)

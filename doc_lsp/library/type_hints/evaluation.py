"""The names that are left of an annotation once Python has evaluated it, or has failed to."""

import ast
import builtins
import re
import typing
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from doc_lsp.library.interpreter import flow, hierarchy
from doc_lsp.library.interpreter.values import Class, Frame, Member, Members, Native, Opaque, Program
from doc_lsp.library.type_hints.class_names import class_name, standard_name
from doc_lsp.python.scope import END, Assignment, called_name, start_of
from doc_lsp.symbols import Location

_MAX_DEPTH = 20
_MAX_NAMES = 200
_NAMED_BY_CALL = ("TypeVar", "NewType")


class NameForm(Enum):
    CLASS = auto()
    TYPE_VARIABLE = auto()
    WRITTEN = auto()
    """Text that was never evaluated."""
    UNKNOWN = auto()
    UNDEFINED = auto()
    """It raises an error, as a name does that is imported under `TYPE_CHECKING`."""


class PrintedName(NamedTuple):
    name: str
    form: NameForm
    place: Location


@dataclass(frozen=True)
class Evaluation:
    """The way in which one annotation is read."""

    program: Program
    frame: Frame
    """Where the expression stands."""
    strings: Frame | None
    """The module in which strings are evaluated. With None they stay as they are."""
    is_deferred: bool = False
    """Whether the expression is read after the import, as a string is."""
    is_written: bool = False
    """Whether it is not evaluated at all."""
    origin: Location | None = None
    """What to mark, if the expression is in a string or in another file."""
    depth: int = 0

    def names(self, node: ast.expr) -> list[PrintedName]:
        found = list(dict.fromkeys(self._names(node))) if self.depth < _MAX_DEPTH else []
        return found[:_MAX_NAMES]

    def _names(self, node: ast.expr) -> Iterator[PrintedName]:
        match node:
            case ast.Constant(str(text)):
                yield from self._in_string(node, text)
            case ast.Name() | ast.Attribute():
                yield from self._of_name(node)
            case ast.Subscript(head, inner):
                yield from self._of_subscript(head, inner)
            case ast.BinOp(left, ast.BitOr(), right):
                yield from (*self._names(left), *self._names(right))
            case ast.Tuple(items) | ast.List(items):
                yield from (name for item in items for name in self._names(item))
            case ast.Constant():
                pass
            case _:
                yield PrintedName("", NameForm.UNKNOWN, self._place(node))

    def _place(self, node: ast.expr) -> Location:
        """Return where the last part of a name stands."""
        return self.origin or self.frame.file.location(node, called_name(node))

    def _in_string(self, node: ast.expr, text: str) -> Iterator[PrintedName]:
        """Yield the names in a string. Sphinx links one that is left unevaluated only if it is plain."""
        try:
            parsed = ast.parse(text.strip(), mode="eval").body
        except (SyntaxError, ValueError):
            return
        frame, is_written = self.strings or self.frame, self.strings is None
        for leaf in () if self.is_written else [parsed]:
            origin = self.origin or self.frame.file.location(node, "")
            inner = replace(self, frame=frame, is_deferred=True, is_written=is_written, origin=origin)
            for name in replace(inner, depth=self.depth + 1).names(leaf):
                yield name if self.origin else name._replace(place=self._within(node, text, name.name))

    def _within(self, node: ast.expr, text: str, name: str) -> Location:
        """Return where a string has a name, or else its first word."""
        words = re.findall(r"\w+", text)
        last = name.rpartition(".")[2]
        return self.frame.file.location(node, last if last in words else "".join(words[:1]))

    def _of_subscript(self, head: ast.expr, inner: ast.expr) -> Iterator[PrintedName]:
        outer = list(self._names(head))
        is_alias = isinstance(_assigned(self._members(head)), ast.Subscript | ast.BinOp)
        # The arguments take the places of an alias's type variables.
        yield from (name for name in outer if not (is_alias and name.form is NameForm.TYPE_VARIABLE))
        if self._cannot_subscript(head):
            yield PrintedName("", NameForm.UNDEFINED, self._place(head))
        if called_name(head) == "Annotated" and isinstance(inner, ast.Tuple):
            yield from self._names(inner.elts[0])
        elif called_name(head) != "Literal":
            names = self._names(inner)
            # Only the generics of `typing` make a link of a string that is not evaluated.
            is_quoted = self.strings is None and not self.is_written
            yield from (name for name in names if not (is_quoted and name.form is NameForm.WRITTEN))

    def _cannot_subscript(self, head: ast.expr) -> bool:
        program = self.program
        match program.values_of(self._members(head)):
            case [Class() as cls] if not cls.frame.file.is_stub and not cls.node.decorator_list:
                order = hierarchy.mro(program, cls)
                is_plain = not any(isinstance(base, Opaque) or _is_generic(base) for base in order)
                hooks = (program.attribute(cls, name) for name in ("__class_getitem__", "__getitem__"))
                return is_plain and not any(hooks)
        return False

    def _members(self, node: ast.expr) -> Members:
        match node:
            case _ if self.is_written:
                return ()
            case ast.Name(name):
                at = END if self.is_deferred else start_of(node)
                return flow.resolve(self.program, self.frame, name, at)
            case ast.Attribute(owner, name):
                values = self.program.values_of(self._members(owner))
                found = (self.program.attribute(value, name) for value in values)
                return tuple(member for members in found for member in members or [Opaque("")])
        return (Opaque(""),)

    def _of_name(self, node: ast.expr) -> Iterator[PrintedName]:
        text, place = ast.unparse(node), self._place(node)
        aliases = self.program.conf.autodoc_type_aliases
        if self.is_written:
            yield PrintedName(text, NameForm.WRITTEN, place)
        elif self.is_deferred and (not aliases.complete or any(_overlap(text, key) for key in aliases.known)):
            yield PrintedName(text, NameForm.UNKNOWN, place)
        elif not (members := self._members(node)):
            yield PrintedName(text, NameForm.UNDEFINED, place)
        else:
            # The standard library falls back on Python code only where its compiled modules are absent.
            members = members[:1] if _is_compiled(members[0]) else members
            choices = {tuple(self._of_member(member, text, place)) for member in members}
            yield from choices.pop() if len(choices) == 1 else [PrintedName(text, NameForm.UNKNOWN, place)]

    def _of_member(self, member: Member | Opaque, text: str, place: Location) -> Iterator[PrintedName]:
        unknown = PrintedName(text, NameForm.UNKNOWN, place)
        if isinstance(member, Opaque):
            yield unknown
            return
        frame, value = member.frame, member.assigned
        if frame and frame.module.package in ("typing", "typing_extensions"):
            return
        is_unpacked = isinstance(member.source, Assignment) and member.source.path
        if frame and value and not (member.in_stub or is_unpacked):
            match value:
                case ast.Call(_, [ast.Constant(str(given)), *_]) if called_name(value) in _NAMED_BY_CALL:
                    form = NameForm.TYPE_VARIABLE if called_name(value) == "TypeVar" else NameForm.CLASS
                    yield PrintedName(f"{frame.module.name}.{given}", form, place)
                    return
                case ast.Name() | ast.Attribute() | ast.Subscript() | ast.BinOp() | ast.Constant():
                    is_near = self.origin is None and frame.file is self.frame.file
                    inner = replace(self, frame=frame, is_deferred=False, origin=None if is_near else place)
                    yield from replace(inner, depth=self.depth + 1).names(value)
                    return
        match self.program.values_of((member,)):
            case [Class() as cls] if name := class_name(self.program, cls):
                yield PrintedName(name, NameForm.CLASS, place)
            case [Native(type() as live)] if getattr(builtins, live.__name__, None) is live:
                # Its link is never dead, but two attributes of its name make it ambiguous.
                yield PrintedName(live.__name__, NameForm.CLASS, place)
            case [Native(target)] if getattr(target, "__module__", "") in (typing.__name__, "builtins"):
                pass
            case [Native(type() as live)] if name := standard_name(f"{live.__module__}.{live.__qualname__}"):
                yield PrintedName(name, NameForm.CLASS, place)
            case _:
                yield unknown


def has_type_parameters(node: ast.AST) -> bool:
    return bool(getattr(node, "type_params", None))


def _is_generic(base: hierarchy.Ancestor) -> bool:
    return isinstance(base, Class) and has_type_parameters(base.node)


def _is_compiled(member: Member | Opaque) -> bool:
    return isinstance(member, Member) and isinstance(member.owner, Native)


def _assigned(members: Members) -> ast.expr | None:
    return next((member.assigned for member in members if isinstance(member, Member)), None)


def _overlap(name: str, other: str) -> bool:
    """Return whether two dotted names start with the same word, under which Sphinx keeps an alias."""
    return name.partition(".")[0] == other.partition(".")[0]

"""The little that is needed of every name on a page: its object, its kind, and whether it is deprecated."""

import ast
import inspect
import re
from collections.abc import Hashable
from dataclasses import dataclass

from doc_lsp.library import deprecation, describe
from doc_lsp.library.interpreter import natives
from doc_lsp.library.interpreter.values import Class, Frame, Function, Member, Module, Native, Program, Value
from doc_lsp.library.queries import Definition
from doc_lsp.python.scope import Binding
from doc_lsp.symbols import Kind, Symbol

_NOTICE = re.compile(r"^\.\. (?:version-)?deprecated::.*(?:\n(?: .*)?$)*", re.MULTILINE)
_ONLY_A_PART = re.compile(r"\b(?:parameter|argument|keyword|kwarg|option|passing)s?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ObjectIdentity:
    key: Hashable
    """Plain data, equal for all the names of one object: re-exported, assigned or inherited."""
    kind: Kind
    deprecated: bool = False


def identify(program: Program, found: Definition) -> ObjectIdentity:
    member, kind = found.member, describe.kind_of(program, found)
    if isinstance(member, Symbol):
        return ObjectIdentity(member.name, kind)
    member = _aliased(member)
    value = describe.written_subject(program, member)
    return ObjectIdentity(_key(program, member, value) or found.route.path, kind, _is_deprecated(value))


def _aliased(member: Member) -> Member:
    """Return the definition behind `alias = name`. Its value may be the wrapper of a decorator."""
    written = member.raw or member
    if not (isinstance(name := written.assigned, ast.Name) and written.frame and written.binding):
        return member
    match written.frame.scope.bindings.get(name.id):
        case [Binding(source=ast.FunctionDef() | ast.AsyncFunctionDef()) as binding]:
            return Member(name.id, written.owner, written.frame, binding)
    return member


def _key(program: Program, member: Member, value: Value | None) -> Hashable:
    match value:
        case Class() if _may_be_specialised(member):
            pass
        case Module():
            return value.name
        # What a factory returns is a new object each time, though it is written once.
        case Class(node, frame) | Function(node, frame) if frame.caller is None:
            return _place(frame, node)
        case Native(target) if callable(target) or inspect.ismodule(target):
            return _native_key(program, target)
    return (
        (*_place(member.frame, member.binding.target), member.name)
        if member.frame and member.binding
        else None
    )


def _place(frame: Frame, node: ast.expr | ast.stmt | ast.alias) -> tuple[Hashable, ...]:
    frame.file.read_all()
    return frame.file.path, node.lineno, node.col_offset


def _native_key(program: Program, target: object) -> Hashable:
    name = getattr(target, "__qualname__", None) or getattr(target, "__name__", None)
    home = getattr(getattr(target, "__objclass__", target), "__module__", None)
    if name and home != natives.__name__:
        return str(name) if inspect.ismodule(target) else (str(home), str(name), None)
    # We made it ourselves, so nothing but this process can tell it from others of its name.
    program.tracker.spoil()
    return id(target)


def _may_be_specialised(member: Member) -> bool:
    """Return whether it may be like `int8 = integer[Bits8]`, which a stub often says in several steps."""
    return isinstance(member.assigned, ast.Subscript) or (member.in_stub and member.assigned is not None)


def _is_deprecated(value: Value | None) -> bool:
    if (definition := deprecation.written(value)) is None:
        return False
    node, frame = definition
    if deprecation.decorator_of(node, frame):
        return True
    notices = _NOTICE.findall(ast.get_docstring(node) or "")
    return any(not _ONLY_A_PART.search(notice) for notice in notices)

"""The little that is needed of every name on a page: its object, its kind, and whether it is deprecated."""

import ast
import inspect
import re
from collections.abc import Hashable
from dataclasses import dataclass

from doc_lsp.library import deprecation, describe
from doc_lsp.library.interpreter.values import Class, Function, Member, Module, Native, Program, Value
from doc_lsp.library.queries import Definition
from doc_lsp.symbols import Kind, Symbol

_NOTICE = re.compile(r"^\.\. (?:version-)?deprecated::.*(?:\n(?: .*)?$)*", re.MULTILINE)
_ONLY_A_PART = re.compile(r"\b(?:parameter|argument|keyword|kwarg|option|passing)s?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ObjectIdentity:
    key: Hashable
    """Equal for all the names of one object: re-exported, assigned or inherited."""
    kind: Kind
    deprecated: bool = False


def identify(program: Program, found: Definition) -> ObjectIdentity:
    member, kind = found.member, describe.kind_of(program, found)
    if isinstance(member, Symbol):
        return ObjectIdentity(member.name, kind)
    value = describe.written_subject(program, member)
    return ObjectIdentity(_key(member, value) or found.route.path, kind, _is_deprecated(value))


def _key(member: Member, value: Value | None) -> Hashable:
    match value:
        case Class() if _may_be_specialised(member):
            pass
        case Module():
            return value.name
        # What a factory returns is a new object each time, though it is written once.
        case Class(node, frame) | Function(node, frame) if frame.caller is None:
            return node
        case Native(target) if callable(target) or inspect.ismodule(target):
            return value
    return (member.binding.target, member.name) if member.binding else None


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

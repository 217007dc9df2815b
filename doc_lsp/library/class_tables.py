"""The member tables that Sphinx's class template would generate."""

import ast
import enum
from collections.abc import Iterator
from dataclasses import dataclass

from doc_lsp.library import describe
from doc_lsp.library.declarations import summarises_inherited
from doc_lsp.library.interpreter import classes, data, hierarchy, natives
from doc_lsp.library.interpreter.values import (
    Class,
    Function,
    Instance,
    Member,
    Opaque,
    Program,
    Property,
    definite,
)
from doc_lsp.library.members import member_names
from doc_lsp.library.queries import Definition, Route
from doc_lsp.python.scope import FunctionNode, called_name
from doc_lsp.symbols import Kind

METHODS, ATTRIBUTES = "Methods", "Attributes"
RUBRICS = {Kind.METHOD: METHODS, Kind.PROPERTY: ATTRIBUTES, Kind.ATTRIBUTE: ATTRIBUTES}


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    rubric: str | None
    """None where only running the code could tell which table it belongs to, if any."""
    inherited: bool


def class_rows(program: Program, cls: Class) -> list[Row]:
    """Return the public members and `__init__`, in Sphinx's order."""
    names = [name for name in member_names(program, cls) if name == "__init__" or not name.startswith("_")]
    # `dir` of a class leaves out what its metaclass defines.
    metaclasses = hierarchy.metaclasses(program, cls)
    found = ((name, definite(program.attribute(cls, name, True))) for name in names)
    members = {name: m for name, m in found if m and (name == "__init__" or m.owner not in metaclasses)}
    members = {name: member for name, member in members.items() if not _is_bare_field(member)}
    first = data.strings(classes.slots(program, cls))
    if classes.fields_are_attributes(program, cls) and not hierarchy.inherits(program, cls, tuple):
        first += classes.body(program, cls).scope.annotations
    if is_enum := hierarchy.inherits(program, cls, enum.Enum):
        first = [name for name in classes.body(program, cls).scope.bindings if name != "__init__"]
    rows = {
        name: Row(name, _rubric(program, cls, members[name]), members[name].owner != cls)
        for name in (*first, *sorted(members))
        # An enumeration's `dir` shows little of what it inherits.
        if name in members and not (is_enum and members[name].owner != cls)
    }
    for member in _declared(program, cls):
        if not member.name.startswith("_") and (member.owner == cls or summarises_inherited(program)):
            sure = member.binding is not None and not member.binding.guards
            rows.setdefault(member.name, Row(member.name, ATTRIBUTES if sure else None, member.owner != cls))
    return list(rows.values())


def _is_bare_field(member: Member) -> bool:
    """Return whether it is a `field()` without a default, which `dataclass` removes from the class."""
    call = member.assigned
    is_bare = isinstance(call, ast.Call) and all(keyword.arg != "default" for keyword in call.keywords)
    return is_bare and called_name(call) == "field"


def _declared(program: Program, cls: Class) -> Iterator[Member]:
    for ancestor in hierarchy.written_ancestors(program, cls):
        if not ancestor.frame.file.is_stub:
            body = classes.body(program, ancestor)
            yield from (Member(name, ancestor, body, own[0]) for name, own in body.scope.annotations.items())
            for name in body.file.instance_attributes(ancestor.node):
                yield from (m for m in classes.stored(program, ancestor, name) if m.comment is not None)


def _rubric(program: Program, cls: Class, member: Member) -> str | None:
    binding, raw = member.binding, member.raw or member
    if binding and (binding.guards or member.in_stub):
        return None
    values = [value for value in program.values_of((raw,)) if value != natives.WRAPPED]
    kind = describe.kind_of(program, Definition(Route((member.name,)), member, cls))
    if isinstance(member.source, FunctionNode):
        plain = all(isinstance(value, Function | Property) for value in values)
        return RUBRICS.get(kind) if plain or kind is Kind.PROPERTY else None
    # A call that we cannot follow may return a function, and a descriptor may pass for one.
    unclear = any(isinstance(value, Opaque) or _wraps(program, value) for value in values)
    return None if unclear and not _is_slot_or_field(program, member) else RUBRICS.get(kind)


def _wraps(program: Program, value: object) -> bool:
    return isinstance(value, Instance) and all(program.attribute(value, n) for n in ("__get__", "__call__"))


def _is_slot_or_field(program: Program, member: Member) -> bool:
    binding, value = member.binding, member.assigned
    is_declared = binding and isinstance(binding.statement, ast.AnnAssign) and value is None
    if is_declared or (binding and binding.name == "__slots__"):
        return True
    frame = member.frame
    makers = program.evaluate(value.func, frame) if isinstance(value, ast.Call) and frame else ()
    return bool(makers) and natives.DATA_MAKERS.issuperset(makers)

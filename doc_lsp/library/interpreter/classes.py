"""The attributes of classes and of their instances."""

import ast
import dataclasses
import enum
import re
from collections.abc import Sequence
from functools import partial
from typing import Generic

from doc_lsp.library.interpreter import (
    data,
    enums,
    expressions,
    flow,
    hierarchy,
    other_versions,
    stubs,
    transforms,
)
from doc_lsp.library.interpreter.hierarchy import Ancestor
from doc_lsp.library.interpreter.values import (
    ANYTHING,
    COMPUTED,
    Arguments,
    Class,
    Constant,
    Frame,
    Function,
    HookCall,
    Instance,
    Member,
    Members,
    Native,
    Opaque,
    Program,
    Property,
    Super,
    Table,
    Value,
    Values,
    definite,
    given,
    is_open_ended,
    union,
)
from doc_lsp.python.scope import Assignment, AttributeStore, Binding, Deletion, end_of, mangle

# Set by the interpreter, in some version of Python or for some kinds of class.
_IMPLICIT = frozenset(
    "__module__ __dict__ __weakref__ __annotations__ __orig_bases__ __parameters__ __firstlineno__ "
    "__static_attributes__ __type_params__ __match_args__ __final__ __orig_class__ __protocol_attrs__".split()
)
_OWN_CLASS = r"(?:self\.__class__|type\(self\))"
_ADDS_ATTRIBUTES = ("setattr", "__dict__", "vars(", "__getattribute__")
# The groups are empty where the name is computed.
_WRITE_TO_OWN_CLASS = re.compile(
    rf"""setattr\(\s*{_OWN_CLASS},\s*(?:["'](\w+)["']\s*,)?|{_OWN_CLASS}\.(\w+) *=(?!=)"""
)


def body(program: Program, cls: Class) -> Frame:
    return program.inner_frame(cls.node, cls.frame)


def slots(program: Program, cls: Class) -> Values:
    declared = program.values_of(flow.bound(program, body(program, cls), "__slots__")[0])
    return union((value,) if isinstance(value, Constant) else data.elements((value,)) for value in declared)


def slot_docstring(program: Program, cls: Class, name: str) -> str:
    """Return what a dictionary in `__slots__`, the class's own or the one it inherits, says of a slot."""
    tables = (v for v in program.values_of(program.attribute(cls, "__slots__")) if isinstance(v, Table))
    texts = union(data.item(table, (Constant(name),)) for table in tables)
    is_computed = any(not isinstance(text, Constant) for text in texts)
    return next(iter(data.strings(texts)), "As given in `__slots__`." if is_computed else "")


def has_field_slots(cls: Class) -> bool:
    """Return whether a decorator such as `dataclass` is told to make a slot of each field."""
    calls = (decorator for decorator in cls.node.decorator_list if isinstance(decorator, ast.Call))
    given = (keyword.value for call in calls for keyword in call.keywords if keyword.arg == "slots")
    return any(not isinstance(value, ast.Constant) or value.value for value in given)


def fields_are_attributes(program: Program, cls: Class) -> bool:
    """Return whether a bare annotation in the class body makes a descriptor."""
    return (
        has_field_slots(cls)
        or hierarchy.NAMED_TUPLE in hierarchy.mro(program, cls)[:2]
        or transforms.is_transformed(program, cls)
    )


def own_attribute(program: Program, cls: Ancestor, name: str) -> Members:
    """Return what the class's own body defines."""
    if isinstance(cls, Opaque):
        return (cls,)
    if isinstance(cls, Native):
        is_own = name in vars(cls.target)
        return (Member(name, cls, preset=given((Native(vars(cls.target)[name]),))),) if is_own else ()
    frame = body(program, cls)
    if found := flow.bound(program, frame, name)[0]:
        return () if _is_deleted(cls, name) else found
    if name in frame.scope.annotations and fields_are_attributes(program, cls):
        return (Member(name, cls, frame, frame.scope.annotations[name][0]),)
    if "__slots__" in frame.scope.bindings:
        names = slots(program, cls)
        if name in (mangle(slot, cls.node.name) for slot in data.strings(names)):
            written = frame.scope.annotations.get(name) or frame.scope.bindings["__slots__"]
            return (Member(name, cls, frame, written[0], given(ANYTHING)),)
        if any(not isinstance(slot, Constant) for slot in names):
            return (Opaque(f"the __slots__ of {cls.node.name} are computed"),)
    return ()


def _is_deleted(cls: Class, name: str) -> bool:
    for store in cls.frame.scope.stores:
        match store:
            case AttributeStore(ast.Attribute(ast.Name(id=owner), attr), Deletion(), guards=()):
                if (owner, attr) == (cls.node.name, name):
                    return True
    return False


def _inherited(program: Program, order: Sequence[Ancestor], name: str) -> Members:
    found: Members = ()
    for ancestor in order:
        found += (own := own_attribute(program, ancestor, name))
        if (member := definite(own)) and not (member.binding and member.binding.guards):
            break
    return found


def _unlisted(program: Program, order: Sequence[Ancestor], name: str) -> Members:
    """Return why a name that no class body defines may exist all the same."""
    for ancestor in order:
        if isinstance(ancestor, Native):
            if name in hierarchy.added_by(ancestor) or name in _IMPLICIT:
                return (Member(name, ancestor, preset=given(ANYTHING)),)
            if found := other_versions.added(program, ancestor.target, name):
                return found
        elif isinstance(ancestor, Class):
            file = ancestor.frame.file
            if not file.is_whole(ancestor.node):
                return (Opaque(f"{file.path.name} could not be parsed in full"),)
            if name in vars(Generic) and getattr(ancestor.node, "type_params", None):
                return (Member(name, ancestor, preset=given(ANYTHING)),)
            if file.is_stub and (doubt := stubs.undeclared(program, body(program, ancestor), name)):
                return doubt
    return ()


def class_attribute(program: Program, cls: Class, name: str) -> Members:
    order = hierarchy.mro(program, cls)
    # Some standard descriptors, such as `Enum.name`, exist on instances alone.
    visible = [base for base in order if not isinstance(base, Native) or hasattr(base.target, name)]
    if found := _inherited(program, visible, name):
        return accessed(program, found, None, cls)
    metaclasses = hierarchy.metaclasses(program, cls)
    if found := _inherited(program, metaclasses, name):
        return accessed(program, found, cls, cls)
    unlisted = _unlisted(program, [*order, *metaclasses], name) or _from_instances(program, order, name)
    hooked = [meta for meta in metaclasses if name.startswith("_") or not transforms.is_transforming(meta)]
    return unlisted or _answered(program, hooked, cls, cls, name)


def _from_instances(program: Program, order: Sequence[Ancestor], name: str) -> Members:
    """Return a doubt if a method adds to its instance's class, since importing may have made an instance."""

    def written(cls: Class) -> list[str]:
        file = cls.frame.file
        text = file.text_of(cls.node) if file.findall(_WRITE_TO_OWN_CLASS.pattern) else ""
        return ["".join(match) for match in _WRITE_TO_OWN_CLASS.findall(text)]

    for cls in (ancestor for ancestor in order if isinstance(ancestor, Class)):
        if {"", name} & set(program.memo.get(("from instances", cls), partial(written, cls), None) or ()):
            return (Opaque(f"instances of {cls.node.name} add attributes to their class", additive=True),)
    return ()


def instance_attribute(program: Program, instance: Instance, name: str) -> Members:
    cls = instance.cls
    order = hierarchy.mro(program, cls)
    classes = [ancestor for ancestor in order if isinstance(ancestor, Class)]
    found = union(_assigned(program, instance, ancestor, name) for ancestor in classes)
    found += accessed(program, _inherited(program, order, name), instance, cls)
    if found := found or _unlisted(program, order, name) or _answered(program, order, instance, cls, name):
        return found
    if name.startswith("_"):
        return (Opaque(f"instances of {cls.node.name} gain private attributes at run time"),)
    for ancestor in classes:
        file, node = ancestor.frame.file, ancestor.node
        text = "" if file.is_stub else file.text_of(node)
        is_named = name in text and re.search(rf"\b{re.escape(name)}\b", text)
        if file.is_stub or is_named or any(word in text for word in _ADDS_ATTRIBUTES):
            return (Opaque(f"instances of {node.name} gain attributes at run time"),)
    return ()


def super_attribute(program: Program, proxy: Super, name: str) -> Members:
    found = _inherited(program, hierarchy.mro(program, proxy.cls)[1:], name)
    return accessed(program, found, proxy.receiver, proxy.cls) or (COMPUTED,)


def stored(program: Program, cls: Class, name: str) -> list[Member]:
    """Return the assignments to `self.name` in the class's own `__init__`."""
    frame = body(program, cls)
    stores = frame.file.instance_attributes(cls.node).get(name, ())
    bindings = (Binding(name, s.source, s.statement, s.target, s.guards, end_of(s.target)) for s in stores)
    return [Member(name, cls, frame, binding, given(ANYTHING)) for binding in bindings]


def _assigned(program: Program, instance: Instance, cls: Class, name: str) -> Members:
    members, frame = stored(program, cls, name), body(program, cls)

    def values(source: Assignment) -> Values:
        initialiser = definite(program.attribute(instance.cls, "__init__"))
        node = initialiser.source if initialiser else None
        # Any other assignment to an attribute of that name may have replaced the value.
        only = len(frame.file.findall(rf"\.{re.escape(name)}\b *(?::[^=\n]+|[-+|])?=(?!=)")) == 1
        if not (only and initialiser and initialiser.owner == cls and isinstance(node, ast.FunctionDef)):
            return ANYTHING
        caller = dataclasses.replace(frame, depth=instance.depth)
        inner = program.enter(Function(node, frame, instance), instance.arguments, caller)
        return expressions.assigned(program, source, inner)

    return tuple(
        dataclasses.replace(member, preset=partial(values, member.source))
        for member in members
        if isinstance(member.source, Assignment)
    )


def _answered(program: Program, order: Sequence[Ancestor], receiver: Value, cls: Class, name: str) -> Members:
    """Return what a `__getattr__` or `__getattribute__` in one of these classes makes of a name."""
    classes = [ancestor for ancestor in order if isinstance(ancestor, Class)]
    hooks = _inherited(program, classes, "__getattr__") + _inherited(program, classes, "__getattribute__")
    functions = program.values_of(accessed(program, hooks, receiver, cls))
    caller = dataclasses.replace(cls.frame, hook_call=HookCall(receiver, name))
    answers = union(program.call(hook, Arguments.of((Constant(name),)), caller) for hook in functions)
    if is_open_ended(answers):
        return (Opaque(f"a __getattr__ answers for {cls.node.name}"),)
    return (Member(name, receiver, preset=given(answers)),) if answers else ()


def accessed(program: Program, members: Members, instance: Value | None, cls: Class) -> Members:
    """Return the members as attribute access gives them, after the descriptor protocol."""

    def values(member: Member) -> Values:
        plain = program.values_of((member,))
        if _is_enum_member(program, member):
            return (Instance(cls),)
        return union(_get(program, value, instance, cls) for value in plain)

    return tuple(
        Member(member.name, member.owner, member.frame, member.binding, partial(values, member), member)
        if isinstance(member, Member)
        else member
        for member in members
    )


def _is_enum_member(program: Program, member: Member) -> bool:
    in_enum = isinstance(member.owner, Class) and hierarchy.inherits(program, member.owner, enum.Enum)
    is_assigned = isinstance(member.source, Assignment) and not member.preset
    return is_assigned and in_enum and not enums.is_reserved(member.name)


def _get(program: Program, value: Value, instance: Value | None, cls: Class) -> Values:
    match value:
        case Function(wrapper=None, receiver=None) if instance:
            return (dataclasses.replace(value, receiver=instance),)
        case Function(receiver=None) if value.wrapper is classmethod:
            return (dataclasses.replace(value, receiver=cls),)
        case Property() if instance:
            return ANYTHING
        case Instance() if getters := program.values_of(program.attribute(value, "__get__")):
            arguments = Arguments.of((instance or Constant(None),), (cls,))
            return union(program.call(getter, arguments, cls.frame) for getter in getters) or ANYTHING
        case Instance() | Constant() if any(
            isinstance(m, Class) for m in hierarchy.metaclasses(program, cls)
        ):
            # A metaclass may swap a declared field for an object of its own.
            return (value, *ANYTHING)
    return (value,)

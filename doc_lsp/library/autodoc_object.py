"""What autodoc and autosummary would observe of an object, were they to import it."""

import ast
import enum
import inspect
import typing
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from doc_lsp.library import declarations, describe
from doc_lsp.library.interpreter import classes, data, hierarchy, natives
from doc_lsp.library.interpreter.values import (
    Class,
    Frame,
    Function,
    Instance,
    Member,
    Mock,
    Module,
    Native,
    Opaque,
    Partial,
    Program,
    Property,
    Value,
    definite,
)
from doc_lsp.library.members import member_names
from doc_lsp.library.queries import Definition, Route
from doc_lsp.python.scope import Binding, FunctionNode, LexicalScope, called_name, mangle
from doc_lsp.symbols import Kind

# Decorators that leave an object's docstring and `__module__` as they are written.
_TRANSPARENT = frozenset(
    "property setter getter deleter cached_property staticmethod classmethod abstractmethod overload "
    "final override cache lru_cache contextmanager asynccontextmanager dataclass total_ordering unique "
    "runtime_checkable singledispatch singledispatchmethod define frozen mutable".split()
)
_TYPE_MAKERS = ("TypeVar", "NewType")


class DocstringPlace(typing.NamedTuple):
    """Where a docstring is written, in terms that outlive an edit of its file."""

    path: Path
    names: tuple[str, ...]
    """The name of its object within that file."""


class ObjectDocstring(typing.NamedTuple):
    text: str
    place: DocstringPlace | None
    """None for text that is compiled, or that we make up."""
    vague: bool = False
    """Whether running the code may change it."""


@dataclass(frozen=True, slots=True)
class AutodocObject:
    name: str
    kind: Kind
    docstring: str = ""
    value: Value | None = None
    """The module, class, function or property that it is."""
    home: str = ""
    """Its `__module__`."""
    canonical: str = ""
    """For a class, the full name under which it is defined."""
    inherited_from: str = ""
    borrowed: bool = False
    """Whether it has only a base's text, which counts as a docstring but is not shown."""
    uncounted: bool = False
    """Whether it shows a base's comment, which does not count as a docstring."""
    noted: bool = False
    """Whether its owner's own source gives it a doc comment."""
    declared: bool = False
    """Whether the source only announces it, with an annotation or in `__init__`."""
    vague: bool = False
    """Whether running the code may give it another docstring or home."""
    opaque: bool = False
    """Whether running the code may give it another kind, too."""
    adopted: frozenset[str] = frozenset()
    """For a class, the inherited names that autodoc may take for its own."""
    place: DocstringPlace | None = None
    source: Path | None = None
    """The file that defines it."""

    @property
    def shown_docstring(self) -> ObjectDocstring:
        return ObjectDocstring("" if self.borrowed else self.docstring, self.place, self.vague)

    @property
    def is_alias(self) -> bool:
        """Return whether it is a second name for a class, which autodoc shows as an attribute."""
        return isinstance(self.value, Class | Native) and self._class_name not in ("", self.name)

    @property
    def _class_name(self) -> str:
        return self.canonical.rpartition(".")[2]


def of_member(program: Program, owner: Value, name: str) -> AutodocObject | None:
    """Return a member, or None if the owner lacks it on import and autodoc would not add it."""
    stored = mangle(name, owner.node.name) if isinstance(owner, Class) else name
    members = program.attribute(owner, stored)
    member = definite(members)
    if member and isinstance(owner, Class) and not _is_listed(program, owner, member):
        member = None
    if member:
        return of_found(program, Definition(Route((name,)), member, owner))
    if noted := next(filter(declarations.is_noted, declarations.declarations(program, owner, stored)), None):
        obj = of_found(program, Definition(Route((name,)), noted, owner))
        # Autodoc learns of `self.size: int` only once it has shown some other attribute of that module.
        is_seen = noted.comment is not None or isinstance(noted.binding and noted.binding.target, ast.Name)
        return replace(obj, declared=True, uncounted=False, opaque=not is_seen)
    kind = Kind.ATTRIBUTE if isinstance(owner, Class) else Kind.DATA
    is_doubtful = any(isinstance(other, Opaque) for other in members) or _is_patched_in(program, owner, name)
    return AutodocObject(name, kind, vague=True, opaque=True) if is_doubtful else None


def _is_patched_in(program: Program, owner: Value, name: str) -> bool:
    """Return whether only code outside the owner's body assigns it."""
    return name not in member_names(program, owner, traced=False) and name in member_names(program, owner)


def _is_listed(program: Program, cls: Class, member: Member) -> bool:
    """Return whether `dir` lists it. That leaves out a metaclass's names and an enumeration's machinery."""
    if member.owner in hierarchy.mro(program, cls):
        return member.owner != Native(enum.Enum)
    return member.owner not in hierarchy.metaclasses(program, cls)


def of_found(program: Program, found: Definition) -> AutodocObject:
    member, owner, name = found.member, found.parent, found.route.path[-1]
    kind = describe.kind_of(program, found)
    if not isinstance(member, Member):
        return AutodocObject(name, kind, member.docstring, vague=True)
    if kind is Kind.MODULE and isinstance(owner, Class):
        obj = AutodocObject(name, Kind.ATTRIBUTE, vague=True)
    elif is_generic_alias(program, member):
        obj = AutodocObject(name, Kind.ATTRIBUTE if isinstance(owner, Class) else Kind.DATA)
    else:
        obj = _of_value(
            program, found, member, AutodocObject(name, kind, value=describe.subject(program, member))
        )
    frame = _defining_frame(obj.value) or member.frame
    obj = replace(obj, source=frame.file.path if frame else None)
    # A stub file tells how a compiled member is used, not what it is.
    if (member.in_stub and not isinstance(obj.value, Class | Module)) or _is_rebound(member):
        obj = replace(obj, vague=True, opaque=True)
    if isinstance(owner, Class) and member.owner != owner:
        obj = replace(obj, inherited_from=hierarchy.name_of(member.owner))
    if isinstance(owner, Class) and obj.kind is Kind.ATTRIBUTE and not obj.docstring:
        obj = replace(obj, docstring=classes.slot_docstring(program, owner, name))
    notes = _assignments(program, owner, member.name) if owner else ()
    note = next((note for note in notes if note.comment is not None), None)
    return _with_comment(program, obj, note, is_own=note.owner == owner) if note else obj


def _with_comment(program: Program, obj: AutodocObject, note: Member, is_own: bool) -> AutodocObject:
    """Return an object with its doc comment. Only an attribute shows that of a base."""
    comment, counts = note.comment or "", is_own or program.conf.autodoc_inherit_docstrings is not False
    if not is_own and obj.kind is not Kind.ATTRIBUTE:
        return replace(obj, docstring=comment, borrowed=True) if counts and not obj.docstring else obj
    obj = replace(obj, docstring=comment, place=_place(note.frame, note.name, in_class=True), borrowed=False)
    return replace(obj, noted=is_own, uncounted=not counts, vague=False)


def is_generic_alias(program: Program, member: Member) -> bool:
    """Return whether it is assigned a type with arguments, which autodoc takes for data and not a class."""
    if not (isinstance(alias := member.assigned, ast.Subscript) and member.frame) or member.in_stub:
        return False
    heads = program.evaluate(alias.value, member.frame)
    return bool(heads) and all(_takes_arguments(program, head) for head in heads)


def _takes_arguments(program: Program, head: Value) -> bool:
    if isinstance(head, Class):
        hook = definite(program.attribute(head, "__class_getitem__"))
        return hook is not None and isinstance(hook.owner, Native)
    is_typing = isinstance(head, Native) and type(head.target).__module__ == typing.__name__
    return is_typing or (isinstance(head, Native) and hasattr(head.target, "__class_getitem__"))


def _defining_frame(value: Value | None) -> Frame | None:
    match value:
        case Class(_, frame) | Function(_, frame) | Property(getter=[Function(_, frame), *_]):
            return frame
    return None


def _place(frame: Frame | None, *names: str, in_class: bool = False) -> DocstringPlace | None:
    """Return the place of what a body defines. With `in_class`, a method's body stands for its class."""
    if frame is None or frame.file.is_stub:
        return None
    path = frame.file.path
    frame = frame.parent if in_class and isinstance(frame.node, FunctionNode) else frame
    while frame:
        if isinstance(frame.node, ast.ClassDef | FunctionNode):
            names = (frame.node.name, *names)
        frame = frame.parent
    return DocstringPlace(path, names)


def _is_rebound(member: Member) -> bool:
    """Return whether a condition decides if a name is a class or a function."""
    bindings = member.frame.scope.bindings.get(member.name, ()) if member.frame else ()
    has = (any(isinstance(b.source, kind) for b in bindings) for kind in (ast.ClassDef, FunctionNode))
    return all(has) and any(binding.guards for binding in bindings)


def _of_value(program: Program, found: Definition, member: Member, obj: AutodocObject) -> AutodocObject:
    match obj.value:
        case Module() as module:
            frame = program.module_frame(module)
            is_compiled = frame is None and not module.spec.is_namespace
            vague = is_compiled or bool(frame and "__doc__" in frame.scope.bindings)
            text = describe.docstring(frame)
            return replace(obj, docstring=text, home=module.name, vague=vague, place=_place(frame))
        case Class() as cls:
            return _of_class(program, cls, obj)
        case Function() as function:
            return _of_function(program, found, function, obj)
        case Property() if _is_given_text(member.assigned):
            return replace(obj, docstring="As given to `property`.")
        case Property(getter=[Function() as getter, *_]):
            return _of_function(program, found, getter, obj)
        case Native(target) if obj.kind not in (Kind.DATA, Kind.ATTRIBUTE) or not member.binding:
            home = getattr(target, "__module__", None) or ""
            if home == natives.__name__ and member.frame:
                # We made it, in place of a call such as `namedtuple(...)`.
                home = member.frame.module.name
            canonical = f"{home}.{target.__qualname__}" if isinstance(target, type) else ""
            is_data = obj.kind in (Kind.DATA, Kind.ATTRIBUTE) and not inspect.isdatadescriptor(target)
            text = "" if is_data else inspect.getdoc(target) or ""
            return replace(obj, docstring=text, home=home, canonical=canonical)
    return _of_variable(program, member, obj)


def _is_given_text(call: ast.expr | None) -> bool:
    return isinstance(call, ast.Call) and (len(call.args) > 3 or any(k.arg == "doc" for k in call.keywords))


def _adopted(program: Program, cls: Class) -> Iterator[str]:
    """Yield the inherited names that pass for the class's own: slots, fields, and what a metaclass copies."""
    order = hierarchy.mro(program, cls)
    bases = [base for base in order if isinstance(base, Class)]
    is_typed_dict = any(isinstance(base, Native) and typing.is_typeddict(base.target) for base in order)
    if bases[1:] and (is_typed_dict or classes.fields_are_attributes(program, cls)):
        # A field that has a slot in a base gets no second one.
        holders = (base for base in bases if not (classes.has_field_slots(base) and _is_dataclass(cls)))
        yield from (name for base in holders for name in classes.body(program, base).scope.annotations)
    if holder := next((b for b in bases if "__slots__" in classes.body(program, b).scope.bindings), None):
        yield from data.strings(classes.slots(program, holder))
    for meta in hierarchy.metaclasses(program, cls):
        for method in meta.node.body if isinstance(meta, Class) else ():
            if isinstance(method, ast.FunctionDef) and method.name in ("__new__", "__init__"):
                yield from _set_in(tuple(method.body))


@lru_cache(maxsize=64)
def _set_in(body: tuple[ast.stmt, ...]) -> frozenset[str]:
    """Return the names in `cls.name = ...`, `names["name"] = ...` and `names.update(name=...)`."""
    names: set[str] = set()
    for node in (node for statement in body for node in ast.walk(statement)):
        match node:
            case ast.Attribute(_, name, ast.Store()) | ast.Subscript(_, ast.Constant(str(name)), ast.Store()):
                names.add(name)
            case ast.Call(ast.Attribute(_, "update"), _, keywords):
                names.update(keyword.arg for keyword in keywords if keyword.arg)
    return frozenset(names)


def _of_class(program: Program, cls: Class, obj: AutodocObject) -> AutodocObject:
    order = hierarchy.mro(program, cls)[:-1]
    texts = (_class_docstring(program, ancestor) for ancestor in order)
    docstring = next(filter(None, texts), "")
    if not docstring and _is_dataclass(cls):
        docstring = f"{cls.node.name}()"
    home = _claimed_home(cls.node) or cls.frame.module.name
    vague = may_change(cls) or any(isinstance(ancestor, Opaque) for ancestor in order)
    borrowed, adopted = not _class_docstring(program, cls), frozenset(_adopted(program, cls))
    obj = replace(obj, borrowed=borrowed, adopted=adopted, place=_place(cls.frame, cls.node.name))
    return replace(obj, docstring=docstring, home=home, canonical=canonical_name(cls), vague=vague)


def canonical_name(cls: Class) -> str:
    """Return the full name under which a class is defined."""
    names, frame = [cls.node.name], cls.frame
    while isinstance(frame.node, ast.ClassDef) and frame.parent:
        names.insert(0, frame.node.name)
        frame = frame.parent
    if not isinstance(frame.node, ast.Module):
        names.insert(0, "<locals>")
    return ".".join([_claimed_home(cls.node) or cls.frame.module.name, *names])


def _is_dataclass(cls: Class) -> bool:
    return any("dataclass" in ast.unparse(decorator) for decorator in cls.node.decorator_list)


def _claimed_home(cls: ast.ClassDef) -> str:
    """Return the `__module__` that a class gives itself, in its body or by a decorator like `set_module`."""
    for node in (*cls.decorator_list, *cls.body):
        match node:
            case ast.Call(_, [ast.Constant(str(home))]) if called_name(node).endswith("set_module"):
                return home
            case ast.Assign([ast.Name("__module__")], ast.Constant(str(home))):
                return home
    return ""


def _class_docstring(program: Program, cls: hierarchy.Ancestor) -> str:
    if isinstance(cls, Class):
        return describe.docstring(classes.body(program, cls))
    return cls.target.__doc__ or "" if isinstance(cls, Native) else ""


def _of_function(
    program: Program, found: Definition, function: Function, obj: AutodocObject
) -> AutodocObject:
    node, owner = function.node, found.parent
    docstring = ast.get_docstring(node) if isinstance(node, FunctionNode) else ""
    vague, place = may_change(function), _place(function.frame, getattr(node, "name", ""))
    if not docstring and isinstance(owner, Class) and program.conf.autodoc_inherit_docstrings is not False:
        inherited = describe.describe(program, found).docstring
        docstring = inherited or (getattr(object, obj.name, None) and f"As in object.{obj.name}.")
        place = next(_inherited_places(program, owner, obj.name), None) if inherited else None
        is_renamed = getattr(node, "name", "") != obj.name
        vague = vague or is_renamed or any(map(_hides_docstrings, hierarchy.mro(program, owner)))
    return replace(obj, docstring=docstring or "", home=function.frame.module.name, vague=vague, place=place)


def _inherited_places(program: Program, cls: Class, name: str) -> Iterator[DocstringPlace | None]:
    """Yield the places of the docstrings that a method or property has in a class's ancestors."""
    for base in hierarchy.mro(program, cls):
        member = definite(classes.own_attribute(program, base, name))
        match member and describe.written_subject(program, member):
            case Function(node, frame) | Property(getter=[Function(node, frame), *_]):
                if isinstance(node, FunctionNode) and ast.get_docstring(node):
                    yield _place(frame, node.name)


def _hides_docstrings(base: hierarchy.Ancestor) -> bool:
    return isinstance(base, Opaque) or (isinstance(base, Class) and base.frame.file.is_stub)


def may_change(value: Class | Function) -> bool:
    """Return whether running the code may give it another docstring, signature or home."""
    file = value.frame.file
    if file.is_stub or not isinstance(value.frame.node, ast.Module | ast.ClassDef):
        return True
    if not _TRANSPARENT.issuperset(map(called_name, getattr(value.node, "decorator_list", ()))):
        return True
    scope, name = value.frame.scope, getattr(value.node, "name", "")
    targets = (s.target for s in scope.stores if getattr(s.target, "attr", "") in ("__doc__", "__module__"))
    return any(_may_stand_for(scope, target.value, name) for target in targets)


def _may_stand_for(scope: LexicalScope, owner: ast.expr, name: str) -> bool:
    """Return whether an expression may be the function or class of a name, and not just its neighbour."""
    parts = ast.unparse(owner).split(".")

    def is_other(binding: Binding) -> bool:
        match binding.statement:
            case ast.Assign(_, ast.Call() as call):
                return called_name(call).lower() == "namedtuple"
        return isinstance(binding.source, ast.ClassDef | FunctionNode)

    bindings = scope.bindings.get(parts[0])
    return name in parts or not (bindings and all(map(is_other, bindings)))


def _of_variable(program: Program, member: Member, obj: AutodocObject) -> AutodocObject:
    binding, written = member.binding, member.assigned
    if isinstance(written, ast.Call) and called_name(written) in _TYPE_MAKERS and member.frame:
        # Autodoc takes these for classes only where a comment documents them.
        return obj if member.comment is None else replace(obj, kind=Kind.CLASS, value=None)
    if isinstance(written, ast.BinOp) and isinstance(written.op, ast.BitOr):
        # A union of types, or of flags, is neither a class nor a function.
        return obj
    if isinstance(member.owner, Class) and binding:
        if hierarchy.NAMED_TUPLE in hierarchy.mro(program, member.owner)[:2]:
            return replace(obj, docstring="A field of a named tuple.")
        is_field = isinstance(written, ast.Call) and called_name(written) == "field"
        if binding.name == "__slots__" or is_field or hierarchy.inherits(program, member.owner, enum.Enum):
            return obj
    if written is None and binding and isinstance(binding.statement, ast.AnnAssign):
        return replace(obj, opaque=member.in_stub, vague=member.in_stub)
    values = program.values_of((member.raw or member,))
    opaque = any(_may_be_callable(program, value) for value in values if value != natives.WRAPPED)
    return replace(obj, vague=opaque, opaque=opaque)


def _may_be_callable(program: Program, value: Value) -> bool:
    if isinstance(value, Instance):
        return bool(program.attribute(value.cls, "__get__") or value.cls.frame.file.findall("__doc__"))
    return isinstance(value, Opaque | Partial | Mock)


def _assignments(program: Program, owner: Value, name: str) -> Iterator[Member]:
    if isinstance(owner, Module) and (frame := program.module_frame(owner)):
        yield from (Member(name, owner, frame, binding) for binding in frame.scope.bindings.get(name, ()))
    yield from declarations.declarations(program, owner, name)

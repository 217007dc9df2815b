"""From a definition to what a reader wants to know: its kind, signature, docstring and place."""

import ast
import contextlib
import inspect
from collections.abc import Iterator
from dataclasses import replace

from doc_lsp.library import declarations, deprecation, signatures
from doc_lsp.library.interpreter import classes, expressions, hierarchy
from doc_lsp.library.interpreter.values import (
    Class,
    Frame,
    Function,
    Instance,
    Member,
    Module,
    Native,
    Program,
    Property,
    Value,
    definite,
)
from doc_lsp.library.queries import Definition
from doc_lsp.python import stdlib
from doc_lsp.python.finder import ModuleSpec
from doc_lsp.python.scope import Assignment, FunctionNode, called_name
from doc_lsp.symbols import Kind, Location, Symbol


def subject(program: Program, member: Member) -> Value | None:
    """Return the module, class, function or property that a member is, or is an alias of."""
    member = member.raw or member
    if member.frame and isinstance(source := member.source, ast.ClassDef | FunctionNode):
        plain = expressions.defined(source, member.frame)
        if isinstance(plain, Class) or not (isinstance(member.owner, Class) and source.decorator_list):
            return _first_overload(plain, member)
        values = program.values_of((member,))
        if any(isinstance(value, Instance) and "property" in value.cls.node.name.lower() for value in values):
            return Property((plain,))
        return next((v for v in values if isinstance(v, Property)), _first_overload(plain, member))
    values = program.values_of((member,))
    return next((v for v in values if isinstance(v, Module | Class | Function | Property | Native)), None)


def written_subject(program: Program, member: Member) -> Value | None:
    """Return the subject, but a property with its getter as written, before other decorators wrap it."""
    value, member = subject(program, member), member.raw or member
    if isinstance(value, Property) and member.frame and isinstance(member.source, FunctionNode):
        for binding in reversed(member.frame.scope.bindings.get(member.name, [])):
            node = binding.source
            if isinstance(node, FunctionNode) and "property" in map(called_name, node.decorator_list):
                return Property((Function(node, member.frame),))
    return value


def _first_overload(plain: Class | Function, member: Member) -> Class | Function:
    """Return the first overload in a stub, which has no implementation. The first is the commonest use."""
    first = plain.frame.scope.bindings[member.name][0].source if plain.frame.file.is_stub else None
    if isinstance(first, FunctionNode) and isinstance(plain, Function):
        return Function(first, plain.frame)
    return plain


def kind_of(program: Program, found: Definition) -> Kind:
    if isinstance(found.member, Symbol):
        return found.member.kind
    in_class = not (found.parent is None or isinstance(found.parent, Module) or _is_live_module(found.parent))
    value = subject(program, found.member)
    target = value.target if isinstance(value, Native) else None
    if isinstance(value, Module) or inspect.ismodule(target):
        return Kind.MODULE
    if isinstance(value, Class):
        return Kind.EXCEPTION if hierarchy.inherits(program, value, BaseException) else Kind.CLASS
    if isinstance(target, type):
        return Kind.EXCEPTION if issubclass(target, BaseException) else Kind.CLASS
    if isinstance(value, Property) or isinstance(target, property):
        return Kind.PROPERTY
    if isinstance(value, Function) or inspect.isroutine(target):
        return Kind.METHOD if in_class else Kind.FUNCTION
    return Kind.ATTRIBUTE if in_class else Kind.DATA


def _is_live_module(value: Value) -> bool:
    return isinstance(value, Native) and inspect.ismodule(value.target)


def describe(program: Program, found: Definition) -> Symbol:
    member = found.member
    if isinstance(member, Symbol):
        return member
    symbol = Symbol(".".join(found.route.path), kind_of(program, found))
    symbol = _described(program, member, symbol, found.route.path[-1])
    symbol = replace(
        symbol, deprecation=deprecation.deprecation_of(program, written_subject(program, member))
    )
    cls = found.parent.cls if isinstance(found.parent, Instance) else found.parent
    if isinstance(cls, Class):
        if member.owner != cls and isinstance(member.owner, Class | Native):
            symbol = replace(symbol, inherited_from=_full_name(member.owner))
        if not symbol.docstring:
            inherited = filter(None, _inherited_docs(program, cls, member.name, symbol))
            symbol = replace(symbol, docstring=next(inherited, ""))
    return symbol


def _described(program: Program, member: Member, symbol: Symbol, name: str) -> Symbol:
    written = _variable(member, symbol, name)
    match written_subject(program, member):
        case Module() as module:
            frame = program.module_frame(module) or program.module_frame(module, stub=True)
            start, signature = Location(frame.file.path) if frame else None, f"module {module.name}"
            return replace(symbol, signature=signature, docstring=docstring(frame), location=start)
        case Class() as cls:
            described = _class(program, cls, symbol, name)
        case Function() as function:
            described = _function(function, symbol, name)
        case Property(getter=[Function() as getter, *_]):
            described = _function(getter, symbol, name)
            signature = signatures.variable(name, getattr(getter.node, "returns", None), None)
            described = replace(described, signature=f"@property\n{signature}")
        case Native(target) if not (member.binding and symbol.kind in (Kind.DATA, Kind.ATTRIBUTE)):
            described = _native(program, target, member, symbol, name)
        case _:
            return written
    text, location = written.docstring or described.docstring, described.location or written.location
    return replace(described, docstring=text, location=location)


def _variable(member: Member, symbol: Symbol, name: str) -> Symbol:
    if not (member.frame and member.binding):
        return replace(symbol, signature=name)
    file, binding = member.frame.file, member.binding
    symbol = replace(symbol, signature=name, location=file.location(binding.target, name))
    if not isinstance(binding.source, Assignment):
        return symbol
    statements = [other.statement for other in (binding, *member.frame.scope.declarations(member.name))]
    annotation = next((s.annotation for s in statements if isinstance(s, ast.AnnAssign)), None)
    value = binding.source.value if isinstance(binding.target, ast.Name) and not binding.source.path else None
    shown = value if getattr(binding.target, "id", "") == name else None
    comment = next(filter(None, map(file.comment, statements)), "")
    return replace(symbol, signature=signatures.variable(name, annotation, shown), docstring=comment)


def _function(function: Function, symbol: Symbol, name: str) -> Symbol:
    node = function.node
    decorators = {ast.unparse(decorator) for decorator in getattr(node, "decorator_list", ())}
    is_static = "staticmethod" in decorators or function.wrapper is staticmethod
    bound = function.receiver is not None or (symbol.kind is Kind.METHOD and not is_static)
    marks = "".join(f"@{mark}\n" for mark in sorted(decorators & {"staticmethod", "classmethod"}))
    head = f"{'async ' if isinstance(node, ast.AsyncFunctionDef) else ''}def {name}"
    parameters, returns = signatures.parameters(node, bound), getattr(node, "returns", None)
    signature = signatures.declaration(head, parameters, returns)
    if isinstance(node, ast.Lambda):
        return replace(symbol, signature=signature)
    location, text = function.frame.file.location(node, node.name), ast.get_docstring(node) or ""
    return replace(symbol, signature=marks + signature, docstring=text, location=location)


def _class(program: Program, cls: Class, symbol: Symbol, name: str) -> Symbol:
    ancestors = hierarchy.written_ancestors(program, cls)
    makers = (classes.own_attribute(program, a, m) for a in ancestors for m in ("__init__", "__new__"))
    maker = next((subject(program, member) for member in map(definite, makers) if member), None)
    node = maker.node if isinstance(maker, Function) else None
    signature = f"class {name}"
    if node:
        signature = signatures.declaration(signature, signatures.parameters(node, bound=True))
    texts = [docstring(classes.body(program, ancestor)) for ancestor in ancestors]
    if isinstance(node, FunctionNode):
        texts.insert(1, ast.get_docstring(node) or "")
    location = cls.frame.file.location(cls.node, cls.node.name)
    return replace(symbol, signature=signature, docstring=next(filter(None, texts), ""), location=location)


def docstring(frame: Frame | None) -> str:
    """Return a module's or class's docstring. One built in `__doc__` is read as its literal pieces."""
    if frame is None or not isinstance(frame.node, ast.Module | ast.ClassDef):
        return ""
    text = ast.get_docstring(frame.node, clean=False) or ""
    for binding in frame.scope.bindings.get("__doc__", ()):
        if isinstance(binding.source, Assignment) and binding.source.value:
            text = "".join(_pieces(binding.source.value, text))
    return inspect.cleandoc(text)


def _pieces(node: ast.expr, earlier: str) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Name("__doc__"):
            yield earlier
        case ast.BinOp(left, op, right):
            yield from _pieces(left, earlier)
            yield from _pieces(right, earlier) if isinstance(op, ast.Add) else ()
        case ast.Call(ast.Attribute(template, "format")):
            yield from (piece.replace("{{", "{").replace("}}", "}") for piece in _pieces(template, earlier))


def _inherited_docs(program: Program, cls: Class, name: str, symbol: Symbol) -> Iterator[str]:
    members = [definite(classes.own_attribute(program, base, name)) for base in hierarchy.mro(program, cls)]
    for member in (*members, *declarations.declarations(program, cls, name)):
        if member and member.owner != Native(object):
            yield _described(program, member, symbol, name).docstring


def _full_name(cls: Class | Native) -> str:
    module = cls.frame.module.name if isinstance(cls, Class) else cls.target.__module__
    return f"{module}.{hierarchy.name_of(cls)}".removeprefix("builtins.")


def _native(program: Program, target: object, member: Member, symbol: Symbol, name: str) -> Symbol:
    is_data = symbol.kind in (Kind.DATA, Kind.ATTRIBUTE) and not inspect.isdatadescriptor(target)
    keyword = {Kind.MODULE: "module ", Kind.CLASS: "class ", Kind.EXCEPTION: "class "}.get(symbol.kind, "")
    signature = f"def {name}(...)" if inspect.isroutine(target) else keyword + name
    with contextlib.suppress(TypeError, ValueError):
        if callable(target):
            texts = [str(p) for p in inspect.signature(target).parameters.values() if p.name != "self"]
            signature = signatures.declaration(f"{keyword or 'def '}{name}", texts)
    text = "" if is_data else inspect.getdoc(target) or ""
    location = None if member.binding else _in_typeshed(program, member)
    return replace(symbol, signature=signature, docstring=text, location=location)


def _in_typeshed(program: Program, member: Member) -> Location | None:
    owner = member.owner.target if isinstance(member.owner, Native) else None
    module = owner.__name__ if inspect.ismodule(owner) else getattr(owner, "__module__", member.name)
    stub = stdlib.typeshed_stub(module, program.version)
    frame = program.module_frame(Module(ModuleSpec(module, stub=stub)), stub=True)
    location = Location(stub) if stub else None
    for name in (owner.__name__, member.name) if isinstance(owner, type) else (member.name,):
        bindings = (frame.scope.bindings.get(name) or frame.scope.annotations.get(name)) if frame else None
        if not (frame and bindings):
            break
        location, node = frame.file.location(bindings[0].target, name), bindings[0].source
        frame = program.inner_frame(node, frame) if isinstance(node, ast.ClassDef) else None
    return location

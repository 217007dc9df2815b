"""Why autodoc may make nothing of an object that it finds."""

import ast

from doc_lsp.library.interpreter import modules
from doc_lsp.library.interpreter.values import (
    Class,
    Constant,
    Frame,
    Function,
    Items,
    Member,
    Module,
    Program,
    Property,
    Table,
    Value,
)
from doc_lsp.library.queries import Definition
from doc_lsp.python.scope import Assignment, FunctionNode, Import, called_name

_PROPERTY_MARKS = ("property", "cached_property", "setter", "deleter")


def is_uncallable(program: Program, found: Definition) -> bool:
    """Return whether an object is surely a property, a module or plain data."""
    member, owner = found.member, found.parent
    if not isinstance(member, Member) or member.in_stub or not isinstance(owner, Module | Class):
        return False
    if not _is_candidate(member):
        return False
    # Only a candidate pays for the search for code that replaces it.
    return all(
        (values := program.values_of(program.attribute(owner, member.name, thorough)))
        and all(_is_plain(program, value) for value in values)
        for thorough in (False, True)
    )


def _is_candidate(member: Member) -> bool:
    """Return whether its statement suggests so. Following every decorator and call would be slow."""
    if isinstance(member.source, FunctionNode):
        marks = set(map(called_name, member.source.decorator_list))
        return not marks.isdisjoint(_PROPERTY_MARKS) and "classmethod" not in marks
    return not isinstance(member.assigned, ast.Call) or called_name(member.assigned) == "property"


def _is_plain(program: Program, value: Value) -> bool:
    if isinstance(value, Module):
        frame = program.module_frame(value)
        # A function that is named after its module may take that module's place.
        is_replaced = program.attribute(value, value.name.rpartition(".")[2])
        return frame is not None and not is_replaced and not frame.file.findall(r"sys\.modules")
    return isinstance(value, Property | Items | Table) or (
        isinstance(value, Constant) and value.value is not None
    )


def invalid_exports(program: Program, module: Module) -> int | None:
    """Return the line of an `__all__` that is no list or tuple of strings."""
    frame = program.module_frame(module)
    match frame.scope.bindings.get("__all__", ()) if frame else ():
        case [binding] if frame and not binding.guards:
            match binding.source:
                case Assignment(ast.Set() | ast.Dict() | ast.Constant(str()) as value, ()):
                    return _line_of(frame, value)
                case Assignment(ast.List(items) | ast.Tuple(items), ()):
                    for item in (item for item in items if isinstance(item, ast.Name)):
                        if all(isinstance(v, Class | Function) for v in program.evaluate(item, frame)):
                            return _line_of(frame, item)
    return None


def _line_of(frame: Frame, node: ast.expr) -> int:
    frame.file.read_all()
    return node.lineno


def unbound_exports(program: Program, module: Module) -> list[str]:
    """Return the names in `__all__` that the module does not bind, if that is told without reading others."""
    frame = program.module_frame(module)
    if frame is None or frame.scope.stars or "__getattr__" in frame.scope.bindings:
        return []
    match frame.scope.bindings.get("__all__", ()):
        case [binding] if not binding.guards and not frame.file.findall(r"__all__\.remove"):
            listed = modules.exports(program, module)
            names = listed[0] if listed and not listed[1] else ()
            return sorted(name for name in names if not frame.scope.declarations(name))
    return []


def assigns(program: Program, package: Module, name: str) -> bool:
    """Return whether a package binds a name by any statement but an unconditional import."""
    frame = program.module_frame(package)
    bindings = frame.scope.bindings.get(name, ()) if frame else ()
    return any(binding.guards or not isinstance(binding.source, Import) for binding in bindings)


def only_imports(program: Program, module: Module) -> bool:
    """Return whether a module has no public definition, and no code that may adopt what it imports."""
    frame = program.module_frame(module)
    if frame is None or frame.file.findall("__all__|__module__|__getattr__"):
        return False
    is_handed = any(
        isinstance(node, ast.Name) and node.id in ("__name__", "globals", "locals", "vars")
        for step in frame.scope.steps
        for node in (
            ast.walk(step.value) if step.discarded and called_name(step.value) != "addHandler" else ()
        )
    )
    return not is_handed and all(binding.name.startswith("_") for binding in frame.scope.definitions)

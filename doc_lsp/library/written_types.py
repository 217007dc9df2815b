"""The names that autoapi links in a signature. It follows imports in the source, and evaluates nothing."""

import ast
from collections.abc import Iterator

from doc_lsp.library.def_statements import DefStatement, full_name
from doc_lsp.library.queries import Dotted
from doc_lsp.library.type_hints.evaluation import NameForm, PrintedName, has_type_parameters
from doc_lsp.library.type_hints.shown import Part, TypeLink
from doc_lsp.python import stdlib
from doc_lsp.python.scope import FunctionNode, Import, called_name
from doc_lsp.python.source import SourceFile


def written_links(file: SourceFile, module: Dotted, names: Dotted, shows_bases: bool) -> Iterator[TypeLink]:
    """Yield the links of a function or class, given its name within its file."""
    if (statement := _find(file, module, names)) is None:
        return
    if isinstance(statement.node, ast.ClassDef):
        for base in statement.node.bases if shows_bases else ():
            yield from (TypeLink(Part.OBJECT_ROLE, name) for name in _names(statement, base, base))
        statement = _find(file, module, (*names, "__init__"))
    if statement and isinstance(statement.node, FunctionNode):
        for annotation in _annotations(statement.node, is_method=statement.owner is not None):
            yield from (TypeLink(Part.SIGNATURE, name) for name in _names(statement, annotation, annotation))


def _find(file: SourceFile, module: Dotted, names: Dotted) -> DefStatement | None:
    found: DefStatement | None = None
    for name in names:
        nodes = (
            n for n in (found.node if found else file.tree).body if isinstance(n, FunctionNode | ast.ClassDef)
        )
        node = next(
            (n for n in nodes if n.name == name and "overload" not in map(called_name, n.decorator_list)),
            None,
        )
        if node is None or has_type_parameters(node):
            return None
        found = DefStatement(node, file, module, found)
    return found


def _annotations(node: FunctionNode, is_method: bool) -> list[ast.expr]:
    arguments = [each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
    is_bound = is_method and "staticmethod" not in map(called_name, node.decorator_list)
    shown = [each.annotation for each in arguments[is_bound:]]
    return list(filter(None, (*shown, None if node.name == "__init__" else node.returns)))


def _names(statement: DefStatement, node: ast.expr, origin: ast.expr) -> Iterator[PrintedName]:
    """Yield the names in an annotation. `origin` is what holds the node in the file: itself, or a string."""
    match node:
        case ast.Name() | ast.Attribute():
            name = _printed(statement, node)
            place = statement.file.location(origin, called_name(node))
            yield PrintedName(name or "", NameForm.WRITTEN if name else NameForm.UNKNOWN, place)
        case ast.Constant(str(text)) if all(map(str.isidentifier, text.split("."))) and text != "None":
            yield from _names(statement, _as_expression(text), origin)
        case ast.Subscript(head) if called_name(head) in ("Literal", "Annotated"):
            pass
        case ast.Subscript() | ast.BinOp() | ast.Tuple() | ast.List():
            for part in (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)):
                yield from _names(statement, part, part)


def _as_expression(name: str) -> ast.expr:
    owner, _, last = name.rpartition(".")
    return ast.Attribute(_as_expression(owner), last) if owner else ast.Name(last)


def _printed(statement: DefStatement, node: ast.expr) -> str | None:
    """Return a name with its import spelled out, and without the prefix of `typing` or of its own module."""
    first = ast.unparse(node).partition(".")[0]
    bindings = statement.file.scope(statement.file.tree).bindings.get(first, ())
    if not any(isinstance(binding.source, Import) for binding in bindings):
        return first if bindings or stdlib.is_builtin(first) else None
    name = full_name(statement, node)
    return name and name.removeprefix("typing.").removeprefix(f"{'.'.join(statement.module)}.")

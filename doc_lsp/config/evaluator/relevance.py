"""Which statements the settings depend on. Only those are worth reading further files for."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

# A change to the search path or to the file's own namespace can matter to any setting.
_ALWAYS = ("sys", "site", "globals", "locals", "vars", "exec", "setattr")


def relevant_statements(tree: ast.Module, wanted: Iterable[str]) -> set[ast.stmt]:
    """Return the statements that may change the wanted names, or decide whether those that do are run."""
    writers: dict[str, list[ast.stmt]] = defaultdict(list)
    parents: dict[ast.stmt, ast.stmt | None] = {}
    for statement, parent in _statements(tree, None):
        parents[statement] = parent
        for name in _written(statement):
            # Working out a version number can take a whole package, and it decides next to nothing.
            if "version" not in name.lower() and name != "release":
                writers[name].append(statement)
    found: set[ast.stmt] = set()
    pending = [statement for name in (*wanted, *_ALWAYS) for statement in writers.pop(name, ())]
    while pending:
        if (statement := pending.pop()) not in found:
            found.add(statement)
            read = (node for part in _header(statement) for node in ast.walk(part))
            pending += (s for node in read if isinstance(node, ast.Name) for s in writers.pop(node.id, ()))
            pending += filter(None, [parents[statement]])
            # A test that only skips the rest of a loop's body decides as much.
            if isinstance(statement, ast.For):
                pending += (inner for inner in statement.body if isinstance(inner, ast.If))
    return found


def _statements(node: ast.AST, parent: ast.stmt | None) -> Iterator[tuple[ast.stmt, ast.stmt | None]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child, parent
            yield from _statements(child, child)
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from _statements(child, parent)


def _header(statement: ast.stmt) -> Iterator[ast.AST]:
    """Yield the parts of a statement, but for the blocks in it."""
    return (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr | ast.withitem))


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _written(statement: ast.stmt) -> Iterator[str]:
    targets: list[ast.expr | None] = []
    match statement:
        case ast.Assign() | ast.Delete():
            targets += statement.targets
            if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call):
                # A function that is given `globals()` can set anything.
                called = (given.func for given in _arguments(statement.value) if isinstance(given, ast.Call))
                targets += (name for name in called if isinstance(name, ast.Name))
        case ast.AugAssign() | ast.AnnAssign() | ast.For():
            targets.append(statement.target)
        case ast.With():
            targets += (item.optional_vars for item in statement.items)
        case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(_, "write"))):
            pass
        case ast.Expr(ast.Call() as call):
            targets += (call.func, *_arguments(call))
    while targets:
        match targets.pop():
            case ast.Name(name):
                yield name
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner) | ast.Call(inner):
                targets.append(inner)
            case ast.Tuple(parts) | ast.List(parts):
                targets += parts

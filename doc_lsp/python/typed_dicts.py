"""The class statement that a call of `TypedDict` stands for."""

import ast


class Key(ast.AnnAssign):
    """A key that a call gives. Autodoc finds it on the class, and not in the source."""


def class_statement(call: ast.Call) -> ast.ClassDef | None:
    """Return the class that the call makes, or None unless it spells out the name and every key."""
    fields: list[tuple[object, ast.expr | ast.keyword, ast.expr]]
    match call.args:
        case [ast.Constant(str(name)), ast.Dict(keys, values)]:
            pairs = zip(keys, values, strict=True)
            fields = [(key.value if isinstance(key, ast.Constant) else None, key or v, v) for key, v in pairs]
        case [ast.Constant(str(name))]:
            fields = [(word.arg, word, word.value) for word in call.keywords if word.arg != "total"]
        case _:
            return None
    statement = ast.copy_location(ast.parse("class _: pass").body[0], call)
    assert isinstance(statement, ast.ClassDef)
    statement.name, statement.bases = name, [call.func]
    for key, place, annotation in fields:
        if not isinstance(key, str):
            return None
        target = ast.copy_location(ast.Name(key, ast.Store()), place)
        statement.body.append(ast.copy_location(Key(target, annotation, None, 1), place))
    return statement

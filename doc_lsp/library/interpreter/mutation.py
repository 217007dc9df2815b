"""What a named list, set or dictionary may hold once the code after its definition has filled it."""

import ast
import re

from doc_lsp.library.interpreter import data, flow
from doc_lsp.library.interpreter.values import ANYTHING, Frame, Function, Items, Program, Table, Value, Values
from doc_lsp.python.scope import Assignment, AttributeStore, called_name

_LOOK_BACK = 400
_WORD = re.compile(r"\w+")
_ADDERS = "append|extend|insert|add|update|setdefault"
_WRITE = re.compile(rf"\.(?:{_ADDERS})\(|\[[^\n]*\] *=(?!=)")
_READERS = (
    "len|list|set|frozenset|tuple|sorted|dict|iter|enumerate|zip|reversed|join|extend|update|isinstance"
)


def filled(program: Program, frame: Frame, name: str, container: Items | Table) -> Value:
    """Return the container with what its scope adds. Any other use that could add to it leaves it open."""
    changes = program.memo.get(("changes", frame.node, name), lambda: _changes(program, frame, name), None)
    if changes is None:
        return container
    pairs = program.memo.get(
        ("additions", frame, name), lambda: _additions(program, frame, name, *changes), None
    )
    if pairs is None:
        return container
    if isinstance(container, Table):
        return Table(container.pairs + pairs)
    return Items(container.slots + tuple(keys for keys, _ in pairs), exact=False)


def _changes(program: Program, frame: Frame, name: str) -> tuple[int, bool] | None:
    """Return how often the text writes to the container and whether it hands it on, or None if neither."""
    word = re.escape(name)
    if frame.owner and not frame.file.findall(rf"{word}(?:{_WRITE.pattern}|\.remove\(|[,)])"):
        return None
    text = frame.file.text if frame.owner else frame.file.text_of(frame.node)
    uses = [match.end() for match in re.finditer(rf"{word}(?<!\w{word})\b", text)]
    writes = sum(bool(_WRITE.match(text, end)) for end in uses)
    # A parameter's first mention is in its own function's signature.
    later = uses[1:] if name in frame.parameters else uses
    # The slots of a class are made before any of its methods can hand their names on.
    handed = [end for end in later if name != "__slots__" and _is_argument(text, end - len(name), end)]
    first = 1 if frame.owner else getattr(frame.node, "lineno", 1)
    passed = not all(_is_only_read(program, frame, name, first + text.count("\n", 0, end)) for end in handed)
    return (writes, passed) if writes or passed or f"{name}.remove(" in text else None


def _additions(
    program: Program, frame: Frame, name: str, unexplained: int, passed: bool
) -> tuple[tuple[Values, Values], ...]:
    """Return pairs of keys and values; a sequence's new items are the keys."""
    pairs: list[tuple[Values, Values]] = []
    for step in frame.scope.steps:
        match step.value:
            case ast.Call(ast.Attribute(ast.Name(id=receiver), method)) as call if receiver == name:
                if re.fullmatch(_ADDERS, method):
                    unexplained -= 1
                    if flow.holds(program, frame, step.guards) is not False:
                        pairs += _added_by(program, frame, method, call)
    for store in frame.scope.stores:
        match store:
            case AttributeStore(ast.Subscript(ast.Name(id=owner), key), Assignment(value, path)) if (
                owner == name
            ):
                unexplained -= 1
                is_plain = isinstance(value, ast.Name | ast.Constant) and not path
                values = program.evaluate(value, frame) if value and is_plain else ANYTHING
                pairs.append((program.evaluate(key, frame), values))
    return (*pairs, (ANYTHING, ANYTHING)) if unexplained > 0 or passed else tuple(pairs)


def _is_argument(text: str, start: int, end: int) -> bool:
    if text[end : end + 1] not in (",", ")"):
        return False
    depth = 0
    for index in range(start - 1, max(start - _LOOK_BACK, 0), -1):
        depth += {")": 1, "(": -1}.get(text[index], 0)
        if depth < 0:
            callee = _WORD.match(text[max(index - 80, 0) : index][::-1])
            return callee is not None and not re.fullmatch(_READERS, callee[0][::-1])
    return False


def _is_only_read(program: Program, frame: Frame, name: str, line: int) -> bool:
    """Return whether a line hands a container only to functions that look things up in it."""
    # Finding the functions can mean reading other modules, which the quick pass should be spared.
    is_worthwhile = frame.owner is None or "__getattr__" in frame.scope.bindings
    if not is_worthwhile or not (around := frame.file.statements_at(line)):
        return False
    calls = [node for node in ast.walk(around[-1]) if isinstance(node, ast.Call)]
    places = [(call, place) for call in calls for place in _places(call, name)]
    return bool(places) and all(
        isinstance(callee, Function) and _only_reads(callee, place)
        for call, place in places
        for callee in program.evaluate(call.func, frame)
    )


def _places(call: ast.Call, name: str) -> list[int | str | None]:
    """Return the positions and keywords under which a call passes a variable."""
    passed = [*enumerate(call.args), *((keyword.arg, keyword.value) for keyword in call.keywords)]
    return [place for place, node in passed if isinstance(node, ast.Name) and node.id == name]


def _only_reads(function: Function, place: int | str | None) -> bool:
    node, file = function.node, function.frame.file
    named = [arg.arg for arg in (*node.args.posonlyargs, *node.args.args)][function.receiver is not None :]
    name = named[place] if isinstance(place, int) and place < len(named) else place
    if file.is_stub or name not in (*named, *(arg.arg for arg in node.args.kwonlyargs)):
        return False
    uses = ((outer, inner) for outer in ast.walk(node) for inner in ast.iter_child_nodes(outer))
    return all(_reads(outer) for outer, inner in uses if isinstance(inner, ast.Name) and inner.id == name)


def _reads(use: ast.AST) -> bool:
    match use:
        case ast.Attribute(_, method):
            return method in ("get", "items", "keys", "values")
        case ast.Subscript(ctx=context):
            return isinstance(context, ast.Load)
        case ast.Call():
            return re.fullmatch(_READERS, called_name(use)) is not None
    return isinstance(use, ast.Compare | ast.comprehension | ast.For | ast.If | ast.Starred)


def _added_by(program: Program, frame: Frame, method: str, call: ast.Call) -> list[tuple[Values, Values]]:
    if call.keywords or not call.args:
        return [(ANYTHING, ANYTHING)]
    argument = program.evaluate(call.args[-1 if method == "insert" else 0], frame)
    if method == "update" and all(isinstance(value, Table) for value in argument):
        return list(data.pairs_of(argument))
    if method not in ("extend", "update"):
        return [(argument, ANYTHING)]
    # `update` also takes pairs, whose keys we do not pick out.
    items = data.elements(argument)
    return [(items if not any(isinstance(item, Items) for item in items) else ANYTHING, ANYTHING)]

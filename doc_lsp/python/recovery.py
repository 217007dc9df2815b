"""What is left of source that no Python we know would take, as when it is half-typed."""

import ast
import keyword
import re
from collections.abc import Iterator

from doc_lsp.python.scope import FunctionNode, blocks_of
from doc_lsp.text import indent_of

_HEADER = re.compile(r"(\s*)(?:async\s+)?(def|class)\s+(\w+)")
_TRY = re.compile(r"(\s*)try\s*:")
_CONTINUATION = (")", "]", "}", "#")
_WITHOUT_BLOCK = re.compile(r"expected an indented block.* on line (\d+)")
_NAME = re.compile(r"(?<![.\w])[^\W\d]\w*")
_REACHES_MODULE = re.compile(r"\b(?:global|globals|exec|sys\.(?:modules|path))\b")
_PARTIAL = "is_partial"


class Unparsed(ast.expr):
    """A function of which nothing is known."""


def is_partial(node: ast.AST) -> bool:
    """Return whether a module or class has lost statements, so that any name may be among them."""
    return _PARTIAL in vars(node)


def as_partial(node: ast.Module) -> ast.Module:
    setattr(node, _PARTIAL, True)
    return node


def drop_statement(lines: list[str], error: SyntaxError) -> bool:
    """Reduce the statement at fault to its bare header, or to nothing. False if nothing is left to try."""
    opener = _WITHOUT_BLOCK.match(error.msg)
    at = min(int(opener[1]) if opener else error.lineno or 0, len(lines)) - 1
    while at >= 0 and not lines[at].strip():
        at -= 1
    if at < 0:
        return False
    # This error is reported on the statement that follows, which is sound.
    if error.msg.startswith("expected 'except'") and (row := _open_try(lines, at)) is not None:
        lines[row] = _TRY.sub(r"\1if _:", lines[row], count=1)
        return True
    margin, header = lines[at][: indent_of(lines[at])], _HEADER.match(lines[at])
    bare_class = f"{header[0]}(_()):" if header and header[2] == "class" else lines[at]
    if lines[at] != bare_class and not lines[at].endswith("..."):
        lines[at] = bare_class
        return True
    end = at + 1
    while end < len(lines) and (
        not lines[end].strip()
        or indent_of(lines[end]) > len(margin)
        or lines[end].lstrip().startswith(_CONTINUATION)
    ):
        end += 1
    bare = f"{header[0]}(*_): ..." if header else f"{margin}pass"
    replacement = "" if lines[at] in (bare, f"{margin}pass") else bare
    lines[at:end] = [replacement] + [""] * (end - at - 1)
    return True


def _open_try(lines: list[str], at: int) -> int | None:
    """Return the row of the innermost `try` whose block runs up to a row, or to the end of the text."""
    is_last = not any(map(str.strip, lines[at + 1 :]))
    margin = None
    for row in reversed(range(at + is_last)):
        line = lines[row]
        if line.strip()[:1] not in ("", "#") and (margin is None or indent_of(line) < margin):
            if _TRY.match(line):
                return row
            margin = None if row == at else indent_of(line)
    return None


def confine_losses(tree: ast.Module, before: list[str], after: list[str]) -> bool:
    """Charge each changed line to the body that holds it. Return whether functions bear them all."""
    functions: dict[FunctionNode, None] = {}
    partial: list[ast.AST] = []
    for row, lines in _losses(before, after).items():
        *outer, body = _bodies_at(tree, row + 1)
        # A stray triple quote turns the code that follows into text.
        if any('"""' in line or "'''" in line or _REACHES_MODULE.search(line) for line in lines):
            partial.append(tree)
        elif not isinstance(body, FunctionNode):
            partial.append(body)
        elif body.name in ("__init__", "__new__", "__init_subclass__"):
            partial.append(outer[-1])
        elif _REACHES_MODULE.search("\n".join(before[body.lineno : body.end_lineno])):
            partial.append(tree)
        else:
            functions[body] = None
    for node in partial:
        setattr(node, _PARTIAL, True)
    for function in functions:
        _forget_body(function, before, after)
    return not partial


def _losses(before: list[str], after: list[str]) -> dict[int, list[str]]:
    """Return the lines of each dropped statement by its first row. The others may lie past its body's end."""
    losses: dict[int, list[str]] = {}
    first = None
    for row, (old, new) in enumerate(zip(before, after, strict=True)):
        if old.strip() and old == new:
            first = None
        elif old.strip():
            if first is None or new or indent_of(old) < indent_of(before[first]) or _HEADER.match(old):
                first = row
            losses.setdefault(first, []).append(old)
    return losses


def _bodies_at(tree: ast.Module, line: int) -> Iterator[ast.AST]:
    """Yield the module and the classes whose bodies hold a line, and then the outermost function."""
    node: ast.AST | None = tree
    yield tree
    while node and not isinstance(node, FunctionNode):
        around = (s for block in blocks_of(node) for s in block if s.lineno < line <= (s.end_lineno or 0))
        node = next(around, None)
        if isinstance(node, FunctionNode | ast.ClassDef):
            if line < node.body[0].lineno:
                return
            yield node


def _forget_body(function: FunctionNode, before: list[str], after: list[str]) -> None:
    """Make a function hand every name that it spells to unknown code, and return what that gives."""
    kept = function.body[:1] if ast.get_docstring(function, clean=False) is not None else []
    first, end = (function.body[len(kept) :] or kept)[0], function.end_lineno or 0
    while end < len(after) and not after[end].strip():
        end += 1
    words = dict.fromkeys(_NAME.findall("\n".join(before[first.lineno - 1 : end])))
    names: list[ast.expr] = [ast.Name(word, ast.Load()) for word in words if not keyword.iskeyword(word)]
    result = ast.copy_location(ast.Return(ast.Call(Unparsed(), names, [])), first)
    result.end_lineno, result.end_col_offset = function.end_lineno, function.end_col_offset
    function.body = [*kept, ast.fix_missing_locations(result)]

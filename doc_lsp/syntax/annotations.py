"""The annotations in a Python signature, and the parts of each that Sphinx links."""

import ast
import re
import warnings
from collections.abc import Iterator

from doc_lsp.syntax.nodes import Phrase
from doc_lsp.text import line_starts

_NAME = re.compile(r"(?:[\w.]+::)?[\w.]*\w\s*")
_TYPE_LIST_END = re.compile(r"\](?=\(|$)")
_CALL = re.compile(r"\((?P<parameters>.*)\)(?:\s*->\s*(?P<result>.*))?")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_MAX_LENGTH = 50_000


class _UnsupportedError(Exception):
    """An expression that Sphinx cannot take apart."""


class _Tree:
    """The syntax tree of a phrase, with the way back from each node to its text."""

    def __init__(self, phrase: Phrase, code: str, offset: int = 0) -> None:
        """Parse `code`, in which the phrase starts at `offset`."""
        self._phrase, self._offset = phrase, offset
        # The columns of `ast` count bytes.
        code = _NON_ASCII.sub(lambda letter: "x" if letter[0].isalnum() else "$", code)
        self._starts = line_starts(code)
        try:
            with warnings.catch_warnings(action="ignore"):
                self.body = ast.parse(code).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise _UnsupportedError from error

    def text_of(self, node: ast.expr) -> Phrase:
        start = self._starts[node.lineno - 1] + node.col_offset
        end = self._starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        return self._phrase.slice(start - self._offset, end - self._offset)


def signature_annotations(signature: Phrase) -> Iterator[tuple[Phrase, bool]]:
    """Yield each annotation, with whether it stands in a list of parameters that is valid Python."""
    text = signature.text.replace("\n", " ")
    if len(text) > _MAX_LENGTH or not (name := _NAME.match(text)):
        return
    start, bounds = name.end(), list[Phrase]()
    if text.startswith("[", start) and (end := _TYPE_LIST_END.search(text, start)):
        start, bounds = end.end(), list(_bounds(signature.slice(start + 1, end.start())))
    call = _CALL.fullmatch(text, start)
    if call or start == len(text):
        yield from ((bound, True) for bound in bounds)
    if call and ":" in call["parameters"]:
        yield from _of_parameters(signature.slice(*call.span("parameters")))
    if call and call["result"]:
        yield signature.slice(*call.span("result")), True


def _bounds(parameters: Phrase) -> Iterator[Phrase]:
    """Yield what follows the colon of each type parameter."""
    depth, start = 0, None
    for mark in re.finditer(r"[][(){}:=,]|$", parameters.text):
        if depth == 0 and mark[0] in ("", ":", "=", ","):
            if start is not None:
                yield parameters.slice(start, mark.start()).strip()
            start = mark.end() if mark[0] == ":" else None
        else:
            depth += (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}"))


def _of_parameters(parameters: Phrase) -> Iterator[tuple[Phrase, bool]]:
    opening, text = "def f(", parameters.text.replace("\n", " ")
    try:
        tree = _Tree(parameters, f"{opening}{text}): pass", len(opening))
    except _UnsupportedError:
        yield from ((annotation, False) for annotation in _between_commas(parameters))
        return
    if isinstance(function := tree.body[0], ast.FunctionDef):
        listed = (node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg))
        yield from ((tree.text_of(node.annotation), True) for node in listed if node.annotation)


def _between_commas(parameters: Phrase) -> list[Phrase]:
    """Return the annotations in a list such as `a: int[, b]`, which Sphinx splits at every comma."""
    found, depth = [], 0
    for item in re.finditer(r"[^,]+", parameters.text):
        rest = item[0].lstrip("[ \n").lstrip("] \n")
        start, bare = item.end() - len(rest), rest.rstrip("] \n")
        is_array = bare.endswith("[") and rest[len(bare) :].startswith("]")
        bare = f"{bare}]" if is_array else bare.rstrip("[ \n")
        brackets = item[0][: start - item.start()] + rest[len(bare) :]
        if (depth := depth + brackets.count("[") - brackets.count("]")) < 0:
            return []
        head = bare.partition("=")[0]
        if ":" in head:
            found.append(parameters.slice(start + head.index(":") + 1, start + len(head)).strip())
    return [] if depth else found


def linked_parts(annotation: Phrase) -> list[Phrase]:
    """Return what Sphinx links in an annotation. That is all of it at once, if it cannot be taken apart."""
    if len(annotation.text) > _MAX_LENGTH:
        return []
    try:
        tree = _Tree(annotation, annotation.text)
        return [tree.text_of(leaf) for statement in tree.body for leaf in _leaves(statement)]
    except _UnsupportedError:
        return [annotation]
    except RecursionError:
        return []


def _leaves(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Name() | ast.Constant(value=None | float() | complex() | bytes()):
            return [node]
        case ast.Constant():
            return []
        case ast.Attribute(value=owner):
            return [node] if _leaves(owner) == [owner] else []
        case ast.Subscript(value=ast.Name(id="Optional" | "Union"), slice=inner):
            return _leaves(inner)
        case ast.Subscript(value=generic, slice=inner):
            outer, parts = _leaves(generic), _leaves(inner)
            return outer if ast.unparse(generic) in ("Literal", "typing.Literal") else outer + parts
        case ast.BinOp(left, ast.BitOr(), right):
            return _leaves(left) + _leaves(right)
        case ast.Expr(value) | ast.Starred(value) | ast.UnaryOp(ast.Invert() | ast.USub(), value):
            return _leaves(value)
        case ast.List(items) | ast.Tuple(items):
            return [leaf for item in items for leaf in _leaves(item)]
        case ast.Call(function, arguments, keywords):
            items = [function, *arguments, *(keyword.value for keyword in keywords)]
            return [leaf for item in items for leaf in _leaves(item)]
    raise _UnsupportedError

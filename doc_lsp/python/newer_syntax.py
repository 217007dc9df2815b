"""The syntax of Python 3.12 to 3.15, for an interpreter that is older.

The text is rewritten so that every statement keeps its lines and columns. What that loses is then put back
into the tree, in the form that the newer Python gives it.
"""

import ast
import keyword
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from doc_lsp.python.formatted_strings import OPENING, FormattedString
from doc_lsp.python.scope import Point, first_line, start_of
from doc_lsp.python.tokens import PLAIN_STRING

NEWEST = (3, 15)

_Tree = TypeVar("_Tree", bound=ast.mod)
_Repair = tuple[tuple[type, ...], Callable[[Any], ast.AST]]
"""The kinds of node that stand for a newer form, and what turns one into it."""

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"{OPENING}|{PLAIN_STRING}|#[^\n]*+|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<comma>,)|(?P<colon>:)"
    r"|\b(?:(?P<for>for\b)|(?P<except>except\b(?: *\*)?)|(?P<lazy>lazy +(?P<keyword>import|from)\b)"
    rf"|(?P<generic>(?:async +)?(?:def|class) +{_NAME} *(?=\[))"
    rf"|(?P<alias>type +(?P<name>{_NAME}) *(?=\[|=(?!=))))",
    re.DOTALL,
)
_UNPACKING = re.compile(r"(?:\s|#[^\n]*+)*+(\*\*?)")
_TYPE_PARAMETER = re.compile(rf"(?:\s|#[^\n]*+)*+\**({_NAME})")
_NEEDS_PEP_701 = re.compile(r"""["'\\#\n*]""")


class TemplateStr(ast.expr):
    _fields = ("values",)


class TypeAlias(ast.stmt):
    _fields = ("name", "value")


@dataclass
class _Bracket:
    start: int
    commas: list[int]
    header: re.Match[str] | None
    """The definition whose type parameters it holds."""


class Rewriting:
    """A text, with what Python `version` has added to 3.11 taken out of it."""

    def __init__(self, text: str, version: tuple[int, int] = NEWEST) -> None:
        self._original, self._version = text, version
        self._edits: list[tuple[int, int, str]] = []
        self._repairs: dict[int, _Repair] = {}
        self._fields: list[ast.expr] = []
        if version >= (3, 12):
            self._scan()
        pieces, done = [], 0
        for start, end, replacement in sorted(self._edits):
            if start >= done:
                pieces += [text[done:start], replacement]
                done = end
        self.text = "".join(pieces) + text[done:]

    def restore(self, tree: _Tree) -> _Tree:
        """Make the tree of the rewritten text that of the original."""
        lines, repairs, line, counted = [], {}, 1, 0
        for offset in sorted({*self._repairs, *(start for start, _, _ in self._edits)}):
            line, counted = line + self._original.count("\n", counted, offset), offset
            lines.append(line)
            if offset in self._repairs:
                before = self._original[self._original.rfind("\n", 0, offset) + 1 : offset]
                repairs[line, _width(before)] = self._repairs[offset]
        waiting: list[ast.AST] = [tree]
        while waiting:
            owner = waiting.pop()
            for name, value in ast.iter_fields(owner):
                is_list = isinstance(value, list)
                found = [self._restored(each, repairs) for each in (value if is_list else [value])]
                setattr(owner, name, found if is_list else found[0])
                waiting += (node for node in found if _may_be_edited(node, lines))
        return tree

    def _restored(self, node: Any, repairs: dict[Point, _Repair]) -> Any:
        match node:
            case ast.FormattedValue(ast.Constant(complex(imag=number))) if number < len(self._fields):
                node.value = self._fields[int(number)]
                for inner in ast.walk(node.value):
                    ast.copy_location(inner, node)
            case ast.expr() | ast.stmt() if start_of(node) in repairs:
                kinds, repair = repairs[start_of(node)]
                return ast.copy_location(repair(node), node) if isinstance(node, kinds) else node
        return node

    def _scan(self) -> None:
        at, brackets = 0, list[_Bracket]()
        header: re.Match[str] | None = None
        handler: re.Match[str] | None = None
        has_comma = False
        while token := _TOKEN.search(self._original, at):
            at, kind = token.end(), token.lastgroup
            if kind == "quote":
                at = self._formatted(token)
            elif kind == "open":
                is_its_own = header is not None and header.end() == token.start()
                brackets.append(_Bracket(token.start(), [], header if is_its_own else None))
            elif kind == "close" and brackets:
                self._type_parameters(brackets.pop(), at)
            elif kind == "comma" and brackets:
                brackets[-1].commas.append(token.start())
            elif kind == "for" and brackets and not brackets[-1].commas:
                self._unpacking(brackets[-1].start)
            elif kind in ("lazy", "alias") and not self._starts_statement(token):
                # These two words are keywords nowhere else, as in `from lazy import` and `for type in [`.
                at, kind = token.start() + 1, None
            elif kind in ("except", "lazy", "generic", "alias"):
                # No bracket holds a statement, so any that is open was left so.
                brackets.clear()
                handler, has_comma = token if kind == "except" else None, False
                self._statement(token)
            elif kind == "comma":
                has_comma = True
            elif kind == "colon" and not brackets:
                if handler and has_comma:
                    self._exception_types(handler.end(), token.start())
                handler = None
            header = token if kind in ("generic", "alias") else None

    def _starts_statement(self, token: re.Match[str]) -> bool:
        start = token.start()
        while start and self._original[start - 1] in " \t":
            start -= 1
        return self._original[max(start - 1, 0) : start] in "\n;:" and not keyword.iskeyword(
            token["name"] or ""
        )

    def _formatted(self, opening: re.Match[str]) -> int:
        """Put a number in the place of each expression that needs PEP 701. Return where the string ends."""
        text, start = self._original, opening.start()
        try:
            string = FormattedString(text, opening)
            spans = [span for span in string.expressions if _NEEDS_PEP_701.search(text, *span)]
            expressions = [_expression(text[slice(*span)], self._version) for span in spans]
        except (ValueError, SyntaxError, RecursionError, MemoryError):
            plain = _TOKEN.match(text, opening.start("quote"))
            return plain.end() if plain else opening.end()
        if "t" in opening[0].lower() and self._version >= (3, 14):
            self._edits.append((start, opening.end(), opening[0].lower().replace("t", "f")))
            self._repairs[start] = (ast.JoinedStr,), lambda node: _with(TemplateStr(), values=node.values)
        for (first, end), expression in zip(spans, expressions, strict=True):
            *above, last = text[first - 1 : end].split("\n")
            # An imaginary number is short, and no real field holds just that.
            field = f"{{{len(self._fields)}j".ljust(_width(last))
            self._edits.append((first - 1, end, "\\\n" * len(above) + field))
            self._fields.append(expression)
        return string.end

    def _statement(self, token: re.Match[str]) -> None:
        if token["lazy"] and self._version >= (3, 15):
            self._edits.append((*token.span(), token["keyword"].ljust(len(token[0]))))
            self._repairs[token.start()] = (ast.Import, ast.ImportFrom), partial(_with, is_lazy=1)
        elif token["alias"]:
            self._edits.append((*token.span(), token["name"].ljust(len(token[0]))))
            shift = token.start("name") - token.start()
            self._repairs[token.start()] = (ast.Assign,), partial(_type_alias, shift)

    def _type_parameters(self, bracket: _Bracket, end: int) -> None:
        if bracket.header is None:
            return
        lines = self._original[bracket.start : end].split("\n")
        self._edits.append((bracket.start, end, "\\\n".join(" " * _width(line) for line in lines)))
        found = (_TYPE_PARAMETER.match(self._original, at + 1) for at in (bracket.start, *bracket.commas))
        parameters = [ast.alias(match[1]) for match in found if match]
        if bracket.header["generic"]:
            kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
            self._repairs[bracket.header.start()] = kinds, partial(_with, type_params=parameters)

    def _unpacking(self, bracket: int) -> None:
        if self._version >= (3, 15) and (stars := _UNPACKING.match(self._original, bracket + 1)):
            self._edits.append((*stars.span(1), " " * len(stars[1])))
            kinds = (ast.ListComp, ast.SetComp, ast.GeneratorExp)
            self._repairs[bracket] = kinds, _starred if stars[1] == "*" else _merged

    def _exception_types(self, start: int, colon: int) -> None:
        if self._version >= (3, 14):
            self._edits.append((start, start + (self._original[start] == " "), "("))
            self._edits.append((colon, colon, ")"))


def _may_be_edited(node: object, lines: list[int]) -> bool:
    if isinstance(node, ast.stmt):
        return bisect_left(lines, first_line(node)) < bisect_right(lines, node.end_lineno or 0)
    return isinstance(node, ast.AST)


def _expression(text: str, version: tuple[int, int]) -> ast.expr:
    rewriting = Rewriting(f"({text}\n)", version)
    with warnings.catch_warnings(action="ignore"):
        return rewriting.restore(ast.parse(rewriting.text, mode="eval")).body


def _width(text: str) -> int:
    """Return the columns that a text takes up for `ast`, which counts bytes."""
    return len(text.encode(errors="replace"))


def _with(node: ast.AST, **fields: object) -> ast.AST:
    vars(node).update(fields)
    return node


def _type_alias(shift: int, node: ast.Assign) -> ast.AST:
    name = node.targets[0]
    _with(name, col_offset=name.col_offset + shift, end_col_offset=(name.end_col_offset or 0) + shift)
    return _with(TypeAlias(), name=name, value=node.value)


def _starred(node: ast.ListComp) -> ast.AST:
    return _with(node, elt=ast.copy_location(ast.Starred(node.elt, ast.Load()), node.elt))


def _merged(node: ast.SetComp) -> ast.AST:
    return spelt_out(ast.copy_location(ast.DictComp(node.elt, node.elt, node.generators), node))


def spelt_out(node: ast.DictComp) -> ast.DictComp:
    """Turn `{**each for ...}` into a loop over the items of each, which the rest of the code can read."""
    loop: Any = ast.parse("{_key: _value for _key, _value in _.items()}", mode="eval").body
    for inner in ast.walk(loop):
        ast.copy_location(inner, node.key)
    loop.generators[0].iter.func.value = node.key
    node.key, node.value, node.generators = loop.key, loop.value, node.generators + loop.generators
    return node

"""Edits to the markup in a Python file, which leave its code as it is."""

import ast
import inspect
import re
from collections import defaultdict
from typing import NamedTuple

from doc_lsp.edits.change import EditError, FileEdits
from doc_lsp.edits.layout import keeping_layout
from doc_lsp.page.docstrings import string_lines
from doc_lsp.python.parser import Fidelity, parse
from doc_lsp.python.parted_source import parted
from doc_lsp.python.scope import FunctionNode
from doc_lsp.python.tokens import TOKEN, quote_of
from doc_lsp.syntax.nodes import Line
from doc_lsp.text import Edit, Offsets, split_lines

_PREFIX = re.compile(r"(?<!\w)[rubft]{0,2}$")


class _Passage(NamedTuple):
    """The inside of a string, or of a run of comment lines."""

    start: int
    end: int
    quote: str = ""
    prefix: str = ""


def fitted(file: FileEdits, may_append: bool = False, is_value: bool = False) -> list[Edit]:
    """Return the edits, escaped and laid out. With `may_append`, one may add statements at the end.

    With `is_value` their text is all as docutils should get it, and none of it is copied from the source.
    """
    offsets, passages = Offsets(file.text), _passages(file.text)
    by_passage: dict[_Passage, list[Edit]] = defaultdict(list)
    appended = _appended(file) if may_append else []
    for edit in (edit for edit in file.edits if edit not in appended):
        start, end = map(offsets.offset, edit.span)
        if passage := next((p for p in passages if p.start <= start and end <= p.end), None):
            _require_whole_escapes(edit, file.text[passage.start : start], passage)
            by_passage[passage].append(_escaped(edit, "" if is_value else file.text[start:end], passage))
        else:
            raise EditError(f"the edit on line {edit.span.start.line + 1} would reach into its code")
    edits = [
        _with_safe_quotes(edit, file.text, offsets, passage)
        for passage, own in by_passage.items()
        for edit in keeping_layout(file.text, _lines(file.text, offsets, passage), own)
    ]
    return edits + appended


def require_same_code(file: FileEdits) -> None:
    """Refuse edits that change a character outside the docstrings, even of a file that does not parse."""
    if parted(file.text).code != parted(file.applied()).code:
        raise EditError("the new text does not fit in its docstring")


def adds_docstring(file: FileEdits) -> bool:
    """Return whether the edits do nothing but give a function or class the docstring that it lacks."""
    if len(file.edits) != 1:
        return False
    (start, end), text = file.edits[0].span, file.edits[0].text
    if start != end or start.column or not (text.lstrip().startswith(('"""', "'''")) and text.endswith("\n")):
        return False
    (before, fidelity), (after, new_fidelity) = parse(file.text), parse(file.applied())
    for node in ast.walk(after):
        if isinstance(node, ast.ClassDef | FunctionNode) and node.body[0].lineno == start.line + 1:
            if _is_string(node.body.pop(0)) and not any(map(_is_string, node.body[:1])):
                return fidelity is new_fidelity is Fidelity.EXACT and ast.dump(before) == ast.dump(after)
            break
    return False


def _is_string(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def markup_texts(file: FileEdits, may_append: bool) -> tuple[list[str], list[str]]:
    """Return the strings other than docstrings, before and after. It raises EditError if any code changes."""
    appended = file._replace(edits=_appended(file) if may_append else [])
    (before, fidelity), (after, new_fidelity) = parse(appended.applied()), parse(file.applied())
    strings = _take_strings(before), _take_strings(after)
    if fidelity is not new_fidelity or ast.dump(before) != ast.dump(after):
        raise EditError("the new text does not fit in its strings")
    return strings


def _appended(file: FileEdits) -> list[Edit]:
    offset = Offsets(file.text).offset
    return [edit for edit in file.edits if offset(edit.span.start) == len(file.text)]


def _take_strings(tree: ast.Module) -> list[str]:
    """Empty the tree's strings, and return what those said that are no statements of their own."""
    strings, docstrings = [], set[ast.AST]()
    for node in ast.walk(tree):
        if _is_string(node):
            docstrings.update(ast.iter_child_nodes(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            if isinstance(node.value, str) and node not in docstrings:
                strings.append(inspect.cleandoc(node.value))
            node.value = node.value[:0]
    return strings


def _passages(text: str) -> list[_Passage]:
    passages: list[_Passage] = []
    for token in TOKEN.finditer(text):
        start, end = token.span()
        if token.lastgroup == "string":
            quote, prefix = quote_of(token[0]), _PREFIX.search(text[max(start - 3, 0) : start].lower())
            is_closed = len(token[0]) >= 2 * len(quote) and token[0].endswith(quote)
            end -= len(quote) if is_closed else 0
            passages.append(_Passage(start + len(quote), end, quote, prefix[0] if prefix else ""))
        elif token.lastgroup == "comment":
            runs_on = passages and not passages[-1].quote and not text[passages[-1].end : start].strip()
            passages.append(_Passage(passages.pop().start if runs_on else start, end))
    return passages


def _lines(text: str, offsets: Offsets, passage: _Passage) -> list[Line]:
    start, content = offsets.position(passage.start), text[passage.start : passage.end]
    if passage.quote:
        return string_lines(content, start, "r" in passage.prefix)[0]
    lines = []
    for row, line in enumerate(split_lines(" " * start.column + content), start.line):
        marker = re.match(r"\s*(?:#:? ?)?", line)
        column = marker.end() if marker else 0
        lines.append(Line.at(line[column:], row, column))
    return lines


def _require_whole_escapes(edit: Edit, before: str, passage: _Passage) -> None:
    """Refuse to write just after a lone backslash, with which Python may read the new text as an escape."""
    is_after_backslash = (len(before) - len(before.rstrip("\\"))) % 2 == 1
    if is_after_backslash and passage.quote and "r" not in passage.prefix:
        raise EditError(f"the edit on line {edit.span.start.line + 1} would change an escape")


def _escaped(edit: Edit, replaced: str, passage: _Passage) -> Edit:
    """Return the edit as source. One that replaces an escape has copied it, so it is source already."""
    text = edit.text
    # New lines of a `#:` comment bring their own marks.
    if "\n" in text and len(passage.quote) < 3 and (passage.quote or "#:" not in text):
        raise EditError(f"line {edit.span.start.line + 1} has no room for a line break")
    if passage.quote and "r" not in passage.prefix and "\\" not in replaced:
        text = text.replace("\\", "\\\\")
    if {"f", "t"} & set(passage.prefix) and "{" not in replaced:
        text = text.replace("{", "{{").replace("}", "}}")
    return Edit(edit.span, text)


def _with_safe_quotes(edit: Edit, text: str, offsets: Offsets, passage: _Passage) -> Edit:
    """Escape the quotes that would end the string. In a raw one, docutils drops the backslash."""
    (start, end), reach = map(offsets.offset, edit.span), len(passage.quote) - 1
    if (
        not passage.quote
        or passage.quote not in text[start - reach : start] + edit.text + text[end : end + reach]
    ):
        return edit
    mark = passage.quote[0]
    return Edit(edit.span, re.sub(rf"\\.|{mark}", lambda m: f"\\{mark}" if m[0] == mark else m[0], edit.text))

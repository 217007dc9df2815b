"""Edits to the markup in a Python file, which leave its code as it is."""

import ast
import inspect
import re
from collections import defaultdict
from typing import NamedTuple

from doc_lsp.edits.change import EditError, FileEdits
from doc_lsp.edits.layout import keeping_layout
from doc_lsp.page.docstrings import string_lines
from doc_lsp.python.parser import parse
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


def fitted(file: FileEdits, may_append: bool) -> list[Edit]:
    """Return the edits, escaped and laid out. With `may_append`, one may add statements at the end."""
    offsets, passages = Offsets(file.text), _passages(file.text)
    by_passage: dict[_Passage, list[Edit]] = defaultdict(list)
    appended = _appended(file) if may_append else []
    for edit in (edit for edit in file.edits if edit not in appended):
        start, end = map(offsets.offset, edit.span)
        if passage := next((p for p in passages if p.start <= start and end <= p.end), None):
            by_passage[passage].append(_escaped(edit, file.text[start:end], passage))
        else:
            raise EditError(f"the edit on line {edit.span.start.line + 1} would reach into its code")
    edits = [
        _with_safe_quotes(edit, file.text, offsets, passage)
        for passage, own in by_passage.items()
        for edit in keeping_layout(file.text, _lines(file.text, offsets, passage), own)
    ]
    return edits + appended


def markup_texts(file: FileEdits, may_append: bool) -> tuple[list[str], list[str]]:
    """Return the strings before and after the edits. It raises EditError if those change any code."""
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
    """Empty the tree's strings, and return what they said."""
    strings = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            strings += [inspect.cleandoc(node.value)] if isinstance(node.value, str) else []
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


def _escaped(edit: Edit, replaced: str, passage: _Passage) -> Edit:
    """Return the edit as source. One that replaces an escape has copied it, so it is source already."""
    text = edit.text
    if "\n" in text and len(passage.quote) < 3:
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

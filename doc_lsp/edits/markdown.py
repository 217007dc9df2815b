"""Edits to Markdown pages and notebooks."""

import json
import re
from collections.abc import Iterator

from doc_lsp.edits.change import EditError, FileEdits
from doc_lsp.edits.layout import keeping_layout
from doc_lsp.syntax.myst_links import rst_passages
from doc_lsp.syntax.rst.screening import Stretch
from doc_lsp.text import Edit, Span, split_lines

_BARE_ADDRESS = re.compile(r"\]\(([^\s()<>]+)|\]: +([^\s<>\"]+)")
_IN_ADDRESS = re.compile(r"(?:(?:\]\(|\]: +)(?:<[^<>]*|[^\s()<>]*)|<(?:project|path):[^\s<>]*)$")
_AUTOLINK = re.compile(r"(?<![(])<(?:project|path):[^\s<>]*$")


def fitted(file: FileEdits) -> list[Edit]:
    """Return the edits, escaped and laid out."""
    lines = split_lines(file.text)
    edits = [new for edit in file.edits for new in _bracketing(lines[edit.span.start.line], edit)]
    for passage in rst_passages(file.path, file.text):
        edits = keeping_layout(file.text, passage, edits)
    return [_in_json(lines, edit) for edit in edits] if file.path.suffix == ".ipynb" else edits


def markup_texts(file: FileEdits, text: str) -> Iterator[str]:
    """Yield each stretch of reStructuredText."""
    return (Stretch(passage, 0).text for passage in rst_passages(file.path, text))


def _bracketing(line: str, edit: Edit) -> Iterator[Edit]:
    """Yield the edit, and the angle brackets without which a link ends at a space or a round bracket."""
    yield edit
    row, column = edit.span.start
    if " " in edit.text and _AUTOLINK.search(line, 0, column):
        raise EditError(f"the link on line {row + 1} cannot hold a space")
    # MyST reads `%` as `%25`, and never decodes that.
    is_new = "%" in edit.text and "%" not in line[column : edit.span.end.column]
    if is_new and _IN_ADDRESS.search(line, 0, column):
        raise EditError(f"the link on line {row + 1} cannot hold a percent sign")
    for address in _BARE_ADDRESS.finditer(line) if re.search(r"[ ()]", edit.text) else ():
        start, end = address.span(address.lastindex or 0)
        if start <= column < end:
            yield from (Edit(Span.on_line(row, start, start), "<"), Edit(Span.on_line(row, end, end), ">"))


def _in_json(lines: list[str], edit: Edit) -> Edit:
    start, end = edit.span
    if start.line != end.line or "\n" in edit.text or "\\" in lines[start.line][start.column : end.column]:
        raise EditError(f"the text on line {start.line + 1} has an escape or needs a line break")
    return Edit(edit.span, json.dumps(edit.text, ensure_ascii=False)[1:-1])

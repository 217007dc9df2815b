"""A docstring to fill in, with an entry for each parameter, in the project's style."""

import ast
import re
from collections.abc import Callable, Iterator

from doc_lsp.diagnostics import Fix
from doc_lsp.library.def_statements import DefStatement
from doc_lsp.page.callables import CallableDocstring, FileCallables, callables_of
from doc_lsp.page.page import Page
from doc_lsp.page.project_style import converted_formats, project_style
from doc_lsp.python.scope import FunctionNode, called_name
from doc_lsp.python.tokens import TOKEN
from doc_lsp.syntax.docstring_parameters import DocstringFormat, has_sections_or_fields
from doc_lsp.syntax.docstring_style import DESCRIPTION, DocstringStyle, type_text
from doc_lsp.text import Edit, Offsets, Position, Span, apply_edits, indent_of

QUOTES = '"""'
_SUMMARY = "Summary."
_HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+\w")
_ITERATORS = re.compile(r"(?:Async)?(?:Iterator|Iterable|Generator)")

Gap = Callable[[str], str]
"""Gives the text for a place that the author is to fill in."""


def skeleton(docstring: CallableDocstring, gap: Gap = str) -> list[str]:
    """Return the lines of a whole docstring. After several, the closing quotes get a line of their own."""
    summary = gap(_SUMMARY)
    sections = _sections(docstring, gap)
    return [summary, *sections, ""] if sections else [summary]


def indented(lines: list[str], margin: str) -> str:
    """Join lines that start at the cursor, and end where the closing quotes stand."""
    rest = (margin + line if line else "" for line in lines[1:-1])
    return "\n".join([lines[0], *rest, *(margin + line for line in lines[1:][-1:])])


def is_alone_on_its_lines(docstring: CallableDocstring) -> bool:
    """Return whether it has triple quotes and no code before them, so that it can take more lines."""
    row, column = docstring.span.start
    return docstring.file.lines[row][:column].strip().lstrip("rRuU") in (QUOTES, "'''")


def skeleton_fix(page: Page, position: Position) -> Fix | None:
    """Return the edit for the docstring at a position, or for the `def` or `class` on that line."""
    file = callables_of(page)
    docstring, row = file.at(position), _row_after_header(file, position.line)
    if docstring is None and row is not None:
        row = next((index for index in range(row, len(file.lines)) if _is_code(file.lines[index])), row)
        docstring = next((each for each in file.docstrings if each.span.start.line == row), None)
        if docstring is None:
            return _new_docstring(file, position.line, row)
    if docstring is None or not docstring.statement or not is_alone_on_its_lines(docstring):
        return None
    if not docstring.content.strip():
        return Fix.of(
            "Fill in the docstring", docstring.span, indented(skeleton(docstring), docstring.margin)
        )
    if has_sections_or_fields(docstring.written.words) or not (sections := _sections(docstring, str)):
        return None
    end = Offsets(file.text).position(docstring.docstring.start + len(docstring.content.rstrip()))
    text = indented(["", *sections, ""], docstring.margin)
    return Fix.of("Fill in the docstring", Span(end, docstring.span.end), text)


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _row_after_header(file: FileCallables, row: int) -> int | None:
    if row >= len(file.lines) or not _HEADER.match(file.lines[row]):
        return None
    offsets, depth = Offsets(file.text), 0
    for token in TOKEN.finditer(file.text, offsets.offset(Position(row, 0))):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "end" and not depth:
            return offsets.position(token.end()).line
    return None


def _new_docstring(file: FileCallables, header: int, body: int) -> Fix | None:
    line = file.lines[body]
    margin, row = line[: indent_of(line)], _row_after_header(file, header) or body
    place = Span.on_line(row, 0, 0)
    text = apply_edits(file.text, [Edit(place, f"{margin}{QUOTES * 2}\n")])
    docstring = FileCallables(file.project, file.path, text).at(Position(row, len(margin + QUOTES)))
    if docstring is None or not docstring.statement:
        return None
    return Fix.of(
        "Add a docstring", place, f"{margin}{QUOTES}{indented(skeleton(docstring), margin)}{QUOTES}\n"
    )


def _sections(docstring: CallableDocstring, gap: Gap) -> list[str]:
    """Return what follows the summary, starting with a blank line."""
    style, listed = project_style(docstring.file), docstring.listed_elsewhere
    # Without an extension to escape them, a star starts emphasis and an underscore ends a link.
    is_converted = style.format in converted_formats(docstring.file.project.conf)
    entries = []
    for each in (each for each in docstring.signature.parameters if each.name not in listed):
        name = each.stars + each.name if is_converted else each.name
        if name.endswith("_") and not is_converted and style.format is not DocstringFormat.FIELDS:
            name = f"``{name}``"
        type = (type_text(each.annotation) or gap("")) if style.has_types and not each.stars else ""
        entries += style.entry(name, type, gap(DESCRIPTION))
    parameters = style.section(style.heading, entries) if entries else []
    result = _result(docstring.statement, style, gap) if docstring.statement else []
    blocks = [parameters + result] if style.format is DocstringFormat.FIELDS else [parameters, result]
    return [line for block in blocks if block for line in ("", *block)]


def _result(statement: DefStatement, style: DocstringStyle, gap: Gap) -> list[str]:
    node = statement.node
    if isinstance(node, ast.ClassDef) or any("property" in called_name(d) for d in node.decorator_list):
        return []
    own, annotation = list(_own_nodes(node)), node.returns
    is_yielded = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own)
    if is_yielded:
        annotation = _yielded(annotation)
    elif annotation:
        if type_text(annotation).rpartition(".")[2] in ("None", "NoReturn", "Never"):
            return []
    elif not any(isinstance(e, ast.Return) and e.value and ast.unparse(e.value) != "None" for e in own):
        return []
    if style.format is DocstringFormat.NUMPY:
        type = type_text(annotation) or gap("object")
    else:
        type = type_text(annotation) if style.has_types else ""
    return style.result(type, gap(DESCRIPTION), is_yielded=is_yielded)


def _own_nodes(function: FunctionNode) -> Iterator[ast.AST]:
    """Yield the nodes of a function's body, without those of the functions and classes in it."""
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, FunctionNode | ast.Lambda | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)


def _yielded(annotation: ast.expr | None) -> ast.expr | None:
    if isinstance(annotation, ast.Subscript) and _ITERATORS.fullmatch(called_name(annotation.value)):
        return annotation.slice.elts[0] if isinstance(annotation.slice, ast.Tuple) else annotation.slice
    return None

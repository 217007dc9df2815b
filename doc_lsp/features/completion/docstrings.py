"""In a docstring: the names of parameters where an entry starts, and a skeleton in empty quotes."""

import re
from collections.abc import Iterator
from itertools import count

from doc_lsp.answers import CompletionItem, Syntax
from doc_lsp.features.docstring_skeleton import QUOTES, indented, is_alone_on_its_lines, skeleton
from doc_lsp.page.callables import CallableDocstring, FileCallables, callables_of
from doc_lsp.page.page import Page
from doc_lsp.python.parser import Fidelity
from doc_lsp.symbols import Kind
from doc_lsp.syntax.docstring_parameters import PARAMETER_FIELDS, TYPE_FIELDS, DocstringFormat
from doc_lsp.syntax.docstring_style import type_text
from doc_lsp.text import Edit, Position, Span, apply_edits, match_end

_OPENED = re.compile(rf"\s+[rRuU]?{QUOTES}")
_FIELD = (
    rf"(?:[rRuU]?{QUOTES})?:(?:(?:{'|'.join(PARAMETER_FIELDS)}) +(?:[^:]+ )?|(?:{'|'.join(TYPE_FIELDS)}) +)"
)
_NAME_PLACE = re.compile(rf"\s*+(?P<field>{_FIELD})?(?:\\?\*?\w+, *)*(?P<name>[\\*]*+\w*+)")
_AFTER_NAME = re.compile(rf"\s*(?:(?P<more>[:(,])|$|{QUOTES})")
_MAX_LEAD = 200
_STAND_IN = "_stand_in_"


def complete_skeleton(page: Page, position: Position) -> CompletionItem | None:
    """Return the skeleton just after opening quotes, whether or not the editor has closed them."""
    row, column = position
    if not (page.is_python and row < len(page.lines) and _OPENED.fullmatch(page.lines[row][:column])):
        return None
    file, here, closing = callables_of(page), Span(position, position), ""
    if not page.lines[row][column:].strip() and _has_open_quotes(file):
        closing = QUOTES
        file = FileCallables(page.project, page.path, apply_edits(file.text, [Edit(here, closing)]))
    docstring = file.at(position)
    if (
        not docstring
        or docstring.span != here
        or not (docstring.statement and is_alone_on_its_lines(docstring))
    ):
        return None
    stops, lines = count(1), skeleton(docstring)
    # An editor indents each line of a snippet like the first.
    snippet = "\n".join(skeleton(docstring, lambda text: f"${{{next(stops)}:{text}}}"))
    edit, shown = Edit(here, indented(lines, docstring.margin) + closing), "\n".join(lines).rstrip()
    return CompletionItem("Docstring", Syntax.SECTION, edit, f"```\n{shown}\n```", snippet=snippet + closing)


def _has_open_quotes(file: FileCallables) -> bool:
    return file.text.count(QUOTES) % 2 == 1 and file.code.file.fidelity is Fidelity.PARTIAL


def complete(page: Page, position: Position) -> Iterator[CompletionItem] | None:
    row, column = position
    if not page.is_python or column > _MAX_LEAD:
        return None
    line = page.lines[row]
    place, end = _NAME_PLACE.fullmatch(line, 0, column), match_end(r"\w*", line, column)
    if place is None or not (after := _AFTER_NAME.match(line, end)):
        return None
    # The reader of docstrings says whether a name at the cursor would be a parameter's.
    span = Span.on_line(row, place.start("name"), end)
    text = apply_edits(page.own.text, [Edit(span, _STAND_IN if after["more"] else f"{_STAND_IN}: text")])
    docstring = FileCallables(page.project, page.path, text).at(span.start)
    if docstring is None or not any(entry.name == _STAND_IN for entry in docstring.entries):
        return None
    return _names(docstring, span, place["name"], is_last=not after["more"])


def _names(docstring: CallableDocstring, span: Span, typed: str, is_last: bool) -> Iterator[CompletionItem]:
    own = next(entry for entry in docstring.entries if entry.name == _STAND_IN)
    listed = {entry.name for entry in docstring.entries if entry.is_type_field == own.is_type_field}
    is_field = own.format is DocstringFormat.FIELDS
    for each in sorted(docstring.signature.parameters, key=lambda each: each.name in listed):
        # In a section, the word may as well start a sentence or the next title.
        if is_field or (own.certain and each.name.startswith(typed.lstrip("\\*"))):
            name = each.name if is_field else each.stars + each.name
            edit = Edit(span, f"{name}: " if is_field and is_last else name)
            detail = "documented" if each.name in listed else type_text(each.annotation)
            yield CompletionItem(name, Kind.DATA, edit, detail=detail)

"""The names in a description or docstring that Sphinx links without a role: annotations and types."""

import re
from collections.abc import Iterator

from doc_lsp.page.context import PageFile
from doc_lsp.syntax.docstring_sections import KNOWN_SECTIONS, TYPE_SECTIONS, dedented, read_sections
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Span, Word

_NAME = r"(?<![\w.`])[^\W\d]\w*+(?:\.\w++)*+"
_TOKEN = re.compile(rf"{_NAME}|->|[()\[\],:=]")
_FIELD = re.compile(
    r"\s+:(?:(?:rtype|(?:param|var)?type [^:]++):([^`]*)$"
    r"|(?:raises?|except|exception) ([^:]++):"
    r"|(?:param|parameter|arg|argument|key|keyword|[ic]?var) ([^:]+) [^: ]++:)"
)
_BARE_TYPE = re.compile(r"[\w.\[\], |]+:?")


def annotated_names(directive: Directive) -> Iterator[Word]:
    """Yield the names in a description's signatures and options."""
    for word in directive.arguments:
        yield from _signature(word)
    for option in (directive.option("type"), directive.option("canonical")):
        if option and (option.name.text == "type" or directive.kind.endswith("type")):
            yield from (name for line in option.lines for name in line.find_all(_NAME))


def _signature(word: Word) -> Iterator[Word]:
    depth, in_type, in_result = 0, False, False
    for token in _TOKEN.finditer(word.text):
        match token[0]:
            case "(" | "[":
                depth += 1
            case ")" | "]":
                depth -= 1
            case "->":
                in_result = True
            case ":" | "=":
                in_type = token[0] == ":"
            case ",":
                in_type = in_type and depth > 1
            case _ if in_type or in_result:
                yield word.group(token)


def field_names(file: PageFile, directive: Directive) -> Iterator[Word]:
    """Yield the names in `:type x:`, `:rtype:`, `:raises X:` and `:param X x:`, unless those are nested."""
    for row in range(directive.content_line or directive.last_line + 1, directive.last_line + 1):
        line = Word(file.lines[row], row, 0)
        if (field := _FIELD.match(line.text)) and line.strip().column == directive.body_indent:
            yield from line.last_group(field).find_all(_NAME)


def docstring_names(file: PageFile, docstring: Span) -> Iterator[Word]:
    """Yield the names in a docstring's fields, and the types in its Google or NumPy sections."""
    rows = range(docstring.start.line + 1, docstring.end.line + 1)
    texts = (file.lines[row][: docstring.end.column if row == rows[-1] else None].rstrip() for row in rows)
    lines = [Word(text, row, 0) for row, text in zip(rows, texts, strict=True)]
    for line in lines:
        if field := _FIELD.match(line.text):
            yield from line.last_group(field).find_all(_NAME)
    # A backslash joins a line to the one above, whatever its indent.
    unjoined = [line for line in lines if line is lines[0] or not file.lines[line.line - 1].endswith("\\")]
    for section in read_sections(dedented(unjoined)):
        title = section.title.lower()
        for item in section.items if title in KNOWN_SECTIONS and title != "methods" else ():
            type = item.type or (item.name if title in TYPE_SECTIONS else None)
            if type and (_BARE_TYPE.fullmatch(type.text) or (item.type and "`" not in type.text)):
                yield from type.find_all(_NAME)

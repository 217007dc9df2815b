"""The names in a description or docstring that Sphinx links without a role: annotations and types."""

import re
from collections.abc import Iterator

from doc_lsp.project.references import Part
from doc_lsp.rst.nodes import Directive
from doc_lsp.text import Span, Word

_NAME = r"(?<![\w.`])[^\W\d]\w*+(?:\.\w++)*+"
_TOKEN = re.compile(rf"{_NAME}|->|[()\[\],:=]")
_FIELD = re.compile(
    r"\s+:(?:(?:rtype|(?:param|var)?type [^:]++):([^`]*)$"
    r"|(?:raises?|except|exception) ([^:]++):"
    r"|(?:param|parameter|arg|argument|key|keyword|[ic]?var) ([^:]+) [^: ]++:)"
)
# Google's `name (Type):` and `Type: text`, and NumPy's `name : Type` and a type alone on its line.
_SECTION_TYPE = re.compile(
    r"\s++(?:[\w*\\]++ *+\(([^`]*?)\) *+:|[\w*\\, ]+ : ([^`]*)$|([\w.\[\], |]++)(?::\s|:?$))"
)
_MAX_ITEM = 300
_HEADING = re.compile(r"\s*+([A-Z][a-z]++(?: [A-Za-z]++)?)(:?)\s*$")
_NAMED_SECTIONS = frozenset(
    "args, arguments, parameters, other parameters, keyword args, keyword arguments, attributes".split(", ")
)
_TYPE_SECTIONS = frozenset({"returns", "return", "yields", "yield", "raises", "warns"})


def annotated_names(directive: Directive) -> Iterator[Word]:
    """Those of the signatures and options."""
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


def field_names(part: Part, directive: Directive) -> Iterator[Word]:
    """Those of `:type x:`, `:rtype:`, `:raises X:` and `:param X x:`, which count only when not nested."""
    for row in range(directive.content_line or directive.last_line + 1, directive.last_line + 1):
        line = Word(part.lines[row], row, 0)
        if (field := _FIELD.match(line.text)) and line.strip().column == directive.body_indent:
            yield from line.group(field, field.lastindex or 0).find_all(_NAME)


def docstring_names(part: Part, docstring: Span) -> Iterator[Word]:
    """Those of its fields, and the types in its Google or NumPy sections."""
    rows = range(docstring.start.line + 1, docstring.end.line + 1)
    lines = [
        Word(part.lines[row][: docstring.end.column if row == rows[-1] else None], row, 0) for row in rows
    ]
    section, is_google, margin = "", False, None
    for line, following in zip(lines, [*(line.text.strip() for line in lines[1:]), ""], strict=False):
        heading, indent = _HEADING.match(line.text), line.strip().column
        if heading and (heading[2] or following.startswith("---")):
            section, is_google, margin = heading[1].lower(), bool(heading[2]), None
        elif field := _FIELD.match(line.text):
            yield from line.group(field, field.lastindex or 0).find_all(_NAME)
        elif line.text.strip(" -"):
            margin = indent if margin is None else margin
            section = "" if indent < margin else section
            is_item = indent == margin and (":" in line.text or not is_google)
            item = _SECTION_TYPE.match(line.text[:_MAX_ITEM]) if is_item else None
            if item and (section in _TYPE_SECTIONS or (section in _NAMED_SECTIONS and not item[3])):
                yield from line.group(item, item.lastindex or 0).find_all(_NAME)

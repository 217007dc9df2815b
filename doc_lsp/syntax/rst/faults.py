"""What Sphinx's directives and roles object to once they run, which docutils' parser cannot tell."""

import ast
import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc_lsp.diagnostics import Fix, Severity
from doc_lsp.spelling import plural
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Block, Directive, Form, Line, Role
from doc_lsp.syntax.rst.header import FIELD
from doc_lsp.syntax.rst.tables import csv_dialect
from doc_lsp.text import Word

_NUMBER = r"(?:\d++\.?\d*+|\.\d++) *"
_UNIT = "em|ex|ch|rem|vw|vh|vmin|vmax|cm|mm|Q|in|pt|pc|px"
_LENGTH = rf"{_NUMBER}(?:{_UNIT})?", "a length, such as '200px'"
_WIDTH = rf"{_NUMBER}(?:{_UNIT}|%)?", "a length or a percentage, such as '200px' or '80%'"
_WIDTHS = r"\+?\d+(?:(?: *, *| +)\+?\d+)*"
_TEXT = r".+", "a value"
_COUNT = r"(?:\+?\d+)?", "a whole number, or nothing"
_IMAGE = {
    "width": _WIDTH,
    "height": _LENGTH,
    "scale": (r"\+?\d+[ %]*", "a whole percentage"),
    "target": _TEXT,
}
_CODE = {"caption": _TEXT, "emphasize-lines": _TEXT, "dedent": _COUNT, "class": _TEXT}
_CUTS = dict.fromkeys(("start-after", "end-before"), _TEXT)
_DOCTEST = {"options": (r"(?:[\s,]*+[-+][^\s,]++)*+[\s,]*", "a '+' or '-' before each flag")}
_VALUES = {
    "image": {**_IMAGE, "class": _TEXT},
    "figure": {**_IMAGE, "figwidth": (rf"(?i:image)|{_WIDTH[0]}", _WIDTH[1])},
    "code-block": _CODE,
    "sourcecode": _CODE,
    "include": _CUTS,
    "doctest": _DOCTEST,
    "testoutput": _DOCTEST,
    "literalinclude": {
        **dict.fromkeys("language pyobject lines start-at end-at emphasize-lines diff".split(), _TEXT),
        **_CUTS,
        "dedent": _COUNT,
    },
    "toctree": {"caption": _TEXT, "numbered": (r"(?:[-+]?\d+)?", _COUNT[1])},
    "csv-table": {
        "width": _WIDTH,
        "widths": (f"auto|{_WIDTHS}", "whole numbers, or 'auto'"),
    },
}
_NUMBERED_DOCUMENT = re.compile(r"!?\s*[-+]?\d[\d_]*\s*(?:#.*)?")
_INDEX_PARTS = {"single": 1, "pair": 2, "double": 2, "triple": 3, "see": 2, "seealso": 2}
_FORMER_INDEX_TYPES = ("module", "keyword", "operator", "object", "exception", "statement", "builtin")
_BODY_ELEMENTS = (
    "admonition attention caution danger error hint important note tip warning container topic".split()
)
_TAG_EXPRESSION = (
    ast.Expression,
    ast.BoolOp,
    ast.boolop,
    ast.UnaryOp,
    ast.Not,
    ast.IfExp,
    ast.Name,
    ast.Load,
)


class Fault(NamedTuple):
    word: Word
    message: str
    level: Severity = Severity.ERROR
    fixes: tuple[Fix, ...] = ()


def directive_faults(markup: Markup, directive: Directive, inside: Sequence[Block]) -> Iterator[Fault]:
    """Yield the faults of a directive, given the blocks that stand in it."""
    yield from _option_values(directive)
    match directive.kind:
        case "glossary" if directive.dialect is Dialect.RST:
            yield from _glossary(markup, directive)
        case "index":
            yield from (fault for word in directive.arguments for fault in _index_entry(word))
        case "only":
            yield from _tags(directive)
        case "hlist" | "acks":
            yield from _bullet_list(directive, inside)
        case "figure":
            yield from _caption(directive, inside)
        case "image":
            yield from _alignment(directive)
        case "contents" if markup.dialect is not directive.dialect:
            yield Fault(
                directive.name, "Sphinx stops with an error on 'contents' in 'eval-rst'. Write '{contents}'."
            )
        case "contents" | "topic" | "sidebar" if markup.dialect is Dialect.RST:
            yield from _placement(directive)
        case "raw" | "csv-table":
            yield from _source(directive)
        case "graphviz" if (directive.argument is None) == (directive.content_line is None):
            yield Fault(directive.name, "graphviz takes either a file or content.", Severity.WARNING)
        case "autosummary" if (caption := directive.option("caption")) and not directive.option("toctree"):
            yield Fault(caption.name, "Sphinx ignores a caption without ':toctree:'.", Severity.WARNING)


def role_faults(role: Role) -> Iterator[Fault]:
    target = role.target.word
    if role.kind == "index" and role.title and target:
        yield from _index_entry(target)
    elif role.kind in ("pep", "rfc", "cwe") and target and not _NUMBERED_DOCUMENT.fullmatch(target.text):
        number = re.search(r"(?<!\d)\d++(?:#.*)?$", target.text)
        fixes = (Fix.of(f"Change to '{number[0]}'", target.span, number[0]),) if number else ()
        yield Fault(target, f"Invalid {role.kind.upper()} number '{target.text}'.", fixes=fixes)


def _option_values(directive: Directive) -> Iterator[Fault]:
    for option in directive.options if directive.kind in _VALUES else ():
        pattern, wanted = _VALUES[directive.kind].get(option.name.text.lower(), (".*", ""))
        # A value of several lines has mostly taken in an option that is out of place.
        if len(option.lines) == 1 and not re.fullmatch(pattern, option.value):
            word = option.lines[0] if option.value else option.name
            yield Fault(word, f"':{option.name.text}:' needs {wanted}.")


def _glossary(markup: Markup, directive: Directive) -> Iterator[Fault]:
    marker, start = directive.marker, directive.content_line
    if start is None or start == marker.line or markup.lines[marker.line][: marker.column].strip():
        return
    last_term, in_definition, in_comment, was_blank = None, True, False, True
    for row in range(start, directive.last_line + 1):
        word, indent = Line.at(markup.lines[row], row, 0)
        is_at_edge = indent == directive.body_indent
        if not word.text:
            was_blank = True
            continue
        if is_at_edge and (in_comment := word.text.startswith(".. ")):
            continue
        if is_at_edge:
            if in_definition and not was_blank:
                message = "A glossary term must be preceded by an empty line."
                yield Fault(word, message, Severity.WARNING, (Fix.blank_line_before(row),))
            elif last_term and was_blank and not in_definition:
                message = (
                    f"Glossary terms must not be separated by empty lines: '{last_term}' has no definition."
                )
                yield Fault(word, message, Severity.WARNING)
            last_term, in_definition = word.text, False
        elif not in_comment:
            if last_term is None:
                yield Fault(word, "A glossary term must be indented like the options.", Severity.WARNING)
                return
            in_definition = True
        was_blank = False


def _index_entry(word: Word) -> Iterator[Fault]:
    kind, colon, value = word.text.removeprefix("!").lstrip().partition(":")
    if colon and kind in _FORMER_INDEX_TYPES:
        mark, name = "!" if word.text.startswith("!") else "", kind.replace("builtin", "built-in function")
        pair = f"{mark}pair: {name}; {value.strip()}"
        message = f"Index entries of the type '{kind}' are no longer supported."
        yield Fault(word, message, fixes=(Fix.of(f"Change to '{pair}'", word.span, pair),))
    elif colon and kind in _INDEX_PARTS:
        wanted = _INDEX_PARTS[kind]
        if sum(bool(part.strip()) for part in value.split(";", wanted - 1)) < wanted:
            message = (
                f"An index entry of the type '{kind}' needs {plural(wanted, 'part')}, with ';' between parts."
            )
            yield Fault(word, message, Severity.WARNING)


def _tags(directive: Directive) -> Iterator[Fault]:
    text = " ".join(word.text for word in directive.arguments)
    if directive.argument is None or re.fullmatch(r"(?:not )?[a-z_]\w*", text) or len(text) > 1_000:
        return
    try:
        tree = ast.parse(re.sub(r"\b(?!(?:and|or|not|if|else)\b)\w+", "tag", text), mode="eval")
        if all(isinstance(node, _TAG_EXPRESSION) for node in ast.walk(tree)):
            return
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    message = "'only' takes tags joined by 'and', 'or' and 'not', and a blank line before its content."
    yield Fault(directive.argument, message, Severity.WARNING)


def _bullet_list(directive: Directive, inside: Sequence[Block]) -> Iterator[Fault]:
    outermost = (block for block in inside if block.line.indent == directive.body_indent)
    for block in outermost:
        if block.form in (Form.PARAGRAPH, Form.ENUMERATED, Form.TERM):
            yield Fault(
                block.line.word, f"The content of {directive.kind} must be one bullet list.", Severity.WARNING
            )
            return


def _caption(directive: Directive, inside: Sequence[Block]) -> Iterator[Fault]:
    for block in inside[:1]:
        word, indent = block.line
        if block.form in (Form.BULLET, Form.ENUMERATED, Form.TERM):
            yield Fault(word, "A figure's caption must be a paragraph or an empty comment.")
        elif (
            block.form is Form.PARAGRAPH and directive.options and indent > (directive.body_indent or indent)
        ):
            yield Fault(word, "A figure's caption must be indented like its options.")


def _alignment(directive: Directive) -> Iterator[Fault]:
    is_inline = directive.dialect is Dialect.RST and not re.match(r"\.\.\s+\w", directive.marker.text)
    option = directive.option("align")
    across, upright = ("left", "center", "right"), ("top", "middle", "bottom")
    allowed, refused = (upright, across) if is_inline else (across, upright)
    if option and option.value.lower() in refused:
        place = "In" if is_inline else "Outside"
        yield Fault(
            option.lines[0], f"{place} a substitution, ':align:' must be one of {', '.join(allowed)}."
        )


def _placement(directive: Directive) -> Iterator[Fault]:
    parent = directive.parent
    if parent.kind in _BODY_ELEMENTS if parent else directive.marker.column > 0:
        yield Fault(
            directive.name,
            f'The "{directive.kind}" directive may not be used within topics or body elements.',
        )


def _source(directive: Directive) -> Iterator[Fault]:
    sources = [option.name for option in directive.options if option.name.text.lower() in ("file", "url")]
    has_content = directive.content_line is not None
    if directive.strays or any(FIELD.match(word.text) for word in directive.arguments):
        return
    if len(sources) + has_content > 1:
        yield Fault(sources[-1], f"{directive.kind} takes only one of ':file:', ':url:' and content.")
    elif not (sources or has_content):
        yield Fault(
            directive.name, f'Content block expected for the "{directive.kind}" directive; none found.'
        )


def csv_faults(directive: Directive, lines: list[str]) -> Iterator[Fault]:
    """Yield the first fault of a `csv-table` with these lines of data."""
    given = {option.name.text.lower(): option for option in directive.options}
    marks = (given[name].value for name in ("delim", "quote", "escape") if name in given)
    if any(len(mark) != 1 and mark not in ("tab", "space") for mark in marks):
        return
    try:
        rows = _rows(directive, lines)
        header = _rows(directive, given["header"].value.split("\n")) if "header" in given else []
    except csv.Error as error:
        yield Fault(directive.name, f"Error with CSV data: {error}.")
        return
    except (TypeError, ValueError):
        return
    columns, widths = max(map(len, header + rows), default=0), given.get("widths")
    head = given.get("header-rows")
    if head and re.fullmatch(r"[1-9]\d{0,8}", head.value) and int(head.value) >= len(rows):
        yield Fault(
            head.lines[0], f"The table has {plural(len(rows), 'row')}, which leaves none for its body."
        )
    elif widths and re.fullmatch(_WIDTHS, widths.value):
        count = len(re.findall(r"\d+", widths.value))
        message = f"The table has {plural(columns, 'column')}, and ':widths:' gives {count}."
        yield from [Fault(directive.name, message)] if count != columns else ()


def _rows(directive: Directive, lines: list[str]) -> list[list[str]]:
    dialect = csv_dialect(directive)
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=dialect.delimiter,
        quotechar=dialect.quote,
        escapechar=dialect.escape or None,
        doublequote=not dialect.escape,
        skipinitialspace=directive.option("keepspace") is None,
        strict=True,
    )
    return list(reader)

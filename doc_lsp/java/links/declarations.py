"""What a `java:type`, `java:method` or similar directive declares."""

import re
import textwrap
from itertools import takewhile

from doc_lsp.java.javadoc.members import ANNOTATION, IDENTIFIER, parameter_types, without_generics
from doc_lsp.java.lookup.outcomes import Declaration, Sort
from doc_lsp.java.lookup.targets import MAX_LENGTH
from doc_lsp.page.context import PageFile
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Word

_MAX_DESCRIPTION_LINES = 40
_CALL = re.compile(rf"(?<![\w$])({IDENTIFIER})\s*+\(([^()]*+)\)")
_NAMES = {
    Sort.PACKAGE: re.compile(r"([\w$.]+)"),
    Sort.TYPE: re.compile(rf"\b(?:class|interface|enum|record)\s++({IDENTIFIER})"),
    Sort.FIELD: re.compile(rf"(?<![\w$])({IDENTIFIER})[\s\[\]]*+(?:[=;]|$)"),
    Sort.CONSTRUCTOR: _CALL,
    Sort.METHOD: _CALL,
}


def declaration_of(
    file: PageFile, directive: Directive, sort: Sort, owner: str, line: Word
) -> Declaration | None:
    """Return what `line`, one of the directive's signatures, declares."""
    bare = without_generics(ANNOTATION.sub(lambda found: " " * len(found[0]), line.text[:MAX_LENGTH]))
    match = _NAMES[sort].search(bare)
    if match is None:
        return None
    parameters = (parameter_types(match[2]) or ()) if match.re is _CALL else None
    location = file.location(line.group(match, 1))
    return Declaration(sort, owner, match[1], parameters, line.text, _description(file, directive), location)


def _description(file: PageFile, directive: Directive) -> str:
    """Return the body, up to the first directive in it."""
    start = directive.content_line
    if start is None:
        return ""
    lines = file.lines[start : min(directive.last_line + 1, start + _MAX_DESCRIPTION_LINES)]
    return textwrap.dedent(
        "\n".join(takewhile(lambda line: not line.lstrip().startswith(".. "), lines))
    ).strip()

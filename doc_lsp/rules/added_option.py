"""The fix that gives a directive one more option."""

import re

from doc_lsp.diagnostics import Fix
from doc_lsp.page.context import PageFile
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Span


def add_option(file: PageFile, directive: Directive, name: str) -> tuple[Fix, ...]:
    """Return the fix for a directive that has an argument. There is none in the cell of a table."""
    last = directive.arguments[-1]
    before = file.lines[directive.marker.line][: directive.marker.column]
    if re.search(r"[|+]", before):
        return ()
    indent = " " * (directive.body_indent or len(before.expandtabs() + directive.dialect.content_indent))
    if directive.dialect is Dialect.MYST and file.lines[last.line + 1 : last.line + 2] == [f"{indent}---"]:
        return (Fix.of(f"Add '{name}:'", Span.on_line(last.line + 2, 0, 0), f"{indent}{name}:\n"),)
    end = len(file.lines[last.line])
    return (Fix.of(f"Add ':{name}:'", Span.on_line(last.line, end, end), f"\n{indent}:{name}:"),)

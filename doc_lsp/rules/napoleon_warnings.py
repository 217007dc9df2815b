"""The part of `syntax` that napoleon itself warns of: sets and strings in a type that lack one end."""

from collections.abc import Iterator

from doc_lsp.config.extensions.records import NAPOLEON
from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.page import napoleon
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.docstring_processing import processors


def check(docstring: DocstringPage) -> Iterator[Diagnostic]:
    # An extension that comes first may leave nothing of a section for napoleon to read.
    if docstring.processed.doubt or next(iter(processors(docstring.project)), None) != NAPOLEON:
        return
    for token, lacks in napoleon.open_values(docstring.project, docstring.written, docstring.description):
        if span := token.span:
            hint = " It reads a type from one line only." if lacks.startswith("closing") else ""
            message = f"Napoleon finds no {lacks} for this value.{hint}"
            found = Diagnostic(docstring.page.path, span, Code.SYNTAX, message, level=Severity.WARNING)
            yield docstring.in_file(found, as_written=True)

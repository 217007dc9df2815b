"""An autosummary table or a toctree lists the same name twice, so the built page shows it twice.

    .. autosummary::

       Kettle.boil
       ~Kettle.boil

Remove the second one. In a table, `doc-lsp check --fix` does.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page import summary_tables
from doc_lsp.page.page import Page
from doc_lsp.resolve import paths
from doc_lsp.rules.context import Subject
from doc_lsp.syntax.nodes import Directive, TocEntry

CODE = Code.DUPLICATE_ENTRY


def check(subject: Subject) -> Iterator[Diagnostic]:
    page = subject.page
    for part, directive in subject.directives():
        first_lines: dict[Dotted, int] = {}
        for reference in page.by_directive[directive]:
            outcome, word = page.verdicts[reference][1], reference.word
            # A misspelt name has its own message, each time.
            if reference.entry is None or (isinstance(outcome, Missing) and outcome.cause.depth):
                continue
            name = outcome.value.route.path if isinstance(outcome, Found) else reference.query.name
            if name not in first_lines:
                first_lines[name] = word.line
                continue
            message = f"'{word.text}' is already in this table, on line {first_lines[name] + 1}."
            removal = summary_tables.remove(part.lines, reference.entry)
            # Words after the name may be a note that the author wants to keep.
            safe = reference.entry.line.span.end == word.span.end
            fixes = (Fix("Remove the duplicate", removal, safe),) if removal else ()
            yield Diagnostic(part.path, word.span, CODE, message, fixes=fixes)
    yield from _repeated_documents(page)


def _repeated_documents(page: Page) -> Iterator[Diagnostic]:
    first_lines: dict[tuple[Directive, str], int] = {}
    for xref in page.xrefs:
        if isinstance(xref.node, TocEntry) and xref.role == "toctree" and xref.checked:
            name, line = paths.entry_name(page, xref), xref.span.start.line
            first = first_lines.setdefault((xref.node.directive, name), line)
            is_heeded = not page.project.conf.may_suppress("toc.duplicate_entry")
            if first != line and is_heeded and paths.is_written(page, name):
                message = f"'{name}' is already in this toctree, on line {first + 1}."
                yield Diagnostic(xref.part.path, xref.span, CODE, message)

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
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.nodes import Directive, TocEntry

CODE = Code.DUPLICATE_ENTRY


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for file, directive in context.directives():
        first_lines: dict[Dotted, int] = {}
        for object_name in page.by_directive[directive]:
            outcome, word = page.verdicts[object_name][1], object_name.word
            # A misspelt name has its own message, each time.
            if object_name.entry is None or (isinstance(outcome, Missing) and outcome.cause.depth):
                continue
            name = outcome.value.route.path if isinstance(outcome, Found) else object_name.query.name
            if name not in first_lines:
                first_lines[name] = word.line
                continue
            message = f"'{word.text}' is already in this table, on line {first_lines[name] + 1}."
            removal = summary_tables.remove(file.lines, object_name.entry)
            # Words after the name may be a note that the author wants to keep.
            safe = object_name.entry.line.span.end == word.span.end
            fixes = (Fix("Remove the duplicate", removal, safe),) if removal else ()
            yield Diagnostic(file.path, word.span, CODE, message, fixes=fixes)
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
                yield Diagnostic(xref.file.path, xref.span, CODE, message)

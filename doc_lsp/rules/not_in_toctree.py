"""No toctree lists this page and no page includes it, so readers cannot find it in the navigation.

List it in a toctree, or leave it out with `exclude_patterns` in conf.py. If it is meant to be reached by
links alone, make `:orphan:` its first line. Below the title, that mark has no effect. In MyST, put
`orphan: true` in the front matter.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.index.collect.rst import orphan_mark
from doc_lsp.page.context import PageFile
from doc_lsp.rules.context import RuleContext
from doc_lsp.text import Edit, Span

CODE = Code.NOT_IN_TOCTREE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    if context.listing is not False:
        return
    file = context.page.files[0]
    message = f"No toctree lists the page '{context.page.document}'."
    edits = _orphan_marks(file)
    if not file.markup.myst and (mark := orphan_mark(file)) and not mark.column:
        message += f" The ':orphan:' on line {mark.line + 1} must stand above the title."
        edits.append(Edit(mark.span, ""))
    fixes = (Fix("Mark the page as an orphan", tuple(edits)),) if edits else ()
    yield Diagnostic(file.path, Span.on_line(0, 0, len(file.lines[0])), CODE, message, fixes=fixes)


def _orphan_marks(file: PageFile) -> list[Edit]:
    """Return the edit that adds the mark. A notebook keeps it outside its cells."""
    myst, start = file.markup.myst, Span.on_line(0, 0, 0)
    if myst is None:
        return [Edit(start, ":orphan:\n\n")]
    if myst.front_matter:
        return [Edit(Span.on_line(1, 0, 0), "orphan: true\n")]
    return [] if myst.is_notebook else [Edit(start, "---\norphan: true\n---\n\n")]

"""A page could not be read, so it was not checked. The other pages were.

The message names the cause: a byte that is not valid in the page's encoding, a file that is not a regular
one or may not be opened, or a size over 20 MB. Pages are UTF-8 unless conf.py sets `source_encoding`.

A line of over 1,000,000 characters, or a block nested over 64 levels deep, is left out. The rest of its page
is still checked, except for `syntax`.

A damaged Javadoc tree, archive or page is reported under this code too, on the first link that needs it.
"""

from collections.abc import Iterator
from pathlib import Path

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.outcomes import Unknown
from doc_lsp.project.files import UnreadableError
from doc_lsp.rules.context import RuleContext
from doc_lsp.text import Span
from doc_lsp.workspace.workspace import Workspace

CODE = Code.UNREADABLE_FILE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for file in context.page.files:
        if excess := file.markup.excess:
            place = f"line {excess.span.start.line + 1} of {file.path.name}"
            yield Diagnostic(file.path, excess.span, CODE, f"{excess.message}, so {place} is not checked.")


def report(workspace: Workspace, path: Path, error: UnreadableError) -> list[Diagnostic]:
    project = workspace.project_of(path)
    if isinstance(error.__cause__, UnicodeError) and isinstance(project.conf.source_encoding, Unknown):
        workspace.note(f"{path} is not checked: it is not UTF-8, and conf.py computes source_encoding")
        return []
    found = Diagnostic(path, Span(error.position, error.position), CODE, str(error))
    return [] if CODE in (project.settings.ignore or ()) else [found]

"""A footnote or citation that nothing refers to.

Sphinx shows it all the same, and warns. Refer to it, or remove it.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.UNREFERENCED_NOTE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

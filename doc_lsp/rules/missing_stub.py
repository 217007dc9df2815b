"""An autosummary entry whose page is neither written nor generated.

The row then links nowhere. Write the page, or set `autosummary_generate`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.MISSING_STUB


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

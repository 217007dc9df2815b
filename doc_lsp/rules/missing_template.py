"""The `:template:` of an autosummary does not exist.

Sphinx falls back on its plainest template, and the page shows no members. Correct the name.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.MISSING_TEMPLATE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

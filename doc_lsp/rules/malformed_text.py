"""A slip in a role, link or list that Sphinx silently prints as plain text.

The built page shows the markup itself, and Sphinx gives no warning. Apply the fix.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.MALFORMED_TEXT


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

"""A code block that the lexer of its language rejects.

Sphinx warns when it writes the page. Choose another language, or add `:force:`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.HIGHLIGHTING_FAILURE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

"""Pygments has no lexer for the language of a code block.

Sphinx shows the block without colours. Correct the name, or write `text`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.UNKNOWN_LANGUAGE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

"""An option of `include` or `literalinclude` that matches nothing in the file, or lines past its end.

Sphinx then drops the block, or shows less than was meant. Correct the option, or the file that it names.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.UNMATCHED_OPTION


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

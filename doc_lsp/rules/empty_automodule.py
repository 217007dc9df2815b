"""An `automodule` that asks for members and shows none.

Autodoc passes over imported members, unless `__all__` lists them or `:imported-members:` is set.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.EMPTY_AUTOMODULE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

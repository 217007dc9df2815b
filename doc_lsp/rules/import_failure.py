"""A documented module has an unconditional import that cannot succeed.

Autodoc then shows nothing of it. Install what it needs, or list that in `autodoc_mock_imports`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.IMPORT_FAILURE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

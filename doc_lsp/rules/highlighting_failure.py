"""A code block that the lexer of its language rejects.

Sphinx warns when it writes the page. Choose another language, or add `:force:`.
"""

from collections.abc import Callable, Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.page import Page
from doc_lsp.rules.context import RuleContext

CODE = Code.HIGHLIGHTING_FAILURE


def pending(page: Page) -> list[Callable[[], object]]:
    return []


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()

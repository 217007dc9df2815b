"""An option of `literalinclude`, `include` or `code-block` does not fit the text that it is about.

    .. literalinclude:: ../kitchen.py
       :pyobject: Ketle

It names an object, a text or a line that is not there, `:dedent:` cuts off more than space, or two options
exclude each other. The options apply in Sphinx's order: `:pyobject:`, the start, the end, `:lines:`. So
`:end-before:` must come below the start, and `:lines:` counts within what is left.

Correct the option. A file that the build may write is not checked.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.excerpts import CODE_BLOCKS, excerpt
from doc_lsp.page.includes import is_parsed
from doc_lsp.rules.certainty import checked_files, may_be_overwritten, runs_as_written
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.nodes import Directive

CODE = Code.UNMATCHED_OPTION


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for file in checked_files(page):
        for directive in filter(_may_mismatch, file.markup.directives):
            shown = excerpt(page, directive)
            if not (shown.mismatches and runs_as_written(page, file, directive)):
                continue
            if not may_be_overwritten(page, shown.path):
                for each in shown.mismatches:
                    yield Diagnostic(file.path, each.word.span, CODE, each.message, each.suggestions)


def _may_mismatch(directive: Directive) -> bool:
    if directive.kind in CODE_BLOCKS:
        return bool(directive.option("emphasize-lines") or directive.option("dedent"))
    if directive.kind == "include":
        return bool(directive.options) or not is_parsed(directive)
    return directive.kind == "literalinclude"

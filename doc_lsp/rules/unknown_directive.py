"""Neither docutils, Sphinx, conf.py nor any extension has this directive. Sphinx drops it with its content.

    .. code-blok:: python

Correct the name, or add its extension to conf.py. If an extension is not installed where doc-lsp looks, or
computes its names as it runs, only obvious slips of known names are reported.
"""

from collections.abc import Iterator
from functools import cache

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.project import registry
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.unknown_names import Advice, advise
from doc_lsp.syntax.dialect import EVAL_RST, Dialect
from doc_lsp.text import Word

CODE = Code.UNKNOWN_DIRECTIVE
_MIX_UPS = {
    "func": "function",
    "meth": "method",
    "attr": "attribute",
    "mod": "module",
    "autofunc": "autofunction",
    "autometh": "automethod",
    "autoattr": "autoattribute",
    "automod": "automodule",
    "info": "note",
    "warn": "warning",
    "toc": "toctree",
    "img": "image",
}


def check(context: RuleContext) -> Iterator[Diagnostic]:
    registered, conf = registry.directives(context.page.project), context.page.project.conf

    @cache
    def advice_on(name: str, is_myst: bool, *domains: str) -> Advice | None:
        return advise(registered, name, list(domains), _MIX_UPS, [EVAL_RST] if is_myst else [])

    for file, directive in context.page.directives:
        name = directive.name
        domains = file.context_at(name.span.start).domains
        is_myst = directive.dialect is Dialect.MYST
        if directive.tentative or (is_myst and conf.may_suppress("myst.directive_unknown")):
            continue
        if is_myst and directive.kind == EVAL_RST:
            message = f"'{EVAL_RST}' works only in lower case, and between backquotes or tildes."
            yield Diagnostic(file.path, name.span, CODE, message)
        elif advice := advice_on(directive.kind, is_myst, *domains):
            message = f"There is no directive '{name.text}'.{advice.hint}"
            yield Diagnostic(file.path, name.span, CODE, message, advice.suggestions)
        elif directive.kind == "automodapi" and _is_passed_over(context, file, name):
            message = "automodapi works only at the start of a line, in a page that is not included."
            yield Diagnostic(file.path, name.span, CODE, message)


def _is_passed_over(context: RuleContext, file: PageFile, name: Word) -> bool:
    """Return whether sphinx-automodapi leaves it in the text, where it is no directive at all."""
    is_rewritten = file.path == context.page.path and file.lines[name.line].startswith("..")
    return not is_rewritten and context.page.project.conf.lists_extension("sphinx_automodapi")

"""The part of `malformed-directive` about an auto* directive that does not fit the object that it finds."""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.library.queries import MODULE, Definition
from doc_lsp.outcomes import Found
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.rules.name_failures import imported_names
from doc_lsp.symbols import Kind
from doc_lsp.syntax.arguments import parse_argument

_CODE = Code.MALFORMED_DIRECTIVE
_CALLABLES = frozenset({"autofunction", "autodecorator", "automethod"})
_NOUNS = {
    Kind.PROPERTY: "a property",
    Kind.MODULE: "a module",
    Kind.ATTRIBUTE: "an attribute",
    Kind.DATA: "data",
}


def mismatched_directives(page: Page) -> Iterator[Diagnostic]:
    if page.project.conf.may_suppress("autodoc"):
        return
    for name in imported_names(page):
        query, outcome = page.verdicts[name]
        if not isinstance(outcome, Found):
            continue
        if query.directive == MODULE and "::" in name.word.text:
            dotted = (name.word.text.replace("::", "."),)
            yield Diagnostic(name.file.path, name.word.span, _CODE, "automodule takes no '::'.", dotted)
        elif query.directive in _CALLABLES:
            yield from _without_signature(page, name, outcome.value)


def _without_signature(page: Page, name: ObjectName, found: Definition) -> Iterator[Diagnostic]:
    directive, path = name.directive, found.route.path
    argument = directive.argument and parse_argument(directive.argument)
    if argument is None or argument.has_signature or not page.library.is_uncallable(found):
        return
    symbol = page.library.describe(found)
    # Autodoc also takes a signature from the docstring.
    if symbol.kind not in _NOUNS or f"{path[-1]}(" in symbol.docstring:
        return
    right = f"auto{symbol.kind}"
    keeps_object = [route.path for route in name.query._replace(directive=right).routes()] == [path]
    message = (
        f"'{name.word.text}' is {_NOUNS[symbol.kind]}, so {directive.kind} finds no signature. Use {right}."
    )
    yield Diagnostic(name.file.path, directive.name.span, _CODE, message, (right,) if keeps_object else ())

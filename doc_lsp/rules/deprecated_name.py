"""A link or an example recommends an object of the project's that is deprecated.

    Boil it with :func:`kitchen.old_brew`.

Only an editor shows this, by striking the name through. An object counts if it has a `@deprecated`
decorator, or a `.. deprecated::` notice that is not just about a parameter.

Its own description and its row in a table are not marked. Nor is a changelog, or a paragraph that speaks
of deprecation.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.outcomes import Found
from doc_lsp.page.history import is_changelog, is_history
from doc_lsp.page.page import Page
from doc_lsp.project.ownership import own_libraries
from doc_lsp.resolve.occurrences import Occurrence, recommended
from doc_lsp.rules.context import RuleContext

CODE = Code.DEPRECATED_NAME


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, library = context.page, context.page.library
    if page.is_python or is_changelog(page, page.own):
        return
    for use in recommended(page, page.project.derived(own_libraries)):
        identity = library.identify(use.name)
        if (
            identity
            and identity.deprecated
            and use.location.path == page.own.path
            and not _is_said(page, use)
        ):
            found = library.find(use.name)
            notice = library.describe(found.value).deprecation if isinstance(found, Found) else None
            advice = f" {' '.join(notice.message.split())}" if notice and notice.message else ""
            yield Diagnostic(page.own.path, use.location.span, CODE, f"'{use.text}' is deprecated.{advice}")


def _is_said(page: Page, use: Occurrence) -> bool:
    markup, start = page.own.markup, use.location.span.start
    around = (prose.phrase.text for prose in markup.prose if prose.phrase.span.touches(start))
    is_told = any("deprecat" in text.lower() for text in around)
    return is_told or is_history(page.own, start.line, markup.directive_at(start))

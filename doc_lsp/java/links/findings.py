"""The dead Java links of a page, and the damaged Javadoc that keeps others from being checked."""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.java.links.links import JavaLink
from doc_lsp.java.links.resolver import Resolver
from doc_lsp.java.links.roles import JavaDialect
from doc_lsp.java.lookup.outcomes import Mistake, Verdict
from doc_lsp.java.lookup.paths import NOT_JAVADOC
from doc_lsp.outcomes import Missing
from doc_lsp.page.page import Page
from doc_lsp.spelling import did_you_mean


def findings(page: Page) -> Iterator[Diagnostic]:
    resolver, reported = Resolver(page), set()
    for link, verdict in resolver.verdicts():
        if not link.checked:
            continue
        for message in _damage(resolver, link, verdict):
            if message not in reported:
                reported.add(message)
                yield Diagnostic(link.file.path, link.phrase.span, Code.UNREADABLE_FILE, message)
        if isinstance(verdict.outcome, Missing) and (finding := _dead(link, verdict.outcome.cause)):
            yield finding


def _damage(resolver: Resolver, link: JavaLink, verdict: Verdict) -> Iterator[str]:
    # Most `extlinks` roles have nothing to do with Java.
    is_other = (
        link.dialect is JavaDialect.PATH and verdict.outcome is NOT_JAVADOC and ".html" not in link.text
    )
    for source in () if is_other else resolver.javadoc.sources:
        yield from source.damage
    yield from filter(None, (owner.damage for owner in verdict.types))


def _dead(link: JavaLink, missing: Mistake) -> Diagnostic | None:
    span = link.span(missing.word)
    if span is None:
        return None
    moves = ((link.span(word), text) for word, text in missing.elsewhere)
    fixes = tuple(Fix.of(f"Change to '{text}'", place, text) for place, text in moves if place)
    hint = did_you_mean(missing.suggestions or [fix.edits[0].text for fix in fixes])
    return Diagnostic(
        link.file.path, span, Code.UNRESOLVED_JAVA, missing.message + hint, missing.suggestions, fixes
    )

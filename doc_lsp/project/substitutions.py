"""Uses of `|name|` that nothing defines."""

from collections.abc import Iterator

from doc_lsp.project.catalog import Effort, catalog
from doc_lsp.project.harvest import written
from doc_lsp.project.page import Page
from doc_lsp.project.references import Part
from doc_lsp.rst.nodes import Phrase, is_template, normal_name
from doc_lsp.spelling import near_misses
from doc_lsp.targets import SUBSTITUTION


def undefined_substitutions(page: Page) -> Iterator[tuple[Part, Phrase, tuple[str, ...]]]:
    """Each with its suggestions."""
    uses = [
        (part, use.name) for part in page.parts for use in part.markup.substitution_uses if not use.tentative
    ]
    if not uses:
        return
    known = {normal_name(target.name): target.name for target in written.substitutions(page)}
    uses = [(part, name) for part, name in uses if normal_name(name.text) not in known]
    if uses and (imported := _from_docstrings(page)) is not None:
        suggestions = {
            text: near_misses(text, known.values()) for text in {name.value for _, name in uses[:200]}
        }
        for part, name in uses:
            if normal_name(name.text) not in imported and not is_template(name.text):
                yield part, name, suggestions.get(name.value, ())


def _from_docstrings(page: Page) -> set[str] | None:
    """Return the names that docstrings define for a page, or None if we may not see all definitions."""
    conf, index = page.project.conf, catalog(page.project)
    if page.is_fragment or conf.may_suppress("docutils") or not conf.knows_surroundings:
        return None
    if any(other.unread for other in (page, *written.surroundings(page.project))):
        return None
    targets = [t for name in index.names(SUBSTITUTION, Effort.ALL) for t in index.find(SUBSTITUTION, name)]
    names = {normal_name(target.name) for target in targets if target.document == page.document}
    return None if any(index.why_unknown(SUBSTITUTION, page.document)) else names

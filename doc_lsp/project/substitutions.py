"""Uses of `|name|` that nothing defines."""

from collections.abc import Iterator

from doc_lsp.project.catalog import catalog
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
    if uses and _sees_all_definitions(page):
        imported = _from_docstrings(page)
        suggestions = {
            text: near_misses(text, known.values()) for text in {name.value for _, name in uses[:200]}
        }
        for part, name in uses:
            if normal_name(name.text) not in imported and not is_template(name.text):
                yield part, name, suggestions.get(name.value, ())


def _sees_all_definitions(page: Page) -> bool:
    project = page.project
    if page.is_fragment or project.conf.may_suppress("docutils") or not project.conf.knows_surroundings:
        return False
    if any(other.unread for other in (page, *written.surroundings(project))):
        return False
    index = catalog(project)
    index.finish()
    return not any(index.doubt(SUBSTITUTION, page.document))


def _from_docstrings(page: Page) -> set[str]:
    ledger = catalog(page.project).ledger
    targets = (target for name in ledger.names(SUBSTITUTION) for target in ledger.named(SUBSTITUTION, name))
    return {normal_name(target.name) for target in targets if target.document == page.document}

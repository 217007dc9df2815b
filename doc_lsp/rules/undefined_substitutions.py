"""The part of `unresolved-reference` about `|name|`."""

from collections.abc import Iterable, Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.collect import rst
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.name_search import is_spelled_out, may_be_composed
from doc_lsp.rules.certainty import checked_files
from doc_lsp.rules.other_text import host_text, is_in_document
from doc_lsp.spelling import did_you_mean, is_typo, near_misses
from doc_lsp.syntax.nodes import Phrase, is_template, normal_name
from doc_lsp.targets import SUBSTITUTION, Basis

_MAX_SUGGESTED = 200


def check(page: Page) -> Iterator[Diagnostic]:
    for file, use, suggestions in _undefined_substitutions(page):
        message = f"The substitution '{use.value}' is not defined.{did_you_mean(suggestions)}"
        yield Diagnostic(file.path, use.span, Code.UNRESOLVED_REFERENCE, message, suggestions)


def _undefined_substitutions(page: Page) -> Iterator[tuple[PageFile, Phrase, tuple[str, ...]]]:
    """Yield the uses of undefined substitutions, each with its suggestions."""
    files = checked_files(page)
    uses = [(file, u.name) for file in files for u in file.markup.substitution_uses if not u.tentative]
    if not uses:
        return
    known = {normal_name(target.name): target.name for target in rst.substitutions(page)}
    host = host_text(page)
    known |= {normal_name(s.name.text): s.name.text for markup in host.markups for s in markup.substitutions}
    uses = [(file, name) for file, name in uses if normal_name(name.text) not in known]
    if uses and host.is_complete and (imported := _from_docstrings(page)) is not None:
        texts = {name.value for _, name in uses[:_MAX_SUGGESTED]}
        suggestions = {text: near_misses(text, known.values()) for text in texts}
        for file, name in uses:
            is_unseen = normal_name(name.text) in imported or is_template(name.text)
            if not (is_unseen or _may_be_defined(page, name.value, known.values())):
                yield file, name, suggestions.get(name.value, ())


def _from_docstrings(page: Page) -> set[str] | None:
    """Return the names that docstrings define for a page, or None if we may not see all definitions."""
    conf, index = page.project.conf, target_index(page.project)
    if not is_in_document(page) or conf.may_suppress("docutils") or not conf.knows_surroundings:
        return None
    if any(other.unread for other in (page, *rst.surroundings(page.project))):
        return None
    targets = [t for name in index.names(SUBSTITUTION, Effort.ALL) for t in index.find(SUBSTITUTION, name)]
    return {normal_name(target.name) for target in targets if target.document == page.document}


def _may_be_defined(page: Page, name: str, known: Iterable[str]) -> bool:
    project = page.project
    doubts = target_index(project).why_unknown(SUBSTITUTION, f"{page.document}|{name.lower()}")
    bases = {doubt.basis for doubt in doubts}
    if Basis.NAMED in bases or not bases:
        return bool(bases)
    if Basis.UNREAD not in bases and not may_be_composed(project, name):
        return False
    return is_spelled_out(project, name) or not any(is_typo(name, other) for other in known)

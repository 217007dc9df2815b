"""Every use of a Python object, label, heading, term, substitution, document or file."""

from collections.abc import Iterable
from pathlib import Path

from doc_lsp.answers import Reference
from doc_lsp.page.page import Page
from doc_lsp.resolve.occurrences import HEADING, OBJECT, Occurrence, SymbolId, occurrence_at, occurrences
from doc_lsp.syntax.nodes import LabelForm
from doc_lsp.targets import FILE, LABEL
from doc_lsp.text import Position
from doc_lsp.workspace.search import holding
from doc_lsp.workspace.stored_occurrences import in_other_files, in_pages
from doc_lsp.workspace.workspace import Workspace


def find_references(workspace: Workspace | None, page: Page, position: Position) -> list[Reference] | None:
    """Return those in the whole project, or without a workspace those in the page."""
    asked = occurrence_at(page, position)
    if asked is None:
        return None
    project, symbols, type = page.project, _symbols(page, asked), asked.symbol.type

    def meant(found: Iterable[Occurrence]) -> list[Occurrence]:
        return [each for each in found if each.symbol in symbols or each.may_end(asked.name)]

    found = meant(occurrences(page, type, word=asked.text))
    if workspace:
        found += meant(in_pages(workspace, project, type, asked.text))
        # Only the files that hold a known spelling are read.
        words = {_word(symbol, asked) for symbol in symbols}
        words |= {each.text.lower() for each in found if type == OBJECT}
        found += meant(in_other_files(project, holding(words), type, asked.text))
    return [Reference(each.location, each.defines) for each in found]


def _word(symbol: SymbolId, occurrence: Occurrence) -> str:
    key = symbol.key.stem if isinstance(symbol.key, Path) else symbol.key
    return (key if isinstance(key, str) else occurrence.text).lower().partition(" ")[0]


def _symbols(page: Page, occurrence: Occurrence) -> list[SymbolId]:
    """Return the symbol and, for a heading, the labels above it and the page whose title it is."""
    symbols, markup = [occurrence.symbol], page.own.markup
    if occurrence.symbol.type != HEADING or not occurrence.defines:
        return symbols
    section = next(section for section in markup.sections if section.title.span == occurrence.location.span)
    labels = {label.name.line: label for label in markup.block_labels if label.form is LabelForm.BLOCK}
    for row in range(section.first_line - 1, -1, -1):
        if row in labels:
            symbols.append(SymbolId(LABEL, labels[row].key))
        elif page.lines[row].strip():
            break
    return [*symbols, SymbolId(FILE, page.own.path)] if section is markup.sections[0] else symbols

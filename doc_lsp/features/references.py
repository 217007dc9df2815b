"""Every use of a Python object, label, heading, term, substitution, document or file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from doc_lsp.answers import Reference
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.resolve.occurrences import HEADING, OBJECT, Occurrence, SymbolId, occurrence_at, occurrences
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import LabelForm
from doc_lsp.targets import FILE, LABEL
from doc_lsp.text import Position
from doc_lsp.workspace.search import SearchedFile, holding, other_files


def find_references(
    page: Page, position: Position, pages: Iterable[Page], widely: bool
) -> list[Reference] | None:
    occurrence = occurrence_at(page, position)
    if occurrence is None:
        return None
    symbols = _symbols(page, occurrence)
    found = list(_references((SearchedFile(other.path, other) for other in pages), occurrence, symbols))
    if widely:
        # Only the files that hold a known spelling are read.
        words = {_word(symbol, occurrence) for symbol in symbols}
        if occurrence.symbol.type == OBJECT:
            words |= {_text_at(page, reference.location).lower() for reference in found}
        found += _references(other_files(page.project, holding(words)), occurrence, symbols)
    return found


def _word(symbol: SymbolId, occurrence: Occurrence) -> str:
    key = symbol.key.stem if isinstance(symbol.key, Path) else symbol.key
    return (key if isinstance(key, str) else occurrence.text).lower().partition(" ")[0]


def _text_at(page: Page, place: Location) -> str:
    start, end = place.span
    return page_cache(page.project).get(place.path).lines[start.line][start.column : end.column]


def _references(
    files: Iterable[SearchedFile], asked: Occurrence, symbols: list[SymbolId]
) -> Iterator[Reference]:
    for searched in files:
        for occurrence in occurrences(searched.page, asked.symbol.type, word=asked.text):
            if occurrence.symbol in symbols or occurrence.may_end(asked.name):
                yield Reference(searched.locate(occurrence.location), occurrence.defines)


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

"""All that numpydoc does to the text of one docstring."""

import hashlib
import re
from collections.abc import Iterator

from doc_lsp.mapped_text import MappedText, Piece, Row, text_of
from doc_lsp.syntax.numpydoc.layout import NumpydocOptions, lay_out
from doc_lsp.syntax.numpydoc.outline import read_outline
from doc_lsp.text import Edit, Offsets, Word

_MARK = "    !! processed by numpydoc !!"
_MODULE_TITLE = re.compile(r"\s*+[#*=]{4,}+\n[A-Za-z0-9 -]++\n[#*=]{4,}+\s*")
_BEFORE_LABEL = re.compile(r"\.\. \[(?=([^][]++)\])|\[(?=([^][]++)\]_)")


def convert(text: MappedText, is_module: bool, options: NumpydocOptions, dedents: bool = True) -> MappedText:
    """Return a docstring as numpydoc lays it out. That of a module only loses its title."""
    if _MARK in text.lines:
        return MappedText([[word] for word in text.words], text.lines)
    rows = _without_title(text) if is_module else lay_out(read_outline(text.words, dedents), options)
    return MappedText([*rows, [".."], [_MARK]], text.lines)


def _without_title(text: MappedText) -> list[Row]:
    title = _MODULE_TITLE.match(text.text)
    row, column = Offsets(text.text).position(title.end() if title else 0)
    first, *rest = text.words[row:]
    return [[first.slice(column)], *([word] for word in rest)]


def with_own_citations(text: MappedText, name: str, label_pattern: str) -> MappedText:
    """Return a text whose citations have names that are those of one object. It raises `re.error`."""
    definition = re.compile(rf"\.\. +\[({label_pattern})\]", re.IGNORECASE)
    labels = {match[1] for line in text.lines if (match := definition.match(line.strip()))}
    if not labels:
        return text
    prefix = f"R{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:12]}-"

    def renamed(piece: Piece) -> Iterator[Piece]:
        if isinstance(piece, Edit) or "[" not in text_of(piece):
            yield piece
            return
        matches = _BEFORE_LABEL.finditer(text_of(piece))
        columns = [match.end() for match in matches if (match[1] or match[2]) in labels]
        for start, end in zip([0, *columns], [*columns, None], strict=True):
            yield from [prefix] if start else ()
            yield piece.slice(start, end) if isinstance(piece, Word) else piece[start:end]

    rows = ([part for piece in row for part in renamed(piece)] for row in text.rows)
    return MappedText(list(rows), text.source)

"""One MyST directive: its arguments and options, and the parts of its content that are MyST in turn."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.myst.options import read_options, split_options
from doc_lsp.syntax.myst_nodes import Fence, MystWarning
from doc_lsp.syntax.nodes import Directive, Line
from doc_lsp.syntax.specs.content import (
    CARDS,
    LITERAL,
    NO_ARGUMENTS,
    NO_OPTIONS,
    card_separators,
    parses_content,
)
from doc_lsp.text import Word


class Opening(NamedTuple):
    """The first line of a fenced block."""

    line: Word
    marks: Word
    info: Word
    """The first word after the fence."""
    rest: Word

    @classmethod
    def of(cls, line: Word, marks: str) -> "Opening":
        after = line.slice(len(marks)).strip()
        info = after.slice(0, len(after.text.split(maxsplit=1)[0]) if after.text else 0)
        return cls(line, line.slice(0, len(marks)), info, after.slice(len(info.text)).strip())

    @property
    def name(self) -> Word | None:
        """Return the name in braces, if the block is a directive."""
        is_braced = re.fullmatch(r"\{.*\}", self.info.text)
        return self.info.slice(1, len(self.info.text) - 1) if is_braced else None


class ReadDirective(NamedTuple):
    fence: Fence
    content: list[Line]
    warnings: list[MystWarning]


def read_directive(
    opening: Opening, lines: Sequence[Line], last_line: int, parent: Directive | None, is_top_level: bool
) -> ReadDirective:
    marker = opening.line.slice(0, opening.info.span.end.column - opening.line.column)
    tentative = parent is not None and parent.hides_content
    name = opening.name or opening.info
    directive = Directive(name, marker, parent, last_line, 0, tentative=tentative, dialect=Dialect.MYST)
    kind = directive.kind
    directive.hides_content = tentative or not (parses_content(kind) or kind in LITERAL)
    options, start = (None, 0) if kind in NO_OPTIONS else split_options(lines)
    warnings = list(read_options(directive, options or ()))
    content = list(lines[start:])
    has_body = any(line.word.text for line in content)
    if opening.rest.text and kind in NO_ARGUMENTS:
        content.insert(0, Line(opening.rest, 0))
    elif opening.rest.text:
        directive.arguments = [opening.rest]
    written = [index for index, line in enumerate(content) if line.word.text]
    content = content[written[0] :] if written else []
    directive.content_line = content[0].word.line if content else None
    fence = Fence(directive, opening.rest, options is not None, has_body, is_top_level)
    return ReadDirective(fence, content, warnings)


def glossary_parts(content: Sequence[Line]) -> list[tuple[bool, list[Line]]]:
    """Return the runs of terms and of definitions, each with whether it is one of terms."""
    runs = groupby(content, lambda line: bool(line.word.text) and not line.indent)
    return [(are_terms, _dedented(list(lines))) for are_terms, lines in runs]


def _dedented(lines: list[Line]) -> list[Line]:
    margin = next((indent for word, indent in lines if word.text), 0)
    return [Line(word, max(indent - margin, 0)) for word, indent in lines]


def content_parts(kind: str, content: list[Line]) -> list[list[Line]]:
    """Return the parts of the content that are parsed apart, as a card's header, body and footer are."""
    at_edge = ((index, word.text) for index, (word, indent) in enumerate(content) if not indent)
    cuts = sorted(card_separators(at_edge)) if kind in CARDS else []
    return [content[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(content)], strict=True)]

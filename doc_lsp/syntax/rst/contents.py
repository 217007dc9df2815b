"""What a directive holds other than nested blocks: inline text, entries and definitions."""

import re
from collections.abc import Iterator, Sequence

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import CsvCell, Directive, Phrase, RoleDefinition, TocEntry
from doc_lsp.syntax.rst import tables
from doc_lsp.syntax.rst.header import FIELD
from doc_lsp.syntax.specs.content import TITLED_PANELS
from doc_lsp.syntax.specs.document import DOCUMENT
from doc_lsp.text import Word

ROLE_DIRECTIVE = re.compile(r"\.\. +role:: +([\w.+:-]+)")
_ROLE_DEFINITION = re.compile(r"([\w.+:-]+)\s*(?:\(\s*([\w.+:-]+)\s*\))?")
_TOC_ENTRY = re.compile(r"(.+)<([^<]*)>")
_TITLED = TITLED_PANELS.union(
    "admonition topic sidebar rubric table list-table csv-table contents centered".split(),
    ("sectionauthor", "moduleauthor", "codeauthor"),
)
_VERSIONED = re.compile(r"version-?(?:added|changed|removed|deprecated)|deprecated")
_CAPTIONED = "code-block sourcecode literalinclude graphviz graph digraph inheritance-diagram".split()
_PARSED_OPTIONS = {
    **dict.fromkeys(_CAPTIONED, ("caption",)),
    "sidebar": ("subtitle",),
    "confval": ("type", "default"),
}


def read_contents(markup: Markup, directive: Directive, content: Sequence[Word]) -> list[Phrase]:
    """Add what a directive holds to the markup, and return its inline text.

    `content` is that of a directive that holds no blocks.
    """
    cells = list(_csv_cells(directive, content))
    markup.csv_cells += cells
    phrases = (*_inline_text(directive, content), *(cell.phrase for cell in cells))
    if directive.kind == "toctree":
        entries = (word for word in content if word.text and not _is_toctree_option(word))
        markup.toctree_entries += (_toc_entry(word, directive) for word in entries)
    word = directive.argument
    if directive.kind == "role" and word and (match := _ROLE_DEFINITION.match(word.text)):
        base = (match[2] or "").lower()
        markup.role_definitions.append(RoleDefinition(word.group(match, 1), base, directive))
    return [phrase for phrase in phrases if phrase.text]


def has_inline_arguments(kind: str) -> bool:
    return kind in _TITLED or bool(_VERSIONED.fullmatch(kind))


def _inline_text(directive: Directive, content: Sequence[Word]) -> Iterator[Phrase]:
    kind, arguments = directive.kind, Phrase(tuple(directive.arguments))
    if kind in _TITLED or (directive.hides_content and not content):
        yield arguments
    elif _VERSIONED.fullmatch(kind) and (version := re.match(r"\S+\s+", arguments.text)):
        yield arguments.slice(version.end())
    for name in _PARSED_OPTIONS.get(kind, ()):
        if option := directive.option(name):
            yield Phrase(option.lines).strip()
    if kind == "parsed-literal":
        yield Phrase(tuple(content))
    elif kind == "line-block":
        yield from (Phrase((word,)) for word in content)


def _csv_cells(directive: Directive, content: Sequence[Word]) -> Iterator[CsvCell]:
    if directive.kind == "csv-table":
        dialect = tables.csv_dialect(directive)
        if header := directive.option("header"):
            yield from tables.csv_cells(Phrase(header.lines), dialect)
        yield from tables.csv_cells(Phrase(tuple(content)), dialect)


def _is_toctree_option(word: Word) -> bool:
    """Return whether a line is an option out of place, which has a finding of its own."""
    field = FIELD.match(word.text)
    return field is not None and field[1].lower() in DOCUMENT["toctree"].options


def _toc_entry(word: Word, directive: Directive) -> TocEntry:
    if word.text.endswith(">") and (match := _TOC_ENTRY.fullmatch(word.text)):
        return TocEntry(word.group(match, 1).strip(), word.group(match, 2), directive)
    return TocEntry(None, word, directive)

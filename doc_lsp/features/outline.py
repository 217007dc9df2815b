"""The structure of a page: what an editor lists in its outline, and what it can fold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from doc_lsp.answers import Syntax
from doc_lsp.index.collect.descriptions import kind_of
from doc_lsp.page.page import Page
from doc_lsp.symbols import Kind
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Position, Span, Word

_KINDS = {
    **dict.fromkeys(("macro", "directive", "role"), Kind.FUNCTION),
    **dict.fromkeys(("struct", "union", "enum", "enum-class", "enum-struct", "concept"), Kind.CLASS),
    **dict.fromkeys(("member", "enumerator"), Kind.ATTRIBUTE),
    **dict.fromkeys(("var", "option", "cmdoption", "envvar", "confval"), Kind.DATA),
}
_LABEL_OR_BLANK = re.compile(r"\s*(?:(?:\.\. _[^:]+:|\(.+\)=)\s*)?")


@dataclass(frozen=True, slots=True)
class DocumentSymbol:
    name: str
    kind: Kind | Syntax
    detail: str
    span: Span
    """With all that stands under it."""
    name_span: Span
    children: list["DocumentSymbol"] = field(default_factory=list)


@dataclass(frozen=True, slots=True, order=True)
class FoldingRange:
    first_line: int
    last_line: int
    is_comment: bool = False


def document_symbols(page: Page) -> list[DocumentSymbol]:
    top: list[DocumentSymbol] = []
    around: list[DocumentSymbol] = []
    for symbol in sorted(_symbols(page), key=lambda symbol: symbol.span.start):
        while around and symbol.span.end > around[-1].span.end:
            around.pop()
        (around[-1].children if around else top).append(symbol)
        around.append(symbol)
    return top


def _symbols(page: Page) -> Iterator[DocumentSymbol]:
    markup = page.own.markup
    for section in markup.sections:
        title, start = section.title, Position(section.first_line, 0)
        span = Span(start, max(_end(page, title.line, section.last_line), title.span.end))
        yield DocumentSymbol(section.text or title.text, Syntax.SECTION, "", span, title.span)
    for directive in markup.directives:
        yield from _described(page, directive)
        yield from (_leaf(entry.name, Kind.DATA) for entry in directive.entries if entry.name.text)
    yield from (_leaf(term.name, Syntax.TERM) for term in markup.terms if term.name.text)
    yield from (
        _leaf(entry.target, Syntax.DOCUMENT) for entry in markup.toctree_entries if entry.target.text.strip()
    )


def _leaf(word: Word, kind: Kind | Syntax) -> DocumentSymbol:
    return DocumentSymbol(word.text, kind, "", word.span, word.span)


def _described(page: Page, directive: Directive) -> Iterator[DocumentSymbol]:
    marker, argument = directive.marker, directive.argument
    last = (argument or marker).span.end
    span = Span(marker.span.start, max(_end(page, marker.line, directive.last_line), last))
    what = directive.kind.rpartition(":")[2].removeprefix("auto")
    if directive.kind in ("autosummary", "toctree"):
        caption = option.value if (option := directive.option("caption")) else ""
        yield DocumentSymbol(directive.kind, Syntax.DIRECTIVE, caption, span, directive.name.span)
    elif argument and (kind := kind_of(what) or _KINDS.get(what)):
        # A C declaration can have parentheses before its name.
        name = "" if directive.kind.startswith(("c:", "cpp:")) else argument.text.partition("(")[0].strip()
        yield DocumentSymbol(name or argument.text, kind, directive.kind, span, argument.span)


def _end(page: Page, first: int, last: int) -> Position:
    """Return where lines end, less blank lines and labels at the end, which belong to what follows."""
    last = min(last, len(page.lines) - 1)
    while last > first and _LABEL_OR_BLANK.fullmatch(page.lines[last]):
        last -= 1
    return Position(last, len(page.lines[last]))


def folding_ranges(page: Page) -> list[FoldingRange]:
    """Return the ranges that fold. At most one starts on any line."""
    markup = page.own.markup
    found = {s.title.line: FoldingRange(s.title.line, s.last_line) for s in markup.sections}
    for lines in markup.inert:
        # A comment or literal block folds into the line that introduces it.
        above = lines.start - 1
        if above >= 0 and (text := page.lines[above].strip()).startswith(".."):
            found[above] = FoldingRange(above, lines[-1], is_comment=True)
        elif above >= 0 and text.endswith("::"):
            found[above] = FoldingRange(above, lines[-1])
    fenced = (markup.myst.front_matter, *markup.myst.folds) if markup.myst else ()
    found |= {rows[0]: FoldingRange(rows[0], rows[-1]) for rows in fenced if rows}
    found |= {d.marker.line: FoldingRange(d.marker.line, d.last_line) for d in reversed(markup.directives)}
    trimmed = (replace(f, last_line=_end(page, f.first_line, f.last_line).line) for f in found.values())
    return sorted(fold for fold in trimmed if fold.last_line > fold.first_line)

"""One pass over a MyST page that gives the same `Markup` as reStructuredText does. Any text is valid input.

markdown-it finds the blocks and their rows. Each line of a block ends a line of the file, which gives the
columns.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from markdown_it.token import Token

from doc_lsp.cancellation import checkpoint
from doc_lsp.syntax import notebook
from doc_lsp.syntax.dialect import EVAL_RST
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.myst import front_matter
from doc_lsp.syntax.myst.directives import Opening, content_parts, glossary_parts, read_directive
from doc_lsp.syntax.myst.inline import html_images, ids_in
from doc_lsp.syntax.myst.parser import Grammar, parse_blocks, parser_for
from doc_lsp.syntax.myst.prose import ProseReader
from doc_lsp.syntax.myst_nodes import Expression, Footnote, Heading, MystMarkup
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.nodes import (
    Directive,
    Excess,
    Field,
    FieldList,
    Label,
    LabelForm,
    Line,
    LiteralBlock,
    Phrase,
    Section,
    Suppression,
    Term,
)
from doc_lsp.syntax.rst.contents import read_contents
from doc_lsp.syntax.rst.header import read_entries
from doc_lsp.syntax.rst.scanner import scan_lines
from doc_lsp.syntax.rst.structure import FIGURES, Structure
from doc_lsp.syntax.specs.content import LITERAL
from doc_lsp.text import Span, Word, split_lines

MAX_DEPTH = 20
MAX_LINES = 100_000

_SUPPRESSION = re.compile(r"(?:<!--)?\s*doc-lsp:\s*ignore(?:\[([^\]]*)\])?(?:\s|-->|$)")
_REMOVED_CELL = re.compile(r'"remove[-_]cell"')
_FIGURE_NAME = re.compile(r"name: +['\"]?([^\s'\"]+)")
# A label before one of these lands on what comes first inside it, or after it.
_TRANSPARENT = frozenset(
    "definition myst_target heading_open dl_open dt_open field_list_open fieldlist_name_open inline "
    "substitution_block".split()
)
_INERT = ("code_block", "html_block", "myst_line_comment", "math_block", "math_block_label", "amsmath")

_parse_nested = lru_cache(maxsize=2_000)(parse_blocks)


def scan(text: str, settings: MystSettings, *, is_included: bool = False) -> Markup:
    """Scan a page. The front matter of an included file has no effect."""
    lines = split_lines(text)
    length = front_matter.front_matter_length(lines)
    is_read = length and not is_included and sum(map(len, lines[:length])) <= front_matter.MAX_LENGTH
    top = front_matter.read_front_matter(tuple(lines[:length])) if is_read else front_matter.FrontMatter()
    myst = MystMarkup(top.applied_to(settings), top.keys, range(length), top.is_notebook)
    myst.warnings += top.warnings
    scanner = _MystScanner(text, myst)
    if length and not (is_read or is_included):
        scanner.give_up(0, f"Front matter may have at most {front_matter.MAX_LENGTH:,} characters")
    if top.title and myst.settings.title_to_header:
        scanner.heading(Phrase((top.title,)), 1, True, _Context())
    scanner.read_cells([notebook.Cell(notebook.MARKDOWN, range(length, len(lines)))])
    scanner.read_substitutions(top.texts)
    return scanner.markup


def scan_cells(text: str, settings: MystSettings) -> Markup:
    """Scan the cells of a notebook. nbsphinx, unlike myst-nb, reads raw cells as reStructuredText."""
    scanner = _MystScanner(text, MystMarkup(settings, is_notebook=True))
    kinds = (notebook.MARKDOWN,) if settings.has_code_cells else (notebook.MARKDOWN, notebook.RAW)
    markup, cells = scanner.markup, notebook.find_cells(scanner.markup.lines)
    scanner.read_cells([cell for cell in cells if cell.kind in kinds])
    for rows in (cell.rows for cell in cells if cell.kind == notebook.CODE and cell.rows):
        markup.inert.append(rows)
        markup.python_blocks.append(
            LiteralBlock([Line.at(markup.lines[row], row, 0) for row in rows], parent=None)
        )
    return markup


@dataclass(frozen=True, slots=True)
class _Context:
    parent: Directive | None = None
    labels: frozenset[str] = frozenset()
    """Those of the links that are defined here. A directive's content is parsed after the text around it."""
    depth: int = 0


@dataclass(slots=True)
class _Body:
    """Text that markdown-it parses in one go, and how far we have come in it."""

    tokens: list[Token]
    rows: Sequence[int]
    """The row of the file for each of its lines."""
    context: _Context
    attributes: list[tuple[Token, int]] = field(default_factory=list)
    ignored: list[frozenset[str]] = field(default_factory=list)
    cell_end: tuple[int, int] = (-1, 0)
    """The row and column at which the last cell of a table ended."""
    glossaries: list[bool] = field(default_factory=list)
    """For each open definition list, whether it is a glossary."""

    def rows_of(self, token: Token) -> Sequence[int]:
        first, end = token.map or (0, 0)
        return self.rows[first : max(end, first + 1)]


class _MystScanner:
    def __init__(self, text: str, myst: MystMarkup) -> None:
        self.markup, self._myst = Markup(text, myst=myst), myst
        self._lines, self._settings = self.markup.lines, myst.settings
        self._md = parser_for(Grammar.of(myst.settings))
        self._prose = ProseReader(self._md, self.markup, myst)
        self._structure = Structure(self.markup)
        self._levels: list[int] = []
        """Those of the open sections' headings, which may skip some."""

    def give_up(self, row: int, message: str) -> None:
        self.markup.excess = self.markup.excess or Excess(message, Span.on_line(row, 0, 0))

    def read_cells(self, cells: list[notebook.Cell]) -> None:
        """Read the top level. Cells are parsed apart, and share their definitions."""
        if len(self._lines) > MAX_LINES:
            self.give_up(MAX_LINES, f"A Markdown page may have at most {MAX_LINES:,} lines")
        bodies = []
        for kind, rows in cells:
            rows = range(rows.start, min(rows.stop, MAX_LINES))
            text = "\n".join(self._lines[rows.start : rows.stop]).removeprefix("\ufeff")
            parse = _parse_nested if cells[1:] else parse_blocks
            bodies.append(_Body([] if kind == notebook.RAW else parse(self._md, text), rows, _Context()))
        context = _Context(labels=frozenset().union(*map(self._define, bodies)))
        for cell, body in zip(cells, bodies, strict=True):
            if cell.kind == notebook.RAW:
                lines = [Line.at(self._lines[row], row, 0) for row in body.rows]
                scan_lines(lines, self.markup, self._structure)
            self._walk(replace(body, context=context))

    def read_substitutions(self, texts: dict[str, list[Word]]) -> None:
        """Read the texts of the front matter that the page puts in as they are."""
        for name in dict.fromkeys(expression.phrase.text for expression in self._myst.expressions):
            words = texts.get(name, [])
            if len(words) == 1:
                self._prose.read(Phrase((words[0],)), None, frozenset())
            else:
                self._nested([Line.at(*word) for word in words], _Context())
        if texts:
            self.markup.directives.sort(key=lambda directive: directive.marker.line)

    def _nested(self, lines: Sequence[Line], context: _Context) -> None:
        if lines and context.depth >= MAX_DEPTH:
            self.give_up(lines[0].word.line, f"Directives may be nested at most {MAX_DEPTH} levels deep")
        elif lines:
            text = "\n".join(" " * indent + word.text for word, indent in lines)
            body = _Body(_parse_nested(self._md, text), [word.line for word, _ in lines], context)
            labels = context.labels | own if (own := self._define(body)) else context.labels
            self._walk(replace(body, context=_Context(context.parent, labels, context.depth + 1)))

    def _define(self, body: _Body) -> set[str]:
        definitions = [token for token in body.tokens if token.type == "definition"]
        for token in definitions:
            words = [Word(self._lines[row], row, 0) for row in body.rows_of(token)]
            words[0] = words[0].slice(max(words[0].text.find(f"[{token.meta['label'].splitlines()[0]}"), 0))
            self._prose.define(token, Phrase(tuple(word.strip() for word in words)), body.context.parent)
        return {token.meta["id"] for token in definitions}

    def _walk(self, body: _Body) -> None:
        checkpoint()
        is_removed, before = False, None
        for token in body.tokens:
            if token.type == "myst_block_break" and self._myst.is_notebook and not body.context.depth:
                is_removed = bool(_REMOVED_CELL.search(token.content))
            if token.nesting < 0:
                body.attributes = []
                del body.glossaries[len(body.glossaries) - (token.type == "dl_close") :]
            elif token.type == "attrs_block":
                body.attributes.append((token, body.rows_of(token)[0]))
            elif token.type == "inline" and before and not is_removed:
                self._inline(body, token, before)
            elif not is_removed or token.type == "fence":
                self._block(body, token)
            before = token

    def _block(self, body: _Body, token: Token) -> None:
        rows, parent, attributes = body.rows_of(token), body.context.parent, body.attributes
        body.attributes = []
        if token.map and rows:
            self._suppress(body, token, rows)
        if token.type in ("fence", "colon_fence"):
            self._fence(body, token, attributes)
            return
        self._label_by(attributes, parent)
        if token.type not in _TRANSPARENT:
            self._structure.block()
        if token.type in _INERT and rows:
            self.markup.inert.append(range(rows[0], rows[-1] + 1))
        match token.type:
            case "myst_target" if name := self._find(rows[0], token.content):
                self._structure.add_label(Label(name.strip(), LabelForm.BLOCK, parent=parent))
            case "footnote_reference_open" if label := self._find(rows[0], f"[^{token.meta['label']}]:", 0):
                self._myst.footnotes.append(Footnote(label.slice(2, len(label.text) - 2), parent=parent))
            case "math_block_label" if label := self._find(rows[-1], token.info):
                self._myst.equations.append(label)
            case "substitution_block" if text := self._find(rows[0], token.content):
                self._structure.lend_title(text.text)
                self._myst.expressions.append(Expression(Phrase((text,)), is_block=True, parent=parent))
            case "html_block" if token.content.lstrip().startswith("<img"):
                if phrase := self._phrase(token.content.rstrip(), rows):
                    self._prose.add_links(phrase, html_images(phrase.text, 0, len(phrase.text)), parent)
            case "dl_open":
                classes = " ".join(str(each.attrs.get("class", "")) for each, _ in attributes)
                body.glossaries.append("glossary" in classes.split())
            case "field_list_open" if token.level == 0:
                self.markup.field_lists.append(FieldList([], parent=parent))

    def _suppress(self, body: _Body, token: Token, rows: Sequence[int]) -> None:
        """Note a comment that silences the next block, or that block itself."""
        if token.type in ("myst_line_comment", "html_block") and _SUPPRESSION.search(token.content):
            matches = filter(None, map(_SUPPRESSION.match, token.content.splitlines()))
            body.ignored += (frozenset(re.findall(r"[\w-]+", match[1] or "")) for match in matches)
        elif body.ignored:
            span = Span.of_lines(rows[0], rows[-1])
            self.markup.suppressions += (Suppression(codes, span) for codes in dict.fromkeys(body.ignored))
            body.ignored = []

    def _label_by(self, attributes: list[tuple[Token, int]], parent: Directive | None) -> None:
        for row in [row for token, row in attributes if "id" in token.attrs][-1:]:
            line = Word(self._lines[row], row, 0)
            for offsets in ids_in(line.text, 0, len(line.text)):
                self._structure.add_label(Label(line.slice(*offsets), LabelForm.BLOCK, parent=parent))

    def _find(self, row: int, text: str, start: int | None = None) -> Word | None:
        """Return a text at its last place in a line, or at its first from a column."""
        line = self._lines[row]
        column = line.rfind(text) if start is None else line.find(text, start)
        return Word(text, row, column) if column >= 0 else None

    def _phrase(self, content: str, rows: Sequence[int]) -> Phrase | None:
        words = [self._find(row, text.strip()) for text, row in zip(content.split("\n"), rows, strict=False)]
        found = tuple(word for word in words if word)
        return Phrase(found) if found and len(found) == len(words) else None

    def _inline(self, body: _Body, token: Token, opening: Token) -> None:
        context, rows = body.context, body.rows[token.map[0] :] if token.map else ()
        if not (token.content and rows):
            return
        if opening.type in ("th_open", "td_open"):
            phrase = self._cell(body, rows[0], token.content)
        elif opening.type == "fieldlist_name_open":
            word = self._find(rows[0], f":{token.content}:", 0)
            phrase = Phrase((word.slice(1, len(word.text) - 1),)) if word else None
        else:
            phrase = self._phrase(token.content, rows[: token.content.count("\n") + 1])
        if phrase is None:
            return
        if opening.type == "heading_open":
            self.heading(phrase, int(opening.tag[1]), not (opening.level or context.depth), context)
            return
        is_name = opening.type in ("dt_open", "fieldlist_name_open")
        text = self._prose.read(phrase, context.parent, context.labels, wants_text=is_name).text
        if is_name:
            self._structure.lend_title(text)
        if opening.type == "dt_open" and body.glossaries[-1:] == [True]:
            self.markup.terms.append(Term(phrase.words[0], text, parent=context.parent))
        self._add_to_field(phrase, opening, context.parent)

    def _cell(self, body: _Body, row: int, content: str) -> Phrase | None:
        start = body.cell_end[1] if body.cell_end[0] == row else 0
        word = self._find(row, content.replace("|", "\\|"), start)
        body.cell_end = word.span.end if word else body.cell_end
        return Phrase((word,)) if word else None

    def _add_to_field(self, phrase: Phrase, opening: Token, parent: Directive | None) -> None:
        """Note a field's name, or the paragraph that starts beside it."""
        lists = self.markup.field_lists
        fields = lists[-1].fields if lists and lists[-1].parent is parent else None
        if fields is not None and opening.type == "fieldlist_name_open" and opening.level == 1:
            fields.append(Field(phrase.words[0], ()))
        elif fields and fields[-1].name.line == phrase.words[0].line:
            fields[-1].body, fields[-1].is_paragraph = phrase.words, True

    def heading(self, phrase: Phrase, level: int, is_section: bool, context: _Context) -> None:
        found, title = self._prose.read(phrase, context.parent, context.labels, True), phrase.words[0]
        heading = Heading(title, level, found.text, found.slug_text, is_section, parent=context.parent)
        self._myst.headings.append(heading)
        if is_section:
            last = len(self._lines) - 1
            self._levels = [*(above for above in self._levels if above < level), level]
            depth = len(self._levels)
            self._structure.add_section(Section(title, found.text, depth, title.line, last, parent=None))
        else:
            self._structure.lend_title(found.text)

    def _fence(self, body: _Body, token: Token, attributes: list[tuple[Token, int]]) -> None:
        rows, context = body.rows_of(token), body.context
        if not (first := self._find(rows[0], (token.markup + token.info).rstrip())):
            return
        opening, is_colon = Opening.of(first, token.markup), token.type == "colon_fence"
        texts = token.content.split("\n")[:-1]
        lines = [self._line(text, row) for text, row in zip(texts, rows[1:], strict=False)]
        self._myst.folds.append(range(rows[0], rows[-1] + 1))
        name = None if self._settings.is_plain_markdown else opening.name
        if name is None:
            self._label_by(attributes, context.parent)
        if name and name.text == EVAL_RST and not is_colon:
            self._passage(texts, lines, first, context.parent)
        elif name or (opening.info.text in self._settings.fence_as_directive and not is_colon):
            self._directive(opening, lines, rows[-1], context, token)
        elif is_colon:
            self._structure.block()
            self._nested(lines, context)
        else:
            self._structure.block()
            self._code(lines, opening.info if opening.info.text else None, context.parent)

    def _line(self, text: str, row: int) -> Line:
        """Return a line of a block's content, whose indent counts from the block's own."""
        rest = text.lstrip()
        word, margin = rest.rstrip(), text[: len(text) - len(rest)]
        end = len(self._lines[row].rstrip())
        return Line(Word(word, row, max(end - len(word), 0)), len(margin.expandtabs(4)) if word else 0)

    def _passage(self, texts: list[str], lines: list[Line], fence: Word, parent: Directive | None) -> None:
        """Scan the lines of an `eval-rst` block, with the indents that docutils sees in their texts."""
        margin = len(self._lines[fence.line][: fence.column].removeprefix("\ufeff").expandtabs(8))
        pairs = zip(lines, texts, strict=False)
        lines = [Line(line.word, margin + Line.at(text, 0, 0).indent) for line, text in pairs]
        scan_lines(lines, self.markup, self._structure, parent, margin)

    def _code(self, lines: list[Line], language: Word | None, parent: Directive | None) -> None:
        if lines:
            self.markup.inert.append(range(lines[0].word.line, lines[-1].word.line + 1))
            self.markup.literal_blocks.append(LiteralBlock(lines, language, parent=parent))

    def _directive(
        self, opening: Opening, lines: list[Line], last_line: int, context: _Context, token: Token
    ) -> None:
        is_top_level = not (token.level or context.depth) and token.type == "fence"
        fence, content, warnings = read_directive(opening, lines, last_line, context.parent, is_top_level)
        directive, kind = fence.directive, fence.directive.kind
        if token.type == "colon_fence" and "colon_fence" not in self._settings.enable_extensions:
            directive.tentative = directive.hides_content = True
        self.markup.directives.append(directive)
        self._myst.fences.append(fence)
        self._myst.warnings += warnings
        self._name_output(directive)
        self._structure.directive(directive, content[-1].word.text if kind in FIGURES and content else "")
        words = [line.word for line in content]
        for phrase in read_contents(self.markup, directive, words if kind in LITERAL else ()):
            self._prose.read(phrase, directive, context.labels)
        inner = replace(context, parent=directive)
        if kind == "autosummary":
            read_entries(directive, words)
        elif kind in LITERAL:
            directive.literal = content
            first = max(words[0].line, opening.line.line + 1) if words else 0
            self.markup.inert += [range(first, words[-1].line + 1)] if words else []
        elif kind == "glossary":
            self._glossary(content, inner)
        else:
            for part in content_parts(kind, content):
                self._nested(part, inner)

    def _name_output(self, directive: Directive) -> None:
        """Add the label that a figure has from its argument, or a cell's output from its metadata."""
        names = directive.arguments if directive.kind == "figure-md" else []
        if directive.kind == "code-cell" and (metadata := directive.option("mystnb")):
            names = [word.group(m, 1) for word in metadata.lines if (m := _FIGURE_NAME.search(word.text))]
        for name in names:
            self._structure.add_label(Label(name, LabelForm.OPTION, parent=directive.parent))
        if names and directive.kind == "code-cell":
            self._structure.lend_title(names[0].text)

    def _glossary(self, content: list[Line], context: _Context) -> None:
        for are_terms, lines in glossary_parts(content):
            for word, _ in lines if are_terms else ():
                name = word.slice(0, len(word.text.partition(" : ")[0])).strip()
                text = self._prose.read(Phrase((name,)), context.parent, context.labels, True).text
                self.markup.terms.append(Term(name, text, parent=context.parent))
            self._nested([] if are_terms else lines, context)

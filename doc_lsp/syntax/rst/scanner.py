"""One pass over a page that finds its blocks as docutils would. Any text is valid input."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import (
    Block,
    Directive,
    Excess,
    Field,
    FieldList,
    Form,
    Line,
    LiteralBlock,
    Note,
    Passage,
    Phrase,
    Prose,
    Substitution,
    Suppression,
    Term,
    is_template,
)
from doc_lsp.syntax.rst import tables
from doc_lsp.syntax.rst.contents import read_contents
from doc_lsp.syntax.rst.header import FIELD, read_entries, read_header
from doc_lsp.syntax.rst.inline import NAME, plain_text, tokens
from doc_lsp.syntax.rst.lines import Indentation, read_lines
from doc_lsp.syntax.rst.near_directives import near_directive_in
from doc_lsp.syntax.rst.structure import Structure
from doc_lsp.syntax.specs.content import (
    CARDS,
    LITERAL,
    NO_ARGUMENTS,
    NO_OPTIONS,
    allows_sections,
    card_separators,
    parses_content,
)
from doc_lsp.text import Span, Word

_SUBSTITUTION = r"\|(?P<substitution>[^\s|][^|]*)\|"
_CALL = r"(?P<name>(?!_)\w+(?:[-.+:]\w+)*) ?::"
_DIRECTIVE = re.compile(rf"(?P<marker>\.\.\s+(?:{_SUBSTITUTION}\s+)?{_CALL})(?:\s+|$)")
_SUBSTITUTION_ALONE = re.compile(rf"\.\.\s+{_SUBSTITUTION}")
_DIRECTIVE_BELOW = re.compile(rf"(?P<marker>{_CALL})(?:\s+|$)")
_LABEL = re.compile(r"(?:\.\.\s+_(?:_|`([^`]+)`|((?![_ `])(?:[^\\]|\\.)+?)) ?:|__)(?:\s+|$)")
_MAY_BE_LABEL = re.compile(r"\.\.\s+_|__")
_EXPLICIT = re.compile(r"\.\.(?:\s|$)")
_SUPPRESSION = re.compile(r"\.\.\s+doc-lsp:\s*ignore(?:\[([^\]]*)\])?(?:\s|$)")
_FOOTNOTE = re.compile(rf"\.\.\s+\[(#?{NAME}|[#*])\](?:\s+|$)")
_BULLET = re.compile(r"[-+*•‣\u2043](?:\s+|$)")
_ENUMERATOR = re.compile(r"\(?(?:\d+|#|[a-zA-Z]|[ivxlc]+|[IVXLC]+)[.)](?:\s+|$)")
_FLAG = r"(?:[-+][a-zA-Z0-9] ?|(?:--|/)[a-zA-Z0-9][\w-]*+[ =]?)(?:[a-zA-Z][\w-]*+|<[^<>]+>)?"
_FLAGS = re.compile(rf"{_FLAG}(?:, {_FLAG}){{0,20}}(?:  +|$)")
_RULE = re.compile(r"([!-/:-@\[-`{-~])\1*$")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_NAME = re.compile(r"~?[a-zA-Z_][\w.]*\w$")
_MAX_TABLE_DEPTH = 10
MAX_DEPTH = 64
MAX_LINE_LENGTH = 1_000_000


def scan(text: str) -> Markup:
    markup = Markup(text)
    scan_lines(read_lines(text), markup)
    return markup


def scan_lines(
    lines: list[Line],
    markup: Markup,
    structure: Structure | None = None,
    parent: Directive | None = None,
    margin: int = 0,
) -> None:
    """Add a passage to the markup. The further arguments are for one that stands in a MyST page."""
    passage, structure = Passage(list(lines), [], margin), structure or Structure(markup)
    for index, (word, _) in enumerate(lines):
        if len(word.text) > MAX_LINE_LENGTH:
            message = f"A line may have at most {MAX_LINE_LENGTH:,} characters"
            markup.excess = markup.excess or Excess(message, word.slice(0, 1).span)
            lines[index] = Line(word.slice(0, 0), 0)
    structure.start_passage()
    _Scanner(lines, markup, structure, passage, parent).run()
    markup.passages.append(passage)
    markup.blocks += passage.blocks


class _Scanner:
    """Each method takes the index of a construct's first line and returns the index to go on from."""

    def __init__(
        self,
        lines: list[Line],
        markup: Markup,
        structure: Structure,
        passage: Passage,
        parent: Directive | None,
        table_depth: int = 0,
    ) -> None:
        self.lines = lines
        self.indentation = Indentation(lines)
        self.markup = markup
        self.structure = structure
        self.passage = passage
        self.table_depth = table_depth
        self.open = [(parent, len(lines))]
        self.indents: list[int] = []
        """Of the blocks around the current one."""
        self.ignored: list[frozenset[str]] = []
        self.field_lists: dict[tuple[int, Directive | None], FieldList] = {}
        """Each under the line at which it would go on, and its parent."""

    @property
    def parent(self) -> Directive | None:
        return self.open[-1][0]

    @property
    def inner_parent(self) -> Directive | None:
        """Return the parent, unless it lies outside the passage."""
        return self.parent if self.table_depth or self.open[1:] else None

    def run(self) -> None:
        index = 0
        while (index := self.indentation.skip_blank(index)) < len(self.lines):
            while index >= self.open[-1][1]:
                self.open.pop()
            if not self.lines[index].word.text:
                index += 1
            else:
                index = self._construct(index) if self._descend(index) else self._give_up(index)

    def _descend(self, index: int) -> bool:
        indent = self.lines[index].indent
        while self.indents and self.indents[-1] >= indent:
            self.indents.pop()
        self.indents.append(indent)
        return len(self.indents) <= MAX_DEPTH

    def _give_up(self, index: int) -> int:
        word, indent = self.lines[index]
        message = f"Blocks may be nested at most {MAX_DEPTH} levels deep"
        self.markup.excess = self.markup.excess or Excess(message, word.slice(0, 1).span)
        return self._inert(index, self.indentation.block(index + 1, indent)[0])

    def _note(self, index: int, form: Form, inner: int | None = None) -> None:
        blocks = self.passage.blocks
        if self.table_depth:
            blocks[-1].size += index > 0
        else:
            shares_line = bool(blocks) and blocks[-1].index == index
            touches = index > 0 and not shares_line and not self.indentation.is_blank(index - 1)
            blocks.append(Block(form, index, self.lines[index], inner, touches, self.parent))

    def _construct(self, index: int) -> int:
        line, parent = self.lines[index], self.parent
        text = line.word.text
        may_be_term = parent and parent.kind == "glossary" and line.indent == parent.body_indent
        if parent and may_be_term and not _EXPLICIT.match(text):
            return self._term(index, parent)
        if match := _DIRECTIVE.match(text):
            return self._directive(index, match, index, match)
        if (opening := _SUBSTITUTION_ALONE.fullmatch(text)) and index + 1 < len(self.lines):
            below = self.lines[index + 1]
            if below.indent > line.indent and (match := _DIRECTIVE_BELOW.match(below.word.text)):
                return self._directive(index, opening, index + 1, match)
        if _MAY_BE_LABEL.match(text) and (end := self._label(index)):
            return end
        if match := FIELD.match(text):
            self.structure.block(match[1])
            self._field(index, match)
        elif match := _FOOTNOTE.match(text):
            self.markup.notes.append(Note(line.word.group(match, 1), parent=parent))
        if match := match or _FLAGS.match(text):
            is_note = match.re is _FOOTNOTE and match.end() < len(text)
            form = Form.FIELD if match.re is FIELD else Form.EXPLICIT if is_note else Form.OTHER
            self._note(index, form, line.indent + 1)
            return self._enter(index, match.end(), self.indentation.block(index + 1, line.indent)[1])
        if _EXPLICIT.match(text):
            return self._comment(index)
        if match := _BULLET.match(text) or self._enumerator(index):
            form = Form.BULLET if match.re is _BULLET else Form.ENUMERATED
            width = sum(self.markup.widths(line.word.group(match))) if "\t" in match[0] else match.end()
            inner = line.indent + width
            self._note(index, form if match.end() < len(text) else Form.OTHER, inner)
            return self._enter(index, match.end(), inner)
        if text == ">>>" or text.startswith((">>> ", ">>>\t")):
            run = list(takewhile(lambda other: other.indent >= line.indent, self._following(index)))
            self._note(index, Form.PARAGRAPH)
            self.structure.block()
            self.markup.python_blocks.append(LiteralBlock(run, parent=parent))
            return self._inert(index, index + len(run))
        if text == "|" or text.startswith("| "):
            self._note(index, Form.OTHER)
            end = (
                index + 1 + len(self._run_from(index + 1, self.indentation.block(index + 1, line.indent)[0]))
            )
            self.structure.block()
            self._prose(line.word.slice(1).strip(), *self._words(index + 1, end))
            return end
        if tables.GRID_BORDER.match(text) or tables.SIMPLE_BORDER.match(text):
            self._note(index, Form.OTHER)
            return self._table(index)
        if _RULE.match(text) and self._is_overline(index):
            return self._section(index, index + 1)
        if (len(text) > 3 and _RULE.match(text)) or text.startswith(("{%", "{#")):
            self._note(index, Form.OTHER)
            return index + 1
        return self._section(index, index) if self._is_title(index) else self._paragraph(index)

    def _field(self, index: int, match: re.Match[str]) -> None:
        (word, indent), parent = self.lines[index], self.parent
        self._prose(word.group(match, 1))
        if self.table_depth or indent != (
            inner.body_indent if (inner := self.inner_parent) else self.passage.margin
        ):
            return
        end = self.indentation.block(index + 1, indent)[0]
        body = tuple(w for w in (word.slice(match.end()), *self._words(index + 1, end)) if w.text)
        if not (fields := self.field_lists.pop((index, parent), None)):
            self.markup.field_lists.append(fields := FieldList([], parent=parent))
        fields.fields.append(Field(word.group(match, 1), body))
        self.field_lists[end, parent] = fields

    def _enter(self, index: int, offset: int, indent: int | None) -> int:
        """Go on with the rest of a line, as the first line of a container's content."""
        self.structure.block()
        line = self.lines[index]
        if offset >= len(line.word.text) or offset > 200:
            return index + 1
        self.lines[index] = Line(line.word.slice(offset), line.indent + offset if indent is None else indent)
        # A line of nothing but markers would be copied once per marker.
        return index if line.word.column < 1_000 else index + 1

    def _run_from(self, index: int, end: int | None = None) -> list[Line]:
        return list(self._following(index, end))

    def _following(self, index: int, end: int | None = None) -> Iterator[Line]:
        """Yield the lines up to the next blank one."""
        following = (self.lines[i] for i in range(index, len(self.lines) if end is None else end))
        return takewhile(lambda line: line.word.text, following)

    def _words(self, start: int, end: int) -> list[Word]:
        return [line.word for line in self.lines[start:end]]

    def _prose(self, *words: Word) -> None:
        self.markup.prose.append(Prose(Phrase(words), tokens, parent=self.parent))

    def _enumerator(self, index: int) -> re.Match[str] | None:
        """Match an item. `A. Einstein` is one only if the next line is blank, indented or another item."""
        match = _ENUMERATOR.match(self.lines[index].word.text)
        if match and index + 1 < len(self.lines):
            below = self.lines[index + 1]
            if below.word.text and below.indent == self.lines[index].indent:
                return match if _ENUMERATOR.match(below.word.text) else None
        return match

    def _is_title(self, index: int) -> bool:
        if index + 1 >= len(self.lines):
            return False
        title, rule = self.lines[index], self.lines[index + 1]
        long_enough = len(rule.word.text) >= min(4, len(title.word.text))
        return rule.indent <= title.indent and long_enough and bool(_RULE.match(rule.word.text))

    def _is_overline(self, index: int) -> bool:
        if index + 2 >= len(self.lines) or not self.lines[index + 1].word.text:
            return False
        return self.lines[index + 2].word.text == self.lines[index].word.text and self._is_title(index + 1)

    def _section(self, start: int, index: int) -> int:
        title, rule, parent = self.lines[index].word, self.lines[index + 1], self.inner_parent
        self._prose(title)
        # A character outside ASCII may take two columns.
        width = self.lines[index].indent + len(title.text) * (1 if title.text.isascii() else 2)
        is_plain = not (parent or rule.indent or self.lines[start].indent) and len(rule.word.text) >= width
        is_plain = is_plain and "\t" not in title.text and not _RULE.match(title.text)
        self._note(start, Form.TITLE if is_plain else Form.OTHER)
        margin = (
            (parent.body_indent if allows_sections(parent.kind) else None) if parent else self.passage.margin
        )
        if rule.indent == margin and not self.table_depth:
            lines = range(self.lines[start].word.line, self.lines[self.open[-1][1] - 1].word.line + 1)
            self.structure.section(title, rule.word.text[0] * (1 + index - start), lines, self.parent)
        return index + 2

    def _label(self, index: int) -> int | None:
        """Read a label, or return None if none starts here. Its name and address can take several lines."""
        line = self.lines[index]
        rest = self._run_from(index + 1, self.indentation.block(index + 1, line.indent)[0])
        phrase = Phrase((line.word, *(more.word for more in rest)))
        if not (match := _LABEL.match(phrase.text)):
            return None
        self._note(index, Form.EXPLICIT)
        name = phrase.slice(*match.span(match.lastindex)) if match.lastindex else None
        self.markup.anonymous_targets += [] if name else [line.word.span]
        self.structure.label(name, phrase.slice(match.end()).strip(), self.parent)
        return index + 1 + len(rest)

    def _term(self, index: int, glossary: Directive) -> int:
        word, indent = self.lines[index]
        self._note(index, Form.TERM, indent + 1)
        name = word.slice(0, len(word.text.partition(" : ")[0])).strip()
        self.markup.terms.append(Term(name, plain_text(name.text), parent=glossary))
        self._prose(name)
        return index + 1

    def _inert(self, start: int, end: int) -> int:
        if start < end:
            self.markup.inert.append(range(self.lines[start].word.line, self.lines[end - 1].word.line + 1))
        return end

    def _paragraph(self, start: int) -> int:
        indent, end = self.lines[start].indent, start
        while end < len(self.lines) and self.lines[end].word.text and self.lines[end].indent == indent:
            text = self.lines[end].word.text
            if text.startswith("."):
                if end > start and is_template(self.lines[end - 1].word.text) and _EXPLICIT.match(text):
                    break
                self._note_near_directive(self.lines[end].word)
            end += 1
        self._prose(*self._words(start, end))
        if lists := self.markup.field_lists:
            field = lists[-1].fields[-1]
            field.is_paragraph |= field.body == self.markup.prose[-1].phrase.words
        following = self.indentation.skip_blank(end)
        below = self.lines[following] if following < len(self.lines) else None
        is_term = below and following == start + 1 and below.indent > indent
        self.structure.block(self.lines[start].word.text.partition(" : ")[0] if is_term else None)
        announces_literal = not is_term and self.lines[end - 1].word.text.endswith("::")
        has_literal = below is not None and below.indent > indent and following > end
        is_plain = (has_literal or not announces_literal) and not _RULE.match(self.lines[start].word.text[:4])
        form = Form.TERM if is_term else Form.PARAGRAPH
        is_plain = is_plain or (has_literal and self.lines[start].word.text == "::")
        self._note(start, form if is_plain else Form.OTHER, indent + 1 if is_term else None)
        if below is None or not announces_literal:
            return end
        if below.indent > indent:
            last = self.indentation.block(end, indent)[0]
            self.markup.literal_blocks.append(LiteralBlock(self.lines[following:last], parent=self.parent))
            return self._inert(end, last)
        if below.indent == indent and _PUNCTUATION.match(below.word.text):
            # A quoted literal block: unindented lines that all start with the same punctuation.
            end = following
            while end < len(self.lines) and self.lines[end].word.text[:1] == below.word.text[0]:
                end += 1
            return self._inert(following, end)
        return end

    def _comment(self, index: int) -> int:
        line = self.lines[index]
        self.structure.block()
        self._note(index, Form.OTHER if line.word.text[2:].lstrip().startswith(("_", "|")) else Form.EXPLICIT)
        if line.word.text == ".." and self.indentation.skip_blank(index + 1) > index + 1:
            return index + 1
        end = self.indentation.block(index + 1, line.indent)[0]
        if suppression := _SUPPRESSION.match(line.word.text):
            self._suppress(frozenset(re.findall(r"[\w-]+", suppression[1] or "")), end)
        self._note_near_directive(line.word)
        return self._inert(index + 1, end)

    def _suppress(self, codes: frozenset[str], start: int) -> None:
        """Note a suppression. Several in a row are about the same block, and the last of them notes it."""
        self.ignored.append(codes)
        if start < len(self.lines) and not _SUPPRESSION.match(self.lines[start].word.text):
            first = self.lines[start]
            last = start if _EXPLICIT.match(first.word.text) else start + len(self._run_from(start)) - 1
            end = self.indentation.block(last + 1, first.indent)[0]
            span = Span.of_lines(first.word.line, self.lines[end - 1].word.line)
            self.markup.suppressions += (Suppression(each, span) for each in dict.fromkeys(self.ignored))
            self.ignored = []

    def _note_near_directive(self, word: Word) -> None:
        if not (self.parent and self.parent.hides_content) and (near := near_directive_in(word)):
            self.markup.near_directives.append(near)

    def _table(self, start: int) -> int:
        self.structure.block()
        end = start + len(self._run_from(start))
        if self.lines[start].word.text.startswith("="):
            # A simple table may hold blank lines. It ends at a border that a blank line follows.
            while end == start + 1 or not tables.SIMPLE_BORDER.match(self.lines[end - 1].word.text):
                following = self.indentation.skip_blank(end)
                if following == len(self.lines) or self.lines[following].indent < self.lines[start].indent:
                    return end
                end = following + len(self._run_from(following))
        if self.table_depth < _MAX_TABLE_DEPTH:
            self.markup.tables.append(self.lines[start:end])
            for cell in tables.cells(self.lines[start:end], self.markup):
                self.passage.blocks[-1].size += 1
                _Scanner(
                    cell, self.markup, self.structure, self.passage, self.parent, self.table_depth + 1
                ).run()
        return end

    def _directive(self, start: int, opening: re.Match[str], index: int, match: re.Match[str]) -> int:
        """Read a directive. Its name stands below the two dots only in a substitution."""
        (dots, indent), line, parent = self.lines[start], self.lines[index], self.parent
        end, body_indent = self.indentation.block(index + 1, indent)
        directive = Directive(
            name=line.word.group(match, "name"),
            marker=line.word.group(match, "marker"),
            parent=parent,
            last_line=self.lines[end - 1].word.line,
            body_indent=body_indent,
            tentative=parent is not None and parent.hides_content,
        )
        kind = directive.kind
        directive.hides_content = directive.tentative or not (parses_content(kind) or kind in LITERAL)
        self.markup.directives.append(directive)
        self._note(start, Form.OTHER if opening["substitution"] else Form.EXPLICIT, indent + 1)
        if opening["substitution"]:
            self.markup.substitutions.append(Substitution(dots.group(opening, "substitution"), directive))

        rest = line.word.slice(match.end())
        header = [] if kind in NO_OPTIONS else self._run_from(index + 1, end)
        content = index + 1 + len(header)
        leading = read_header(directive, [Line(rest, 0), *header] if rest.text else header)
        if kind not in NO_ARGUMENTS:
            directive.arguments, leading = leading, []
        first = self.indentation.skip_blank(content)
        if leading or first < end:
            directive.content_line = (leading[0] if leading else self.lines[first].word).line
        caption = self._run_from(first, end) if kind == "figure" else []
        self.structure.directive(directive, " ".join(line.word.text for line in caption))

        if kind == "autosummary":
            read_entries(directive, [*leading, *self._words(content, end)])
            if not (directive.entries or directive.strays):
                directive.unindented = self._names_at(end, line.indent)
            return end
        if kind in LITERAL:
            directive.literal = self.lines[first:end]
            self._contents(directive, [*leading, *self._words(first, end)])
            self._inert(content if header and FIELD.match(header[0].word.text) else index + 1, end)
            return end
        self._contents(directive, [])
        self.open.append((directive, end))
        if kind in CARDS:
            at_edge = (row for row in range(content, end) if self.lines[row].indent == body_indent)
            self._blank_out(card_separators((row, self.lines[row].word.text) for row in at_edge))
        if not leading:
            return content
        # Content that starts above the options reads on below them.
        self._blank_out(range(index + len(leading) + (not rest.text), content))
        return self._enter(index, match.end(), body_indent)

    def _contents(self, directive: Directive, content: list[Word]) -> None:
        phrases = read_contents(self.markup, directive, content)
        self.markup.prose += (Prose(phrase, tokens, parent=directive) for phrase in phrases)

    def _blank_out(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            word, indent = self.lines[index]
            self.lines[index] = Line(word.slice(0, 0), indent)

    def _names_at(self, index: int, indent: int) -> list[Word]:
        """Return the paragraph at `index`, if each of its lines is one name."""
        names = []
        while index < len(self.lines) and self.lines[index].word.text:
            line = self.lines[index]
            if line.indent != indent or not _NAME.match(line.word.text):
                return []
            names.append(line.word)
            index += 1
        return names

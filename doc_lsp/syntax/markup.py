"""All that the scanner finds in one text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.myst_nodes import MystMarkup
from doc_lsp.syntax.nodes import (
    Block,
    CsvCell,
    Directive,
    Excess,
    FieldList,
    Label,
    LabelForm,
    Line,
    Link,
    LiteralBlock,
    NearDirective,
    Note,
    Passage,
    Prose,
    Role,
    RoleDefinition,
    Section,
    Substitution,
    Suppression,
    Term,
    TocEntry,
)
from doc_lsp.syntax.tokens import Inline, Token
from doc_lsp.text import Position, Span, Word, column_widths, split_lines


@dataclass
class Markup:
    """Each list is in document order. Inline markup is read when it is first asked for."""

    source: str = ""
    docstrings: list[Span] | None = None
    """In a Python file, the only places that hold markup."""
    myst: MystMarkup | None = None
    """What only a MyST text has."""
    passages: list[Passage] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """Those of all passages."""
    excess: Excess | None = None
    """The first, if there are several."""
    directives: list[Directive] = field(default_factory=list)
    """Nested ones included."""
    near_directives: list[NearDirective] = field(default_factory=list)
    suppressions: list[Suppression] = field(default_factory=list)
    inert: list[range] = field(default_factory=list)
    """Lines of comments, literal blocks and code."""
    literal_blocks: list[LiteralBlock] = field(default_factory=list)
    python_blocks: list[LiteralBlock] = field(default_factory=list)
    """Doctest blocks, and the code cells of a notebook."""
    field_lists: list[FieldList] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    prose: list[Prose] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    tables: list[list[Line]] = field(default_factory=list)
    """The lines of each grid and simple table."""
    csv_cells: list[CsvCell] = field(default_factory=list)
    block_labels: list[Label] = field(default_factory=list)
    aliases: list[Link] = field(default_factory=list)
    """The `other_` of each `.. _name: other_`."""
    anonymous_targets: list[Span] = field(default_factory=list)
    substitutions: list[Substitution] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    toctree_entries: list[TocEntry] = field(default_factory=list)
    role_definitions: list[RoleDefinition] = field(default_factory=list)

    @property
    def dialect(self) -> Dialect:
        return Dialect.MYST if self.myst else Dialect.RST

    def dialect_at(self, row: int) -> Dialect:
        return Dialect.RST if any(row in passage.rows for passage in self.passages) else self.dialect

    def is_inert(self, row: int) -> bool:
        return any(row in rows for rows in self.inert)

    def covers(self, span: Span) -> bool:
        """Return whether a range is all markup."""
        if self.docstrings is None:
            return True
        count = bisect_right(self.docstrings, span.start, key=lambda docstring: docstring.start)
        return count > 0 and span.end <= self.docstrings[count - 1].end

    def widths(self, word: Word) -> list[int]:
        """Return the columns that each character takes. Those of a tab depend on the rest of its line."""
        if "\t" not in word.text:
            return column_widths(word.text)
        return column_widths(self.lines[word.line][: word.column] + word.text)[-len(word.text) :]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.source)

    def inline(self, mark: str, *kinds: Inline) -> Iterator[tuple[Prose, Token]]:
        """Yield the tokens of some kinds. Text without `mark` cannot hold one, and is not read."""
        for prose in self.prose:
            if mark in prose.phrase.text:
                yield from ((prose, token) for token in prose.tokens if token.kind in kinds)

    @cached_property
    def roles(self) -> list[Role]:
        return [_role(prose, token) for prose, token in self.inline("`", Inline.INTERPRETED)]

    @cached_property
    def labels(self) -> list[Label]:
        inline = (
            Label(name, LabelForm.INLINE, parent=prose.parent)
            for prose, token in self.inline("_`", Inline.TARGET)
            if (name := prose.phrase.slice(*token.content).word)
        )
        return sorted([*self.block_labels, *inline], key=lambda label: label.name.span)

    @cached_property
    def links(self) -> list[Link]:
        found = _links(self.inline("_", Inline.LINK, Inline.ANONYMOUS_LINK))
        return sorted([*self.aliases, *found], key=lambda link: link.span)

    @cached_property
    def note_references(self) -> list[Note]:
        return [
            Note(prose.phrase.slice(*token.content).words[0], parent=prose.parent)
            for prose, token in self.inline("]_", Inline.FOOTNOTE)
        ]

    @cached_property
    def substitution_uses(self) -> list[Link]:
        roles = (role for role in self.roles if role.kind == "sub-ref") if "sub-ref" in self.source else ()
        return [Link(role.content, role.span, parent=role.parent) for role in roles] + [
            Link(
                prose.phrase.slice(*token.content), prose.phrase.slice(*token.whole).span, parent=prose.parent
            )
            for prose, token in self.inline("|", Inline.SUBSTITUTION)
        ]

    def role_at(self, position: Position) -> Role | None:
        return next((role for role in self.roles if role.span.touches(position)), None)

    def directive_at(self, position: Position) -> Directive | None:
        """Return the innermost directive whose block holds the position."""
        holding = (d for d in reversed(self.directives) if d.marker.span.start <= position)
        return next((directive for directive in holding if position.line <= directive.last_line), None)


def _role(prose: Prose, token: Token) -> Role:
    phrase = prose.phrase
    name = phrase.slice(*token.role).word if token.role else None
    content = phrase.slice(*token.content)
    span = phrase.slice(*token.whole).span
    return Role(name, content, *content.split_title(), span, prose.dialect, parent=prose.parent)


def _links(found: Iterable[tuple[Prose, Token]]) -> Iterator[Link]:
    for prose, token in found:
        name = prose.phrase.slice(*token.content)
        bracket = name.text.rfind("<") if name.text.endswith(">") else -1
        if bracket == 0 or (bracket > 0 and name.text[bracket - 1].isspace()):
            if not name.text.endswith("_>") or name.text.endswith("\\_>") or "://" in name.text[bracket:]:
                continue
            name = name.slice(bracket + 1, len(name.text) - 2)
        elif token.kind is Inline.ANONYMOUS_LINK:
            continue
        yield Link(name, prose.phrase.slice(*token.whole).span, parent=prose.parent)

"""The constructs that the scanner finds in a page."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.tokens import Token, title_end, unescaped
from doc_lsp.text import Span, Word, indent_of


def is_template(text: str) -> bool:
    """Return whether Jinja will rewrite this text before Sphinx reads it."""
    return "{{" in text or "{%" in text or "{#" in text


def normal_name(name: str) -> str:
    """Return a label or link name as docutils compares it."""
    return " ".join(unescaped(name).lower().split())


class Line(NamedTuple):
    word: Word
    """The line without the space around it. Empty for a blank line."""
    indent: int
    """Its width, with a tab stop every eight columns."""

    @classmethod
    def at(cls, text: str, line: int, column: int) -> "Line":
        rest = text.lstrip()
        margin = len(text) - len(rest)
        return cls(Word(rest.rstrip(), line, column + margin), len(text[:margin].expandtabs(8)))


@dataclass(frozen=True)
class Phrase:
    """Text that may run over several lines, one word for each."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return "\n".join(word.text for word in self.words)

    @property
    def value(self) -> str:
        """Return the text on one line, without escapes."""
        return " ".join(unescaped(self.text).split())

    @property
    def word(self) -> Word | None:
        return self.words[0] if len(self.words) == 1 else None

    @property
    def span(self) -> Span:
        return Span(self.words[0].span.start, self.words[-1].span.end)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(word.text) + 1 for word in self.words[:-1])]

    def slice(self, start: int, end: int | None = None) -> "Phrase":
        end = len(self.text) if end is None else max(start, end)
        if len(self.words) == 1:
            return Phrase((self.words[0].slice(start, end),))
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end)
        lines = zip(self.words[first:last], self._starts[first:last], strict=True)
        return Phrase(tuple(word.slice(max(start - at, 0), end - at) for word, at in lines))

    def strip(self) -> "Phrase":
        start = indent_of(self.text)
        return self.slice(start, start + len(self.text.strip()))

    def split_title(self) -> tuple["Phrase | None", "Phrase"]:
        """Return the two parts of `title <target>`. Any other text is all target."""
        if bracket := title_end(self.text):
            return self.slice(0, bracket).strip(), self.slice(bracket + 1, len(self.text) - 1)
        return None, self


@dataclass(frozen=True, slots=True)
class Option:
    name: Word
    lines: tuple[Word, ...]
    """The value, line by line. The first is empty if nothing follows the name."""

    @property
    def value(self) -> str:
        return "\n".join(line.text for line in self.lines).strip()

    @property
    def items(self) -> list[Word]:
        """Return the value as a comma-separated list, less the `+` that extends a default."""
        words = [word.strip() for line in self.lines for word in line.find_all(r"[^,]+")]
        if words and words[0].text.startswith("+"):
            words[0] = words[0].slice(1).strip()
        return [word for word in words if word.text]


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of an autosummary table."""

    name: Word
    """The first word, without its `~`."""
    line: Word

    @property
    def shortened(self) -> bool:
        return self.line.text.startswith("~")


@dataclass(eq=False, slots=True)
class Directive:
    name: Word
    marker: Word
    """From the two dots to the two colons, or from the fence to the closing brace."""
    parent: "Directive | None"
    last_line: int
    """The last line of its block, trailing blank lines or the closing fence included."""
    body_indent: int | None
    arguments: list[Word] = field(default_factory=list)
    """One per line."""
    options: list[Option] = field(default_factory=list)
    strays: list[Word] = field(default_factory=list)
    """Lines among the options that are not options."""
    entries: list[Entry] = field(default_factory=list)
    dropped: list[Word] = field(default_factory=list)
    """Lines of an autosummary table that Sphinx passes over."""
    unindented: list[Word] = field(default_factory=list)
    """Names that follow an empty autosummary table at its own indent."""
    tentative: bool = False
    """Inside a directive that we do not know, which may or may not parse its content."""
    hides_content: bool = False
    """Whether what stands inside it is tentative."""
    content_line: int | None = None
    """Where its content starts, if it has any."""
    literal: list[Line] = field(default_factory=list)
    """Its content, if that is not parsed."""
    dialect: Dialect = Dialect.RST

    @property
    def kind(self) -> str:
        """Return the name as Sphinx looks it up."""
        return self.name.text.lower()

    @property
    def argument(self) -> Word | None:
        return self.arguments[0] if self.arguments else None

    def option(self, name: str) -> Option | None:
        return next((option for option in self.options if option.name.text.lower() == name), None)


class Slip(Enum):
    ONE_COLON = auto()
    EXTRA_COLONS = auto()
    NO_SPACE_AFTER_DOTS = auto()
    NO_SPACE_AFTER_COLONS = auto()
    WRONG_DOTS = auto()
    NO_BLANK_BEFORE = auto()


@dataclass(frozen=True, slots=True)
class NearDirective:
    """Text that was meant as a directive, and that docutils reads as a comment or as prose."""

    slip: Slip
    marker: Word
    name: Word
    rest: Word


@dataclass(frozen=True, slots=True)
class Suppression:
    codes: frozenset[str]
    """Empty for all."""
    span: Span


@dataclass(eq=False, slots=True, kw_only=True)
class Nested:
    parent: Directive | None

    @property
    def tentative(self) -> bool:
        """Return whether it is in a directive that we do not know, which may not parse its content."""
        return self.parent is not None and self.parent.hides_content


@dataclass(eq=False, slots=True)
class Prose(Nested):
    """A paragraph, title or other run of text that can hold inline markup."""

    phrase: Phrase
    tokenise: Callable[[str], Iterable[Token]]
    dialect: Dialect = Dialect.RST
    _tokens: list[Token] | None = None

    @property
    def tokens(self) -> list[Token]:
        if self._tokens is None:
            self._tokens = list(self.tokenise(self.phrase.text))
        return self._tokens

    def is_plain_at(self, offset: int) -> bool:
        """Return whether a character is outside all inline markup."""
        count = bisect_right(self.tokens, offset, key=lambda token: token.whole[0])
        return count == 0 or self.tokens[count - 1].whole[1] <= offset


@dataclass(eq=False, slots=True)
class Role(Nested):
    """Interpreted text."""

    name: Word | None
    content: Phrase
    title: Phrase | None
    target: Phrase
    """With any `~`, `.`, `!` and `()`."""
    span: Span
    dialect: Dialect = Dialect.RST

    @property
    def kind(self) -> str:
        """Return the name as Sphinx looks it up. It is empty for the default role."""
        return self.name.text.lower() if self.name else ""


@dataclass(eq=False, slots=True)
class Link(Nested):
    """A use of a name that docutils resolves within the page: `name_` or `|name|`."""

    name: Phrase
    span: Span


@dataclass(eq=False, slots=True)
class TypeName(Nested):
    """A name in an annotation or an info field, which Sphinx links without a role."""

    is_raised: bool = False


@dataclass(eq=False, slots=True)
class Field:
    name: Word
    body: tuple[Word, ...]
    """Its lines, less the blank ones."""
    is_paragraph: bool = False
    """Whether the body is one paragraph and nothing else."""


@dataclass(eq=False, slots=True)
class FieldList(Nested):
    """A run of fields that stands directly in a directive's content, or at the top level."""

    fields: list[Field]


@dataclass(eq=False, slots=True)
class LiteralBlock(Nested):
    """The indented block below a `::`, or a fenced block of code."""

    lines: list[Line]
    language: Word | None = None


@dataclass(eq=False, slots=True)
class Note(Nested):
    """A footnote or a citation, or a reference to one."""

    label: Word
    """What stands between the brackets."""

    @property
    def is_citation(self) -> bool:
        return not (self.label.text.isdigit() or self.label.text[0] in "#*")

    @property
    def goes_by_order(self) -> bool:
        return self.label.text in ("#", "*")

    @property
    def key(self) -> str:
        """Return the name by which a footnote is found, or else its mark."""
        return self.label.text.lower().removeprefix("#") or "#"


@dataclass(eq=False, slots=True)
class Section(Nested):
    title: Word
    text: str
    """The title as a reader sees it."""
    level: int
    first_line: int
    last_line: int
    """Subsections and trailing blank lines included."""
    style: str = ""
    """The character of its underline, twice if it has an overline too. A MyST heading has none."""


class LabelForm(Enum):
    BLOCK = auto()
    LINK = auto()
    """It stands for a URL or another name, and is no target for `:ref:`."""
    INLINE = auto()
    OPTION = auto()


@dataclass(eq=False, slots=True)
class Label(Nested):
    name: Word
    form: LabelForm
    title: str | None = None
    """What a `:ref:` shows. None if it needs a title of its own."""
    link: str = ""
    before: Directive | None = None
    """The directive that follows it, whose output may start with a heading."""
    tail: str = ""
    """The rest of a name that runs on below its first line."""

    @property
    def key(self) -> str:
        return normal_name(f"{self.name.text} {self.tail}")

    @property
    def tentative(self) -> bool:
        """Return whether it is in an unknown directive, which may also have another use for `:name:`."""
        owner = self.before if self.form is LabelForm.OPTION else self.parent
        return owner is not None and owner.hides_content


@dataclass(frozen=True, slots=True)
class Substitution:
    name: Word
    directive: Directive


@dataclass(eq=False, slots=True)
class Term(Nested):
    name: Word
    text: str
    """The term as a reader sees it."""


@dataclass(frozen=True, slots=True)
class TocEntry:
    title: Word | None
    target: Word
    directive: Directive


@dataclass(frozen=True, slots=True)
class CsvDialect:
    delimiter: str
    quote: str
    escape: str
    """Without one, a quote within quotes is doubled."""

    def escaped(self, text: str) -> str:
        """Return a text as it is written within quotes."""
        if self.escape:
            text = text.replace(self.escape, self.escape * 2)
        return text.replace(self.quote, (self.escape or self.quote) + self.quote)


@dataclass(frozen=True, slots=True)
class CsvCell:
    phrase: Phrase
    """Its text, without any quotes around it."""
    dialect: CsvDialect
    is_quoted: bool


@dataclass(frozen=True, slots=True)
class RoleDefinition:
    name: Word
    base: str
    directive: Directive


class Form(Enum):
    PARAGRAPH = auto()
    TERM = auto()
    TITLE = auto()
    BULLET = auto()
    ENUMERATED = auto()
    FIELD = auto()
    EXPLICIT = auto()
    """A directive, footnote, label or comment."""
    OTHER = auto()
    """Anything rare, intricate or out of shape."""


@dataclass(slots=True)
class Block:
    """The start of a paragraph, list item or other construct, outside tables."""

    form: Form
    index: int
    """Among the lines as docutils counts them."""
    line: Line
    inner: int | None
    """The least indent of the blocks inside it. None if it holds none."""
    touches: bool
    """Whether it starts directly below other text."""
    parent: Directive | None
    size: int = 1
    """How many blocks it stands for: a table, those in its cells."""


class Passage(NamedTuple):
    """Lines that docutils reads in one go: a whole page, or an `eval-rst` block."""

    lines: list[Line]
    blocks: list[Block]
    margin: int = 0

    @property
    def rows(self) -> range:
        return range(self.lines[0].word.line, self.lines[-1].word.line + 1) if self.lines else range(0)


@dataclass(frozen=True, slots=True)
class Excess:
    """Text past one of the scanner's limits, which it has left out."""

    message: str
    span: Span

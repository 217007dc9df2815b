"""The constructs that only MyST has."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from doc_lsp.diagnostics import Fix
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.nodes import Directive, Nested, Phrase
from doc_lsp.text import Word


class LinkForm(Enum):
    INLINE = auto()
    DEFINITION = auto()
    AUTOLINK = auto()
    HTML = auto()


@dataclass(eq=False, slots=True)
class Hyperlink(Nested):
    """The destination of a Markdown link or image."""

    destination: Word
    """As it is written, without angle brackets."""
    value: str
    """Without its escapes."""
    form: LinkForm
    is_image: bool = False
    titled: bool = True
    is_followed: bool = True
    """False for a definition that nothing uses, and for a link that is marked as external."""


@dataclass(eq=False, slots=True)
class Heading(Nested):
    title: Word
    level: int
    text: str
    slug_text: str
    """The text without that of roles and substitutions."""
    is_section: bool
    """False inside a list, a quotation or a directive."""


@dataclass(eq=False, slots=True)
class Expression(Nested):
    """What stands between the delimiters of a substitution."""

    phrase: Phrase
    is_block: bool = False
    """Whether it has its line to itself."""


@dataclass(eq=False, slots=True)
class Footnote(Nested):
    """A footnote, or a reference to one."""

    label: Word


@dataclass(eq=False, slots=True)
class Fence:
    """How a directive is written."""

    directive: Directive
    first_text: Word
    """What follows its name on the first line."""
    has_options: bool
    has_body: bool
    is_top_level: bool


@dataclass(frozen=True, slots=True)
class MystWarning:
    """What myst-parser objects to while it reads a page."""

    word: Word
    type: str
    """As `suppress_warnings` names it."""
    message: str
    fixes: tuple[Fix, ...] = ()
    directive: Directive | None = None
    """The directive among whose options it is. One that takes none reads those lines as content."""


@dataclass
class MystMarkup:
    settings: MystSettings
    """With those of the front matter."""
    metadata: frozenset[str] = frozenset()
    """The keys of the front matter."""
    front_matter: range = range(0)
    is_notebook: bool = False
    hyperlinks: list[Hyperlink] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    expressions: list[Expression] = field(default_factory=list)
    footnotes: list[Footnote] = field(default_factory=list)
    footnote_references: list[Footnote] = field(default_factory=list)
    equations: list[Word] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    folds: list[range] = field(default_factory=list)
    """The rows of fenced blocks, with their fences."""
    warnings: list[MystWarning] = field(default_factory=list)

    def may_put_in(self, is_wanted: Callable[[str], object], *, as_block: bool) -> bool:
        """Return whether the substitutions may put in a text of some kind, or one that we cannot tell."""
        known, may_lack = self.settings.substitutions, "substitutions" in self.settings.unknown
        for text in {e.phrase.text for e in self.expressions if e.is_block or not as_block}:
            names = [text] if text in known else re.findall(r"\w+", text)
            texts = (text, *(known.get(name, None if may_lack else "") for name in names))
            if any(each is None or is_wanted(each) for each in texts):
                return True
        return False

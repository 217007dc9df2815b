"""Sections and labels: the two constructs whose meaning depends on what follows them."""

import re

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive, Label, LabelForm, Link, Phrase, Section
from doc_lsp.syntax.rst.inline import plain_text
from doc_lsp.text import Word

_ALIAS = re.compile(r"`(.+)`_|([\w.+:-]*[^\W_])_", re.DOTALL)
# These leave nothing in the page for a label to land on.
_TRANSPARENT = frozenset(
    "currentmodule py:currentmodule module py:module index role default-role default-domain program "
    "sectionauthor moduleauthor codeauthor rst-class cssclass".split()
)
FIGURES = ("figure", "figure-md")
_TITLED_BY_ARGUMENT = ("rubric", "table", "list-table", "csv-table")


class Structure:
    """The scanner tells this of each construct in turn."""

    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._styles: list[str] = []
        self._open: list[Section] = []
        self._waiting: list[Label] = []
        self._base_level = 0

    def start_passage(self) -> None:
        """Begin anew with the styles of titles, whose sections lie within the open MyST section."""
        self._styles = []
        self._base_level = next((s.level for s in reversed(self._open) if not s.style), 0)

    def section(self, title: Word, style: str, lines: range, parent: Directive | None) -> None:
        if style not in self._styles:
            self._styles.append(style)
        level, text = self._base_level + self._styles.index(style) + 1, plain_text(title.text)
        self.add_section(Section(title, text, level, lines.start, lines.stop - 1, style, parent=parent))

    def add_section(self, section: Section) -> None:
        while self._open and self._open[-1].level >= section.level:
            closed = self._open.pop()
            closed.last_line = max(min(closed.last_line, section.first_line - 1), closed.title.line)
        self._open.append(section)
        self._markup.sections.append(section)
        self.lend_title(section.text)

    def add_label(self, label: Label) -> None:
        self._waiting.append(label)
        self._markup.block_labels.append(label)

    def label(self, name: Phrase | None, link: Phrase, parent: Directive | None) -> None:
        """Note an explicit target. An anonymous one has no name."""
        if name:
            tail = " ".join(word.text for word in name.words[1:])
            self.add_label(Label(name.words[0], LabelForm.BLOCK, parent=parent, tail=tail))
        if alias := _ALIAS.fullmatch(link.text):
            other = link.slice(*alias.span(alias.lastindex or 0))
            self._markup.aliases.append(Link(other, link.span, parent=parent))
        if link.text:
            for label in self._waiting:
                label.form, label.link = LabelForm.LINK, link.value
            self._waiting = []

    def block(self, title: str | None = None) -> None:
        """Note anything that a label can land on, with the title that it lends."""
        if self._waiting:
            self.lend_title(plain_text(title) if title else None)

    def lend_title(self, text: str | None) -> None:
        for label in self._waiting:
            label.title = text
        self._waiting = []

    def directive(self, directive: Directive, first_paragraph: str) -> None:
        for label in self._waiting:
            label.before = directive
        if directive.kind in _TRANSPARENT:
            return
        if (name := directive.option("name")) and (words := [word for word in name.lines if word.text]):
            self.add_label(Label(words[0], LabelForm.OPTION, parent=directive.parent, before=directive))
        if directive.kind in _TITLED_BY_ARGUMENT:
            self.block(" ".join(word.text for word in directive.arguments))
        elif caption := directive.option("caption"):
            self.block(caption.value)
        else:
            self.block(first_paragraph if directive.kind in FIGURES else None)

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
_TITLED_BY_ARGUMENT = ("rubric", "table", "list-table", "csv-table")


class Structure:
    """The scanner tells this of each construct in turn."""

    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._styles: list[str] = []
        self._open: list[Section] = []
        self._waiting: list[Label] = []

    def section(self, title: Word, style: str, lines: range, parent: Directive | None) -> None:
        if style not in self._styles:
            self._styles.append(style)
        level = self._styles.index(style) + 1
        while self._open and self._open[-1].level >= level:
            closed = self._open.pop()
            closed.last_line = max(min(closed.last_line, lines.start - 1), closed.title.line)
        self._open.append(Section(title, level, lines.start, lines.stop - 1, style, parent=parent))
        self._markup.sections.append(self._open[-1])
        self.block(title.text)

    def label(self, name: Phrase | None, link: Phrase, parent: Directive | None) -> None:
        """Note an explicit target. An anonymous one has no name."""
        if name:
            tail = " ".join(word.text for word in name.words[1:])
            self._waiting.append(Label(name.words[0], LabelForm.BLOCK, parent=parent, tail=tail))
            self._markup.block_labels.append(self._waiting[-1])
        if alias := _ALIAS.fullmatch(link.text):
            other = link.slice(*alias.span(alias.lastindex or 0))
            self._markup.aliases.append(Link(other, link.span, parent=parent))
        if link.text:
            for label in self._waiting:
                label.form, label.link = LabelForm.LINK, link.value
            self._waiting = []

    def block(self, title: str | None = None) -> None:
        """Note anything that a label can land on, with the title that it lends."""
        if self._waiting and title:
            title = plain_text(title)
            for label in self._waiting:
                label.title = title
        self._waiting = []

    def directive(self, directive: Directive, first_paragraph: str) -> None:
        for label in self._waiting:
            label.before = directive
        if directive.kind in _TRANSPARENT:
            return
        if (name := directive.option("name")) and (words := [word for word in name.lines if word.text]):
            self._waiting.append(Label(words[0], LabelForm.OPTION, parent=directive.parent, before=directive))
            self._markup.block_labels.append(self._waiting[-1])
        if directive.kind in _TITLED_BY_ARGUMENT:
            self.block(" ".join(word.text for word in directive.arguments))
        elif caption := directive.option("caption"):
            self.block(caption.value)
        else:
            self.block(first_paragraph if directive.kind == "figure" else None)

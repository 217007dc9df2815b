"""Putting the inline markup of a MyST text into its `Markup`, at true positions."""

import re
from collections.abc import Iterable
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token as MarkdownToken

from doc_lsp.diagnostics import Fix
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.myst.inline import InlineLink, InlineMarkup, read_inline
from doc_lsp.syntax.myst.parser import destination_at
from doc_lsp.syntax.myst_nodes import Expression, Footnote, Hyperlink, LinkForm, MystMarkup, MystWarning
from doc_lsp.syntax.nodes import Directive, Excess, Label, LabelForm, Phrase, Prose
from doc_lsp.syntax.tokens import Token
from doc_lsp.text import Span

# markdown-it takes time for each bracket, and tries some of them many times over.
MAX_BRACKETS_IN_PARAGRAPH = 2_000
MAX_BRACKETS = 50_000
MAX_MARKS = 300_000

_MARK = re.compile(r"[`\[<{~*_$\\&]")
_DEFINITION = re.compile(r"\[((?:[^\]\\]|\\.)*)\]:\s*", re.DOTALL)
_NOTHING = InlineMarkup()


class ProseReader:
    def __init__(self, md: MarkdownIt, markup: Markup, myst: MystMarkup) -> None:
        self._md, self._markup, self._myst = md, markup, myst
        self._may_matter = re.compile(rf"[`\[<{{~{re.escape(myst.settings.sub_delimiters[0])}]").search
        self._definitions: dict[str, Hyperlink] = {}
        self._brackets = self._marks = 0

    def read(
        self, phrase: Phrase, parent: Directive | None, labels: frozenset[str], wants_text: bool = False
    ) -> InlineMarkup:
        """Add a run of text, in which the links of these labels are defined."""
        is_read = (wants_text or self._may_matter(phrase.text)) and self._is_within_limits(phrase)
        found, myst = read_inline(self._md, labels, phrase.text) if is_read else _NOTHING, self._myst
        self._markup.prose.append(Prose(phrase, partial(_given, found.tokens), Dialect.MYST, parent=parent))
        if found is _NOTHING:
            return found
        self.add_links(phrase, found.links, parent)
        for offsets in found.ids:
            word = phrase.slice(*offsets).words[0]
            self._markup.block_labels.append(Label(word, LabelForm.INLINE, parent=parent))
        for offsets in found.footnotes:
            myst.footnote_references.append(Footnote(phrase.slice(*offsets).words[0], parent=parent))
        myst.expressions += (Expression(phrase.slice(*at).strip(), parent=parent) for at in found.expressions)
        is_shown = "strikethrough" in myst.settings.enable_extensions and not (
            parent and parent.hides_content
        )
        for offsets in found.strikethroughs if is_shown else ():
            message = "Only HTML shows struck-out text, so MyST warns of every use."
            myst.warnings.append(MystWarning(phrase.slice(*offsets).words[0], "myst.strikethrough", message))
        return found

    def add_links(self, phrase: Phrase, links: Iterable[InlineLink], parent: Directive | None) -> None:
        takes_html = "html_image" in self._myst.settings.enable_extensions or (
            parent is not None and parent.kind == "figure-md"
        )
        for link in links:
            if link.label:
                self._use(link, parent)
            elif word := phrase.slice(*link.destination).word:
                is_followed = takes_html if link.form is LinkForm.HTML else not link.is_external
                facts = link.value, link.form, link.is_image, link.titled, is_followed
                self._myst.hyperlinks.append(Hyperlink(word, *facts, parent=parent))

    def define(self, token: MarkdownToken, phrase: Phrase, parent: Directive | None) -> None:
        """Add a link's definition. It is followed once something uses it."""
        if not (match := _DEFINITION.match(phrase.text)) or match.end() == len(phrase.text):
            return
        word = phrase.slice(*destination_at(self._md, phrase.text, match.end())).words[0]
        value = self._md.normalizeLinkText(token.meta["url"])
        link = Hyperlink(word, value, LinkForm.DEFINITION, is_followed=False, parent=parent)
        self._myst.hyperlinks += [link] if word.text else []
        first = self._definitions.setdefault(token.meta["id"], link)
        if first is not link and not (link.tentative or first.tentative):
            label, row = phrase.slice(*match.span(1)).words[0], word.line
            is_alone = self._markup.lines[row].strip() == phrase.text
            fixes = (Fix.of("Remove this definition", Span.of_lines(row, row), ""),) if is_alone else ()
            message = f"The link '{label.text}' is already defined, so MyST passes over this definition."
            self._myst.warnings.append(MystWarning(label, "myst.duplicate_def", message, fixes))

    def _use(self, link: InlineLink, parent: Directive | None) -> None:
        definition = self._definitions.get(link.label)
        if definition and not (link.is_external or (parent and parent.hides_content)):
            definition.is_image = link.is_image and (definition.is_image or not definition.is_followed)
            definition.is_followed = True

    def _is_within_limits(self, phrase: Phrase) -> bool:
        brackets = phrase.text.count("[")
        if brackets > MAX_BRACKETS_IN_PARAGRAPH:
            message = f"A paragraph may have at most {MAX_BRACKETS_IN_PARAGRAPH:,} square brackets"
        else:
            self._brackets += brackets
            self._marks += len(_MARK.findall(phrase.text))
            if self._brackets <= MAX_BRACKETS and self._marks <= MAX_MARKS:
                return True
            message = (
                f"A page may have at most {MAX_BRACKETS:,} square brackets and {MAX_MARKS:,} inline marks"
            )
        self._markup.excess = self._markup.excess or Excess(message, phrase.words[0].slice(0, 1).span)
        return False


def _given(tokens: list[Token], text: str) -> list[Token]:
    return tokens

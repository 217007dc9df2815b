"""The part of `syntax` that takes a whole page: title styles, transitions, and the names that links use."""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.index.collect.rst import surroundings
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.reading_order import in_reading_order
from doc_lsp.rules.certainty import may_be_rewritten
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Block, Form, LabelForm, Phrase, Section, normal_name
from doc_lsp.syntax.rst.inline import plain_text
from doc_lsp.syntax.rst.shapes import SHAPES
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.tokens import Inline
from doc_lsp.text import Span

ACROSS_STRETCHES = ("Inconsistent title", "Title level inconsistent", "A level ", "Duplicate ")
"""How docutils' messages start where one stretch is too little to go by."""

_TRANSITION = re.compile(r"([!-/:-@\[-`{-~])\1{3,}")
_NOTE = re.compile(r"\.\.\s+\[#?([^\]\s]+)\]")
_NUMBERED_NOTE = re.compile(r"\.\.\s+\[#")


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    if file is page.own and not (page.is_fragment or file.markup.excess):
        yield from _skipped_level(page)
        yield from _transitions(page)
        yield from _defined_twice(file)
        yield from _dead_links(page)
        yield from _spare_anonymous_link(page)


def _error(file: PageFile, span: Span, message: str, suggestions: tuple[str, ...] = ()) -> Diagnostic:
    return Diagnostic(file.path, span, Code.SYNTAX, message, suggestions, level=Severity.ERROR)


def _skipped_level(page: Page) -> Iterator[Diagnostic]:
    """Yield the first skipped level only: docutils drops that title, which changes the levels of the rest."""
    if any(d.kind == "include" and d.marker.column for _, d in page.directives):
        return
    styles, depth = list[str](), 0
    for file, section in in_reading_order(page, lambda markup: ((s.title.line, s) for s in markup.sections)):
        if not isinstance(section, Section) or section.parent:
            return
        styles += [] if section.style in styles else [section.style]
        if (level := styles.index(section.style) + 1) > depth + 1:
            if not any(may_be_rewritten(page, other) for other in page.files):
                yield _error(
                    file, section.title.span, f"Inconsistent title style: skip from level {depth} to {level}."
                )
            return
        depth = level


def _transitions(page: Page) -> Iterator[Diagnostic]:
    markup, conf = page.own.markup, page.project.conf
    titles = {section.first_line for section in markup.sections}
    for above, block, below in zip(
        [None, *markup.blocks], markup.blocks, [*markup.blocks[1:], None], strict=False
    ):
        if not _is_transition(block, markup) or block.line.word.line in titles:
            continue
        if above is None:
            is_wrong, message = conf.rst_prolog == "", "Document or section may not begin with a transition."
        elif above.line.word.line in titles:
            is_wrong, message = above.parent is None, "Document or section may not begin with a transition."
        elif _is_transition(above, markup):
            is_wrong, message = True, "At least one body element must separate transitions."
        else:
            is_wrong, message = (
                below is None and conf.rst_epilog == "",
                "Document may not end with a transition.",
            )
        is_at_edge = above is None or below is None
        if is_wrong and not (is_at_edge and _may_gain_text(page)):
            row = block.line.word.line
            fixes = (Fix.of("Remove the transition", Span.of_lines(row, row), ""),)
            yield Diagnostic(page.path, block.line.word.span, Code.SYNTAX, message, fixes=fixes)


def _is_transition(block: Block, markup: Markup) -> bool:
    word = block.line.word
    if block.form is not Form.OTHER or word.column or block.touches or not _TRANSITION.fullmatch(word.text):
        return False
    return not "".join(markup.lines[word.line + 1 : word.line + 2]).strip()


def _may_gain_text(page: Page) -> bool:
    return page.project.extensions.adds_text or page.project.extensions.rewrites_source


def _defined_twice(file: PageFile) -> Iterator[Diagnostic]:
    """Yield repeated substitutions and links. Labels for `:ref:` are left to `duplicate-target`."""
    names: set[str] = set()
    for substitution in file.markup.substitutions:
        name = substitution.name
        if not substitution.directive.tentative:
            if name.text in names:
                yield _error(file, name.span, f'Duplicate substitution definition name: "{name.text}".')
            names.add(name.text)
    links: dict[str, str] = {}
    for label in file.markup.block_labels:
        address = "".join(label.link.split())
        is_link = label.form is LabelForm.LINK and not label.tentative
        if is_link and links.setdefault(label.key, address) != address:
            message = f'Duplicate explicit target name: "{label.key}".'
            yield Diagnostic(file.path, label.name.span, Code.SYNTAX, message)


def _dead_links(page: Page) -> Iterator[Diagnostic]:
    uses = [(file, name) for file in page.files for name in _uses(file.markup)]
    known = {name for file in page.files for name in _names(file.markup)} if uses else set()
    uses = [(file, name) for file, name in uses if normal_name(name.text) not in known]
    if not uses or not _is_all_visible(page):
        return
    around = list(surroundings(page.project))
    known |= {name for other in around for file in other.files for name in _names(file.markup)}
    extensions = page.project.extensions
    in_doubt = any(other.unread for other in around) or extensions.adds_text or extensions.rewrites_source
    for file, use in uses:
        name = normal_name(use.text)
        if name not in known and not (in_doubt and not any(is_slip(name, other) for other in known)):
            suggestions = near_misses(name, known) if use.word and not name.isdigit() else ()
            message = f'Unknown target name: "{name}".{did_you_mean(suggestions)}'
            yield _error(file, use.words[0].span, message, suggestions)


def _spare_anonymous_link(page: Page) -> Iterator[Diagnostic]:
    markup = page.own.markup
    found = markup.inline("__", Inline.ANONYMOUS_LINK)
    phrases = (prose.phrase.slice(*token.whole) for prose, token in found if not prose.tentative)
    links = [phrase for phrase in phrases if not phrase.text.endswith(">`__")]
    targets = markup.anonymous_targets
    if len(links) > targets and len(page.files) == 1 and _is_all_visible(page):
        message = f"Anonymous hyperlink mismatch: {len(links)} references but {targets} targets."
        yield _error(page.own, links[targets].words[0].span, message)


def _is_all_visible(page: Page) -> bool:
    """Return whether we see every name. Docstrings, and what unknown directives bring in, can define some."""
    for _, d in page.directives:
        if d.kind in AUTODOC or d.option("parser") or (d.hides_content and d.kind not in SHAPES):
            return False
    return page.project.conf.knows_surroundings and not page.unread


def _uses(markup: Markup) -> Iterator[Phrase]:
    yield from (link.name for link in markup.links if not link.tentative)
    for prose, token in markup.inline("]_", Inline.FOOTNOTE):
        name = prose.phrase.slice(*token.content)
        if len(name.text) > 1 and name.text.startswith("#"):
            yield name.slice(1)
        elif name.text.isdigit() and not _NUMBERED_NOTE.search(markup.source):
            yield name


def _names(markup: Markup) -> Iterator[str]:
    yield from (label.key for label in markup.block_labels)
    yield from (normal_name(plain_text(section.title.text)) for section in markup.sections)
    yield from (normal_name(section.title.text) for section in markup.sections)
    yield from map(normal_name, _NOTE.findall(markup.source))
    for directive in markup.directives:
        if directive.kind == "contents":
            yield normal_name(" ".join(word.text for word in directive.arguments) or "contents")
        if option := directive.option("figname"):
            yield normal_name(option.value)
    for prose, token in markup.inline("`", Inline.TARGET, Inline.LINK):
        text = prose.phrase.text[slice(*token.content)]
        if token.kind is Inline.TARGET:
            yield normal_name(text)
        elif text.endswith(">"):
            title, _, address = text[:-1].rpartition("<")
            yield normal_name(title or address)

"""The part of `syntax` that takes a whole page: title styles, transitions, and the names that links use."""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.reading_order import in_reading_order
from doc_lsp.rules import link_syntax
from doc_lsp.rules.certainty import is_jinja_source, may_gain_text
from doc_lsp.rules.other_text import is_in_document
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Block, Form, Section
from doc_lsp.text import Span

ACROSS_STRETCHES = ("Inconsistent title", "Title level inconsistent", "A level ", "Duplicate ")
"""How docutils' messages start where one stretch is too little to go by."""

_TRANSITION = re.compile(r"([!-/:-@\[-`{-~])\1{3,}")


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    if file is page.own and is_in_document(page) and not file.markup.excess:
        if any(other.markup.myst for other in page.files):
            # Each `eval-rst` block is parsed as a document of its own, and only its links reach the page.
            yield from link_syntax.dead_links(page)
            return
        if page.description is None:
            yield from skipped_level(page)
            yield from _transitions(page)
        yield from link_syntax.check(page)


def skipped_level(page: Page) -> Iterator[Diagnostic]:
    """Yield the first skipped level only: docutils drops that title, which changes the levels of the rest."""
    if any(d.kind == "include" and d.marker.column for _, d in page.directives):
        return
    styles, depth = list[str](), 0
    for file, section in in_reading_order(page, lambda markup: ((s.title.line, s) for s in markup.sections)):
        if not isinstance(section, Section) or section.parent:
            return
        styles += [] if section.style in styles else [section.style]
        if (level := styles.index(section.style) + 1) > depth + 1:
            if not any(is_jinja_source(page, other) for other in page.files):
                message = f"Inconsistent title style: skip from level {depth} to {level}."
                yield Diagnostic(file.path, section.title.span, Code.SYNTAX, message, level=Severity.ERROR)
            return
        depth = level


def _transitions(page: Page) -> Iterator[Diagnostic]:
    markup, conf = page.own.markup, page.project.conf
    titles = {section.first_line for section in markup.sections}
    for above, block, below in zip(
        [None, *markup.blocks], markup.blocks, [*markup.blocks[1:], None], strict=False
    ):
        if not is_transition(block, markup) or block.line.word.line in titles:
            continue
        if above is None:
            is_wrong, message = conf.rst_prolog == "", "Document or section may not begin with a transition."
        elif above.line.word.line in titles:
            is_wrong, message = above.parent is None, "Document or section may not begin with a transition."
        elif is_transition(above, markup):
            is_wrong, message = True, "At least one body element must separate transitions."
        else:
            is_wrong, message = (
                below is None and conf.rst_epilog == "",
                "Document may not end with a transition.",
            )
        is_at_edge = above is None or below is None
        if is_wrong and not (is_at_edge and may_gain_text(page)):
            row = block.line.word.line
            fixes = (Fix.of("Remove the transition", Span.of_lines(row, row), ""),)
            yield Diagnostic(page.path, block.line.word.span, Code.SYNTAX, message, fixes=fixes)


def is_transition(block: Block, markup: Markup) -> bool:
    word = block.line.word
    if block.form is not Form.OTHER or word.column or block.touches or not _TRANSITION.fullmatch(word.text):
        return False
    return not "".join(markup.lines[word.line + 1 : word.line + 2]).strip()

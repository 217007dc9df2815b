"""Lists, literal blocks and other blocks with one thing wrong, which docutils takes for running text."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Block, Form, Phrase, Prose
from doc_lsp.syntax.rst import fences
from doc_lsp.syntax.rst.slips import LINK_ROLE, TextSlip
from doc_lsp.text import Edit, Span

GLUED_FIELD = "A field list needs a blank line before it."
_ITEM = re.compile(r"([-*+•]|#\.|\d{1,2}[.)]) +\S")
_FIELD_FOR_ROLE = re.compile(rf":{LINK_ROLE}:( +)`[^`]+`(?!_)")
_LABEL = re.compile(r"\.\.()_[\w.-]+:(?: |$)")
_HEADING = re.compile(r"#{2,6} \w[^#]*")
_NAMED_FIELD = "param|parameter|arg|argument|key|keyword|type|raises?|[ic]?var|vartype"
_INFO_FIELD = re.compile(rf":(?:(?:{_NAMED_FIELD}) [^:`]+|returns?|rtype|raises):(?= |$)")


def block_slips(markup: Markup) -> Iterator[TextSlip]:
    yield from _fences(markup)
    paragraphs = {prose.phrase.words[0]: prose for prose in markup.prose}
    for block, following in pairwise([*markup.blocks, None]):
        if block is None or (block.parent and block.parent.hides_content):
            continue
        word = block.line.word
        if block.form is Form.FIELD and (match := _FIELD_FOR_ROLE.match(word.text)):
            message = "With a space after its name, a role is a field."
            yield TextSlip(Phrase((word.group(match),)), message, (Edit(word.group(match, 1).span, ""),))
        elif block.form is Form.TERM and _announces_literal(block):
            message = "A literal block needs a blank line after the '::'."
            yield TextSlip(Phrase((word,)), message, (_blank_line_before(word.line + 1),))
        elif block.form is Form.PARAGRAPH and word in paragraphs:
            yield from _paragraph(paragraphs[word])
            yield from _glued_field(paragraphs[word])
            # docutils itself objects to a list whose items run on, since those lines are indented.
            if not (following and following.touches and following.line.indent > block.line.indent):
                yield from _glued_list(paragraphs[word])


def _blank_line_before(row: int) -> Edit:
    return Edit(Span.on_line(row, 0, 0), "\n")


def _announces_literal(term: Block) -> bool:
    text, is_in_glossary = term.line.word.text, term.parent is not None and term.parent.kind == "glossary"
    return text.endswith("::") and not (text.startswith(".") or text.endswith("\\::") or is_in_glossary)


def _paragraph(prose: Prose) -> Iterator[TextSlip]:
    words = prose.phrase.words
    first = Phrase(words[:1])
    if match := _LABEL.match(first.text):
        yield TextSlip(
            first, "A label needs a space after its dots.", (Edit(words[0].group(match, 1).span, " "),)
        )
    elif len(words) == 1 and _HEADING.fullmatch(first.text):
        yield TextSlip(first, "This is a heading in Markdown.")


def _fences(markup: Markup) -> Iterator[TextSlip]:
    """Yield the fences that pass for one literal. docutils itself objects to any other."""
    for fence in fences.code_fences(markup):
        if fence.is_one_paragraph and fence.closing.line > fence.opening.line + 1:
            yield TextSlip(
                Phrase((fence.opening,)), fences.MESSAGE, tuple(fences.as_code_block(markup, fence))
            )


def _glued_field(prose: Prose) -> Iterator[TextSlip]:
    words = prose.phrase.words
    for word, start in zip(words[1:], accumulate(len(word.text) + 1 for word in words), strict=False):
        if (match := _INFO_FIELD.match(word.text)) and prose.is_plain_at(start):
            yield TextSlip(Phrase((word.group(match),)), GLUED_FIELD, (_blank_line_before(word.line),))
            return


def _glued_list(prose: Prose) -> Iterator[TextSlip]:
    """Yield the list below a lead-in. A lone dash at the start of a line may be part of the sentence."""
    words = prose.phrase.words
    marks = {row: match[1] for row, word in enumerate(words) if (match := _ITEM.match(word.text))}
    if not marks or (first := min(marks)) == 0:
        return
    mark = marks[first]
    second = mark if not mark[0].isdigit() else f"2{mark[-1]}" if mark[:-1] == "1" else None
    if second is None:
        return
    if words[first - 1].text.endswith(":"):
        is_list = second in list(marks.values())[1:] or (first == len(words) - 1 and mark != "+")
    else:
        is_list = marks.get(first + 1) == second and len(marks) == len(words) - first and mark != "+"
    start = [0, *accumulate(len(word.text) + 1 for word in words)][first]
    if is_list and prose.is_plain_at(start):
        word = words[first]
        yield TextSlip(
            Phrase((word,)), "A list needs a blank line before it.", (_blank_line_before(word.line),)
        )

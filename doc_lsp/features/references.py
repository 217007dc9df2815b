"""Every use of a Python object, label, heading, term, substitution, document or file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from doc_lsp.answers import Use
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.resolve.occurrences import HEADING, OBJECT, Mention, Topic, mention_at, mentions
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import LabelForm
from doc_lsp.targets import FILE, LABEL
from doc_lsp.text import Position
from doc_lsp.workspace.search import Writing, outskirts


def uses(page: Page, position: Position, pages: Iterable[Page]) -> Iterable[Use] | None:
    mention = mention_at(page, position)
    if mention is None:
        return None
    return _uses((Writing(other.path, other) for other in pages), mention, _topics(page, mention))


def outlying_uses(page: Page, position: Position, found: Iterable[Use]) -> Iterable[Use]:
    """Those in docstrings, Markdown and the like. Only files with a spelling that is known are read."""
    mention = mention_at(page, position)
    if mention is None:
        return ()
    topics = _topics(page, mention)
    words = {_word(topic, mention) for topic in topics}
    if mention.topic.type == OBJECT:
        words |= {_text_at(page, use.location).lower() for use in found}
    return _uses(
        outskirts(page.project, lambda _, text: any(word in text for word in words)), mention, topics
    )


def _word(topic: Topic, mention: Mention) -> str:
    text = (
        topic.key.stem
        if isinstance(topic.key, Path)
        else topic.key
        if isinstance(topic.key, str)
        else mention.text
    )
    return text.lower().partition(" ")[0]


def _text_at(page: Page, place: Location) -> str:
    start, end = place.span
    return page_cache(page.project).get(place.path).lines[start.line][start.column : end.column]


def _uses(writings: Iterable[Writing], asked: Mention, topics: list[Topic]) -> Iterator[Use]:
    for writing in writings:
        for mention in mentions(writing.page, asked.topic.type, word=asked.text):
            if mention.topic in topics or mention.may_end(asked.name):
                yield Use(writing.locate(mention.location), mention.defines)


def _topics(page: Page, mention: Mention) -> list[Topic]:
    """A heading is also reached through the labels above it, and the first through its page's name."""
    topics, markup = [mention.topic], page.own.markup
    if mention.topic.type != HEADING or not mention.defines:
        return topics
    section = next(section for section in markup.sections if section.title.span == mention.location.span)
    labels = {label.name.line: label for label in markup.block_labels if label.form is LabelForm.BLOCK}
    for row in range(section.first_line - 1, -1, -1):
        if row in labels:
            topics.append(Topic(LABEL, labels[row].key))
        elif page.lines[row].strip():
            break
    return [*topics, Topic(FILE, page.own.path)] if section is markup.sections[0] else topics

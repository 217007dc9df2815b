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
from doc_lsp.workspace.search import Writing, holding, outskirts


def uses(page: Page, position: Position, pages: Iterable[Page], widely: bool) -> list[Use] | None:
    mention = mention_at(page, position)
    if mention is None:
        return None
    topics = _topics(page, mention)
    found = list(_uses((Writing(other.path, other) for other in pages), mention, topics))
    if widely:
        # Only the files that hold a known spelling are read.
        words = {_word(topic, mention) for topic in topics}
        words |= {_text_at(page, use.location).lower() for use in found if mention.topic.type == OBJECT}
        found += _uses(outskirts(page.project, holding(words)), mention, topics)
    return found


def _word(topic: Topic, mention: Mention) -> str:
    key = topic.key.stem if isinstance(topic.key, Path) else topic.key
    return (key if isinstance(key, str) else mention.text).lower().partition(" ")[0]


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

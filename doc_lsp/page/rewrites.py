"""The parts of a page that a `source-read` handler may change before Sphinx parses it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from doc_lsp.config.extensions.records import EVERYTHING, JINJA, Rewrite, SourceHandler
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.targets import Basis, Doubt
from doc_lsp.text import Offsets, Span, with_line_feeds

_OPENS = re.compile(r"\{%[-+]?\s*(?:if|for|raw|macro|call|filter|block)\b")
_CLOSES = re.compile(r"\{%[-+]?\s*end(?:if|for|raw|macro|call|filter|block)\b")


def rewrites(project: Project, document: str, text: str) -> Iterator[tuple[SourceHandler, Rewrite, str]]:
    """Yield each handler that may change a page, how it may, and the source that Sphinx gives it."""
    handlers, source = project.extensions.source_handlers, with_line_feeds(text)
    for handler in handlers:
        if rewrite := handler.rewrite(document, source):
            yield handler, rewrite, source


def stretches(marks: Iterable[re.Pattern[str]], text: str) -> list[tuple[int, int]]:
    """Return the offsets of the text that may be replaced, in order and without overlaps."""
    found = sorted(span for mark in marks for span in _matches(mark, text) if span[0] < span[1])
    merged: list[tuple[int, int]] = []
    for start, end in found:
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _matches(mark: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for match in mark.finditer(text):
        yield match.span()
        # What stands inside a statement of Jinja's may be repeated or left out.
        if mark is JINJA and _OPENS.match(match[0]):
            opened.append(match.start())
        elif mark is JINJA and opened and _CLOSES.match(match[0]):
            yield opened.pop(), match.end()


def rewriter_of(page: Page, span: Span) -> Doubt | None:
    """Return why a part of the page's first file may change.

    Its basis is NAMED if a handler looks for that very text, and COMPUTED if one replaces all of the page.
    """
    for cause, spans in _rewritten(page):
        count = bisect_right(spans, span.end, key=lambda other: other.start)
        if count and spans[count - 1].end > span.start:
            return cause
    return None


@lru_cache(maxsize=4)
def _rewritten(page: Page) -> list[tuple[Doubt, list[Span]]]:
    text, found = page.files[0].text, []
    is_docstring = page.is_python or page.description is not None
    for handler, rewrite, source in () if is_docstring else rewrites(page.project, page.document, text):
        position, marks = Offsets(source).position, [mark for mark in rewrite.marks if mark is not EVERYTHING]
        found.append((handler.cause, [Span(*map(position, pair)) for pair in stretches(marks, source)]))
        if EVERYTHING in rewrite.marks:
            whole = Span(position(0), position(len(source)))
            found.append((replace(handler.cause, basis=Basis.COMPUTED), [whole]))
    return found

"""The text that docutils reads as a part of a page, though no file of the page holds it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from doc_lsp.index.collect.rst import surroundings
from doc_lsp.index.target_index import target_index
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.rules.certainty import may_gain_text
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.syntax.rst.shapes import SHAPES
from doc_lsp.syntax.specs.autodoc import AUTODOC

_scan = lru_cache(maxsize=256)(scan)


class OtherText(NamedTuple):
    markups: list[Markup]
    is_complete: bool


def other_text(page: Page, is_relevant: Callable[[str], object]) -> OtherText:
    """Return the prolog, the epilog, and those of the page's docstrings whose lower case is relevant."""
    around = page.project.derived(_surroundings)
    has_autodoc = any(directive.kind in AUTODOC for _, directive in page.directives)
    docstrings = target_index(page.project).docstrings(page.document) if has_autodoc else []
    markups = [file.markup for other in around for file in other.files]
    markups += (_scan(text) for text in dict.fromkeys(docstrings) if text and is_relevant(text.lower()))
    is_in_doubt = (
        any(text is None or "include::" in text for text in docstrings)
        or (has_autodoc and not (docstrings and page.project.conf.knows_autodoc))
        or any(other.unread for other in around)
        or may_gain_text(page)
        or any(d.hides_content and d.kind not in SHAPES for _, d in page.directives)
        or any(d.kind == "csv-table" and d.content_line is None for _, d in page.directives)
    )
    return OtherText(markups, has_all_files(page) and not is_in_doubt)


def has_all_files(page: Page) -> bool:
    """Return whether we read all that the page includes, and know what conf.py puts around it."""
    return page.project.conf.knows_surroundings and not (page.unread or page.foreign)


def skimmed_text(page: Page) -> str:
    """Return the text in which the scanner may pass over inline markup: options and the cells of CSV."""
    options = (option.value for _, directive in page.directives for option in directive.options)
    cells = (line.word.text for _, d in page.directives if d.kind == "csv-table" for line in d.literal)
    return "\n".join((*options, *cells))


def _surroundings(project: Project) -> list[Page]:
    return list(surroundings(project))

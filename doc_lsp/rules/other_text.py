"""The text that docutils reads as a part of a page, though no file of the page holds it."""

import contextlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from doc_lsp.index.collect.rst import surroundings
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.documents import source_files
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.markup_sources import template_texts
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


def is_in_document(page: Page) -> bool:
    """Return whether we know the document that a page is, or whose part it is as a docstring."""
    return page.description.document is not None if page.description else not page.is_fragment


def other_text(page: Page, is_relevant: Callable[[str], object]) -> OtherText:
    """Return the rest of a page's document. Of its docstrings, that is those whose lower case is relevant."""
    project, description = page.project, page.description
    around, host = project.derived(_surroundings), host_text(page)
    has_autodoc = description or any(directive.kind in AUTODOC for _, directive in page.directives)
    docstrings = target_index(project).docstrings(page.document) if has_autodoc else []
    own = description.docstrings[0].text if description and len(description.docstrings) == 1 else ""
    markups = [*host.markups, *(file.markup for other in around for file in other.files)]
    others = (text for text in dict.fromkeys(docstrings) if text and text != own)
    markups += (_scan(text) for text in others if is_relevant(text.lower()))
    is_in_doubt = (
        any(text is None or "include::" in text for text in docstrings)
        or (has_autodoc and not (docstrings and project.conf.knows_autodoc))
        or any(other.unread for other in around)
    )
    return OtherText(markups, host.is_complete and _is_all_seen(page) and not is_in_doubt)


def host_text(page: Page) -> OtherText:
    """Return the text into which autodoc puts a docstring. For any other page, there is none."""
    project = page.project
    if page.description is None:
        return OtherText([], True)
    match source_files(project, page.document):
        case [path] if path.name.endswith(project.conf.page_suffixes):
            with contextlib.suppress(UnreadableError):
                host = page_cache(project).get(path)
                return OtherText([file.markup for file in host.files], _is_all_seen(host))
        case []:
            # A generated page is made from some template, and its title is an end of its object's name.
            name = page.document.rpartition("/")[2].split(".")
            titles = (f"{'.'.join(name[start:])}\n{'=' * 200}\n\n" for start in range(len(name)))
            markups = [_scan("".join(titles)), *project.derived(_templates)]
            is_plain = not any("include::" in markup.source for markup in markups)
            return OtherText(markups, is_plain and project.conf.templates_path.complete)
    return OtherText([], False)


def _is_all_seen(page: Page) -> bool:
    directives = [directive for _, directive in page.directives]
    return has_all_files(page) and not (
        may_gain_text(page)
        or any(d.hides_content and d.kind not in SHAPES for d in directives)
        or any(d.kind == "csv-table" and d.content_line is None for d in directives)
    )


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


def _templates(project: Project) -> list[Markup]:
    return [scan(text) for text in template_texts(project) if "auto" in text or "{% extends" in text]

"""A place in a docstring, as the page that shows the docstring reads it."""

from collections.abc import Iterator

from doc_lsp.index.target_index import target_index
from doc_lsp.library.autodoc_object import DocstringPlace
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.python.parted_source import parted
from doc_lsp.text import Offsets, Position
from doc_lsp.workspace.docstrings import docstring_pages


def readings_at(page: Page, position: Position) -> Iterator[tuple[DocstringPage, Position]]:
    """Yield each reading of the docstring at a position, with the position in it. Code has none."""
    is_inside = page.is_python and page.has_markup_at(position)
    around = [each for each in docstring_pages(page) if each.span.touches(position)] if is_inside else []
    for docstring in sorted(around, key=lambda each: not each.description.certain):
        if inner := docstring.position_of(position):
            yield docstring, inner


def in_shown_scope(page: Page, position: Position) -> Page:
    """Return a Python file, read in the scope in which a page shows the docstring at a position.

    Unlike a `DocstringPage` it is the text as written, which is what a half-typed word needs.
    """
    if not (page.is_python and page.has_markup_at(position) and page.project.conf.path):
        return page
    offset = Offsets(page.own.text).offset(position)
    around = (each for each in parted(page.own.text).docstrings if each.start <= offset <= each.end)
    places = {DocstringPlace(page.path, docstring.names) for docstring in around}
    descriptions = target_index(page.project).descriptions(page.path)
    shown = [each for each in descriptions if any(text.place in places for text in each.docstrings)]
    if not shown:
        return page
    # An inherited docstring is also read in each subclass, but it is written for its own class.
    names = next(iter(places)).names
    best = min(shown, key=lambda each: (each.path[len(each.path) - len(names) :] != names, not each.certain))
    return Page(page.project, page.path, page.own.text, description=best)

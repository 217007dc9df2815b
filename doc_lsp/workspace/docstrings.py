"""The docstrings of a Python file, each read as the documents that show it read it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.mapped_text import MappedText
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.page.signature_page import signature_pages
from doc_lsp.python.docstring_text import docstring_text
from doc_lsp.python.docstrings import Docstring
from doc_lsp.python.parted_source import parted
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.text import Offsets, Span

_Written = tuple[Docstring, Span, MappedText]


def docstring_pages(page: Page) -> list[DocstringPage]:
    """Return a page for each way in which a docstring is read, and one for each that no document shows."""
    has_documents = page.project.conf.path is not None
    return _all_pages(
        page, tuple(target_index(page.project).descriptions(page.path)) if has_documents else ()
    )


def shown_docstring_pages(page: Page, descriptions: Sequence[Description]) -> list[DocstringPage]:
    return _pages(page, descriptions, with_unshown=False)


@lru_cache(maxsize=2)
def _all_pages(page: Page, descriptions: Sequence[Description]) -> list[DocstringPage]:
    return _pages(page, descriptions, with_unshown=True)


def _pages(page: Page, descriptions: Sequence[Description], with_unshown: bool) -> list[DocstringPage]:
    places = (each.place for description in descriptions for each in description.docstrings)
    names = {place.names for place in places if place and place.path == page.path}
    position, by_name = Offsets(page.own.text).position, defaultdict[Dotted, list[_Written]](list)
    for docstring in parted(page.own.text).docstrings:
        if with_unshown or docstring.names in names:
            span = Span(position(docstring.start), position(docstring.end))
            by_name[docstring.names].append((docstring, span, docstring_text(docstring, span, page.lines)))
    shown: dict[Docstring, list[Description]] = defaultdict(list)
    for description in descriptions:
        for each in description.docstrings:
            if each.place and each.place.path == page.path:
                for docstring in _holding(each.text, by_name.get(each.place.names, [])):
                    shown[docstring].append(description)
    docstrings = [
        DocstringPage(page.project, page.path, span, text, description)
        for docstring, span, text in sorted(each for group in by_name.values() for each in group)
        for description in shown.get(docstring) or ([_unshown(page, docstring, span)] if with_unshown else [])
    ]
    # Without `nitpicky`, Sphinx only warns of a name that several targets end in.
    is_wanted = None if page.project.derived(Nitpick).is_on else cache(partial(_may_be_ambiguous, page))
    return [*docstrings, *signature_pages(page, descriptions, is_wanted)]


def _may_be_ambiguous(page: Page, annotation: str) -> bool:
    index = target_index(page.project)
    targets = (index.ending_in(name) for name in re.findall(r"[\w.]+", annotation))
    return any(sum(not target.alias_of for target in group) > 1 for group in targets)


def _holding(text: str, candidates: Sequence[_Written]) -> Iterator[Docstring]:
    """Yield those of one name that a text is made of. The file may have been edited since it was read."""
    words = " ".join(text.split())
    parts = [each for each in candidates if " ".join(each[2].text.split()) in words]
    whole = [each for each in parts if " ".join(each[2].text.split()) == words]
    yield from (each[0] for each in whole[-1:] or parts or candidates[:1])


def _unshown(page: Page, docstring: Docstring, span: Span) -> Description:
    """Return a description whose module is in doubt, so that only what is wrong in any scope is reported."""
    scope, owners = replace(page.context_at(span.start).scope, sure=False), docstring.owners
    is_member = any(owner.is_class for owner in owners)
    if docstring.attribute:
        what = "attribute" if is_member else "data"
    elif owners:
        what = "class" if owners[-1].is_class else "method" if is_member else "function"
    else:
        what = "module"
    return Description((*scope.module, *docstring.names), what, scope, certain=False)

"""The symbols that a project's pages document: all there is to offer when the library is not installed."""

import textwrap
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from doc_lsp.index.collect.descriptions import kind_of
from doc_lsp.library.queries import LISTED, Dotted
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.symbols import Kind, Location, Symbol
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.signatures import read_signatures, within
from doc_lsp.syntax.specs.autodoc import MODULE_SETTERS
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS

_RUBRICS = {
    "Methods": Kind.METHOD,
    "Attributes": Kind.ATTRIBUTE,
    "Classes": Kind.CLASS,
    "Functions": Kind.FUNCTION,
}
_known: WeakKeyDictionary[Page, list[tuple[Dotted, Symbol]]] = WeakKeyDictionary()


def _kind(directive: Directive) -> Kind:
    return kind_of(directive.kind.removeprefix("auto")) or Kind.MODULE


def full_name(object_name: ObjectName) -> Dotted:
    """Return the likeliest reading of a name that cannot be looked up."""
    query = object_name.query
    routes = query.routes()
    if object_name.entry is None:
        return routes[0].path if routes else query.name
    if query.name[:1] == query.module[:1] and len(query.name) > 1:
        return query.name
    return query.module + (query.cls if len(query.name) == 1 and query.name != query.cls else ()) + query.name


def documented_symbols(page: Page) -> Iterator[tuple[Dotted, Symbol]]:
    """Yield what a page documents, and then what the other pages of its project do."""
    for other in dict.fromkeys([page, *page_cache(page.project).pages()]):
        if other not in _known:
            _known[other] = list(_symbols(other))
        yield from _known[other]


def _symbols(page: Page) -> Iterator[tuple[Dotted, Symbol]]:
    rubric = ""
    for directive in page.own.markup.directives:
        if directive.kind == "rubric":
            rubric = directive.argument.text if directive.argument else ""
        elif directive in page.inner_scopes and directive.kind.removeprefix("py:") in PYTHON_OBJECTS:
            yield from _described(page, directive)
        for object_name in page.by_directive[directive]:
            path = full_name(object_name)
            if object_name.query.directive != LISTED and all(part.isidentifier() for part in path):
                guess = Kind.CLASS if path[-1][0].isupper() else Kind.FUNCTION
                kind = _RUBRICS.get(rubric, guess) if object_name.entry else _kind(directive)
                place = Location(page.path, object_name.components[-1].span)
                is_described = directive.kind not in MODULE_SETTERS
                yield path, Symbol(".".join(path), kind, location=place if is_described else None)


def _described(page: Page, directive: Directive) -> Iterator[tuple[Dotted, Symbol]]:
    """Yield a hand-written description, which has a signature and a text of its own."""
    inner = (d for d in page.own.markup.directives if d.parent is directive and d in page.inner_scopes)
    end = next((other.name.line for other in inner), directive.last_line + 1)
    text = textwrap.dedent("\n".join(page.lines[directive.content_line or end : end])).strip()
    for signature in read_signatures(directive):
        path = page.inner_scopes[directive].module + within(page.scopes[directive].cls, signature.path)
        location = Location(page.path, signature.name.span)
        yield path, Symbol(".".join(path), _kind(directive), signature.text, text, location=location)

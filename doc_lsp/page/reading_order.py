"""The constructs of a page and of the files that it includes, in the order in which Sphinx reads them."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

from doc_lsp.page.context import PageFile
from doc_lsp.page.includes import included_path, is_parsed
from doc_lsp.page.page import Page
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive, Nested

T = TypeVar("T")

_CONDITIONAL = ("only", "ifconfig")


def is_followed(directive: Directive) -> bool:
    return directive.kind == "include" and is_parsed(directive)


def is_always_shown(node: Directive | Nested) -> bool:
    """Return whether it is in every HTML build."""
    outer = node.parent
    while outer:
        if outer.kind in _CONDITIONAL and not (outer.argument and outer.argument.text == "html"):
            return False
        outer = outer.parent
    return not node.tentative


def in_reading_order(
    page: Page, select: Callable[[Markup], Iterable[tuple[int, T]]]
) -> Iterator[tuple[PageFile, T | Directive]]:
    """Yield what `select` finds, given with its row. An `include` stands for text that may not be there."""
    unseen = page.files[::-1]

    def is_next(include: Directive) -> bool:
        path = included_path(page.project, page.path, include)
        return not include.tentative and bool(unseen) and unseen[-1].path == path

    def read(file: PageFile) -> Iterator[tuple[PageFile, T | Directive]]:
        nodes: list[tuple[int, T | Directive]] = [*select(file.markup)]
        nodes += ((d.marker.line, d) for d in file.markup.directives if is_followed(d))
        for _, node in sorted(nodes, key=itemgetter(0)):
            if isinstance(node, Directive) and is_followed(node) and is_next(node):
                inner = list(read(unseen.pop()))
                yield from inner if is_always_shown(node) else [(file, node)]
            else:
                yield file, node

    return read(unseen.pop())

"""What a rule is given."""

from collections.abc import Iterator
from functools import cached_property

from doc_lsp.page.context import PageFile
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.resolve import toctrees
from doc_lsp.resolve.verdicts import Verdict, judge_links
from doc_lsp.rules.name_failures import Failure, find_failures
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.targets import Doubt


class RuleContext:
    def __init__(self, page: Page, at_once: bool = False, docstring: DocstringPage | None = None) -> None:
        self.page = page
        self.docstring = docstring
        """The docstring of which the page is made, if any."""
        self.at_once = at_once

    @cached_property
    def failures(self) -> list[Failure]:
        return find_failures(self.page)

    @cached_property
    def verdicts(self) -> dict[Xref, Verdict]:
        return judge_links(self.page)

    @cached_property
    def listing(self) -> bool | Doubt:
        return toctrees.listing_of(self.page)

    def directives(self) -> Iterator[tuple[PageFile, Directive]]:
        """Yield the directives that name Python objects and that Sphinx is sure to run."""
        for file, directive in self.page.directives:
            foreign = directive.kind == "module" and not self.page.by_directive[directive]
            if directive.kind in API_DIRECTIVES and not directive.tentative and not foreign:
                yield file, directive

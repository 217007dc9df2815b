"""The toctrees that nbsphinx makes of its galleries and of a notebook's cells."""

import re

from doc_lsp.index.contribution import Contribution
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import absolute_name, split_suffix
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import LISTING, Doubt

GALLERIES = ("nbgallery",)
_MARK = re.compile(r'"nbsphinx-(?:toctree|gallery)"')


def collect_gallery(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    lines = (line.strip() for line in file.lines[directive.name.line + 1 : directive.last_line + 1])
    names = (line.rpartition("<")[2].removesuffix(">") for line in lines if line and line[0] != ":")
    return Contribution(listed=[absolute_name(document, split_suffix(page.project, n)[0]) for n in names])


def cell_doubts(notebook: str, document: str) -> list[Doubt]:
    """Return the doubt about the links in a cell that is marked as a toctree, if there is one."""
    return [Doubt(LISTING, f"a cell of '{document}' may list it")] if _MARK.search(notebook) else []

"""Choosing the scanner for a page, and for a file that it includes."""

from pathlib import Path

from doc_lsp.page.context import PageFile
from doc_lsp.page.includes import clipped, included_dialect
from doc_lsp.project.myst_settings import myst_settings
from doc_lsp.project.project import Project
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX, Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.rst.scanner import scan


def scan_page(project: Project, path: Path, text: str) -> Markup:
    if not project.conf.is_markdown(path):
        return scan(text)
    # Imported here, since markdown-it and PyYAML take 60 ms.
    from doc_lsp.syntax.myst import scanner

    return (scanner.scan_cells if path.suffix == NOTEBOOK_SUFFIX else scanner.scan)(
        text, myst_settings(project)
    )


def scan_included(project: Project, includer: PageFile, directive: Directive, text: str) -> Markup:
    """Scan the part of a file that a directive includes. That, not the suffix, decides the dialect."""
    text, myst = clipped(text, directive), includer.markup.myst
    if included_dialect(directive) is Dialect.RST:
        return scan(text)
    from doc_lsp.syntax.myst import scanner

    if myst and directive.dialect is Dialect.MYST:
        return scanner.scan(text, myst.settings, is_included=True)
    return scanner.scan(text, myst_settings(project))

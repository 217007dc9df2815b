"""Whether Sphinx reads a piece of a page as it is written."""

from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.syntax.nodes import Directive, is_template


def checked_files(page: Page) -> list[PageFile]:
    """Return the files whose markup is checked. Extensions rewrite a docstring before docutils sees it."""
    return [] if page.is_python else page.files


def may_be_rewritten(page: Page, file: PageFile, text: str = "") -> bool:
    """Return whether code may change a file's blocks, or a text in it, before docutils sees them."""
    return ("{%" in file.text or is_template(text)) and page.project.extensions.rewrites_source


def runs_as_written(page: Page, file: PageFile, directive: Directive) -> bool:
    """Return whether Sphinx's own directive gets this text. It reads the extensions, so ask it last."""
    registered, text = registry.directives(page.project), "\n".join(_lines(file, directive))
    if directive.tentative or may_be_rewritten(page, file, text):
        return False
    return bool(registered.find(directive.kind, "py")) and not registered.is_replaced(directive.kind, "py")


def _lines(file: PageFile, directive: Directive) -> list[str]:
    return file.lines[directive.marker.line : directive.last_line + 1]

"""Whether Sphinx reads a piece of a page as it is written."""

from pathlib import Path

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewriter_of, rewrites
from doc_lsp.project import registry
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.syntax.nodes import Directive, is_template
from doc_lsp.targets import Basis
from doc_lsp.text import Position, Span

# These add no text of their own, so they need not be installed for us to know a page.
_PARSERS = {"myst_parser", "myst_nb"}


def checked_files(page: Page) -> list[PageFile]:
    """Return the files whose markup is checked. A Python file's docstrings are pages of their own."""
    is_hidden = page.is_python or (page.description is not None and not page.description.is_final)
    return [] if is_hidden else page.files


def knows_syntax(page: Page) -> bool:
    return all(file.markup.myst.settings.knows_syntax for file in page.files if file.markup.myst)


def is_in_patched_section(docstring: DocstringPage | None, found: Diagnostic) -> bool:
    """Return whether a finding is in a section that a patch of napoleon or numpydoc may lay out otherwise."""
    if docstring is None or not docstring.processed.patched_rows:
        return False
    span = docstring.source_span(found.span) if found.path == docstring.page.path else found.span
    position = docstring.written.position_of(span.start)
    return position is not None and position.line in docstring.processed.patched_rows


def is_jinja_source(page: Page, file: PageFile) -> bool:
    """Return whether a file has Jinja's statements, and code that may run them and so change its blocks."""
    return "{%" in file.text and page.project.extensions.rewrites_source


def may_be_rewritten(page: Page, file: PageFile, first: int, last: int) -> bool:
    """Return whether code may change some lines before docutils sees them."""
    if not page.project.extensions.rewrites_source:
        return False
    if is_jinja_source(page, file) or any(map(is_template, file.lines[first : last + 1])):
        return True
    span = Span(Position(first, 0), Position(last, len(file.lines[last])))
    return file is page.files[0] and rewriter_of(page, span) is not None


def may_gain_text(page: Page) -> bool:
    """Return whether code may put text anywhere into the page."""
    extensions, text = page.project.extensions, page.files[0].text
    changes = rewrites(page.project, page.document, text)
    return extensions.adds_text or bool(extensions.unread - _PARSERS) or any(changes)


def runs_as_written(page: Page, file: PageFile, directive: Directive) -> bool:
    """Return whether Sphinx's own directive gets this text. It reads the extensions, so ask it last."""
    if directive.tentative or may_be_rewritten(page, file, directive.marker.line, directive.last_line):
        return False
    registered = registry.directives(page.project)
    return bool(registered.find(directive.kind, "py")) and not registered.is_replaced(directive.kind, "py")


def may_be_overwritten(page: Page, path: Path | None) -> bool:
    """Return whether the build may write a file that is there. An absent extension is no sign of that."""
    generator = path and generator_of(page.project, path)
    return bool(
        path and generator and (generator.basis is not Basis.UNREAD or is_ignored(page.project, path))
    )

"""A toctree lists a page that has no title, so Sphinx makes no link to it.

    # Getting started

That is Markdown, and no heading in reStructuredText. Give the page a heading: a line of text with a line of
`=` below it, or in MyST one that starts with `# `. A title in the entry itself, as in `Start <start>`, does
not help.
"""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.dependencies import question
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.page.rewrites import rewrites
from doc_lsp.project.documents import source_files
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.project import Project
from doc_lsp.project.registry import DIRECTIVES
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.toctree_entries import listed_documents
from doc_lsp.rules.unchecked import absent_extensions
from doc_lsp.syntax.nodes import TocEntry

CODE = Code.MISSING_TITLE
_UNDERLINE = re.compile(r"\S[^\n]*\n([!-/:-@\[-`{-~])\1{2,}+[ \t\r]*$", re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    if page.project.conf.may_suppress("toc.no_title"):
        return
    for xref, name in listed_documents(page):
        hidden = isinstance(xref.node, TocEntry) and xref.node.directive.option("hidden")
        if not hidden and _lacks_title(page.project, name):
            message = f"The page '{name}' has no title, so Sphinx makes no link to it."
            yield Diagnostic(xref.file.path, xref.span, CODE, message)


def _lacks_title(project: Project, name: str) -> bool:
    paths = source_files(project, name)
    if len(paths) != 1 or not paths[0].name.endswith(project.conf.page_suffixes):
        return False
    with contextlib.suppress(UnreadableError):
        page_cache(project).watch(paths[0])
        if not _seems_titled(project, paths[0]):
            return _is_plain(page_cache(project).get(paths[0]))
    return False


@question
def _seems_titled(project: Project, path: Path) -> bool:
    heading = _MARKDOWN_HEADING if project.conf.is_markdown(path) else _UNDERLINE
    return heading.search(project.text_of(path)) is not None


def _is_plain(page: Page) -> bool:
    """Return whether we see all that a page will hold, and none of it makes an entry in a toctree."""
    project, prolog = page.project, page.project.conf.rst_prolog
    if page.unread or page.foreign or any(file.markup.sections for file in page.files):
        return False
    if any(
        myst.expressions or myst.is_notebook or myst.settings.unknown
        for f in page.files
        if (myst := f.markup.myst)
    ):
        return False
    # A description, a docstring or a toctree can give the page entries of its own.
    if any(d.kind not in DIRECTIVES or d.kind == "toctree" or ":" in d.kind for _, d in page.directives):
        return False
    if not isinstance(prolog, str) or _UNDERLINE.search(prolog) or absent_extensions(project):
        return False
    return not (generator_of(project, page.path) or any(rewrites(project, page.document, page.own.text)))

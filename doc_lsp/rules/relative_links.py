"""The part of `malformed-text` about a hyperlink to a page of the project, which Sphinx does not follow."""

import posixpath
import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.index.collect.documents import BUILT_IN_PAGES
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import absolute_name, relative_name, split_suffix
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.project import Project
from doc_lsp.resolve.paths import is_written
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.nodes import Phrase
from doc_lsp.syntax.tokens import Inline
from doc_lsp.targets import DOCUMENT
from doc_lsp.text import Word

_RELATIVE = r"(?P<path>[\w.][\w./-]{0,300}\.\w+)(?P<anchor>#[^\s<>]*)?"
_EMBEDDED = re.compile(rf"(?:\A|\s)<{_RELATIVE}>\Z")
_IN_LABEL = re.compile(rf":\s+{_RELATIVE}\s*\Z")


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    conf = page.project.conf
    # nbsphinx rewrites links to sources, and an extra path may bring any file.
    has_other_files = conf.html_extra_path.known or not conf.html_extra_path.complete
    if page.is_fragment or conf.path is None or has_other_files or "nbsphinx" in conf.extensions.known:
        return
    for word, link in _addresses(file):
        stem, suffix = split_suffix(page.project, word.text)
        if posixpath.normpath(posixpath.join(page.document, "..", stem)).startswith((".", "_")):
            continue
        if suffix and is_written(page, absolute_name(page.document, stem)):
            yield _to_source(page, file, word, link)
        elif stem.endswith(".html"):
            yield from _to_absent_page(page, file, word)


def _addresses(file: PageFile) -> Iterator[tuple[Word, Phrase | None]]:
    """Yield each relative path, with its whole link if a `:doc:` could stand in for that."""
    for prose, token in file.markup.inline(">`_", Inline.LINK, Inline.ANONYMOUS_LINK):
        content = prose.phrase.slice(*token.content)
        if not prose.tentative and (match := _EMBEDDED.search(content.text)):
            link = prose.phrase.slice(*token.whole) if match.start() and not match["anchor"] else None
            yield content.slice(*match.span("path")).words[0], link
    for label in file.markup.block_labels:
        line = Word(file.lines[label.name.line], label.name.line, 0)
        if label.link and not label.tentative and (match := _IN_LABEL.search(line.text)):
            yield line.group(match, "path"), None


def _to_source(page: Page, file: PageFile, word: Word, link: Phrase | None) -> Diagnostic:
    stem = split_suffix(page.project, word.text)[0]
    fixes = [Fix.of(f"Change to '{stem}.html'", word.span, f"{stem}.html")]
    if link and link.word:
        title = link.text[1 : link.text.rindex("<")].strip()
        fixes.insert(0, Fix.of("Link with ':doc:'", link.span, f":doc:`{title} <{stem}>`"))
    # A file that lies outside, such as a README, is also read where the link works.
    is_sure = file.path.is_relative_to(page.project.folder) and not _may_rewrite_links(page.project)
    message = f"The built page links to '{word.text}', which is a source file and not a part of the site."
    level = None if is_sure else Severity.INFORMATION
    return Diagnostic(file.path, word.span, Code.MALFORMED_TEXT, message, fixes=tuple(fixes), level=level)


def _may_rewrite_links(project: Project) -> bool:
    """Return whether any code but Sphinx's takes part in the build."""
    names, path = project.conf.extensions, project.conf.path
    has_setup = path is None or "setup" in project.disk.read_text(path) or not project.conf.is_whole
    return has_setup or not names.complete or not all(name.startswith("sphinx.ext.") for name in names.known)


def _to_absent_page(page: Page, file: PageFile, word: Word) -> Iterator[Diagnostic]:
    """Yield a note: a later step may add the file, and `dirhtml` lays pages out otherwise."""
    project, index = page.project, target_index(page.project)
    name = absolute_name(page.document, word.text.removesuffix(".html"))
    path = project.folder / f"{name}{project.conf.suffixes[0]}"
    if name in (*BUILT_IN_PAGES, "py-modindex") or is_written(page, name):
        return
    if not project.page_disk.listing(path.parent) or project.page_disk.exists(path.with_suffix(".html")):
        return
    if index.find(DOCUMENT, name, Effort.ALL) or any(index.why_unknown(DOCUMENT, name)):
        return
    if not generator_of(project, path):
        others = near_misses(name, page_cache(project).names)
        suggestions = tuple(f"{relative_name(page.document, other)}.html" for other in others)
        message = f"No document makes the page '{word.text}'.{did_you_mean(suggestions)}"
        yield Diagnostic(
            file.path, word.span, Code.MALFORMED_TEXT, message, suggestions, level=Severity.INFORMATION
        )

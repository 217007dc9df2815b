"""The part of `syntax` that is peculiar to docstrings: their sections, titles, transitions and fences."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from doc_lsp.config.extensions.records import NAPOLEON, NUMPYDOC
from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.docstring_processing import processors
from doc_lsp.project.versions import versions
from doc_lsp.rules import page_syntax
from doc_lsp.syntax.docstring_sections import KNOWN_SECTIONS, docstring_lines, read_sections
from doc_lsp.syntax.numpydoc.faults import numpydoc_faults
from doc_lsp.syntax.rst import fences
from doc_lsp.text import Span, indent_of

_ABOUT_INDENT = re.compile(r"Unexpected indentation|ends without a blank line")
_TEXT_SECTIONS = re.compile(r"examples?|notes?|warnings?|see also|references|todo")


def check(docstring: DocstringPage) -> Iterator[Diagnostic]:
    yield from _numpydoc(docstring)
    yield from page_syntax.skipped_level(docstring.page)
    yield from _transitions(docstring)


def explained(docstring: DocstringPage, findings: list[Diagnostic]) -> Iterator[Diagnostic]:
    """Yield what docutils says of a docstring, with the cause if it is a fence or a lacking extension."""
    markup = docstring.page.own.markup
    fenced = {
        row: fence
        for fence in fences.code_fences(markup)
        for row in range(fence.opening.line, fence.closing.line + 1)
    }
    titles = _unread_sections(docstring)
    for found in findings:
        row, column = found.span.start if found.path == docstring.page.path else (-1, 0)
        if fence := fenced.get(row):
            fixes = (Fix("Make it a code-block", tuple(fences.as_code_block(markup, fence))),)
            message = f"{fences.MESSAGE} docutils cannot read it."
            yield Diagnostic(found.path, fence.opening.span, Code.SYNTAX, message, fixes=fixes)
        elif row in titles and (
            _ABOUT_INDENT.search(found.message) or _starts_entry(markup.lines[row], column)
        ):
            hint = f"For '{titles[row]}' to be a section, add '{NAPOLEON}' to 'extensions' in conf.py."
            yield replace(found, message=f"{found.message} {hint}")
        else:
            yield found


def _starts_entry(line: str, column: int) -> bool:
    """Return whether a column is that of the stars in an entry for `*args` or `**kwargs`."""
    return column == indent_of(line) and line[column : column + 1] == "*"


def _unread_sections(docstring: DocstringPage) -> dict[int, str]:
    """Return the title above each row that is in a section, if no extension for sections is loaded."""
    if {NAPOLEON, NUMPYDOC}.intersection(processors(docstring.project)):
        return {}
    return {
        row: section.title
        for section in read_sections(docstring_lines(docstring.stages[-1].text))
        if section.title.lower() in KNOWN_SECTIONS or _TEXT_SECTIONS.fullmatch(section.title.lower())
        for row in section.rows
    }


def _numpydoc(docstring: DocstringPage) -> Iterator[Diagnostic]:
    given = docstring.processed.given.get(NUMPYDOC)
    if given is None or docstring.description.what == "module":
        return
    faults = list(numpydoc_faults(docstring.written.words))
    # An extension that comes first may leave nothing of a section for numpydoc to object to.
    remaining = {fault.message for fault in numpydoc_faults(given.words)} if faults else set()
    for word, message, level, fixes in (fault for fault in faults if fault.message in remaining):
        found = Diagnostic(docstring.page.path, word.span, Code.SYNTAX, message, fixes=fixes, level=level)
        yield docstring.in_file(found, as_written=True)


def _transitions(docstring: DocstringPage) -> Iterator[Diagnostic]:
    """Yield the misplaced transitions. Only a module's docstring is a part of its page's section."""
    markup = docstring.page.own.markup
    titles = {section.first_line for section in markup.sections}
    is_module = docstring.description.what == "module"
    for above, block in pairwise([None, *markup.blocks]):
        if block is None or not page_syntax.is_transition(block, markup) or block.line.word.line in titles:
            continue
        word, level = block.line.word, Severity.WARNING
        is_in_section = is_module or word.line > min(titles, default=word.line)
        if not is_in_section and versions(docstring.project).docutils >= (0, 22):
            message = "Transition must be child of <document> or <section>."
        elif above is None and not is_module:
            # Older versions of docutils stop the build here.
            message, level = "A docstring may not begin with a transition.", Severity.ERROR
        elif above and above.line.word.line in titles and above.parent is None:
            message = "Document or section may not begin with a transition."
        elif above and page_syntax.is_transition(above, markup):
            message = "At least one body element must separate transitions."
        else:
            continue
        fixes = (Fix.of("Remove the transition", Span.of_lines(word.line, word.line), ""),)
        yield Diagnostic(docstring.page.path, word.span, Code.SYNTAX, message, fixes=fixes, level=level)

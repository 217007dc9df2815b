"""Nothing refers to a footnote or a citation.

    Boil the water[#hot]_.

    .. [#hot] To 100 degrees.

Add the reference, or remove the note. A reference needs a space before it, or `\\ ` for none. A footnote
belongs to its page, which takes in the docstrings that the page shows. A citation may be cited from any page
or docstring, so it is not reported while an extension or a generated page may cite it.
"""

import re
from collections.abc import Iterator

from doc_lsp.config.extensions.records import NUMPYDOC
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.page.docstring_processing import processors
from doc_lsp.page.page import Page
from doc_lsp.project.versions import versions
from doc_lsp.rules import citations
from doc_lsp.rules.certainty import checked_files
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.myst import footnotes as myst_footnotes
from doc_lsp.rules.other_text import is_in_document, other_text, skimmed_text
from doc_lsp.spelling import near_misses
from doc_lsp.syntax.nodes import Note
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS

CODE = Code.UNREFERENCED_NOTE
_REFERENCE = re.compile(r"\[#?([^\]\s]{1,200})\]_")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    # numpydoc renames the notes of a docstring, and refers to each.
    is_renamed = page.description is not None and NUMPYDOC in processors(page.project)
    if checked_files(page) and is_in_document(page) and not (is_renamed or page.own.markup.excess):
        yield from myst_footnotes.check_unreferenced(page)
        yield from () if page.own.markup.myst else _footnotes(page)
        yield from citations.check(page)


def _footnotes(page: Page) -> Iterator[Diagnostic]:
    notes = [(file, note) for file in page.files for note in file.markup.notes if not note.is_citation]
    if not notes or page.project.conf.may_suppress("ref.footnote"):
        return
    used = [use.key for file in page.files for use in file.markup.note_references if not use.is_citation]
    if not _spare(notes, used):
        return
    other = other_text(page, lambda text: "]_" in text)
    used += (use.key for markup in other.markups for use in markup.note_references)
    used += _REFERENCE.findall(skimmed_text(page).lower())
    # A misspelt reference has a finding of its own, and a number may mean a footnote that Sphinx numbers.
    dead = set(used) - {note.key for _, note in notes} - {"#", "*"}
    has_number = any(map(str.isdigit, dead))
    misspelt = sorted(dead)[:MAX_PROBLEMS]
    for file, note in _spare(notes, used) if other.is_complete else ():
        is_meant = (has_number and note.key != "*") or (
            not note.goes_by_order and near_misses(note.key, misspelt)
        )
        is_overlooked = note.key == "*" and () < versions(page.project).sphinx < (8, 1)
        if not (is_meant or is_overlooked or note.tentative):
            message = f"Nothing refers to the footnote [{note.label.text}]."
            yield Diagnostic(file.path, note.label.span, CODE, message)


def _spare(notes: list[tuple[PageFile, Note]], used: list[str]) -> list[tuple[PageFile, Note]]:
    keys = set(used)
    spare = [(file, note) for file, note in notes if not (note.goes_by_order or note.key in keys)]
    for mark in ("#", "*"):
        spare += [(file, note) for file, note in notes if note.key == mark][used.count(mark) :]
    return spare

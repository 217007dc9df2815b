"""MyST's footnotes: those that are missing or defined twice, and those to which nothing refers."""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.myst_settings import myst_version
from doc_lsp.rules.certainty import may_gain_text
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.myst_nodes import Footnote
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS

_Notes = list[tuple[PageFile, Footnote]]


def check_references(page: Page) -> Iterator[Diagnostic]:
    notes, references = _footnotes(page)
    known: set[str] = set()
    for file, note in notes:
        if note.label.text in known and not (
            note.tentative or page.project.conf.may_suppress("ref.footnote")
        ):
            yield Diagnostic(
                file.path,
                note.label.span,
                Code.SYNTAX,
                f"The footnote '{note.label.text}' is already defined.",
            )
        known.add(note.label.text)
    # A number also finds a footnote that docutils numbers.
    has_numbered = not all(map(str.isdigit, known))
    dead = [(f, use.label) for f, use in references if not (use.label.text in known or use.tentative)]
    dead = [(file, label) for file, label in dead if not (has_numbered and label.text.isdigit())]
    if dead and _sees_all(page) and not page.project.conf.may_suppress("docutils"):
        for file, label in dead[:MAX_PROBLEMS]:
            suggestions = near_misses(label.text, known)
            message = f"There is no footnote '{label.text}'.{did_you_mean(suggestions)}"
            yield Diagnostic(file.path, label.span, Code.SYNTAX, message, suggestions, level=Severity.ERROR)


def check_unreferenced(page: Page) -> Iterator[Diagnostic]:
    notes, references = _footnotes(page)
    used = {use.label.text for _, use in references}
    spare = [(file, note.label) for file, note in notes if not (note.label.text in used or note.tentative)]
    if (
        spare
        and _sees_all(page)
        and not page.project.conf.may_suppress("ref.footnote")
        and myst_version(page.project) >= (4, 0)
    ):
        # A misspelt reference has a finding of its own.
        dead = sorted(used - {note.label.text for _, note in notes})[:MAX_PROBLEMS]
        for file, label in spare:
            if not (near_misses(label.text, dead) or any(map(str.isdigit, dead))):
                message = f"Nothing refers to the footnote '{label.text}'."
                yield Diagnostic(file.path, label.span, Code.UNREFERENCED_NOTE, message)


def _footnotes(page: Page) -> tuple[_Notes, _Notes]:
    texts = [(file, file.markup.myst) for file in page.files if file.markup.myst]
    notes = [(file, note) for file, myst in texts for note in myst.footnotes]
    return notes, [(file, use) for file, myst in texts for use in myst.footnote_references]


def _sees_all(page: Page) -> bool:
    """Return whether no footnote or reference can come from text that we do not read as Markdown."""
    for file in page.files:
        myst, options = file.markup.myst, (o.value for d in file.markup.directives for o in d.options)
        if myst and myst.may_put_in(lambda text: "[^" in text, as_block=False):
            return False
        if file.markup.notes or any("[^" in text for text in options):
            return False
    return not (page.unread or page.foreign or may_gain_text(page))

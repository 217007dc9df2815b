"""The one way from the edits that a feature wants to those that may be made.

An edit is for the file as it now is. It is escaped for the place where it lands, and headings and tables
make room for it. Then it is tried out: Python keeps its code, and markup gains no finding about its form.
A docstring is judged as docutils gets it, and a fix in a Python file changes nothing but docstrings. A fix
must not bring a wrong name either. A rename is spared that test, as the move of its files or the change of
its code is still to come.
"""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.diagnostics import Diagnostic, Severity
from doc_lsp.edits import markdown, python_source
from doc_lsp.edits.change import Change, EditError, FileEdits, shown_name
from doc_lsp.edits.layout import keeping_cells, keeping_layout
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.page.scanning import scan_page
from doc_lsp.project.files import UnreadableError, encoding_of, identity_of
from doc_lsp.project.project import Project
from doc_lsp.python.parser import Fidelity, parse
from doc_lsp.rules import invalid_conf
from doc_lsp.rules.checker import check_form, check_page
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.nodes import Phrase
from doc_lsp.syntax.rst.lines import read_lines
from doc_lsp.syntax.rst.tables import csv_cells
from doc_lsp.text import Edit, Offsets, Span, without_overlaps
from doc_lsp.workspace.docstrings import docstring_pages

# What is left of a message without its names and numbers, which an edit may change.
_GIST = re.compile(r"[^'\"\d]*")


def guard_edits(page: Page, edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits to make in a page's own text. It raises EditError."""
    wanted = FileEdits(page.path, page.own.text, list(edits))
    if _mends_conf(page, wanted):
        return wanted.edits
    file = _in_docstrings(page, wanted) if page.is_python else _fitted(page.project, wanted)
    after = Page(page.project, page.path, file.applied())
    if page.is_python:
        _try_out_docstrings(page, after)
    else:
        _refuse_gains(check_form, [page], [after])
    _refuse_gains(partial(_about_new_text, wanted), [page], [after])
    return file.edits


def _in_docstrings(page: Page, wanted: FileEdits) -> FileEdits:
    """Return the edits of a Python file, fitted. An annotation is code, even where it is a string."""
    if python_source.adds_docstring(wanted):
        return wanted
    if outside := [edit.span for edit in wanted.edits if not page.own.markup.covers(edit.span)]:
        raise EditError(f"the edit on line {min(outside).start.line + 1} would reach into its code")
    file = _fitted(page.project, wanted, is_value=True)
    python_source.require_same_code(file)
    # Python has the last word, as on an escape that it would not take.
    python_source.markup_texts(file, may_append=False)
    return file


def _mends_conf(page: Page, file: FileEdits) -> bool:
    """Return whether the edits fix a fault of conf.py and leave it parsing. Only those may change code."""
    fixes = (fix for found in invalid_conf.check(RuleContext(page)) for fix in found.all_fixes)
    return any(list(fix.edits) == file.edits for fix in fixes) and parse(file.applied())[1] is Fidelity.EXACT


def guard_change(project: Project, change: Change, *, adds_markup: bool = False) -> Change:
    """Return the change for an editor to make. A file that cannot take its edits gets a refusal instead."""
    fitted, kept, refusals = [], [], list(change.refusals)

    @contextlib.contextmanager
    def refusing(path: Path) -> Iterator[None]:
        try:
            yield
        except EditError as error:
            refusals.append(f"{shown_name(project, path)} cannot be changed: {error}.")

    for wanted in _one_for_each_file(project, change.files):
        with refusing(wanted.path):
            _require_current(project, wanted)
            _require_encodable(project, file := _fitted(project, wanted))
            fitted.append(file)
    texts = {file.path: file.applied() for file in fitted}
    for file in fitted:
        with refusing(file.path):
            _try_out(project, file, texts, adds_markup)
            kept.append(file)
    return replace(change, files=kept, refusals=refusals)


def _one_for_each_file(project: Project, files: Iterable[FileEdits]) -> Iterator[FileEdits]:
    """Gather each file's edits under one of its names: that of its unsaved text, or else its own."""
    by_identity: dict[object, list[FileEdits]] = defaultdict(list)
    for file in files:
        by_identity[identity_of(file.path)].append(file)
    for group in by_identity.values():
        first = min(group, key=lambda file: (file.path not in project.buffers, file.path.is_symlink()))
        edits = (edit for file in group if file.text == first.text for edit in file.edits)
        yield first._replace(edits=list(dict.fromkeys(edits)))


def _require_current(project: Project, file: FileEdits) -> None:
    try:
        if project.text_of(file.path) != file.text:
            raise EditError("it has just been saved. Try again")
    except UnreadableError as error:
        raise EditError(str(error)[:1].lower() + str(error)[1:].rstrip(".")) from None


def _require_encodable(project: Project, file: FileEdits) -> None:
    """Refuse a closed file that the editor may read and save in another encoding than its own."""
    if file.path not in project.buffers and not (file.text + file.applied()).isascii():
        encoding = encoding_of(file.path, file.text.encode(errors="replace"), project.conf.encoding)
        if encoding != "utf-8":
            raise EditError(f"it is in {encoding}. Open it in that encoding, and try again")


def _fitted(project: Project, file: FileEdits, is_value: bool = False) -> FileEdits:
    checkpoint()
    offsets = Offsets(file.text)
    # The last line need have no line end, and editors differ on a position past it.
    file = file._replace(edits=[Edit(offsets.clamped(edit.span), edit.text) for edit in file.edits])
    edits = without_overlaps(file.edits)
    if clashes := set(file.edits) - set(edits):
        raise EditError(
            f"line {min(edit.span for edit in clashes).start.line + 1} would need two different edits"
        )
    if file.path.suffix == ".py":
        edits = python_source.fitted(file, file.path == project.conf.path, is_value)
    elif project.conf.is_markdown(file.path):
        edits = markdown.fitted(scan_page(project, file.path, file.text), edits)
    elif file.dialect:
        rows = Phrase(tuple(line.word for line in read_lines(file.text)))
        edits = keeping_cells(csv_cells(rows, file.dialect), edits)
    else:
        edits = keeping_layout(file.text, read_lines(file.text), edits)
    return file._replace(edits=without_overlaps(edits))


def _try_out(project: Project, file: FileEdits, texts: Mapping[Path, str], adds_markup: bool) -> None:
    """Refuse the edits if they add a finding. `texts` has the new text of the files that change with it."""
    old, new = file.text, file.applied()
    if file.path.suffix != ".py":
        page, changed = Page(project, file.path, old), Page(project, file.path, new, texts=texts)
        if page.own.markup.myst and not adds_markup:
            markdown.require_same_constructs(page.own.markup, changed.own.markup)
        _refuse_gains(check_form, [page], [changed])
        return
    before, after = map(Counter, python_source.markup_texts(file, file.path == project.conf.path))
    _try_out_docstrings(Page(project, file.path, old), Page(project, file.path, new))
    # Under this name a passage is a fragment, which may use names that are defined elsewhere.
    path = file.path.with_name(f"{file.path.name}.passage")
    gone, come = ((before - after).elements(), (after - before).elements())
    _refuse_gains(check_form, *([Page(project, path, text) for text in each] for each in (gone, come)))


def _try_out_docstrings(before: Page, after: Page) -> None:
    def readings(page: Page) -> dict[object, DocstringPage]:
        return {(each.description, each.written.text): each for each in docstring_pages(page)}

    def as_parsed(docstring: DocstringPage) -> Page:
        """Return what docutils gets. Where that is not known, the written text is the best witness."""
        if docstring.processed.doubt is None:
            return docstring.page
        description = replace(docstring.description, is_final=True)
        return Page(docstring.project, docstring.page.path, docstring.written.text, description=description)

    old, new = readings(before), readings(after)
    gone, come = ([as_parsed(a[key]) for key in a if key not in b] for a, b in ((old, new), (new, old)))
    _refuse_gains(check_form, gone, come)


def _about_new_text(file: FileEdits, page: Page) -> list[Diagnostic]:
    """Return the warnings about words that the edits bring. Any other was only hidden by the mistake."""
    offset, own = Offsets(file.text).offset, Offsets(page.own.text).offset
    texts = [(file.text[offset(edit.span.start) : offset(edit.span.end)], edit.text) for edit in file.edits]

    def is_new(span: Span) -> bool:
        word = page.own.text[own(span.start) : own(span.end)]
        return any(word in new and word not in old for old, new in texts)

    found = (found for found in check_page(page, at_once=True) if found.path == page.path)
    return [each for each in found if each.severity is not Severity.INFORMATION and is_new(each.span)]


def _refuse_gains(check: Callable[[Page], list[Diagnostic]], before: list[Page], after: list[Page]) -> None:
    def kind(found: Diagnostic) -> tuple[str, str]:
        gist = _GIST.match(found.message)
        return found.code, gist[0] if gist else ""

    findings = [found for page in after for found in check(page)]
    known = Counter(kind(found) for page in before for found in check(page)) if findings else Counter()
    gained = Counter(map(kind, findings)) - known
    if found := next((found for found in findings if kind(found) in gained), None):
        raise EditError(f'it would gain the finding "{found.message.rstrip(".")}"')

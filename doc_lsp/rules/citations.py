"""Citations. Unlike a footnote, one is known in the whole project, and may stand in a docstring."""

import contextlib
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.records import PendingXref
from doc_lsp.dependencies import question
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import written_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import gallery_examples
from doc_lsp.project.markup_sources import find_in_markup_sources
from doc_lsp.project.project import Project
from doc_lsp.resolve.paths import gaps
from doc_lsp.rules.other_text import other_text
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.nodes import Note
from doc_lsp.syntax.rst.inline import NAME
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS
from doc_lsp.targets import LABEL

# A definition is found with its two dots, and a reference with its underscore.
_MENTION = re.compile(rf"\.\. +\[{NAME}\]|\[{NAME}\]_")


class _Mentions:
    """The citations that the project's texts define or cite. A search costs far less than reading them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._generation = -1
        self._saved: dict[Path, set[str]] = {}

    def in_file(self, path: Path) -> set[str]:
        project = self._project
        if path in project.buffers:
            return _mentions(project.buffers[path])
        if self._generation != project.page_disk.generation:
            self._generation, self._saved = project.page_disk.generation, {}
        if path not in self._saved:
            checkpoint()
            self._saved[path] = _mentions(project.page_disk.read_text(path))
        return self._saved[path]


@question
def _in_documents(project: Project) -> set[str]:
    mentions = project.derived(_Mentions)
    return {mention for path in page_cache(project).documents for mention in mentions.in_file(path)}


@question
def _defining(project: Project, wanted: frozenset[str]) -> list[Path]:
    mentions = project.derived(_Mentions)
    return [path for path in page_cache(project).documents if not wanted.isdisjoint(mentions.in_file(path))]


@question
def _elsewhere(project: Project, wanted: frozenset[str]) -> frozenset[str]:
    """Return those that stand in included files, in docstrings, or in what a build may turn into pages."""
    index, mentions = target_index(project), project.derived(_Mentions)
    names = {mention.strip(". _") for mention in wanted}
    texts = (text for text in index.docstrings(None) if text and any(name in text for name in names))
    found = {mention for text in texts for mention in _mentions(text)}
    # Until the index is done, a doubt covers every name.
    for path in () if index.is_out_of_time else page_cache(project).documents:
        files = project.results.get(("read by", path), partial(_files_read_by, project, path))
        found.update(*map(mentions.in_file, files))
    return wanted & (found | project.derived(_in_code))


def _files_read_by(project: Project, path: Path) -> list[Path]:
    with contextlib.suppress(UnreadableError):
        if path.name.endswith(project.conf.page_suffixes):
            page = page_cache(project).get(path)
            tables = (written_path(project, x.file.path, x.name) for x in page.xrefs if x.role == "csv-table")
            return [*page.included_paths, *tables]
    return []


def _in_code(project: Project) -> set[str]:
    texts = (
        *(text for _, text in gallery_examples(project)),
        *find_in_markup_sources(project, _MENTION.pattern),
    )
    return {mention for text in texts for mention in _mentions(text)}


def _mentions(text: str) -> set[str]:
    return (
        {" ".join(found.split()) for found in _MENTION.findall(text)}
        if "]_" in text or ". [" in text
        else set()
    )


def check(page: Page) -> Iterator[Diagnostic]:
    defined = [(file, note) for file in page.files for note in file.markup.notes if note.is_citation]
    cited = [(file, use) for file in page.files for use in file.markup.note_references if use.is_citation]
    if (defined or cited) and page.project.conf.path:
        names, used = ({note.label.text for _, note in notes} for notes in (defined, cited))
        dead = list(_absent(page, [each for each in cited if each[1].label.text not in names], ".. [{}]"))
        spare = list(_absent(page, [each for each in defined if each[1].label.text not in used], "[{}]_"))
        yield from _dead(page, dead)
        yield from _spare(page, spare, [use.label.text for _, use, _ in dead[:MAX_PROBLEMS]])
        yield from () if page.description else _repeated(page, defined)


def _absent(
    page: Page, notes: list[tuple[PageFile, Note]], form: str
) -> Iterator[tuple[PageFile, Note, bool]]:
    """Yield the notes whose counterpart is nowhere, each with whether we see every place that it could be."""
    project = page.project
    index = target_index(project)
    notes = [(file, note) for file, note in notes if not note.tentative]
    wanted = frozenset(form.format(note.label.text) for _, note in notes)
    wanted -= _in_documents(project) if wanted else set()
    wanted -= _elsewhere(project, wanted) if wanted else set()
    notes = [(file, note) for file, note in notes if form.format(note.label.text) in wanted]
    if notes and not index.is_out_of_time:
        other = other_text(page, lambda text: False)
        has_gap = any(doubt.namespace == LABEL for doubt in gaps(project))
        is_complete = other.is_complete and project.conf.knows_documents and not has_gap
        for file, note in notes:
            if not any(form.format(note.label.text) in _mentions(markup.source) for markup in other.markups):
                yield file, note, is_complete and not any(index.why_unknown(LABEL, note.key))


def _dead(page: Page, uses: list[tuple[PageFile, Note, bool]]) -> Iterator[Diagnostic]:
    conf = page.project.conf
    ignored = (*conf.nitpick_ignore.known, *conf.nitpick_ignore_regex.known)
    if not uses or conf.may_suppress("ref.ref") or any(type.startswith("citation") for type, _ in ignored):
        return
    known = [mention[4:-1] for mention in _in_documents(page.project) if mention.startswith(".")]
    for count, (file, use, is_sure) in enumerate(uses):
        # Each comparison goes through all the project's citations.
        name, known = use.label.text, known if count < MAX_PROBLEMS else []
        link = PendingXref("citation", "ref", name, page.document)
        if any(handler.rescues(link) for handler in page.project.extensions.link_handlers):
            continue
        if is_sure or any(name.lower() == other.lower() or _is_slip(name, other) for other in known):
            suggestions = near_misses(name, known)
            message = f"There is no citation '{name}'.{did_you_mean(suggestions)}"
            yield Diagnostic(file.path, use.label.span, Code.UNRESOLVED_REFERENCE, message, suggestions)


def _is_slip(name: str, other: str) -> bool:
    """Return whether a name is a slip in another's letters. An author may have a work of another year."""
    return re.findall(r"\d.*", name) == re.findall(r"\d.*", other) and is_slip(name, other)


def _spare(page: Page, notes: list[tuple[PageFile, Note, bool]], dead: list[str]) -> Iterator[Diagnostic]:
    for file, note, is_sure in notes:
        name = note.label.text
        if is_sure and not (near_misses(name, dead) or page.project.conf.may_suppress("ref.citation")):
            yield Diagnostic(file.path, note.label.span, Code.UNREFERENCED_NOTE, f"Nothing cites [{name}].")


def _repeated(page: Page, notes: list[tuple[PageFile, Note]]) -> Iterator[Diagnostic]:
    """Yield the citations that another document defines too."""
    project = page.project
    if not notes or project.conf.may_suppress("ref.citation") or not project.conf.knows_documents:
        return
    own = {note.label.text: (file, note) for file, note in notes if not note.tentative}
    cache = page_cache(project)
    for path in _defining(project, frozenset(f".. [{name}]" for name in own)):
        is_other = (
            path != page.path
            and path.name.endswith(project.conf.suffixes)
            and not project.conf.excludes(path)
        )
        if is_other:
            with contextlib.suppress(UnreadableError):
                for other in cache.get(path).own.markup.notes:
                    if not other.tentative and other.label.text in own and path not in page.included_paths:
                        file, note = own.pop(other.label.text)
                        message = f"The citation [{note.label.text}] is also in '{cache.documents[path]}'."
                        yield Diagnostic(file.path, note.label.span, Code.DUPLICATE_TARGET, message)

"""Citations. Unlike a footnote, one is known in the whole project, and may stand in a docstring."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.records import PendingXref
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import written_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.generated_files import gallery_examples
from doc_lsp.project.markup_sources import markup_sources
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
        self._in_code: set[str] | None = None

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

    def in_documents(self) -> set[str]:
        return {mention for path in page_cache(self._project).documents for mention in self.in_file(path)}

    def elsewhere(self) -> set[str]:
        """Return those in included files, in docstrings, and in what a build may turn into pages."""
        project = self._project
        docstrings = target_index(project).docstrings()
        found = {mention for text in docstrings if text for mention in _mentions(text)}
        # Until the index is done, a doubt covers every name.
        for page in () if target_index(project).is_out_of_time else page_cache(project).pages():
            tables = (written_path(project, x.file.path, x.name) for x in page.xrefs if x.role == "csv-table")
            found.update(*map(self.in_file, (*page.included_paths, *tables)))
        if self._in_code is None:
            self._in_code = {mention for text in self._code() for mention in _mentions(text)}
        return found | self._in_code

    def _code(self) -> Iterator[str]:
        yield from (text for _, text in gallery_examples(self._project))
        yield from markup_sources(self._project)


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
    mentions, index = project.derived(_Mentions), target_index(project)
    notes = [(file, note) for file, note in notes if not note.tentative]
    for search in (mentions.in_documents, mentions.elsewhere):
        found = search() if notes else set()
        notes = [(file, note) for file, note in notes if form.format(note.label.text) not in found]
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
    mentions = page.project.derived(_Mentions).in_documents()
    known = [mention[4:-1] for mention in mentions if mention.startswith(".")]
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
    wanted, cache = {f".. [{name}]" for name in own}, page_cache(project)
    for path in list(cache.documents):
        is_other = (
            path != page.path
            and path.name.endswith(project.conf.suffixes)
            and not project.conf.excludes(path)
        )
        if is_other and not wanted.isdisjoint(project.derived(_Mentions).in_file(path)):
            with contextlib.suppress(UnreadableError):
                for other in cache.get(path).own.markup.notes:
                    if not other.tentative and other.label.text in own and path not in page.included_paths:
                        file, note = own.pop(other.label.text)
                        message = f"The citation [{note.label.text}] is also in '{cache.documents[path]}'."
                        yield Diagnostic(file.path, note.label.span, Code.DUPLICATE_TARGET, message)

"""The edits that keep every link and path working when files or folders move."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from doc_lsp import recorded_io
from doc_lsp.config.conf import glob_pattern
from doc_lsp.edits.change import Change, FileEdits
from doc_lsp.edits.guard import guard_change
from doc_lsp.edits.search import edit_at, files_to_edit
from doc_lsp.features.generated_pages import on_disk
from doc_lsp.features.module_moves import add_edits_for_modules
from doc_lsp.file_names import are_spelt_alike, relative_path
from doc_lsp.index.target_index import indexer, target_index
from doc_lsp.outcomes import Found
from doc_lsp.page.context import PageFile
from doc_lsp.page.hyperlinks import start_of
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.project.documents import (
    absolute_name,
    document_name,
    possible_name,
    relative_name,
    split_suffix,
    written_path,
)
from doc_lsp.project.files import UnreadableError, identity_of
from doc_lsp.project.project import Project
from doc_lsp.resolve.hyperlinks import is_file_link
from doc_lsp.resolve.links import resolve
from doc_lsp.resolve.occurrences import target_of
from doc_lsp.resolve.paths import entry_name
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import TocEntry, is_template
from doc_lsp.targets import DOCUMENT, TargetOrigin
from doc_lsp.text import Edit, Position, Span, Word, split_lines
from doc_lsp.workspace.search import SearchedFile, holding
from doc_lsp.workspace.workspace import Workspace

_ROOT_DOC = re.compile(r"""(?:root|master)_doc\s*=\s*\w?(["'])((?:[^\\]|\\.)+?)\1\s*(?:#|$)""")


class Spelling(NamedTuple):
    """How a place is to read for one page's sake."""

    location: Location
    old: str
    new: str
    absolute: str = ""
    """What would serve on any page."""


class Relocation:
    """Where the files and documents of one project will be."""

    def __init__(self, project: Project, moves: Mapping[Path, Path]) -> None:
        self.project = project
        self._moves = moves
        self.folder = self.path(project.folder)
        self._files = {name: new for old, new in moves.items() if (name := document_name(project, old))}

    def path(self, old: Path) -> Path:
        moved = next((path for path in (old, *old.parents) if path in self._moves), None)
        return self._moves[moved] / old.relative_to(moved) if moved else old

    def document(self, name: str, suffix: str = "") -> tuple[str, str]:
        """Return the new name and suffix. A file that ceases to be a document keeps its old ones."""
        # `api` may be both a document and a folder, and the two move apart.
        old = self.project.folder / name
        new = self._files.get(name) or self.path(old.parent) / f"{old.name}{self.project.conf.suffixes[0]}"
        stem, ending = split_suffix(self.project, relative_path(new, self.folder).as_posix())
        if not ending or stem.startswith("../"):
            return name, suffix
        return stem, ending if suffix and name in self._files else suffix


def follow_moves(workspace: Workspace, projects: Iterable[Project], moves: Mapping[Path, Path]) -> Change:
    """Return the edits for files and folders that the editor is about to move, and will move in any case."""
    total, files = Change(), dict[object, FileEdits]()
    # No link can lead to another drive.
    moves = {old: new for old, new in moves.items() if old.drive.lower() == new.drive.lower()}
    for project in projects:
        generated = add_edits_for_modules(workspace, project, moves, change := Change())
        add_edits_for_moves(workspace, project, {**moves, **generated}, change)
        total.moves |= on_disk(generated)
        change = guard_change(project, change)
        files |= {identity_of(file.path): file for file in change.files}
        total.refusals += change.refusals
        total.notes += change.notes
    return replace(total, files=list(files.values()))


def add_edits_for_moves(
    workspace: Workspace, project: Project, moves: Mapping[Path, Path], change: Change
) -> None:
    """Add the edits to a change, for the files as they are before the move."""
    relocation = Relocation(project, moves)
    is_named = holding([word for old, new in moves.items() for word in _signs(project, old, new)])

    def is_concerned(path: Path, text: str) -> bool:
        return not are_spelt_alike(relocation.path(path), path) or is_named(path, text)

    wanted: dict[object, list[tuple[SearchedFile, Spelling]]] = defaultdict(list)
    files = list(files_to_edit(workspace, project, is_concerned, change))
    own = ((searched.path, searched.source or searched.page.own.text) for searched in files)
    included = ((file.path, file.text) for searched in files for file in searched.page.files[1:])
    if not any(is_concerned(path, text.lower()) for path, text in chain(own, included)):
        return
    indexer(project).complete()
    for searched in files:
        for spelling in _MoveEditor(relocation, searched).spellings():
            place = searched.locate(spelling.location)
            wanted[identity_of(place.path), searched.text_of(place.path), place.span].append(
                (searched, spelling)
            )
    for readings in wanted.values():
        # Pages in different folders can share one file, and each reads its paths from its own folder.
        choices = {spelling.new for _, spelling in readings}
        choices = choices if len(choices) == 1 else {spelling.absolute for _, spelling in readings}
        # Where they disagree even so, the guard refuses the file.
        for text in sorted(choices) if choices != {spelling.old for _, spelling in readings} else ():
            change.files += (edit_at(searched, spelling.location, text) for searched, spelling in readings)
    if project.conf.path:
        change.files += _root_doc(relocation, project.conf.path)


def _signs(project: Project, old: Path, new: Path) -> list[str]:
    """Return the words of which a text must hold one, if a move is to change how it spells a path."""
    is_document = any(possible_name(project, path) for path in (old, new))
    if is_document or not old.suffix or recorded_io.is_folder(old):
        return ["glob:", old.stem]
    return [old.name, f"{old.stem}.*"]


def _root_doc(relocation: Relocation, conf: Path) -> Iterator[FileEdits]:
    project = relocation.project
    old = project.conf.root_doc
    if not isinstance(old, str) or (new := relocation.document(old)[0]) == old:
        return
    try:
        text = project.text_of(conf)
    except UnreadableError as error:
        text = error.legible or ""
    lines = split_lines(text)
    settings = [(row, found) for row, line in enumerate(lines) if (found := _ROOT_DOC.match(line))]
    if settings:
        edit = Edit(Span.on_line(settings[-1][0], *settings[-1][1].span(2)), new)
    else:
        end, value = Position(len(lines) - 1, len(lines[-1])), json.dumps(new, ensure_ascii=False)
        edit = Edit(Span(end, end), ("\n" if lines[-1] else "") + f"root_doc = {value}\n")
    yield FileEdits(conf, text, [edit])


class _MoveEditor:
    def __init__(self, relocation: Relocation, searched: SearchedFile) -> None:
        self._relocation = relocation
        self._searched = searched
        self._project = relocation.project
        self._origin = document_name(self._project, searched.path)
        """None for a docstring or the like, which can appear on any page."""

    def spellings(self) -> Iterator[Spelling]:
        page = self._searched.page
        # A fragment is respelt along with each page that includes it.
        if self._origin is None and not (self._searched.restated or page.is_python):
            return
        toctrees: dict[object, list[Xref]] = defaultdict(list)
        for xref in page.xrefs:
            # What looks like a role may be any text.
            if self._searched.restated and not isinstance(resolve(page, xref), Found):
                continue
            if isinstance(xref.node, TocEntry):
                toctrees[xref.node.directive].append(xref)
            elif xref.external is None and not is_template(xref.name):
                yield from self._link(xref)
        for entries in toctrees.values():
            yield from self._toctree(entries)
        for file in page.files:
            for word in _stub_folders(file):
                # An empty option has no space after its colon.
                yield from self._file(file, word.span, word.text, "" if word.text else " ")

    def _spelling(self, file: PageFile, span: Span, old: str, new: str, absolute: str = "") -> Spelling:
        return Spelling(Location(file.path, span), old, new, absolute or new)

    def _link(self, xref: Xref) -> Iterator[Spelling]:
        if xref.hyperlink and (xref.role in PATH_ROLES or is_file_link(self._searched.page, xref)):
            yield from self._hyperlink(xref)
        elif xref.role in PATH_ROLES:
            for spelling in self._file(xref.file, xref.span, xref.name):
                # An image's path is a URI, which loses any space that is not escaped.
                is_uri = xref.role in ("image", "figure") and spelling.new != spelling.old
                yield spelling._replace(new=spelling.new.replace(" ", "\\ ")) if is_uri else spelling
        elif xref.role in ("std:doc", "any") and self._is_own_document(xref):
            new, absolute = self._document(xref.name)
            yield self._spelling(xref.file, xref.span, xref.name, new, absolute)
        elif xref.role in ("std:ref", "std:numref", "any") and ":" in xref.name:
            found = resolve(self._searched.page, xref)
            if isinstance(found, Found) and found.value[0].origin is TargetOrigin.SECTION:
                old, heading = found.value[0].document, xref.name.partition(":")[2]
                new = self._relocation.document(old)[0]
                is_prefixed = self._project.conf.autosectionlabel_prefix_document is not False
                if new != old and is_prefixed and xref.name.lower().startswith(f"{old.lower()}:"):
                    yield self._spelling(xref.file, xref.span, xref.name, f"{new}:{heading}")

    def _hyperlink(self, xref: Xref) -> Iterator[Spelling]:
        page = self._searched.page
        start, inclusion = start_of(page.path, xref), xref.file.inclusion
        is_rebased = inclusion is not None and start != page.path and xref.role != "image"
        prefix = (
            option.value if inclusion and is_rebased and (option := inclusion.option("relative-docs")) else ""
        )
        # One that leads nowhere may be meant for another reader, such as a repository's web page.
        for spelling in (
            self._file(xref.file, xref.span, xref.name, start=start) if target_of(page, xref) else ()
        ):
            yield spelling if spelling.new.startswith(prefix) else spelling._replace(new=spelling.absolute)

    def _is_own_document(self, xref: Xref) -> bool:
        found = resolve(self._searched.page, xref)
        if isinstance(found, Found):
            is_foreign = found.value[0].origin in (TargetOrigin.EXTERNAL, TargetOrigin.BUILT_IN)
            return found.value[0].type == DOCUMENT and not is_foreign
        # One that only a build makes has a place like any other.
        return xref.role != "any" and ":" not in xref.name and not is_template(xref.name)

    def _document(self, written: str, suffix: str = "") -> tuple[str, str]:
        """Return the spelling that keeps the author's style, and the absolute one."""
        name = absolute_name(self._origin or "index", written)
        new, new_suffix = self._relocation.document(name, suffix)
        if self._origin is None:
            written = written if new == name else f"/{new}"
        elif absolute_name(origin := self._relocation.document(self._origin)[0], written) != new:
            written = f"/{new}" if written.startswith("/") else relative_name(origin, new)
        return written + new_suffix, f"/{new}{new_suffix}"

    def _file(
        self, file: PageFile, span: Span, written: str, lead: str = "", start: Path | None = None
    ) -> Iterator[Spelling]:
        if self._origin is None and not written.startswith("/"):
            return
        relocation, page = self._relocation, start or self._searched.path
        new = self._moved(written_path(self._project, page, written))
        base = relocation.folder if written.startswith("/") else relocation.path(page).parent
        absolute = "/" + relative_path(new, relocation.folder).as_posix()
        if are_spelt_alike(Path(os.path.normpath(base / written.lstrip("/"))), new):
            yield self._spelling(file, span, written, written, absolute)
        else:
            relative = lead + relative_path(new, base).as_posix()
            yield self._spelling(file, span, written, absolute if written[:1] == "/" else relative, absolute)

    def _moved(self, path: Path) -> Path:
        """Return where a path will be. `picture.*` follows its files, if they all go the same way."""
        if path.suffix == ".*":
            files = (path.parent / name for name in recorded_io.list_folder(path.parent))
            moved = {self._relocation.path(f).with_suffix(".*") for f in files if f.stem == path.stem}
            if len(moved) == 1:
                return moved.pop()
        return self._relocation.path(path)

    def _toctree(self, entries: list[Xref]) -> Iterator[Spelling]:
        """Yield the spellings with which the toctree lists the same documents as before, each once."""
        globbed: set[str] = set()
        listed = {entry_name(self._searched.page, xref) for xref in entries}
        for xref in entries:
            if xref.role == "glob":
                yield from self._glob(xref, listed, globbed)
            elif self._is_own_document(xref):
                written, suffix = split_suffix(self._project, xref.name)
                new, absolute = self._document(written, suffix)
                if new != xref.name and split_suffix(self._project, absolute[1:])[0] in globbed:
                    assert isinstance(xref.node, TocEntry)
                    line = Span((xref.node.title or xref.node.target).span.start, xref.span.end)
                    end = line.end._replace(column=line.end.column + xref.titled)
                    yield self._spelling(xref.file, line._replace(end=end), xref.name, "")
                else:
                    yield self._spelling(xref.file, xref.span, xref.name, new, absolute)

    def _glob(self, xref: Xref, listed: set[str], globbed: set[str]) -> Iterator[Spelling]:
        if self._origin is None:
            return
        origin = self._relocation.document(self._origin)[0]
        pattern = self._document(xref.name)[0]
        old, new = (
            glob_pattern(absolute_name(*pair)) for pair in ((self._origin, xref.name), (origin, pattern))
        )
        names = {
            name: self._relocation.document(name)[0] for name in target_index(self._project).names(DOCUMENT)
        }
        names.pop(self._origin, None)
        matched = {name for name in names.values() if new.fullmatch(name)}
        lost = [names[name] for name in names if old.fullmatch(name) and name not in listed]
        lost = sorted(set(lost) - matched - globbed)
        globbed.update(matched, lost)
        # Sphinx warns of a pattern that matches nothing.
        lines = ([pattern] if matched or not lost else []) + [relative_name(origin, name) for name in lost]
        indent = self._searched.locate(xref.file.location(xref.phrase)).span.start.column
        yield self._spelling(xref.file, xref.span, xref.name, f"\n{' ' * indent}".join(lines))


def _stub_folders(file: PageFile) -> Iterator[Word]:
    """Yield each `:toctree:` of an autosummary. With it kept, generated pages keep their names."""
    for directive in file.markup.directives:
        option = directive.option("toctree") if directive.kind == "autosummary" else None
        word = option.lines[0].strip() if option else None
        if word and not is_template(word.text):
            yield word

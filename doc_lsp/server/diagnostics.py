"""Getting the diagnostics of open documents to the editor: pushed, or pulled by it, and never both."""

import asyncio
import contextlib
import copy
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from doc_lsp.dependencies import HURRIED
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.indexer import time_limit
from doc_lsp.index.target_index import indexer, target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.project.project import Project
from doc_lsp.rules.checker import check_file, recall_file
from doc_lsp.rules.hints import are_hints_ready, find_hints
from doc_lsp.rules.reporting import for_editor
from doc_lsp.rules.unchecked import Tally
from doc_lsp.server import convert
from doc_lsp.server.convert import View
from doc_lsp.server.documents import Document
from doc_lsp.server.positions import Positions
from doc_lsp.server.session import INDEX_SECONDS, Session
from doc_lsp.server.syntax_pass import SyntaxPass
from doc_lsp.server.worker import Priority
from doc_lsp.server.workspace_diagnostics import WorkspaceDiagnostics
from doc_lsp.syntax.notebook import cell_index, find_cells
from doc_lsp.text import split_lines

# docutils takes less on nearly every page, which then gets all its findings in one go.
_PATIENCE_SECONDS = 0.2
# A script may read only the first set for a page that it opens, and nobody is typing yet.
_FIRST_PATIENCE_SECONDS = 1.0
_SHORT_PAGE = 1_000
_SMALL_PROJECT = 50
_NEED_NO_INDEX = (Code.UNRESOLVED_NAME, Code.PACKAGE_NOT_FOUND)


class _Check(NamedTuple):
    found: list[Diagnostic]
    path: Path
    positions: Positions
    context: set[Path]
    """The other files whose edits outdate it, and of which the workspace will not say so."""
    is_hurried: bool = False
    has_includers: bool = False


class DocumentDiagnostics:
    def __init__(self, session: Session, closed_files: WorkspaceDiagnostics) -> None:
        self._session = session
        self._closed_files = closed_files
        self._syntax = SyntaxPass(session)
        self._pulled = False
        self._due: dict[str, asyncio.Task[None]] = {}
        self._pushed: dict[str, list[types.Diagnostic]] = {}
        """For the text that each document has now."""
        self._in_cells: dict[str, dict[str, list[types.Diagnostic]]] = {}
        """For each notebook, those that were pushed for its cells."""
        self._refresh_due = False
        self._unchecked: set[str] = set()
        """Those that have been neither checked nor edited since they were opened, or since all changed."""
        self._context: dict[str, set[Path]] = {}
        self._last: dict[str, list[types.Diagnostic]] = {}
        """What was last found in the text that each document has now."""
        session.on_outdated.append(self._outdated)

    def negotiate(self) -> None:
        # An editor that cannot be asked to pull again would miss every change in the library.
        needs = ("text_document.diagnostic", "workspace.diagnostics.refresh_support")
        self._pulled = all(map(self._session.supports, needs))
        if self._pulled:
            options = types.DiagnosticOptions(
                identifier="doc-lsp", inter_file_dependencies=False, workspace_diagnostics=False
            )

            @self._session.server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
            async def pull(params: types.DocumentDiagnosticParams) -> types.DocumentDiagnosticReport:
                uri = params.text_document.uri
                self._closed_files.pulled(uri)
                is_pushed = (document := self._session.documents.get(uri)) and self._is_pushed(document)
                found = [] if is_pushed else await self._find(uri, Priority.EDITED_PAGE)
                return types.RelatedFullDocumentDiagnosticReport(items=found)

    def _is_pushed(self, document: Document) -> bool:
        """Return whether we send them unasked. An edit in one cell of a notebook can change those of any."""
        return not self._pulled or document.is_notebook

    def opened(self, document: Document) -> None:
        self._closed_files.opened(document.uri, is_pushed=self._is_pushed(document))
        if document.is_notebook:
            # Those that were found in its JSON.
            self._session.server.publish(document.uri, [])
        self.edited(document)
        self._unchecked.add(document.uri)

    def edited(self, document: Document) -> None:
        self._unchecked.discard(document.uri)
        self._pushed.pop(document.uri, None)
        self._last.pop(document.uri, None)
        self._renew_around(document)
        self._syntax.cancel(document.uri)
        if self._is_pushed(document):
            self._push_soon(document, Priority.EDITED_PAGE)

    def closed(self, document: Document) -> None:
        if not self._pulled:
            self._session.server.publish(document.uri, [])
        self._forget(document)

    def vanished(self, document: Document) -> None:
        """Clear a document that the editor still has, and that no longer counts as open."""
        if not self._is_pushed(document):
            self._renew([document])
        else:
            self._session.server.publish(document.uri, [], document.version)
        self._forget(document)

    def _forget(self, document: Document) -> None:
        self._syntax.cancel(document.uri)
        self._cancel(document)
        self._push_cells(document.uri, {})
        self._context.pop(document.uri, None)
        self._session.unfinished.discard(document.path)
        self._session.tallies.pop(document.uri, None)
        self._pushed.pop(document.uri, None)
        self._last.pop(document.uri, None)
        self._closed_files.closed(document)
        self._renew_around(document)

    def _renew_around(self, changed: Document) -> None:
        others = (document for document in self._session.documents if document.uri != changed.uri)
        self._renew(other for other in others if changed.path in self._context.get(other.uri, ()))

    def _outdated(self, paths: list[Path] | None) -> None:
        if paths is None:
            # A hasty check would take findings away that the next one brings back.
            self._unchecked.update(document.uri for document in self._session.documents)
        self._renew(
            document for document in self._session.documents if paths is None or document.path in paths
        )

    def _renew(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if self._is_pushed(document):
                self._push_soon(document, Priority.OPEN_PAGES)
            elif not self._refresh_due:
                self._refresh_due = True
                self._session.spawn(self._ask_to_pull())

    async def _ask_to_pull(self) -> None:
        self._refresh_due = False
        with contextlib.suppress(JsonRpcException):
            await self._session.server.workspace_diagnostic_refresh_async(None)

    def _cancel(self, document: Document) -> None:
        if earlier := self._due.pop(document.uri, None):
            earlier.cancel()

    def _push_soon(self, document: Document, priority: Priority) -> None:
        self._cancel(document)
        self._due[document.uri] = self._session.spawn(self._push(document, priority))

    async def _push(self, document: Document, priority: Priority) -> None:
        found = await self._find(document.uri, priority)
        if document.is_notebook:
            self._push_cells(document.uri, _by_cell(document, found))
        # After indexing or a save, every open page is checked again, and most come out the same.
        elif self._pushed.get(document.uri) != found:
            self._pushed[document.uri] = found
            self._session.server.publish(document.uri, found, document.version)

    def _push_cells(self, notebook: str, by_cell: dict[str, list[types.Diagnostic]]) -> None:
        before = self._in_cells.pop(notebook, {})
        for uri in {**before, **by_cell}:
            if before.get(uri) != by_cell.get(uri):
                self._session.server.publish(uri, by_cell.get(uri, []))
        if by_cell:
            self._in_cells[notebook] = by_cell

    async def _find(self, uri: str, priority: Priority) -> list[types.Diagnostic]:
        def check_if_parsed(view: View) -> _Check | None:
            return None if self._syntax.steps(view) else self._check(view, is_new)

        session = self._session
        await session.configured.wait()
        with session.server.guarding(f"checking {uri}"):
            await session.settled(uri, priority)
            is_new, document = uri in self._unchecked, session.documents.get(uri)
            checked = (
                await session.run(partial(self._recall, document), priority) if is_new and document else None
            )
            checked = checked or await session.ask(uri, check_if_parsed, priority)
            if checked is None and (document := session.documents.get(uri)):
                can_wait = is_new and document.text.count("\n") <= _SHORT_PAGE
                patience = _FIRST_PATIENCE_SECONDS if can_wait else _PATIENCE_SECONDS
                await self._syntax.begin(uri, priority, patience)
                checked = await session.ask(uri, partial(self._check, is_new=is_new), priority)
            return self._take(uri, checked) if checked and session.documents.get(uri) else []
        # Left standing, the last findings would point at text that has changed.
        return []

    def _recall(self, document: Document) -> _Check | None:
        """Return a document's stored findings if they still hold, on the worker."""
        session, path, tally = self._session, document.path, Tally()
        project = session.workspace.project_of(path)
        with time_limit(_FIRST_PATIENCE_SECONDS):
            indexer(project).restore()
        with time_limit(INDEX_SECONDS):
            recalled = None if document.is_notebook else recall_file(session.workspace, path, tally)
        if recalled is None:
            return None
        session.tallies[document.uri] = tally
        positions = Positions(split_lines(project.text_of(path)), session.encoding)
        return _Check(
            self._as_shown(project, path, recalled[0], tally),
            path,
            positions,
            recalled[1].files(Project.text_of) - {path},
        )

    def _check(self, view: View, is_new: bool) -> _Check:
        session, path, project = self._session, view.alone.path, view.page.project

        def find() -> tuple[list[Diagnostic], bool]:
            tally = Tally()
            check = partial(
                check_file, session.workspace, path, session.report_fault, at_once=True, tally=tally
            )
            found, dependencies = project.tracker.trace(check)
            found = self._as_shown(project, path, found, tally)
            session.tallies[view.uri] = tally
            return found, bool(dependencies.facts & HURRIED) or not indexer(project).is_complete

        found, is_hurried = find()
        # A small project is worth the wait, so that no link goes unchecked at first.
        is_early = is_new and target_index(project).is_out_of_time
        if is_early and len(page_cache(project).documents) <= _SMALL_PROJECT:
            with time_limit(_FIRST_PATIENCE_SECONDS):
                found, is_hurried = find()
        context = {file for page in view.includers for file in (page.path, *page.included_paths)}
        return _Check(found, path, view.positions, context, is_hurried, bool(view.includers))

    def _as_shown(
        self, project: Project, path: Path, found: list[Diagnostic], tally: Tally
    ) -> list[Diagnostic]:
        """Return a file's findings with a build's opinion and the hints, and without the baseline's."""
        session = self._session
        if opinion := session.opinions.get(path):
            opinion = opinion.after_edit(project, path)
            opinion.settle(tally)
            found = opinion.merged_list(found)
        found = for_editor(session.workspace, path, found)
        if are_hints_ready(session.workspace, path):
            with time_limit(INDEX_SECONDS):
                found += find_hints(session.workspace, path, session.report_fault)
        return found

    def _take(self, uri: str, check: _Check) -> list[types.Diagnostic]:
        """Pass on the findings in included files, and return those of the document itself."""
        session, path = self._session, check.path
        self._unchecked.discard(uri)
        self._context[uri] = check.context
        if not (check.is_hurried or check.has_includers):
            session.unfinished.discard(path)
        elif path not in session.unfinished:
            session.unfinished.add(path)
            session.outdate([])
        # The document's own set goes out first, for a client that waits for the next one.
        session.spawn(self._show_included(uri, [d for d in check.found if d.path != path]))
        own = [
            convert.diagnostic(d, check.positions.write_range(d.span)) for d in check.found if d.path == path
        ]
        if check.is_hurried:
            # What there was no time to find again stays, until the background has caught up.
            places = [(d.range, d.code) for d in own]
            earlier = (d for d in self._last.get(uri, ()) if d.code not in _NEED_NO_INDEX)
            own += (d for d in earlier if (d.range, d.code) not in places)
            own.sort(key=lambda diagnostic: diagnostic.range.start)
        self._last[uri] = own
        return own

    async def _show_included(self, uri: str, found: list[Diagnostic]) -> None:
        if document := self._session.documents.get(uri):
            self._closed_files.note_included(document.path, found)


def _by_cell(notebook: Document, found: list[types.Diagnostic]) -> dict[str, list[types.Diagnostic]]:
    """Return a notebook's diagnostics by the URIs of their cells, with lines that count from there."""
    cells, by_cell = find_cells(split_lines(notebook.text)), dict[str, list[types.Diagnostic]]()
    for diagnostic in found if cells else ():
        index = cell_index(cells, diagnostic.range.start.line)
        ends, moved = (diagnostic.range.start, diagnostic.range.end), copy.copy(diagnostic)
        moved.range = types.Range(
            *(types.Position(max(p.line - cells[index].rows.start, 0), p.character) for p in ends)
        )
        by_cell.setdefault(notebook.cells[index].uri, []).append(moved)
    return by_cell

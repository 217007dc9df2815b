"""The findings in files that are not open: those that open pages include, and on command all the rest."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.rules import invalid_conf
from doc_lsp.rules.checker import check_file, check_shown
from doc_lsp.rules.reporting import for_editor
from doc_lsp.rules.unchecked import DOCSTRING, Tally
from doc_lsp.server import convert
from doc_lsp.server.documents import Document
from doc_lsp.server.progress import Progress
from doc_lsp.server.second_opinions import SecondOpinions
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.spelling import plural
from doc_lsp.workspace.shown_sources import ShownSource, shown_sources

COMMAND = "doc-lsp.checkWorkspace"


class WorkspaceDiagnostics:
    """An open document's diagnostics are not its business: they are always up to date.

    But an editor pulls them only for the documents that it shows, and keeps others open too.
    """

    def __init__(self, session: Session, opinions: SecondOpinions) -> None:
        self._session, self._opinions = session, opinions
        self._found: dict[Path, list[Diagnostic]] = {}
        """By the file that was checked, for those that had any. Some may lie in files that it includes."""
        self._included: dict[Path, list[Diagnostic]] = {}
        """By open page, those in the files that it includes."""
        self._shown: dict[str, list[Diagnostic]] = {}
        self._is_pulled: dict[str, bool] = {}
        """Where the editor pulls, whether it has for each open document, since the last check began."""
        self._projects: list[Path] = []
        """The source folders that the last check covered."""
        self._renewal: asyncio.Task[None] | None = None
        session.on_outdated.append(self._outdated)

        @session.server.command(COMMAND)
        async def check_workspace() -> None:
            await self._check_all()

    async def _check_all(self) -> None:
        session, folders = self._session, self._session.documents.folders
        if not folders:
            session.server.show("Open a folder to check its pages.")
            return
        await session.configured.wait()
        session.typing.end()
        await session.refresh()
        # Nothing says that a tab has closed, so have the editor pull again for those that it still shows.
        self._is_pulled = dict.fromkeys(self._is_pulled, False)
        session.outdate(session.documents.paths())
        pages = await session.run(
            lambda: list(dict.fromkeys(p for f in folders for p in session.workspace.pages_under(f))),
            Priority.BACKGROUND,
        )
        projects = await session.run(
            lambda: [p for f in folders for p in session.workspace.projects_under(f)], Priority.BACKGROUND
        )
        found = {p.conf.path: await self._check(p.conf.path) for p in projects if p.conf.path}
        with Progress(session, "Checking", cancellable=True) as progress:
            for done, path in enumerate(pages):
                await progress.report(done, len(pages))
                if progress.cancelled:
                    return
                found[path] = await self._check(path)
            tally, sources = Tally(), await self._sources()
            for done, path in enumerate(sources, len(pages)):
                await progress.report(done, len(pages) + len(sources))
                if progress.cancelled:
                    return
                found[path] = [*found.get(path, ()), *await self._check_shown(sources[path], tally)]
        self._projects = [project.folder for project in projects]
        self._found = await self._as_shown(found, folders)
        self._publish()
        count = len(_distinct(self._found.values()))
        covered = plural(len(pages), "page")
        if docstrings := tally.checked(DOCSTRING):
            covered += f" and {plural(docstrings, 'docstring')}"
        session.server.show(f"Found {plural(count, 'problem')} in {covered}.")

    async def _as_shown(
        self, found: dict[Path, list[Diagnostic]], paths: Sequence[Path]
    ) -> dict[Path, list[Diagnostic]]:
        """Return findings with what any builds say of some paths, and without those in the baseline.

        A file whose findings are all known keeps its key, so that it is checked again if that changes.
        """
        for folder in self._projects:
            if opinion := await self._opinions.opinion_on(paths, folder):
                ours = _distinct(found.values())
                merged = await self._session.run(partial(opinion.merged, ours), Priority.BACKGROUND)
                found = {
                    path: list(filter(None, (merged.get(d, d) for d in own))) for path, own in found.items()
                }
                for added in merged.keys() - set(ours):
                    found.setdefault(added.path, []).append(added)
        workspace, concerned = self._session.workspace, {p: own for p, own in found.items() if own}
        return await self._session.run(
            lambda: {path: for_editor(workspace, path, own) for path, own in concerned.items()},
            Priority.BACKGROUND,
        )

    async def _sources(self) -> dict[Path, list[ShownSource]]:
        """Return the Python files whose docstrings pages show. Several projects can show one."""
        session, by_path = self._session, defaultdict(list)
        with session.server.guarding("looking for docstrings"):
            find = partial(shown_sources, session.workspace, session.documents.folders)
            for source in await session.run(find, Priority.BACKGROUND):
                by_path[source.path].append(source)
        return by_path

    async def _check_shown(self, sources: list[ShownSource], tally: Tally | None = None) -> list[Diagnostic]:
        def check(source: ShownSource) -> list[Diagnostic]:
            # Its project is dropped if code changes meanwhile, and must then read no more.
            project = session.workspace.project(source.project.folder)
            return check_shown(source._replace(project=project), session.report_fault, tally)

        session, found = self._session, []
        for source in sources:
            with session.server.guarding(f"checking {source.path}"):
                found += await session.run(partial(check, source), Priority.BACKGROUND)
        return found

    async def _check(self, path: Path) -> list[Diagnostic]:
        workspace = self._session.workspace

        def check() -> list[Diagnostic]:
            if path.suffix == ".py":
                project = workspace.project_of(path)
                return invalid_conf.report(project) if path == project.conf.path else []
            return check_file(workspace, path, self._session.report_fault) if path.exists() else []

        with self._session.server.guarding(f"checking {path}"):
            return await self._session.run(check, Priority.BACKGROUND)
        return []

    def opened(self, uri: str, *, is_pushed: bool) -> None:
        """Give up a file, now or at its first pull.

        A pushed set replaces ours, and an empty one first would look like the verdict.
        """
        if is_pushed:
            self._shown.pop(uri, None)
        else:
            self._is_pulled[uri] = False

    def pulled(self, uri: str) -> None:
        if self._is_pulled.get(uri) is False:
            self._is_pulled[uri] = True
            self._publish()

    def closed(self, document: Document) -> None:
        self._is_pulled.pop(document.uri, None)
        self.note_included(document.path, [])

    def note_included(self, page: Path, found: list[Diagnostic]) -> None:
        if found or self._included.get(page):
            self._included[page] = found
            self._publish()

    def _outdated(self, paths: list[Path] | None) -> None:
        if paths is None:
            self.renew()

    def renew(self) -> None:
        """Check the files that had findings again."""
        if self._renewal:
            self._renewal.cancel()
        if self._found:
            self._renewal = self._session.spawn(self._check_again())

    async def _check_again(self) -> None:
        sources = await self._sources() if any(path.suffix == ".py" for path in self._found) else {}
        found = {
            path: [*await self._check(path), *await self._check_shown(sources.get(path, []))]
            for path in list(self._found)
        }
        # Check Workspace may have found more meanwhile.
        again = await self._as_shown(found, list(found))
        self._found |= {path: [] for path in found} | again
        self._publish()

    def _is_ours(self, path: Path) -> bool:
        document = self._session.documents.at(path)
        return document is None or self._is_pulled.get(document.uri) is False

    def _publish(self) -> None:
        session = self._session
        by_file: dict[Path, list[Diagnostic]] = defaultdict(list)
        for diagnostic in _distinct((*self._found.values(), *self._included.values())):
            by_file[diagnostic.path].append(diagnostic)
        closed = {session.documents.uri_of(p): found for p, found in by_file.items() if self._is_ours(p)}
        for uri in self._shown.keys() - closed.keys():
            session.server.publish(uri, [])
        for uri, found in closed.items():
            if found != self._shown.get(uri):
                places = session.places(found[0].path)
                session.server.publish(
                    uri, [convert.diagnostic(d, places.location(d.span).range) for d in found]
                )
        self._shown = closed


def _distinct(lists: Iterable[list[Diagnostic]]) -> list[Diagnostic]:
    """Return each finding once, though several pages may include its file."""
    return list({(d.path, d.span, d.code): d for found in lists for d in found}.values())

"""The builder of each project for which the user allows one."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.records import BuildSpec
from doc_lsp.builder.spec import build_spec
from doc_lsp.project.ownership import is_installed
from doc_lsp.project.project import Project
from doc_lsp.server.documents import Document
from doc_lsp.server.progress import Progress
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority


class Builders:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: dict[Path, LiveBuilder] = {}
        """By `conf.py`."""
        self.agreed: set[Path] = set()
        """Those that no setting allows, but that the user has agreed to run for a preview."""
        self.on_start: list[Callable[[LiveBuilder], None]] = []
        self.on_stop: list[Callable[[LiveBuilder], None]] = []
        session.on_outdated.append(self._outdated)
        session.on_text.append(self._set_text)

    async def spec_for(self, path: Path, *, if_allowed: bool, priority: Priority) -> BuildSpec | None:
        """Return how a file's project is built. With `if_allowed`, a setting or flag has to allow that."""

        def find() -> BuildSpec | None:
            project = self._session.workspace.project_around(path)
            is_allowed = project.settings.allow_build and _is_in_workspace(project, folders)
            return build_spec(project) if is_allowed or not if_allowed else None

        await self._session.configured.wait()
        folders = list(self._session.documents.folders)
        return await self._session.run(find, priority)

    def builder(self, spec: BuildSpec) -> LiveBuilder:
        if spec.conf not in self._running:
            builder = self._running[spec.conf] = LiveBuilder(spec)
            builder.on_progress.append(_ProgressRelay(self._session).show)
            for document in filter(_has_page_text, self._session.documents):
                builder.set_text(document.path, document.text)
            for listener in self.on_start:
                listener(builder)
        self._running[spec.conf].configure(spec)
        return self._running[spec.conf]

    def close(self) -> None:
        for builder in self._running.values():
            builder.close()

    def _set_text(self, path: Path, text: str | None) -> None:
        document = self._session.documents.at(path)
        for builder in self._running.values() if document is None or _has_page_text(document) else ():
            builder.set_text(path, text)

    def _outdated(self, paths: list[Path] | None) -> None:
        for conf in self._running if paths is None else ():
            self._session.spawn(self._reconsider(conf))

    async def _reconsider(self, conf: Path) -> None:
        """Follow a change of the settings or the environment, and stop what is no longer allowed."""
        spec = await self.spec_for(conf, if_allowed=conf not in self.agreed, priority=Priority.OPEN_PAGES)
        if conf not in self._running:
            return
        if spec and spec.conf == conf:
            self._running[conf].configure(spec)
            return
        builder = self._running.pop(conf)
        builder.close()
        for listener in self.on_stop:
            listener(builder)


def _is_in_workspace(project: Project, folders: list[Path]) -> bool:
    """Return whether the user's permission covers a project. Going to a definition can open any other."""
    if is_installed(project.conf_folder):
        return False
    return not folders or any(
        project.conf_folder.is_relative_to(f) or f.is_relative_to(project.root) for f in folders
    )


def _has_page_text(document: Document) -> bool:
    """Return False for Python files and notebooks, which Sphinx reads as they are saved."""
    return document.path.suffix != ".py" and not document.is_notebook


class _ProgressRelay:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._texts: asyncio.Queue[str] | None = None

    def show(self, text: str) -> None:
        if self._texts is None:
            self._texts = asyncio.Queue()
            self._session.spawn(self._relay(self._texts))
        self._texts.put_nowait(text)
        self._texts = self._texts if text else None

    async def _relay(self, texts: asyncio.Queue[str]) -> None:
        with Progress(self._session, "Sphinx") as progress:
            while text := await texts.get():
                await progress.show(text)

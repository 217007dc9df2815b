"""The command that opens a preview, and the ties between that and the editor."""

import contextlib
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.locations import SphinxLocation, source_of
from doc_lsp.builder.records import BuildSpec
from doc_lsp.preview.pages import ShownPage
from doc_lsp.preview.preview import Preview
from doc_lsp.preview.start_page import start_document
from doc_lsp.server.builders import Builders
from doc_lsp.server.documents import path_of
from doc_lsp.server.errors import Refusal
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.text import Span, common_start, split_lines

if TYPE_CHECKING:
    from doc_lsp.preview.web import PreviewServer

COMMAND = "doc-lsp.preview"
_RUN = "Run Sphinx"


def register(session: Session, builders: Builders) -> None:
    server, previews = session.server, _Previews(session, builders)

    @server.command(COMMAND)
    async def preview(*arguments: Any) -> dict[str, str] | None:
        uri, options = [*arguments, None, None][:2]
        path = path_of(uri) if isinstance(uri, str) else previews.cursor and previews.cursor[0]
        if path is None:
            raise Refusal("Open a saved page of a Sphinx project first.")
        address = await previews.open(path)
        if address and not (isinstance(options, dict) and options.get("open") is False):
            session.spawn(_open_in_browser(session, address))
        return {"url": address} if address else None

    @server.feature("doc-lsp/cursor")
    def cursor(params: Any) -> None:
        if path := path_of(params.uri):
            previews.is_told_of_cursor = True
            previews.follow(path, int(params.line))

    @server.feature("doc-lsp/previewProxy")
    def preview_proxy(params: Any) -> None:
        for each in previews.servers.values():
            each.proxies.add(urlsplit(params.url).netloc)


class _Previews:
    def __init__(self, session: Session, builders: Builders) -> None:
        self._session, self._builders = session, builders
        self.servers: dict[LiveBuilder, PreviewServer] = {}
        self.cursor: tuple[Path, int] | None = None
        self.is_told_of_cursor = False
        self._last_text = ""
        builders.on_stop.append(self._close)
        session.on_text.append(self._follow_edit)

    async def open(self, path: Path) -> str | None:
        """Return the address of a file's page, or None if the user does not allow a build."""
        # Most sessions never need a web server.
        from doc_lsp.preview.web import PreviewServer

        session, builders = self._session, self._builders
        await session.fresh_settings()
        if (spec := await builders.spec_for(path, if_allowed=False, priority=Priority.REQUEST)) is None:
            raise Refusal(f"There is no conf.py for {path.name}, so Sphinx cannot show it.")
        workspace = session.workspace
        document = await session.run(lambda: start_document(workspace, workspace.project_around(path), path))
        if document is None:
            raise Refusal(f"{path.name} is no page of {spec.conf}, and none includes it.")
        if not await self._is_allowed(spec):
            return None
        builder = builders.builder(spec)
        if builder not in self.servers:
            self.servers[builder] = PreviewServer(Preview(builder, _Editor(session, builder)))
        if self.cursor and self.cursor[0] == path:
            self.follow(*self.cursor)
        return self.servers[builder].address(document)

    async def _is_allowed(self, spec: BuildSpec) -> bool:
        builders = self._builders
        if spec.conf in builders.agreed or await builders.spec_for(
            spec.conf, if_allowed=True, priority=Priority.REQUEST
        ):
            return True
        message = f"doc-lsp: A preview runs {spec.conf}, its extensions and the code that it documents."
        actions = [types.MessageActionItem(title) for title in (_RUN, "Cancel")]
        try:
            question = types.ShowMessageRequestParams(types.MessageType.Warning, message, actions)
            answer = await self._session.server.window_show_message_request_async(question)
        except JsonRpcException:
            # Helix cannot ask, and would only log a refusal.
            self._session.server.show(
                "A preview runs conf.py. Set 'allow-build' in your editor to allow that."
            )
            return False
        if answer and answer.title == _RUN:
            builders.agreed.add(spec.conf)
        return spec.conf in builders.agreed

    def follow(self, path: Path, row: int) -> None:
        self.cursor = path, row
        for server in self.servers.values():
            server.preview.follow(path, row)

    def _follow_edit(self, path: Path, text: str | None) -> None:
        """Take the last edit for the cursor, of which only our own plugins tell."""
        if text is None or self.is_told_of_cursor:
            return
        is_compared = self.servers and self.cursor and self.cursor[0] == path
        row = common_start(split_lines(self._last_text), split_lines(text)) if is_compared else 0
        self._last_text = text
        self.follow(path, row)

    def _close(self, builder: LiveBuilder) -> None:
        if server := self.servers.pop(builder, None):
            server.close()


class _Editor:
    def __init__(self, session: Session, builder: LiveBuilder) -> None:
        self._session, self._builder = session, builder

    def show_source(self, location: SphinxLocation) -> None:
        self._session.spawn(self._show_source(location))

    async def _show_source(self, location: SphinxLocation) -> None:
        session, folder = self._session, self._builder.spec.source_folder
        place = await session.run(lambda: source_of(session.workspace.project(folder), location))
        if place and session.supports("window.show_document.support"):
            start = session.places(place[0]).location(Span.on_line(place[1], 0, 0))
            shown = types.ShowDocumentParams(start.uri, take_focus=True, selection=start.range)
            with contextlib.suppress(JsonRpcException):
                await session.server.window_show_document_async(shown)

    def open_link(self, url: str) -> None:
        self._session.spawn(_open_in_browser(self._session, url))

    def page_written(self, page: ShownPage) -> None:
        """Do nothing, as the page shows its own problem."""


async def _open_in_browser(session: Session, url: str) -> None:
    if session.supports("window.show_document.support"):
        with contextlib.suppress(JsonRpcException):
            shown = await session.server.window_show_document_async(
                types.ShowDocumentParams(url, external=True)
            )
            if shown and shown.success:
                return
    session.server.show(f"If no browser opens, go to {url}")
    # In a process of its own, since a browser for the terminal would read the editor's messages.
    quiet, command = subprocess.DEVNULL, [sys.executable, "-I", "-m", "webbrowser", url]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)

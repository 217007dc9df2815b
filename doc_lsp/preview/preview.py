"""Keeping the open browsers in step with the builder and with the editor's cursor."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.locations import SphinxLocation
from doc_lsp.builder.records import BuildError
from doc_lsp.preview.pages import ShownPage, ShownPages

log = logging.getLogger(__name__)


class PreviewHost(Protocol):
    """The editor or the terminal that a preview belongs to."""

    def show_source(self, location: SphinxLocation) -> None: ...

    def open_link(self, url: str) -> None: ...

    def page_written(self, page: ShownPage) -> None: ...


@dataclass(eq=False)
class Viewer:
    """A page in a browser. `client.js` says what it is sent."""

    document: str
    send: Callable[[dict[str, object]], None]
    page: ShownPage | None = None
    is_placed: bool = False
    """Whether it has been told where the cursor is."""


class Preview:
    def __init__(self, builder: LiveBuilder, host: PreviewHost) -> None:
        self.builder, self.host = builder, host
        self.pages = ShownPages(builder)
        self.progress = ""
        self._viewers: list[Viewer] = []
        self._cursor: tuple[Path, int] | None = None
        self._has_moved = False
        self._saves = 0
        """How often a file has been saved that may be an image."""
        self._due = asyncio.Event()
        self._task = asyncio.create_task(self._keep_up())
        builder.on_change.append(self._changed)
        builder.on_progress.append(self._show_progress)

    def close(self) -> None:
        self._task.cancel()

    def add(self, viewer: Viewer) -> None:
        self._viewers.append(viewer)
        viewer.send({"progress": self.progress})
        self._due.set()

    def remove(self, viewer: Viewer) -> None:
        self._viewers.remove(viewer)

    def follow(self, path: Path, row: int) -> None:
        self._cursor, self._has_moved = (path, row), True
        self._due.set()

    def clicked(self, viewer: Viewer, mark: int) -> None:
        for location in viewer.page.locations[mark : mark + 1] if viewer.page else ():
            self.host.show_source(location)

    def _changed(self, saved: set[Path]) -> None:
        self._saves += any(path.suffix not in (".rst", ".md", ".py") for path in saved)
        self._due.set()

    def _show_progress(self, text: str) -> None:
        self.progress = text
        for viewer in self._viewers:
            viewer.send({"progress": text})

    async def _keep_up(self) -> None:
        """Changes that come while a page is written are taken together."""
        while True:
            await self._due.wait()
            self._due.clear()
            try:
                for viewer in list(self._viewers):
                    await self._renew(viewer)
                await self._place_viewers()
            except BuildError:
                continue  # The pages show it.
            except Exception:
                log.exception("Internal error in the preview")

    async def _renew(self, viewer: Viewer) -> None:
        page = await self.pages.get(viewer.document)
        if page is None and viewer.page:
            viewer.send({"problem": f"The project has no document '{viewer.document}' now."})
        elif page is None:
            viewer.send({"html": None, "problem": ""})
        elif page is not viewer.page:
            viewer.page, html = page, page.built and page.built.html
            content = {"html": html, "version": page.version, "saves": self._saves} if html else {}
            viewer.send({**content, "problem": page.problem})
            self.host.page_written(page)

    async def _place_viewers(self) -> None:
        has_moved, self._has_moved = self._has_moved, False
        viewers = [viewer for viewer in self._viewers if has_moved or not viewer.is_placed]
        if not (self._cursor and viewers):
            return
        path, row = self._cursor
        documents = await self.builder.ask(lambda builder: builder.documents_using(path))
        for viewer in viewers:
            if viewer.document in documents:
                mark = viewer.page and viewer.page.mark_at(path, row)
                viewer.send({"cursor": mark, "isNew": not viewer.is_placed})
                # The cursor may be in text that came while this page was written.
                if has_moved and not self.pages.is_current(viewer.document):
                    self._has_moved = True
            elif has_moved and documents:
                viewer.send({"document": documents[0]})
            viewer.is_placed = True

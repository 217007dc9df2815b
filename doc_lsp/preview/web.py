"""The web server of a preview: on loopback, behind a secret, and with nothing but the builder's output."""

import asyncio
import contextlib
import html
import json
import os
import posixpath
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from tornado import httpserver, netutil, web, websocket

from doc_lsp.builder.records import BuildError
from doc_lsp.preview.pages import ShownPage
from doc_lsp.preview.preview import Preview, Viewer

_ADDRESS = "127.0.0.1"
# The port is free, since a forwarded one can differ from ours.
_LOOPBACK = (_ADDRESS, "localhost", "[::1]")
_CLIENT = Path(__file__).with_name("client.js")
_OWN_FOLDER = "_doc-lsp"
_PAGE_SUFFIXES = ("", ".html", ".htm", ".xhtml")
_BROWSER_PATIENCE_SECONDS = 0.5
_BLANK = '<!doctype html><meta charset="utf-8"><title>doc-lsp</title><body>{}</body>'


class PreviewServer:
    def __init__(self, preview: Preview, port: int = 0) -> None:
        """Start to listen. It raises OSError."""
        self.preview = preview
        self.secret = secrets.token_urlsafe(24)
        self.proxies: set[str] = set()
        """The hosts, with their ports, through which a remote editor reaches it."""
        self.sockets: set[websocket.WebSocketHandler] = set()
        routes: list[Any] = [
            (rf"/([^/]*)/{_OWN_FOLDER}/socket", _Socket, {"server": self}),
            (r"/([^/]*)/?(.*)", _Files, {"server": self}),
        ]
        self._server = httpserver.HTTPServer(web.Application(routes, log_function=lambda handler: None))
        listening = netutil.bind_sockets(port, _ADDRESS)
        self._server.add_sockets(listening)
        self._port = listening[0].getsockname()[1]

    def address(self, document: str = "") -> str:
        return f"http://{_ADDRESS}:{self._port}/{self.secret}/{quote(document)}{'.html' if document else ''}"

    def close(self) -> None:
        self._server.stop()
        self.preview.close()
        for socket in list(self.sockets):
            socket.close()


class _CheckedHandler(web.RequestHandler):
    _server: PreviewServer

    def prepare(self) -> None:
        request, server = self.request, self._server
        is_secret_known = secrets.compare_digest(self.path_args[0].encode(), server.secret.encode())
        is_host_ours = request.host_name in _LOOPBACK or request.host in server.proxies
        origin = request.headers.get("Origin")
        if not (is_secret_known and is_host_ours and (origin is None or self.check_origin(origin))):
            raise web.HTTPError(403)

    def check_origin(self, origin: str) -> bool:
        return origin.partition("://")[2] in (self.request.host, *self._server.proxies)

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")


class _Socket(_CheckedHandler, websocket.WebSocketHandler):
    def initialize(self, server: PreviewServer) -> None:
        self._server = server
        self._viewer = Viewer(self.get_query_argument("document", "", strip=False), self._send)

    def open(self, *arguments: str, **named: str) -> None:
        self.set_nodelay(True)
        self._server.sockets.add(self)
        self._server.preview.add(self._viewer)

    def on_close(self) -> None:
        if self in self._server.sockets:
            self._server.sockets.remove(self)
            self._server.preview.remove(self._viewer)

    def on_message(self, message: str | bytes) -> None:
        match json.loads(message):
            case {"click": int(mark)}:
                self._server.preview.clicked(self._viewer, mark)
            case {"link": str(url)} if urlsplit(url).scheme in ("http", "https", "mailto"):
                self._server.preview.host.open_link(url)

    def _send(self, message: dict[str, object]) -> None:
        with contextlib.suppress(websocket.WebSocketClosedError):
            self.write_message(message).add_done_callback(lambda sent: sent.cancelled() or sent.exception())


class _Files(_CheckedHandler, web.StaticFileHandler):
    def initialize(self, server: PreviewServer) -> None:  # type: ignore[override]
        self._server, self._builder = server, server.preview.builder
        super().initialize("")

    async def head(self, secret: str, name: str) -> None:  # type: ignore[override]
        await self.get(secret, name)

    async def get(self, secret: str, name: str) -> None:  # type: ignore[override]
        document, suffix = posixpath.splitext(f"{name}index.html" if name.endswith("/") else name)
        if name == f"{_OWN_FOLDER}/client.js":
            self.set_header("Content-Type", "text/javascript; charset=utf-8")
            self.finish(_CLIENT.read_bytes())
        elif suffix not in _PAGE_SUFFIXES:
            await self._send_file(name)
        elif name or self.request.path.endswith("/"):
            await self._send_page(name, document)
        else:
            self.redirect(f"{secret}/")

    async def _send_page(self, name: str, document: str) -> None:
        await self._builder.look()
        pages = self._server.preview.pages
        writing = asyncio.ensure_future(pages.get(document))
        # A browser can show the progress, and any other client wants the page.
        is_browser = "text/html" in self.request.headers.get("Accept", "")
        await asyncio.wait([writing], timeout=_BROWSER_PATIENCE_SECONDS if is_browser else None)
        if not writing.done() and (self._server.preview.progress or pages.last(document)):
            self._send_html(name, document, pages.last(document) or ShownPage(self._builder.spec, None))
        elif page := await writing:
            self.set_status(200 if page.built else 503)
            self._send_html(name, document, page)
        elif not name and self._builder.started:
            self.redirect(f"{quote(self._builder.started.root_doc)}.html")
        elif (path := await self._generated(name)) and name.endswith(".html"):
            self._finish_html(
                name, document, path.read_text(encoding="utf-8", errors="replace"), version="file"
            )
        elif path:
            await self._send_file(name)
        else:
            self.set_status(404)
            problem = f"The project has no document '{document}'. A new file has to be saved once."
            self._finish_html(name, document, _BLANK.format(""), version="absent", problem=problem)

    def _send_html(self, name: str, document: str, page: ShownPage) -> None:
        blank = _BLANK.format(f"<noscript><pre>{html.escape(page.problem)}</pre></noscript>")
        self._finish_html(
            name, document, page.html or blank, page.version if page.built else "", page.problem
        )

    def _finish_html(self, name: str, document: str, page: str, version: str, problem: str = "") -> None:
        source = f"{'../' * name.count('/')}{_OWN_FOLDER}/client.js"
        values = {"src": source, "data-document": document, "data-version": version, "data-problem": problem}
        attributes = " ".join(f'{key}="{html.escape(value)}"' for key, value in values.items())
        end = max((match.start() for match in re.finditer("(?i)</body>", page)), default=len(page))
        self.finish(f"{page[:end]}<script {attributes}></script>{page[end:]}")

    async def _send_file(self, name: str) -> None:
        is_made_on_demand = name in ("searchindex.js", "objects.inv")
        if not (await self._generated(name) if is_made_on_demand else self._output_file(name)):
            raise web.HTTPError(404)
        self.root = str(self._builder.output)
        await super().get(name, include_body=self.request.method == "GET")

    async def _generated(self, name: str) -> Path | None:
        with contextlib.suppress(BuildError):
            await self._builder.ask(lambda builder: builder.write_generated(name))
        return self._output_file(name)

    def _output_file(self, name: str) -> Path | None:
        if (output := self._builder.output) is None or "\0" in name:
            return None
        path = Path(os.path.realpath(output / name))
        return path if path.is_relative_to(output.resolve()) and os.path.isfile(path) else None

    def compute_etag(self) -> None:
        """Return none, since Tornado would keep a file's first one for ever."""

    def get_cache_time(self, *arguments: object) -> int:
        return 0

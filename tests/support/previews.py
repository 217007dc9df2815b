"""A running `doc-lsp preview`, and the environments that have a Sphinx for it."""

import asyncio
import contextlib
import http.client
import json
import re
import signal
import subprocess
import sys
from urllib.parse import urljoin, urlsplit

from tornado.websocket import websocket_connect

from tests.editors.programs import PATIENCE

MAJORS = (7, 8, 9)
_SCRIPT = re.compile(r'<script src="[./]*_doc-lsp/client\.js"[^>]*></script>')


def fetch(url, path=None, **headers):
    """Return the status and the text. `path` is sent as it is, in place of the address's own."""
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", path or parts.path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")


def without_script(page):
    assert len(_SCRIPT.findall(page)) == 1
    return _SCRIPT.sub("", page)


class RunningPreview:
    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = process.stdout.readline().strip()
        self.root = "/".join(self.url.split("/")[:4]) + "/"

    def get(self, name=""):
        return fetch(urljoin(self.root, name) if name else self.url)[1]

    def status(self, name):
        return fetch(urljoin(self.root, name))[0]

    @property
    def log(self):
        return self._log.read_text()


@contextlib.contextmanager
def running_preview(box, *arguments, python=sys.executable, prefix=()):
    command = [*prefix, sys.executable, "-m", "doc_lsp", "preview", "--no-browser", "--python", python]
    log = box.root / ".preview.log"
    with log.open("w") as errors:
        options = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
        # A shell has its background jobs ignore Ctrl+C, and their children would inherit that.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen([*command, *arguments], cwd=box.root, **options) as process:
            try:
                yield RunningPreview(process, log)
            finally:
                process.terminate()


class Viewer:
    """The socket of a page, as a browser's script has it."""

    @classmethod
    async def of(cls, url):
        viewer, (root, name) = cls(), re.fullmatch(r"http(://[^/]+/[^/]+/)(.*)\.html", url).groups()
        viewer.socket = await websocket_connect(f"ws{root}_doc-lsp/socket?document={name}")
        return viewer

    async def message(self, key, words=""):
        """Wait for a message that has some words under a key, and return that value."""
        async with asyncio.timeout(PATIENCE):
            while True:
                message = json.loads(await self.socket.read_message())
                if key in message and words in str(message[key]):
                    return message[key]

    async def send(self, **message):
        await self.socket.write_message(json.dumps(message))


def mark_of(html, words):
    """Return the mark of the last element that starts before some words."""
    return int(re.findall(r'data-doc-lsp="(\d+)"', html[: html.rindex(words)])[-1])

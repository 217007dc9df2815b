"""A client that sends and keeps plain JSON, for the things that a client library would hide or refuse."""

import contextlib
import itertools
import json
import re
import subprocess
import sys
import tempfile
import threading
import time

from tests.support.editor import PATIENCE
from tests.support.sandbox import PAGE, dedent, marked

TYPO = ".. autofunction:: kitchen.br$0ue\n"
SOUND = ".. autofunction:: kitchen.br$0ew\n"
PUBLISH = "textDocument/publishDiagnostics"
_HEADER = re.compile(rb"Content-(Length|Type): (.+)\r\n")
CODE_ACTIONS = {
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}
}


def capable(*names):
    """Capabilities, from the dotted names of those that are true."""
    capabilities = {}
    for name in names:
        *groups, last = name.split(".")
        table = capabilities
        for group in groups:
            table = table.setdefault(group, {})
        table[last] = True
    return capabilities


class Wire:
    def __init__(self, box, process, log):
        self.box, self.process, self._log = box, process, log
        self.received, self.noise = [], []
        self.replies = {}
        """By method, what makes the result of a request from the server. Otherwise that is null."""
        self._numbers, self._versions, self._cursors = itertools.count(1), {}, {}
        self._sending = threading.Lock()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        headers = {}
        for line in iter(self.process.stdout.readline, b""):
            if header := _HEADER.fullmatch(line):
                headers[header[1]] = header[2]
            elif line == b"\r\n" and b"Length" in headers:
                self._receive(json.loads(self.process.stdout.read(int(headers.pop(b"Length")))))
            else:
                self.noise.append(line)

    def _receive(self, message):
        if "id" in message and "method" in message:
            reply = self.replies.get(message["method"], lambda params: None)
            with contextlib.suppress(OSError, ValueError):  # The test may be over.
                self.send(id=message["id"], result=reply(message.get("params")))
        self.received.append(message)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def write(self, body):
        with self._sending:
            self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
            self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def begin(self, method, params=None):
        self.send(id=(number := next(self._numbers)), method=method, params=params)
        return number

    def response(self, number):
        return self.until(lambda: [m for m in self.received if m.get("id") == number])[0]

    def request(self, method, params=None):
        return self.response(self.begin(method, params))["result"]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"waited in vain, after {self.received[-5:]}\n{self.log}"
            time.sleep(0.005)
        return value

    def sent(self, method):
        """The parameters of each such message from the server, so far."""
        return [message.get("params") for message in self.received if message.get("method") == method]

    def messages(self):
        return [params["message"] for params in self.sent("window/showMessage")]

    def uri(self, name=PAGE):
        return name if ":" in name else (self.box.root / name).as_uri()

    def document(self, name=PAGE):
        return {"textDocument": {"uri": self.uri(name)}}

    def at_cursor(self, name=PAGE):
        line, column = self._cursors[name]
        return {**self.document(name), "position": {"line": line, "character": column}}

    def show(self, text, name=PAGE):
        """Open a marked page, by its name or its URI, or replace its text."""
        page = marked(text)
        self._cursors[name] = page.cursor
        if name in self._versions:
            self.change([{"text": page.text}], name)
            return
        self._versions[name] = 1
        language = "python" if name.endswith(".py") else "restructuredtext"
        document = {"uri": self.uri(name), "version": 1, "languageId": language, "text": page.text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, changes, name=PAGE):
        self._versions[name] += 1
        document = {"uri": self.uri(name), "version": self._versions[name]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close(self, name=PAGE):
        del self._versions[name]
        self.notify("textDocument/didClose", self.document(name))

    def published(self, name=PAGE):
        """The codes of each set of diagnostics that was pushed for the text last shown."""
        wanted = self.uri(name), self._versions.get(name)
        pushed = [params for params in self.sent(PUBLISH) if (params["uri"], params.get("version")) == wanted]
        return [[found["code"] for found in params["diagnostics"]] for params in pushed]

    def expect(self, codes, name=PAGE):
        self.until(lambda: self.published(name)[-1:] == [codes])

    def pull(self, name=PAGE):
        report = self.request("textDocument/diagnostic", self.document(name))
        return [found["code"] for found in report["items"]]


@contextlib.contextmanager
def started(box, patch=""):
    """A server that is not yet initialized. `patch` is Python that it runs first, to plant a fault."""
    program = f"{dedent(patch)}\nfrom doc_lsp.__main__ import main\nmain()"
    command, pipe = [sys.executable, "-I", "-c", program, "serve"], subprocess.PIPE
    with (
        tempfile.TemporaryFile("a+b") as log,
        subprocess.Popen(command, cwd=box.root, stdin=pipe, stdout=pipe, stderr=log) as process,
    ):
        wire = Wire(box, process, log)
        try:
            yield wire
        finally:
            process.kill()
            wire.reader.join()
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
    assert not wire.noise


@contextlib.contextmanager
def connected(box, capabilities=None, *, patch="", replies=None, folders=(".",), **params):
    with started(box, patch) as wire:
        wire.replies.update(replies or {})
        params["workspaceFolders"] = [{"uri": wire.uri(name), "name": name} for name in folders]
        answer = wire.request("initialize", {"capabilities": capabilities or {}, **params})
        wire.offered = answer["capabilities"]
        wire.notify("initialized", {})
        yield wire

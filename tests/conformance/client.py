"""A small blocking LSP client over stdio, for the scores and the benchmarks."""

import json
import queue
import subprocess
import threading
from pathlib import Path

CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"versionSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}},
    }
}


class Client:
    def __init__(self, command, root, settings=None, patience=60, log=None):
        self.process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        )
        self.inbox, self.patience = queue.Queue(), patience
        self.last_id, self.versions, self.published = 0, {}, {}
        self.publications = 0
        threading.Thread(target=self._read, daemon=True).start()
        uri = Path(root).resolve().as_uri()
        self.capabilities = self.request(
            "initialize",
            processId=None,
            rootUri=uri,
            workspaceFolders=[{"uri": uri, "name": "docs"}],
            capabilities=CAPABILITIES,
            initializationOptions=settings or {},
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait()

    def _read(self):
        length = 0
        while header := self.process.stdout.readline():
            if header.lower().startswith(b"content-length:"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                self.inbox.put(json.loads(self.process.stdout.read(length)))
        self.inbox.put(None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        message = self.inbox.get(timeout=self.patience)
        if message is None:
            raise RuntimeError("the server exited")
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
            self.publications += 1
        elif "method" in message and "id" in message:
            self._send(id=message["id"], result=None)
        return message

    def catch_up(self):
        while not self.inbox.empty():
            self._receive()

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        self.last_id += 1
        self._send(id=self.last_id, method=method, params=params)
        while True:
            message = self._receive()
            if message.get("id") == self.last_id and "method" not in message:
                if "error" in message:
                    raise RuntimeError(f"{method}: {message['error']}")
                return message.get("result")

    def show(self, path, text):
        """Open the document, or replace its text."""
        uri = Path(path).resolve().as_uri()
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        if version == 1:
            self.notify(
                "textDocument/didOpen",
                textDocument={**document, "languageId": "restructuredtext", "text": text},
            )
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def save(self, path, text):
        Path(path).write_text(text, encoding="utf-8")
        self.notify("textDocument/didSave", textDocument={"uri": Path(path).resolve().as_uri()})

    def ask(self, feature, path, line, character):
        document = {"uri": Path(path).resolve().as_uri()}
        return self.request(
            f"textDocument/{feature}", textDocument=document, position={"line": line, "character": character}
        )

    def await_diagnostics(self, path, condition):
        """Wait until a page's diagnostics, as last published, meet a condition."""
        uri = Path(path).resolve().as_uri()
        while uri not in self.published or not condition(self.published[uri]):
            self._receive()

"""A running `doc-lsp preview`, and the environments that have a Sphinx for it."""

import contextlib
import http.client
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest

PATIENCE = 60
MAJORS = (7, 8, 9)
_SCRIPT = re.compile(r'<script src="[./]*_doc-lsp/client\.js"[^>]*></script>')


def python_with_sphinx(major):
    if major == MAJORS[-1]:
        return sys.executable
    python = Path(sys.prefix) / f"sphinx-{major}/bin/python"
    if not python.exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"there is no environment with Sphinx {major} (see .ci/sphinxes)")
    return str(python)


def until(condition):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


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
        pipes = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
        with subprocess.Popen([*command, *arguments], cwd=box.root, **pipes) as process:
            try:
                yield RunningPreview(process, log)
            finally:
                process.terminate()

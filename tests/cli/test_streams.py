"""What the commands do with a terminal, and with streams that are full or closed."""

import contextlib
import json
import os
import subprocess
import sys

import pytest

from tests.support.editor import PATIENCE
from tests.support.sandbox import PAGE

pytestmark = [pytest.mark.process, pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")]

COMMAND = [sys.executable, "-m", "doc_lsp"]
MENDABLE = ".. autosummary::\n\n   kitchen.brew\n   kitchen.brew\n\n\tThé \x1b]0;title\x07 \x9b2J\n"
HELLO = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
CHECKS = ["check", "check --diff", "check --format json --verbose"]
PRINTING = [*CHECKS, "doctor", "fetch", "explain syntax", "serve", "--help", "--version"]
FAILURES = {">/dev/full": "No space left on device", ">&-": "it is closed", "": "Broken pipe"}


def shell(box, line, **streams):
    """Run doc-lsp with these arguments and redirections. Its input stays open, as an editor's does."""
    command, pipe = ["sh", "-c", f'exec "$@" {line}', "sh", *COMMAND], subprocess.PIPE
    streams = {"stdin": pipe, "stdout": pipe, "stderr": pipe, **streams}
    with subprocess.Popen(command, cwd=box.root, bufsize=0, **streams) as process:
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(f"Content-Length: {len(HELLO)}\r\n\r\n{HELLO}".encode())
        status = process.wait(PATIENCE)
        return status, process.stdout and process.stdout.read(), process.stderr.read().decode()


@pytest.mark.parametrize("redirection", FAILURES)
@pytest.mark.parametrize("arguments", PRINTING)
def test_lost_output_gets_one_line_and_status_2(box, arguments, redirection):
    box.write({PAGE: MENDABLE})
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as unread:
        status, _, errors = shell(box, f"{arguments} {redirection}", stdout=unread)
    assert (status, errors) == (2, f"doc-lsp: cannot write to standard output: {FAILURES[redirection]}\n")


def test_help_does_not_hide_a_failure_of_unbuffered_output(box, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    assert shell(box, "--help >/dev/full")[0] == 2


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_lost_errors_change_neither_the_output_nor_the_status(box, redirection):
    box.write({PAGE: ""})
    assert shell(box, f"check --verbose --format json {redirection}") == (0, b"[]\n", "")
    assert shell(box, f"check nowhere {redirection}") == (2, b"", "")
    assert shell(box, f"check >/dev/full {redirection}") == (2, b"", "")
    assert shell(box, f"serve <&- {redirection}") == (1, b"", "")


def test_a_patch_cannot_drive_the_terminal(box):
    box.write({PAGE: MENDABLE.replace("\n", "\r\n").encode()})
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        shell(box, "check --diff", stdout=output)
        text = shown.read(4096).decode()
    assert "-   kitchen.brew\r\n" in text
    assert text.endswith(" \tThé \ufffd]0;title\ufffd \ufffd2J\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_patch_in_a_pipe_does_what_fix_does(box, monkeypatch, line_end, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    saved = {PAGE: MENDABLE.replace("\n", line_end).encode(encoding)}
    box.write(saved)
    box.conf(f"source_encoding = {encoding!r}")
    box.cli("check", "--fix")
    fixed = (box.root / PAGE).read_bytes()
    assert fixed != saved[PAGE]
    box.write(saved)
    patch = shell(box, "check --diff")[1]
    subprocess.run(["git", "apply", "-p0"], cwd=box.root, input=patch, check=True)
    assert (box.root / PAGE).read_bytes() == fixed

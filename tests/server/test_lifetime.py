"""The server answers whatever happens, and ends when its editor does."""

import subprocess
import sys

import pytest
from wire import SOUND, TYPO, connected

from tests.support.editor import PATIENCE
from tests.support.systems import not_on_windows

pytestmark = pytest.mark.process

CANCELLED, INTERNAL_ERROR, INVALID_REQUEST, INVALID_PARAMS, NO_METHOD = -32800, -32603, -32600, -32602, -32601
ENDLESS = """
import time
from doc_lsp.cancellation import checkpoint
from doc_lsp.rules import duplicate_entry
from doc_lsp.rules import syntax
from doc_lsp.workspace.workspace import Workspace
from doc_lsp.server.handlers import hover

def endless(*arguments):
    print("endless", flush=True)
    while True:
        checkpoint()
        time.sleep(0.001)
"""


def wait_until_endless(wire):
    wire.until(lambda: "endless" in wire.log)


def first_completion(wire):
    return wire.request("textDocument/completion", wire.at_cursor())["items"][0]["label"]


def test_a_request_is_cancelled_while_it_runs(box):
    with connected(box, patch=ENDLESS + "hover.hover = endless") as wire:
        wire.show(SOUND)
        number = wire.begin("textDocument/hover", wire.at_cursor())
        wait_until_endless(wire)
        wire.notify("$/cancelRequest", {"id": number})
        assert wire.response(number)["error"]["code"] == CANCELLED
        assert first_completion(wire) == "brew"
        assert not wire.messages()


@pytest.mark.parametrize("method", ["textDocument/references", "workspace/symbol"])
def test_completion_does_not_wait_for_a_search(box, method):
    patch = "from doc_lsp.features import navigation as n; n.references = n.workspace_symbols = endless"
    with connected(box, patch=ENDLESS + patch) as wire:
        wire.show(SOUND)
        wire.begin(method, {**wire.at_cursor(), "context": {"includeDeclaration": True}, "query": ""})
        wait_until_endless(wire)
        assert first_completion(wire) == "brew"


def test_definition_does_not_wait_for_the_background_index(box):
    never = """
        from doc_lsp.workspace import workspace
        from doc_lsp.server import diagnostics
        from doc_lsp.server import session
        session._INDEX_SECONDS = diagnostics._SMALL_PROJECT = 0
        workspace.Workspace.index_step, session._INDEX_PATIENCE_SECONDS = lambda self: None, 1e6
    """
    box.write({"docs/guide.rst": ".. _heat:\n\nHeat\n====\n"})
    with connected(box, patch=never) as wire:
        wire.show(":ref:`he$0at`\n")
        assert wire.request("textDocument/definition", wire.at_cursor())["uri"] == wire.uri("docs/guide.rst")


@pytest.mark.parametrize("work", ["duplicate_entry.check", "Workspace.index_step"])
def test_completion_does_not_wait_for_diagnostics_or_indexing(box, work):
    with connected(box, patch=f"{ENDLESS}{work} = endless") as wire:
        wire.show(TYPO)
        wait_until_endless(wire)
        assert first_completion(wire) == "brew"


@pytest.mark.parametrize(
    "work", ["duplicate_entry.check", "syntax.pending", "Workspace.index_step", "Workspace.refresh"]
)
def test_a_fault_is_logged_and_shown_once_and_the_findings_still_come(box, work):
    with connected(box, patch=f"{ENDLESS}{work} = lambda *arguments: 1 / 0") as wire:
        for _ in range(2):
            wire.show(TYPO)
            wire.expect(["unresolved-name"])
            wire.until(wire.messages)
        assert wire.messages() == [
            "doc-lsp: internal error (ZeroDivisionError: division by zero). The log says where."
        ]
        assert "Traceback" in wire.log


def test_a_quick_syntax_check_comes_with_the_other_findings(box):
    patient = "from doc_lsp.server import diagnostics; diagnostics._FIRST_PATIENCE_SECONDS = 1e6"
    with connected(box, patch=patient) as wire:
        wire.show(f"{TYPO}\nHeat the *water\n")
        assert wire.until(wire.published)[0] == ["unresolved-name", "syntax"]


def test_the_syntax_of_the_edited_page_does_not_wait_for_a_search(box):
    patch = """
from doc_lsp.features import navigation
from doc_lsp.server import diagnostics
navigation.workspace_symbols = endless
diagnostics._FIRST_PATIENCE_SECONDS = 1e6
"""
    with connected(box, patch=ENDLESS + patch) as wire:
        wire.begin("workspace/symbol", {"query": ""})
        wait_until_endless(wire)
        wire.show("Heat the *water\n")
        wire.expect(["syntax"])


def test_a_small_project_is_indexed_for_the_first_findings_of_a_page(box):
    hurried = """
        from doc_lsp.server import diagnostics
        from doc_lsp.server import session
        session._INDEX_SECONDS, diagnostics._FIRST_PATIENCE_SECONDS = 0, 1e6
    """
    box.write({"docs/api.rst": ".. automodule:: kitchen\n   :members:\n"})
    with connected(box, patch=hurried) as wire:
        wire.show(":ref:`nowhere`\n")
        assert wire.until(wire.published)[0] == ["unresolved-reference"]


def test_a_slow_syntax_check_follows_them(box):
    held = """
from os.path import exists
from doc_lsp.syntax.rst import docutils_check

def parse(text, parse=docutils_check.parse):
    while not exists("go"):
        checkpoint()
        time.sleep(0.001)
    return parse(text)

docutils_check.parse = parse
"""
    with connected(box, patch=ENDLESS + held) as wire:
        wire.show(f"{TYPO}\nHeat the *water\n")
        wire.expect(["unresolved-name"])
        box.write({"go": ""})
        wire.expect(["unresolved-name", "syntax"])


def test_a_fault_in_a_handler_fails_that_request_alone(box):
    with connected(box, patch=ENDLESS + "hover.hover = lambda *arguments: 1 / 0") as wire:
        wire.show(SOUND)
        assert (
            wire.response(wire.begin("textDocument/hover", wire.at_cursor()))["error"]["code"]
            == INTERNAL_ERROR
        )
        assert first_completion(wire) == "brew"
        assert "ZeroDivisionError" in wire.messages()[0]
        assert "Traceback" in wire.log


def test_bad_messages_are_refused_and_the_next_is_answered(box):
    with connected(box) as wire:
        wire.write(b"{not JSON")
        assert wire.response(wire.begin("textDocument/hover", {}))["error"]["code"] == INVALID_PARAMS
        assert wire.response(wire.begin("textDocument/smell", {}))["error"]["code"] == NO_METHOD
        beyond = {**wire.document(), "position": {"line": 99, "character": 99}}
        assert wire.request("textDocument/hover", beyond) is None
        wire.show(SOUND)
        assert wire.request("textDocument/hover", beyond) is None
        assert first_completion(wire) == "brew"


def test_what_a_library_prints_goes_to_the_log(box):
    noisy = (
        "import os; duplicate_entry.check = lambda _: print('one', flush=True) or os.write(1, b'two') * []"
    )
    with connected(box, patch=ENDLESS + noisy) as wire:
        wire.show(TYPO)
        wire.expect(["unresolved-name"])
        assert "one\ntwo" in wire.log.replace("\r", "")


def test_shutdown_and_exit_do_not_wait_for_work(box):
    with connected(box, patch=ENDLESS + "duplicate_entry.check = endless") as wire:
        wire.show(TYPO)
        wait_until_endless(wire)
        assert wire.request("shutdown") is None
        late = wire.begin("textDocument/hover", wire.at_cursor())
        assert wire.response(late)["error"]["code"] == INVALID_REQUEST
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 0
        assert wire.log.split() == ["endless"]


def test_exit_without_shutdown_is_a_failure(box):
    with connected(box) as wire:
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 1


def test_the_server_ends_with_its_input(box):
    with connected(box) as wire:
        wire.show(TYPO)
        wire.process.stdin.close()
        assert wire.process.wait(PATIENCE) == 1


@not_on_windows("a signal that only asks whether a process runs")
def test_the_server_ends_with_the_editor_though_the_pipe_stays_open(box):
    editor = subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE)
    with editor, connected(box, processId=editor.pid) as wire:
        editor.communicate()
        assert wire.process.wait(PATIENCE) == 1
        assert not wire.log

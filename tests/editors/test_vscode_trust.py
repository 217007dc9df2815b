"""Which Python the extension starts for its server, in a workspace that the user trusts."""

import os
import sys

import pytest
from playwright.sync_api import expect
from programs import until

from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process

TYPO = ".. autofunction:: kitchen.toast\n"


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_no_way_leads_into_the_repository_around_the_open_folder(box, code, open_window):
    trace, planted = box.root / "ran", box.root / "bin/python3"
    box.write({PAGE: TYPO})
    script(planted, f": > '{trace}'")
    links, shims = code.home / "links", code.home / "shims"
    links.mkdir()
    (links / "python3").symlink_to(planted)
    # Like pyenv's shim, where the version `system` is selected.
    script(shims / "python3", f'PATH="${{PATH#*{shims}:}}" exec python3 "$@"')
    code.environment["PATH"] = os.pathsep.join(map(str, [links, shims, planted.parent, code.tools]))

    window = open_window(box.root / "docs", "index.rst")
    expect(window.errors).to_have_count(1)
    assert not trace.exists()


def test_a_python_of_the_workspace_runs_only_once_the_user_agrees(box, code, open_window):
    trace, own = box.root / "ran", box.root / "bin/python3"
    box.write({PAGE: TYPO})
    script(own, f": > '{trace}'; exec '{sys._base_executable}' \"$@\"")
    (code.tools / "python3").unlink()
    code.environment["PATH"] = os.pathsep.join(map(str, [own.parent, code.tools]))

    window = open_window(box.root)
    question = window.page.locator(".monaco-dialog-box")
    expect(question).to_contain_text(f"Run doc-lsp with '{own}'?")
    question.get_by_role("button", name="Cancel").click()
    expect(window.messages).to_contain_text(["It needs Python 3.11 or newer"])
    assert not trace.exists()

    window.command("doc-lsp: Restart Server")
    question.get_by_role("button", name="Run").click()
    expect(window.errors).to_have_count(1)
    until(lambda: str(own) in (code.home / "data/Machine/settings.json").read_text())

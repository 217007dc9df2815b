"""The preview in a real VS Code, which code-server reaches through a proxy, as over a remote connection.

With DOC_LSP_SCREENSHOT naming a PNG file, the first test saves the README's picture there.
"""

import os
import shutil
import sys

import psutil
import pytest
from playwright.sync_api import expect
from programs import REPOSITORY, until
from workbench import Typist

from tests.support.sandbox import PAGE

pytestmark = [pytest.mark.sphinx, pytest.mark.process]

OPEN = "doc-lsp: Open Preview to the Side"
TRACE = "open('../ran', 'w').close()"


def preview_in(window):
    return window.page.frame_locator("iframe.webview").frame_locator("#active-frame").frame_locator("iframe")


def builders_of(project):
    processes = psutil.process_iter(["cwd", "cmdline"])
    return [
        p
        for p in processes
        if p.info["cwd"] == str(project / "docs") and "worker_main" in str(p.info["cmdline"])
    ]


def test_the_preview_changes_and_follows_as_one_types(box, code, open_window):
    project = shutil.copytree(REPOSITORY / "examples", box.root / "kitchen-docs")
    with open(project / "docs/conf.py", "a") as conf:
        conf.write(f"html_theme = 'furo'\n{TRACE}\n")
    lines = (project / "docs/kettle.rst").read_text().splitlines()
    code.configure({"doc-lsp.python": sys.executable})
    window = open_window(project, "docs/kettle.rst")
    typist, preview = Typist(window, seed=5), preview_in(window)
    expect(window.errors).to_have_count(1)
    window.keyboard.press("Control+b")  # The side bar would take up a third of the picture.

    question = window.page.locator(".monaco-dialog-box")
    window.command(OPEN)
    question.get_by_role("button", name="Cancel").click()
    expect(question).to_be_hidden()
    assert not (project / "ran").exists()
    window.command(OPEN)
    question.get_by_role("button", name="Run Sphinx").click()
    expect(preview.locator("article")).to_contain_text("Heats water.")

    window.go_to(3, 1)
    window.keyboard.insert_text("\n\n")
    typist.press("ArrowUp")
    typist.type("It makes **tea**.")
    expect(preview.locator("article p strong", has_text="tea")).to_be_visible()
    assert "makes" not in (project / "docs/kettle.rst").read_text()
    if picture := os.environ.get("DOC_LSP_SCREENSHOT"):
        window.point_at("swich_off")
        expect(window.hover).to_contain_text("Did you mean")
        window.page.screenshot(path=picture)

    window.keyboard.press("Control+End")
    window.keyboard.insert_text("".join(f"\nCup {number}.\n" for number in range(40)))
    expect(preview.get_by_text("Cup 39.")).to_be_in_viewport()
    window.go_to(4, 1)
    expect(preview.get_by_text("It makes")).to_be_in_viewport()
    preview.get_by_text("Cup 7.").click()
    expect(window.page.locator(".statusbar")).to_contain_text(f"Ln {len(lines) + 2 + 16}, Col 1")

    window.open_file("tea.md")
    expect(preview.locator("article h1")).to_contain_text("Making tea")
    preview.locator("article").get_by_role("link", name="kettle").click()
    preview.locator("article dd > p").first.click()
    expect(window.page.locator(".tab.active", has_text="appliances.py")).to_be_visible()
    expect(preview.locator("article h1")).to_contain_text("Kettle")

    window.command("doc-lsp: Restart Server")
    expect(window.page.locator(".tab", has_text="Sphinx Preview")).to_have_count(1)
    window.open_file("index.rst")
    expect(preview.locator("article h1")).to_contain_text("Kitchen")
    expect(question).to_be_hidden()
    window.command("doc-lsp: Stop Running Sphinx")
    until(lambda: not builders_of(project))


@pytest.mark.parametrize("trusted", [True, False])
def test_neither_the_workspace_s_settings_nor_restricted_mode_run_sphinx(box, code, open_window, trusted):
    box.conf(TRACE)
    box.write(
        {PAGE: ".. autofunction:: kitchen.toast\n", ".vscode/settings.json": '{"doc-lsp.allow-build": true}'}
    )
    code.configure({"doc-lsp.python": sys.executable, **({} if trusted else {"doc-lsp.allow-build": True})})
    window = open_window(box.root, trusted=trusted)
    expect(window.errors).to_have_count(1)
    window.command(OPEN)
    if trusted:
        expect(window.page.locator(".monaco-dialog-box")).to_contain_text("Run Sphinx in this workspace?")
    else:
        expect(window.messages).to_contain_text(["Restricted Mode does not allow"])
    window.page.wait_for_timeout(2000)
    assert not (box.root / "ran").exists()

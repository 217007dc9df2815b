"""Moving pages and choosing an environment, in a real VS Code."""

import json

import pytest
from playwright.sync_api import expect
from programs import until
from test_vscode import second_environment
from workbench import Typist

from tests.support.sandbox import ALLOW_UNLISTED, PAGE

pytestmark = pytest.mark.process


def test_a_move_that_is_undone_leaves_nothing_behind(box, code, open_window):
    guide, moved = "docs/guide.rst", "docs/api/guide.rst"
    # Its relative link makes the move edit it, so VS Code loads it, and never closes it.
    text = ".. _label:\n\nGuide\n=====\n\n:doc:`index`\n\n.. autofunction:: kitchen.brue\n"
    box.conf(ALLOW_UNLISTED)
    box.write({PAGE: ":ref:`label` :doc:`guide`\n", guide: text, "docs/api/empty.rst": ""})
    window = open_window(box.root)
    tabs = window.page.locator(".tabs-container .tab")
    files = window.page.locator(".explorer-folders-view .monaco-list-row")
    problems = window.panel.locator(".monaco-list-row", has_text="doc-lsp")

    def save_all():
        expect(window.page.locator(".tabs-container .tab.dirty")).to_have_count(2)
        window.command("File: Save All")
        expect(window.page.locator(".tabs-container .tab.dirty")).to_have_count(0)

    expect(window.status).to_contain_text("doc-lsp: .venv")
    files.filter(has_text="guide.rst").drag_to(files.filter(has_text="api"))
    for button in ("Move", "OK"):
        window.page.locator(".monaco-dialog-box").get_by_role("button", name=button, exact=True).click()
    save_all()
    window.command("View: Close All Editors")
    expect(tabs).to_have_count(0)
    window.command("doc-lsp: Check Workspace")
    expect(window.messages).to_contain_text(["Found 1 problem in 3 pages."])
    expect(problems).to_contain_text(["brue"])

    window.keyboard.press("Control+Shift+e")
    expect(window.page.locator(".explorer-folders-view .monaco-list")).to_be_focused()
    window.keyboard.press("Control+z")
    save_all()
    window.open_file("index.rst")
    window.go_to(1, 9)
    window.keyboard.press("F2")
    window.page.locator(".rename-box input").fill("renamed")
    window.keyboard.press("Enter")
    until(lambda: "renamed" in box.read(guide) and "renamed" in box.read(PAGE))
    expect(problems).to_have_count(1)
    assert not (box.root / moved).exists()


def test_a_missing_package_leads_to_the_choice_of_an_environment(box, code, open_window):
    second_environment(box, "other")
    box.write({PAGE: ".. autofunction:: pantry.fluor\n"})
    box.write({".vscode/settings.json": '{"doc-lsp.python": "./.venv"}'})
    window = open_window(box.root)
    field = window.page.locator(".quick-input-box input")
    rows = window.page.locator(".quick-input-list .monaco-list-row")
    expect(window.warnings).to_have_count(1)
    expect(window.status).to_contain_text("doc-lsp: .venv")

    window.go_to(1, 21)
    Typist(window, seed=1).quick_fix("Select Interpreter")
    expect(rows.filter(has_text="current")).to_contain_text(["./.venv"])
    assert field.get_attribute("placeholder").endswith(f" in {box.root / '.venv'}")

    window.choose("Browse")
    window.choose("other")
    expect(field).to_have_value(f"{box.root / 'other'}/")
    window.page.locator(".quick-input-widget").get_by_role("button", name="Select", exact=True).click()
    expect(window.errors).to_have_count(1)
    assert json.loads(box.read(".vscode/settings.json")) == {"doc-lsp.python": "./other"}

"""MyST pages and notebooks in a real VS Code."""

import json

import pytest
from playwright.sync_api import expect
from programs import until
from workbench import Typist

from tests.myst.project import PAGE, notebook, write_project

pytestmark = pytest.mark.process


def test_a_page_is_marked_mended_and_completed_and_other_markdown_is_left_alone(box, open_window):
    write_project(box)
    box.write({PAGE: "# Page\n\n[Boil](guide/watr.md)\n\n", "README.md": "[Boil](guide/watr.md)\n"})
    window = open_window(box.root, PAGE)
    typist = Typist(window, seed=4)

    expect(window.warnings).to_have_count(1)
    expect(window.status).to_contain_text("doc-lsp: .venv")
    window.go_to(3, 16)
    typist.quick_fix("Change to 'guide/water.md'")
    expect(window.warnings).to_have_count(0)

    window.go_to(5, 1)
    typist.accept("{fun", "func")
    typist.accept("kitchen.br", "brew")
    typist.press("End")
    typist.accept(" [](#boili", "boiling")
    typist.press("Control+s")
    until(lambda: "{func}`kitchen.brew` [](#boiling)" in box.read(PAGE))

    window.open_file("README.md")
    expect(window.status).to_be_hidden()
    expect(window.warnings).to_have_count(0)


def test_a_finding_is_shown_and_mended_in_its_cell(box, open_window):
    write_project(box, parser="myst_nb")
    box.write({PAGE: "# Page\n", "docs/book.ipynb": notebook("# Book", ">>> 1", "Tea.\n\n{ref}`boilng`")})
    window = open_window(box.root, PAGE)
    problems = window.panel.locator(".monaco-list-row", has_text="doc-lsp")

    window.keyboard.press("Control+p")
    window.page.locator(".quick-input-box input").fill("book.ipynb")
    window.choose("book.ipynb")
    expect(window.page.locator(".notebookOverlay")).to_be_visible()
    window.command("View: Focus Problems")
    expect(problems).to_contain_text(["[Ln 3, Col 7]"])
    problems.dblclick()
    expect(window.page.locator(".notebook-editor .squiggly-warning")).to_have_count(1)
    typist = Typist(window, seed=5)
    window.page.locator(".notebook-editor .view-line", has_text="boilng").click(position={"x": 70, "y": 8})
    # Escape would close the cell's editor.
    typist.quick_fix("Change to 'boiling'", keys=["Control+."])
    expect(problems).to_have_count(0)
    typist.press("Control+s")
    until(lambda: "boilng" not in box.read("docs/book.ipynb"))
    assert json.loads(box.read("docs/book.ipynb"))["cells"][2]["source"][-1] == "{ref}`boiling`"


def test_markdown_starts_the_server_only_below_a_conf(box, code, open_window):
    write_project(box)
    box.write({PAGE: "{ref}`boilng`\n", "README.md": "# Kitchen\n"})
    (box.root / "docs").rename(box.root / "manual")
    window = open_window(box.root, "README.md")

    def log():
        return "".join(file.read_text() for file in code.home.glob("data/logs/**/doc-lsp.log"))

    until(lambda: "The server starts with" in log())
    window.page.wait_for_timeout(2000)
    assert "Starting" not in log()
    window.open_file("page.md")
    expect(window.warnings).to_have_count(1)
    assert "Starting" in log()

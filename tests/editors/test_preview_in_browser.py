"""The page of `doc-lsp preview`, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.previews import running_preview
from tests.support.sandbox import PAGE

pytestmark = [pytest.mark.sphinx, pytest.mark.process]

PARAGRAPHS = [f"Paragraph {number}." for number in range(60)]
# As MathJax and copy buttons do, it changes the page after loading.
SCRIPT = """
addEventListener("DOMContentLoaded", () => {
  for (const each of document.querySelectorAll("em")) each.innerHTML = `<b>${each.textContent}</b>`;
  for (const each of document.querySelectorAll("pre:not([id])")) each.after(document.createElement("button"));
});
"""


def page_of(*blocks):
    return "\n\n".join(["Tea\n===", ".. toctree::\n\n   water", *blocks]) + "\n"


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1300, "height": 500}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


@pytest.mark.parametrize("theme", ["furo", "sphinx_rtd_theme"])
def test_the_page_is_patched_in_place(box, network, page, theme):
    gate = "import time\nwhile not os.path.exists('../go'): time.sleep(0.05)"
    box.conf(f"html_theme = '{theme}'\nhtml_static_path = ['_static']\nhtml_js_files = ['own.js']\n{gate}")
    box.write({"docs/_static/own.js": SCRIPT, "docs/water.rst": "Water\n=====\n"})
    box.write({PAGE: page_of("*Hot* tea.", "::\n\n   code", *PARAGRAPHS)})
    status, body = page.locator("#doc-lsp-status"), page.locator("section#tea")
    with running_preview(box, prefix=network) as preview:
        page.goto(preview.url)
        expect(status).to_contain_text("Sphinx: ")
        box.write({"go": ""})
        expect(body).to_contain_text("Paragraph 59.")
        expect(status).to_be_hidden()
        page.wait_for_load_state()
        page.get_by_text("Paragraph 30.").evaluate(
            "kept => (window.kept = kept).scrollIntoView({behavior: 'instant'})"
        )
        position = page.evaluate("scrollY")

        edits = [
            ["*Cold* tea.", "::\n\n   other", *PARAGRAPHS[:-1], "The end."],
            ["*Cold* tea.", "::\n\n   other", *PARAGRAPHS[:50], "- One\n- Two", "The end."],
            ["*Cold* tea.", "::\n\n   other", *PARAGRAPHS[:50], "More\n----", "Still the end."],
        ]
        for blocks in edits:
            box.write({PAGE: page_of(*blocks)})
            expect(body.locator("p:visible").last).to_have_text(blocks[-1])
            expect(body.locator("li", has_text="Two")).to_have_count(int("- One\n- Two" in blocks))
        box.write({"docs/water.rst": "Rain\n====\n"})
        expect(page.get_by_role("link", name="Water")).to_have_count(0)
        assert position > 0
        assert page.evaluate("[window.kept.isConnected, scrollY]") == [True, position]
        expect(body.locator("button")).to_have_count(1)
        patched = body.inner_text()

        conf = box.read("docs/conf.py")
        box.write({"docs/conf.py": "raise ValueError('<b>no tea</b>')"})
        expect(status).to_contain_text("ValueError: <b>no tea</b>")
        expect(body).to_contain_text("Still the end.")
        box.write({"docs/conf.py": conf})
        expect(status).to_be_hidden()

        page.reload()
        assert body.inner_text() == patched
        body.get_by_role("link", name="Rain").click()
        expect(page.locator("section#rain")).to_be_visible()
    expect(status).to_contain_text("The preview has stopped.")


def test_a_saved_image_is_loaded_again(box, network, page):
    image = "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='9'/>"
    box.write({PAGE: "Tea\n===\n\n.. image:: cup.svg\n", "docs/cup.svg": image.format(10)})
    with running_preview(box, prefix=network) as preview:
        page.goto(preview.url)
        expect(page.locator("img")).to_have_js_property("naturalWidth", 10)
        page.wait_for_timeout(500)
        box.write({"docs/cup.svg": image.format(20)})
        expect(page.locator("img")).to_have_js_property("naturalWidth", 20)

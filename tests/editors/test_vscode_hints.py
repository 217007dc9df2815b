"""The hints about undocumented and deprecated objects, in a real VS Code."""

import pytest
from playwright.sync_api import expect
from programs import until
from workbench import Typist

from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process

CODE = """
    from typing_extensions import deprecated

    def boil(): ...
    def pour(): ...
    @deprecated("Use boil.")
    def stew(): ...
    """
TEXT = (
    "Use :func:`kitchen.stew`.\n\n.. autosummary::\n   :toctree: api\n\n   kitchen.boil\n%s   kitchen.stew\n"
)


def test_a_deprecated_name_is_struck_through_and_a_definition_is_added_to_its_table(box, open_window):
    box.write({"kitchen/__init__.py": CODE, PAGE: TEXT % ""})
    window = open_window(box.root, PAGE)
    expect(window.editor.locator(".squiggly-inline-deprecated")).to_have_text("stew")

    window.open_file("__init__.py")
    hints, typist = window.page.locator(".editor-instance .squiggly-hint"), Typist(window, seed=6)
    expect(hints).to_have_count(1)
    window.go_to(4, 6)
    typist.quick_fix("Document 'pour' in docs/index.rst")
    expect(hints).to_have_count(0)
    window.command("File: Save All")
    until(lambda: box.read() == TEXT % "   kitchen.pour\n")

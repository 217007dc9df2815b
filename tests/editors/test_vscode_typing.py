"""Whole texts typed into a real VS Code, key by key, taking what it offers."""

import contextlib
from textwrap import indent

import pytest
from playwright.sync_api import expect
from programs import until
from workbench import Typist

from tests.support.sandbox import PAGE

pytestmark = [pytest.mark.process, pytest.mark.sphinx]

LIBRARY = """
    class Kettle: ...
    def brew(): ...
    def brew_all(): ...
    def steep(): ...
"""
TYPED_PAGE = """\
Tea
===

.. cut

.. currentmodule:: kitchen

Voici la liste :
a |
b, :class:`Kettle` et :func:`brew`.

.. autosummary::
   :toctree: api

   brew
   steep
   Kettle

.. toctree::
   :hidden:
   :maxdepth: 1

   guide

.. note::

   Hot.
"""
TYPED_DOCSTRING = """\
Voir :
:class:`kitchen.Kettle` et :func:`kitchen.brew`.

.. autosummary::
    :nosignatures:

    kitchen.brew
    # ok"""


def assert_saved(box, typist, name, expected):
    typist.press("Control+s")
    with contextlib.suppress(AssertionError):
        until(lambda: box.read(name) == expected)
    assert box.read(name) == expected


def test_a_page(box, open_window):
    box.write({PAGE: "", "docs/guide.rst": "Guide\n=====\n", "kitchen/__init__.py": LIBRARY})
    # A file that opens before the newly installed extension has loaded may keep VS Code's own indent.
    window = open_window(box.root, "docs/guide.rst")
    expect(window.status).to_contain_text("doc-lsp: .venv")
    window.open_file("index.rst")
    expect(window.page.locator(".statusbar")).to_contain_text("Spaces: 3")
    window.go_to(1, 1)
    typist = Typist(window, seed=1)

    # These letters are all in `currentmodule`, in this order.
    typist.type("Tea\n===\n\n.. cu")
    typist.sees("currentmodule")
    typist.type("t")
    typist.sees_no_list()
    typist.type("\n\n")
    typist.accept(".. cur", "currentmodule")
    typist.accept("kit", "kitchen")

    typist.type("\n")
    typist.press("Backspace")
    typist.type("\nVoici la liste :")
    typist.sees_no_list()
    typist.type("\na |")
    typist.sees_no_list()
    typist.accept("\nb, :cl", "class")
    typist.accept("Ket", "Kettle")
    typist.accept("` et :fu", "func")
    typist.accept("bre", "brew")
    typist.type("\t.\n\n")

    typist.accept(".. autosu", "autosummary")
    typist.accept(":toc", "toctree")
    typist.type("api\tbre")
    typist.sees("brew")
    typist.type("w\nsteep\n")
    typist.accept("Ket", "Kettle")
    typist.type("\n\n")
    typist.press("Backspace")

    # One option at the snippet's stop, and one put above it afterwards.
    typist.accept(".. toc", "toctree")
    typist.accept(":max", "maxdepth")
    typist.accept("1\tgu", "guide")
    typist.press("ArrowUp", "ArrowUp", "ArrowUp", "End")
    typist.accept("\n:hi", "hidden")

    # One space too many hides that option from Sphinx.
    typist.press("Home", "Space")
    typist.quick_fix("Put the option under the directive")
    expect(window.warnings).to_have_count(0)

    typist.press("Control+End", "Enter", "Enter", "Backspace")
    typist.accept(".. not", "note")
    typist.type("Hot.\n")
    typist.press("Backspace")

    assert_saved(box, typist, PAGE, TYPED_PAGE)
    assert box.sphinx("-n") == []


def test_a_docstring(box, open_window):
    name, start = "kitchen/tea.py", 'def stew():\n    """Stew.\n\n{}\n    """\n'
    page = (
        ".. autoclass:: kitchen.Kettle\n.. autofunction:: kitchen.brew\n.. autofunction:: kitchen.tea.stew\n"
    )
    box.write({PAGE: page, name: start.format(""), "kitchen/__init__.py": LIBRARY})
    window = open_window(box.root)
    expect(window.status).to_contain_text("doc-lsp: .venv")
    window.open_file("tea.py")
    window.go_to(4, 1)
    typist = Typist(window, seed=2)

    typist.type("\tVoir :")
    typist.sees_no_list()
    typist.accept("\n:cl", "class")
    typist.sees("kitchen")
    typist.accept("Ket", "kitchen.Kettle")
    typist.accept("` et :fu", "func")
    typist.accept("bre", "kitchen.brew")
    typist.accept(".\n\n.. autosu", "autosummary")
    typist.accept(":nos", "nosignatures")
    typist.accept("\tkit", "kitchen")
    typist.type(".bre")
    typist.sees("brew")
    typist.type("w")
    typist.sees_no_list()
    typist.type("\n# ok")

    # VS Code indents the blank line of a snippet too.
    typed = indent(TYPED_DOCSTRING, "    ").replace(":nosignatures:\n", ":nosignatures:\n    ")
    assert_saved(box, typist, name, start.format(typed))
    assert box.sphinx("-n") == []

"""A warm Sphinx gives the very pages that `sphinx-build` does, also after edits."""

import re
import subprocess

import pytest

from doc_lsp.builder.builder import Builder
from doc_lsp.builder.spec import build_spec
from doc_lsp.preview.pages import ShownPage
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.previews import MAJORS
from tests.support.sandbox import dedent
from tests.support.sphinxes import python_with_sphinx

pytestmark = pytest.mark.sphinx

# Furo rewrites this file after a build has put its checksum into the pages.
STALE_CHECKSUM = re.compile(r"(?<=pygments\.css)\?v=\w+")
# As pydata-sphinx-theme does with its sidebar.
CACHING = """
def add_titles(app, name, template, context, tree):
    titles = vars(app).setdefault("_titles", [title.astext() for _, title in sorted(app.env.titles.items())])
    context["body"] = context.get("body", "") + repr(titles)

def setup(app):
    app.connect("html-page-context", add_titles)
"""
PAGES = {
    "docs/index.rst": """
        Kitchen
        =======

        .. toctree::
           :numbered:

           api
           guide/tea
           guide/water
        """,
    "docs/api.rst": """
        API
        ===

        .. autosummary::
           :toctree: generated

           kitchen.brew

        .. autoclass:: kitchen.Kettle
           :members:
        """,
    "docs/guide/tea.md": "# Tea\n\nSee {ref}`hard` and {class}`kitchen.Kettle`.\n",
    "docs/guide/water.rst": ".. _hard:\n\nWater\n=====\n\n.. include:: ../../notes.txt\n",
    "notes.txt": "It is wet.\n",
    "docs/cup.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
}
UNSAVED = {
    "docs/api.rst": """
        API
        ===

        .. autosummary::
           :toctree: generated

           kitchen.brew

        .. autosummary::
           :nosignatures:

           kitchen.brew

        .. autoclass:: kitchen.Kettle
           :members:

           .. autosummary::

              boil
        """,
    "docs/guide/tea.md": """
        # Green tea

        See {ref}`hard`, and {numref}`cup`.

        ```{figure} ../cup.svg
        :name: cup

        A cup of {math}`x^2`.
        ```

        ## Steeping

        ```python
        brew("sencha")
        ```
        """,
    "docs/guide/water.rst": """
        .. _hard:

        Hard water
        ==========

        .. include:: ../../notes.txt

        Größe
        -----

        Take :download:`the cup <../cup.svg>` to :func:`kitchen.brew`.
        """,
    "notes.txt": "It is *very* wet.\n",
}


@pytest.mark.parametrize("theme", ["alabaster", "furo"])
@pytest.mark.parametrize("major", MAJORS)
def test_every_page_equals_that_of_a_build(box, tmp_path_factory, major, theme):
    python = python_with_sphinx(major)
    box.write(PAGES)
    box.conf(f"extensions += ['myst_parser']\nhtml_theme = '{theme}'\nnumfig = True{CACHING}")
    spec = build_spec(Workspace(Settings(python=box.root / python)).project(box.root / "docs"))
    builder = Builder(spec, tmp_path_factory.mktemp("warm"), lambda progress: None)
    try:
        builder.start(is_live=True)
        before = {name: builder.page(name).html for name in builder.documents}
        builder.update([], {box.root / name: dedent(text) for name, text in UNSAVED.items()})
        pages = {name: ShownPage(spec, builder.page(name)).html for name in builder.documents}
    finally:
        builder.stop()

    assert box.read("notes.txt") == PAGES["notes.txt"]
    box.write(UNSAVED)
    subprocess.run([python, "-m", "sphinx", "-qW", "docs", "build"], cwd=box.root, check=True)
    assert len(pages) == 5
    assert "Green tea" in pages["index"] and "Green tea" not in before["index"]
    for name, page in pages.items():
        assert STALE_CHECKSUM.sub("", page) == STALE_CHECKSUM.sub("", box.read(f"build/{name}.html"))

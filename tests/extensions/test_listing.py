"""The toctrees that autosummary, MyST and other extensions make, as `not-in-toctree` depends on them."""

import json

import pytest

TITLE = "Tea\n===\n"
TABLE = ".. autosummary::\n   :toctree: api\n\n   {}\n"


def unlisted(box):
    found = box.cli("check", "--format", "json", "docs").json
    return {row["path"].removeprefix("docs/") for row in found if row["code"] == "not-in-toctree"}


@pytest.mark.parametrize(
    "settings", ["", "autosummary_generate = False", "autosummary_generate_overwrite = False"]
)
def test_a_table_lists_the_pages_of_its_entries(box, settings):
    box.conf(settings)
    box.write({"docs/index.rst": f".. currentmodule:: kitchen\n\n{TABLE.format('brew')}"})
    box.write({"docs/api/kitchen.brew.rst": TITLE, "docs/api/kitchen.Kettle.rst": TITLE})
    assert unlisted(box) == {"api/kitchen.Kettle.rst"}


def test_a_table_in_a_docstring_lists_them_too(box):
    box.write({"oven.py": f'"""\n{TABLE.format("bake")}"""\ndef bake(): ...\n'})
    box.write(
        {"docs/index.rst": ".. automodule:: oven\n", "docs/api/oven.bake.rst": TITLE, "docs/x.rst": TITLE}
    )
    assert unlisted(box) == {"x.rst"}


@pytest.mark.sphinx
def test_myst_lists_and_includes_pages(box):
    box.conf("extensions.append('myst_parser')")
    index = """
        # Home

        ```{toctree}
        ---
        maxdepth: 1
        glob:
        ---
        one
        Second: a page <two.rst>
        more/*
        ```

        :::{include} part.md
        :::

        ```{include} part.md
        ```
    """
    pages = dict.fromkeys(("docs/one.rst", "docs/two.rst", "docs/more/three.rst", "docs/four.rst"), TITLE)
    box.write({"docs/index.md": index, "docs/part.md": "```{toctree}\n:hidden:\nfour\n```\n", **pages})
    box.write({"docs/lost.rst": TITLE})
    assert unlisted(box) == {"lost.rst"}
    assert [line.partition(":")[0] for line in box.sphinx() if "in any toctree" in line] == ["docs/lost.rst"]


def test_nbsphinx_lists_pages_in_galleries_and_marked_cells(box):
    box.conf("extensions.append('nbsphinx')")
    box.write({f"{box.site}/nbsphinx.py": "def setup(app):\n    app.add_directive('nbgallery', object)\n"})
    box.write({"docs/index.rst": ".. nbgallery::\n   :name: all\n\n   one\n", "docs/one.rst": TITLE})
    box.write({"docs/two.rst": TITLE})
    assert unlisted(box) == {"two.rst"}
    cell = {"cell_type": "markdown", "metadata": {"nbsphinx-toctree": {}}, "source": ["[Two](two.rst)"]}
    box.write({"docs/book.ipynb": json.dumps({"cells": [cell]})})
    assert unlisted(box) == set()


def test_an_external_table_of_contents_may_list_any_page(box):
    box.conf("extensions.append('sphinx_external_toc')")
    box.write({"docs/index.rst": TITLE, "docs/one.rst": TITLE})
    assert unlisted(box) == set()

"""The pages that autosummary wants, and the templates that it fills in."""

import pytest

TABLE = """
    .. autosummary::
       :toctree: api

       {}
"""


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("settings", "above", "entry", "cause"),
    [
        ("", "", "kitchen.brew", ""),
        ("autosummary_generate = False", "", "kitchen.brew", "autosummary_generate"),
        ("autosummary_generate = False", "", "kitchen.Kettle", ""),
        ("autosummary_generate = ['api/kitchen.Kettle']", "", "kitchen.brew", "autosummary_generate"),
        ("", ".. currentmodule:: kitchen", "brew", ""),
        ("", ".. py:currentmodule:: kitchen", "brew", "full name"),
    ],
)
def test_an_entry_needs_a_page(box, settings, above, entry, cause):
    box.conf(settings)
    box.write({"docs/api/kitchen.Kettle.rst": ":orphan:\n\nKettle\n======\n"})
    marks = f"\n       {'^' * len(entry)} missing-stub" if cause else ""
    found = box.check(f"\n    {above}\n{TABLE.format(entry + marks)}")
    assert all(cause in finding.message for finding in found)
    assert any("stub file not found" in line for line in box.sphinx()) == bool(cause)


@pytest.mark.sphinx
def test_sphinx_generates_no_page_for_an_included_file(box):
    box.write({"docs/table.inc": TABLE.format("kitchen.brew"), "docs/index.rst": ".. include:: table.inc\n"})
    [row] = box.cli("check", "--format", "json", "docs").json
    assert (row["path"], row["code"]) == ("docs/table.inc", "missing-stub")
    assert "stub file not found" in box.sphinx()[0]


def test_a_page_that_a_makefile_generates_is_not_missing(box):
    box.conf("autosummary_generate = False")
    box.write({"docs/Makefile": "stubs:\n\tsphinx-autogen -o api *.rst\n"})
    box.check(TABLE.format("kitchen.brew"))


@pytest.mark.parametrize(
    "name", ["whole.rst", "short", "autosummary/short.rst", "class", "!autosummary/base.rst"]
)
def test_a_template_is_found_as_sphinx_finds_it(box, name):
    box.conf("templates_path = ['_templates']")
    box.write({"docs/_templates/whole.rst": "", "docs/_templates/autosummary/short.rst": ""})
    box.check(f".. autosummary::\n   :toctree:\n   :template: {name}\n\n   kitchen.Kettle\n")


@pytest.mark.parametrize(
    ("name", "meant"), [("hole.rst", "whole.rst"), ("short.rst", "autosummary/short.rst")]
)
def test_a_missing_template_gets_the_name_that_was_meant(box, name, meant):
    box.conf("templates_path = ['_templates']")
    box.write({"docs/_templates/whole.rst": "", "docs/_templates/autosummary/short.rst": ""})
    marks = f"{' ' * 14}{'^' * len(name)} missing-template"
    assert f":template: {meant}\n" in box.fix(
        f".. autosummary::\n   :toctree:\n   :template: {name}\n{marks}\n"
    )


def test_a_template_may_be_in_a_folder_that_we_cannot_see(box):
    box.conf("templates_path = ['_templates', load()]")
    box.check(".. autosummary::\n   :toctree:\n   :template: accessor.rst\n\n   kitchen.Kettle\n")


@pytest.mark.sphinx
def test_one_of_sphinxs_own_templates_makes_a_duplicate(box):
    box.check(
        """
        .. autosummary::
           :toctree: api
           :template: autosummary/class.rst

           kitchen.Kettle
           ^^^^^^^^^^^^^^ duplicate-target

        .. autoclass:: kitchen.Kettle
                       ^^^^^^^^^^^^^^ duplicate-target
        """
    )
    assert "duplicate object description of kitchen.Kettle" in box.sphinx()[0]


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("body", "is_twice"),
    [
        ("   .. automethod:: boil\n", True),
        ("   .. automethod:: __init__\n", False),
        ("   .. autosummary::\n      :toctree:\n\n      ~Kettle.boil\n", True),
    ],
)
def test_a_template_describes_a_member_twice(box, body, is_twice):
    box.conf("templates_path = ['_templates']")
    head = "Title\n=====\n\n.. currentmodule:: {{ module }}\n\n.. autoclass:: {{ objname }}\n   :members:\n\n"
    box.write({"docs/_templates/autosummary/class.rst": head + body})
    page = TABLE.format("kitchen.Kettle" + "\n       ^^^^^^^^^^^^^^ duplicate-target" * is_twice)
    box.check(page)
    assert any("duplicate object description" in line for line in box.sphinx()) == is_twice

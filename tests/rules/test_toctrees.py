"""Pages that no toctree lists, entries that lead in a circle or to no title, and the standard roles."""

import pytest

HOME = "Home\n====\n\n.. toctree::\n   :glob:\n\n   guide\n   how/*\n\n.. include:: part.rst\n"
PAGES = {
    "docs/index.rst": HOME,
    "docs/guide.rst": "Guide\n=====\n",
    "docs/how/boil.rst": "Boil\n====\n",
    "docs/part.rst": "Text.\n",
    "docs/alone.rst": ".. A comment.\n\n:orphan:\n\nAlone\n=====\n",
}
LOST = """
    Lost
    ^^^^ not-in-toctree
    ====
"""


def reported(box):
    return {(row["path"], row["code"]) for row in box.cli("check", "--format", "json").json}


@pytest.mark.sphinx
def test_a_page_in_no_toctree_is_one_that_sphinx_names(box):
    box.write(PAGES | {"docs/how/deep/pour.rst": "Pour\n====\n", "docs/late.rst": "Late\n====\n\n:orphan:\n"})
    expected = {(line.partition(":")[0], "not-in-toctree") for line in box.sphinx()}
    assert len(expected) == 2
    assert reported(box) == expected


def test_the_fix_moves_a_late_mark(box):
    box.write(PAGES)
    assert box.fix(LOST + "\n    :orphan:\n", "docs/lost.rst") == ":orphan:\n\nLost\n====\n\n\n"


@pytest.mark.parametrize(
    "settings",
    [
        "suppress_warnings = ['toc.not_included']",
        "extensions.append('absent')",
        "root_doc = 'contents'",
        "from sphinx import addnodes\ndef setup(app):\n    app.connect('doctree-read', addnodes.toctree)",
    ],
)
def test_quiet_where_something_else_may_list_the_page(box, settings):
    box.write(PAGES)
    box.conf(settings)
    box.check("Lost\n====\n", "docs/lost.rst")


def test_only_the_entry_that_leads_back_up_is_circular(box):
    box.write(PAGES)
    [found] = box.check(
        """
        Guide
        =====

        .. toctree::

           how/boil
           index
           ^^^^^ circular-toctree
        """,
        "docs/guide.rst",
    )
    assert "guide -> index -> guide" in found.message
    assert reported(box) == {("docs/guide.rst", "circular-toctree")}


@pytest.mark.sphinx
def test_an_entry_without_a_title(box):
    texts = {
        "plain": "# Plain\n",
        "api": ".. autofunction:: kitchen.brew\n",
        "short": "A\n=\n",
        "shy": "Text.",
    }
    box.write({f"docs/{name}.rst": text for name, text in texts.items()})
    box.check("""
        Home
        ====

        .. toctree::

           Own words <plain>
                      ^^^^^ missing-title
           api
           short

        .. toctree::
           :hidden:

           shy
    """)
    assert ["'plain'" in line for line in box.sphinx()] == [True]


@pytest.mark.sphinx
def test_options_equations_and_numbers(box):
    box.write({"docs/pot.png": ""})
    found = box.check("""
        .. program:: brew tea

        .. option:: -s, --strong[=LEVEL]

        .. math:: a = b
           :label: steam

        .. _pot:

        .. figure:: pot.png

           A pot.

        :option:`--strong=2` :option:`--stong` :eq:`steam` :eq:`stem` :numref:`pot`
                                      ^^^^^^^ unresolved-reference
                                                                ^^^^ unresolved-reference
                                                                               ^^^ unresolved-reference

        .. program:: None

        :option:`brew tea -s` :option:`-s`
                                       ^^ unresolved-reference
    """)
    assert [d.suggestions[:1] for d in found] == [("--strong",), ("steam",), (), ("brew-tea -s",)]
    assert len(box.sphinx()) == len(found)

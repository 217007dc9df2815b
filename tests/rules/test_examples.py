"""Names in examples: the advice, hover, definition, references and rename, and deprecated objects."""

import pytest
from lsprotocol import types

from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition, references
from doc_lsp.rules.hints import find_hints
from tests.myst.project import notebook
from tests.support.changes import renamed
from tests.support.editor import open_editor
from tests.support.sandbox import ALLOW_UNLISTED, KITCHEN, PAGE, dedent

OLD = KITCHEN + '\n\nfrom typing_extensions import deprecated\n@deprecated("Use brew.")\ndef stew(): ...\n'


def test_imports_and_chains(box):
    found = box.check("""
        >>> from kitchen import Kettel, brew
                                ^^^^^^ unresolved-example
        >>> import kitchen as k, os
        >>> "é", k.Kettle.boill(os.nothing)
                          ^^^^^ unresolved-example
        kitchen.output
        >>> Kettel.boil, k.LITRES.anything, k.Kettle().anything

        .. code-block:: python

           import kitchen.oven
                          ^^^^ unresolved-example
           from kitchen.hob import Ring
                        ^^^ unresolved-example
           from kitchen import (
               Appliance,
               brw,
               ^^^ unresolved-example
           )

        Later::

           if True:
               Appliance.switch_onn()
                         ^^^^^^^^^^ unresolved-example
    """)
    assert found[0].message == "Module 'kitchen' has no member 'Kettel'. Did you mean 'Kettle'?"
    assert (found[0].suggestions, found[0].severity) == (("Kettle",), "information")
    assert box.cli("check").status == 0


@pytest.mark.parametrize(
    "code",
    [
        "kitchen.gone(",
        "kitchen = make()\nkitchen.gone()",
        "def cook(kitchen):\n    kitchen.gone()",
        "import other as kitchen\nkitchen.gone()",
        "import kitchen\nkitchen.gone = 1\nkitchen.gone.real",
        "try:\n    from kitchen import gone\nexcept ImportError:\n    pass",
        "import kitchen\nif hasattr(kitchen, 'gone'):\n    kitchen.gone()",
        ">>> kitchen.gone\nTraceback (most recent call last):\nAttributeError: gone",
        "from kitchen.plugin import MyPlugin",
        "kitchen.toml",
        "from .kitchen import gone",
        "import kitchen\nkitchen.Kettle.litres, kitchen.__version__ if 0 else 0 +",
    ],
)
def test_what_is_left_alone(box, code):
    assert box.check("Like so::\n\n" + "".join(f"   {line}\n" for line in code.split("\n"))) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/changelog.rst", "%s"),
        ("docs/release/1.0.rst", "%s"),
        ("docs/proposals/oven.rst", "%s"),
        (PAGE, "Upgrading from 1.0\n==================\n\n%s"),
        (PAGE, ".. deprecated:: 2.0\n\n   %s"),
        (PAGE, ".. code-block:: text\n\n   %s"),
        (PAGE, ".. doc-lsp: ignore[unresolved-example]\n\n%s"),
    ],
)
def test_where_old_names_are_right(box, name, text):
    box.conf(ALLOW_UNLISTED)
    assert box.check(text % ">>> kitchen.gone()\n", name) == []


def test_markdown_and_code_cells(box):
    box.conf(f"extensions.append('myst_nb')\n{ALLOW_UNLISTED}")
    page = """
        ---
        file_format: mystnb
        ---
        ```python
        import kitchen as k
        ```
        ```{code-cell} ipython3
        %matplotlib inline
        k.brw()
          ^^^ unresolved-example
        ```
    """
    box.check(page, "docs/index.md")
    book = notebook("# Book", ">>> 1").replace(">>> 1", "!ls\\nfrom kitchen import brw")
    box.write({"docs/book.ipynb": book.encode()})
    (row,) = box.cli("check", "docs/book.ipynb", "--format", "json").json
    assert (row["cell"], book.split("\n")[row["line"] - 1][row["column"] - 1 :][:3]) == (2, "brw")


def test_a_docstring_that_is_shown(box):
    tea = 'def steep():\n    """Steep.\n\n    >>> from kitchen import brw\n    """\n'
    box.write({PAGE: ".. autofunction:: kitchen.tea.steep\n", "kitchen/tea.py": tea})
    (row,) = box.cli("check", "--format", "json").json
    assert (row["path"], row["line"], row["column"], row["suggestions"]) == (
        "kitchen/tea.py",
        4,
        29,
        ["brew"],
    )


def test_hover_definition_and_references(box):
    workspace, page, cursor = box.open("""
        .. automethod:: kitchen.Kettle.boil

        >>> from kitchen import Kettle as K
        >>> K.bo$0il
    """)
    assert "Heat the water." in hover(page, cursor).text
    assert "Boils water." in hover(page, cursor._replace(column=4)).text
    assert definition(page, cursor).path == box.root / "kitchen/__init__.py"
    assert [each.location.span.start.line for each in references(workspace, page, cursor)] == [0, 3]


def test_rename_covers_examples_but_not_changelogs_or_variables(box):
    example = ">>> from kitchen import {0}\n>>> {0}().boil(), 'Kettle'\n"
    tea = 'def steep():\n    """Steep.\n\n    >>> kitchen.{0}()\n    """\n'
    own = ">>> from kitchen import Kettle\n>>> Kettle = 1\n"
    pages = {PAGE: ".. autoclass:: kitchen.{0}\n\n" + example, "kitchen/tea.py": tea}
    box.write({name: text.format("Kettle") for name, text in pages.items()})
    box.write({"docs/changes.rst": example.format("Kettle"), "docs/own.rst": own})
    renamed(box, PAGE, ">>> Ket$0tle()", "Urn")
    assert {name: box.read(name) for name in pages} == {
        name: text.format("Urn") for name, text in pages.items()
    }
    assert (box.read("docs/changes.rst"), box.read("docs/own.rst")) == (example.format("Kettle"), own)


RECOMMENDS = dedent("""
    .. autofunction:: kitchen.stew

    Use :func:`kitchen.stew`.

    :func:`kitchen.stew` is deprecated.

    >>> kitchen.stew()
""")


def test_only_a_recommendation_of_a_deprecated_object_is_marked(box):
    box.write({"kitchen/__init__.py": OLD})
    workspace, page, _ = box.open(RECOMMENDS)
    hints = [(hint.span.start.line, hint.message) for hint in find_hints(workspace, page.path)]
    assert hints == [(row, "'stew' is deprecated. Use brew.") for row in (2, 6)]
    assert box.cli("check", "--format", "json").json == []


@pytest.mark.process
async def test_the_editor_strikes_it_through(box):
    box.write({"kitchen/__init__.py": OLD})
    async with open_editor(box) as editor:
        editor.show(RECOMMENDS)
        found = await editor.findings([("stew", "deprecated-name")] * 2)
        assert (list(found[0].tags), found[0].severity) == ([types.DiagnosticTag.Deprecated], 4)

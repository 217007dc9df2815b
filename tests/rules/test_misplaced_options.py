"""Options that Sphinx does not read as options, and the fix that moves them."""

import pytest

from doc_lsp.edits.guard import guard_edits
from doc_lsp.rules.checker import check_file
from doc_lsp.text import apply_edits
from tests.support.sandbox import PAGE

TABLE = ".. autosummary::\n   :nosignatures:\n\n   kitchen.brew\n"
TOCTREE = ".. toctree::\n   :maxdepth: 2\n   :hidden:\n\n   guide\n"
CLASS = ".. autoclass:: kitchen.Kettle\n   :members: boil,\n      pour\n"
REPAIRS = [
    (".. autosummary::\n    :nosignatures:\n\n   kitchen.brew\n", TABLE),
    (".. autosummary::\n\t:nosignatures:\n\n   kitchen.brew\n", TABLE),
    (".. autosummary::\n\n   :nosignatures:\n   kitchen.brew\n", TABLE),
    (".. autosummary::\n\n   :nosignatures:\n\n   kitchen.brew\n", TABLE),
    (".. autosummary::\n\n   kitchen.brew\n\n   :nosignatures:\n", TABLE),
    (".. autosummary::\n:nosignatures:\n\n   kitchen.brew\n", TABLE),
    (".. toctree::\n    :maxdepth: 2\n    :hidden:\n\n   guide\n", TOCTREE),
    (".. toctree::\n    :maxdepth: 2\n   :hidden:\n\n   guide\n", TOCTREE),
    (".. toctree::\n:maxdepth: 2\n:hidden:\n\n   guide\n", TOCTREE),
    (".. toctree::\n   :maxdepth: 2\n    :hidden:\n\n   guide\n", TOCTREE),
    (".. toctree::\n   :maxdepth: 2\n\n   guide\n   :hidden:\n", TOCTREE),
    (".. toctree::\n   :maxdepth: 2\n   :hidden:\n\n    guide\n", TOCTREE),
    (".. autoclass:: kitchen.Kettle\n\n   :members: boil,\n      pour\n", CLASS),
    (".. autoclass:: kitchen.Kettle\n    :members: boil,\n       pour\n\n   Hot.\n", CLASS + "\n   Hot.\n"),
    (".. code-block:: c\n    :linenos:\n\n   x;\n", ".. code-block:: c\n   :linenos:\n\n   x;\n"),
    ("- .. note::\n      :class: big\n\n     Hot.\n", "- .. note::\n     :class: big\n\n     Hot.\n"),
    (".. contents::\n\n   :local:\n\nHot.\n", ".. contents::\n   :local:\n\nHot.\n"),
    (".. hlist::\n\n  :columns: 2\n\n  * a\n", ".. hlist::\n  :columns: 2\n\n  * a\n"),
]
SOUND = [
    ".. py:data:: size\n\n   :type: int\n",
    ".. code-block:: rst\n\n   :linenos:\n",
    ".. note::\n\n   :name: Ada\n",
    ".. note::\n   .. code-block:: c\n      :name: sample\n\n      x;\n",
    ".. note::\n   Fields\n      :name: Ada\n",
    ".. note::\n   :class:`kitchen.Kettle` is hot.\n",
    ".. automodule:: kitchen\n\n   :platform: Unix\n",
    ".. toctree::\n   :hidden:\n\n     A guide <guide>\n",
    ".. autosummary::\n   :nosignatures:\n\n     kitchen.brew\n",
]


@pytest.fixture(autouse=True)
def guide(box):
    box.write({"docs/guide.rst": "Guide\n=====\n"})


def fixed(box, text, name=PAGE):
    workspace, page, _ = box.open(text, name)
    found = (
        d for d in check_file(workspace, page.path) if d.code in ("malformed-directive", "ignored-entry")
    )
    [fix] = {fix for diagnostic in found for fix in diagnostic.all_fixes}
    return apply_edits(text, guard_edits(page, fix.edits))


@pytest.mark.parametrize(("before", "after"), REPAIRS)
def test_one_fix_repairs_the_directive(box, before, after):
    assert fixed(box, before) == after
    box.check(after)


def test_in_a_docstring(box):
    code = 'def stew():\n    """Stew.\n\n    .. autosummary::\n{}:nosignatures:\n\n       kitchen.brew"""\n'
    assert fixed(box, code.format(" " * 8), "kitchen/tea.py") == code.format(" " * 7)


@pytest.mark.parametrize("text", SOUND)
def test_a_field_that_may_be_content_is_let_be(box, text):
    box.check(text)


@pytest.mark.sphinx
def test_sphinx_takes_the_repaired_and_the_sound(box):
    pages = dict.fromkeys([*(after for _, after in REPAIRS), *SOUND])
    box.write({f"docs/p{n}.rst": f":orphan:\n\n{text}" for n, text in enumerate(pages)} | {PAGE: TOCTREE})
    assert [line for line in box.sphinx() if "duplicate object" not in line] == []

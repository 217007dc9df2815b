"""Moving a Python file, and renaming a module from a page. Sphinx builds the result."""

import pytest

from doc_lsp.edits.change import EditError
from tests.support.changes import moved, renamed
from tests.support.sandbox import PAGE, dedent

TEXT = dedent("""
    Title
    =====

    .. automodule:: kitchen.{0}

    .. autofunction:: steep

    .. currentmodule:: kitchen

    .. autosummary::
       :toctree: generated

       {0}.Pot

    See :mod:`kitchen.{0}`, :func:`~kitchen.{0}.steep`, :func:`{0}.steep`, :doc:`generated/kitchen.{0}.Pot`
    and a cup of tea.

    >>> from kitchen.{0} import steep

    .. literalinclude:: ../kitchen/{1}.py
""")


@pytest.fixture
def box(box):
    tea = '"""See :class:`kitchen.tea.Pot`."""\ndef steep(): ...\nclass Pot: ...\n'
    box.write({"kitchen/tea.py": tea, "kitchen/hot/__init__.py": "", PAGE: TEXT.format("tea", "tea")})
    return box


@pytest.mark.sphinx
@pytest.mark.parametrize("new", ["infusion", "hot/tea"])
def test_a_moved_file_keeps_its_links_and_generated_pages(box, new):
    box.sphinx()
    moved(box, "kitchen/tea.py", f"kitchen/{new}.py")
    assert box.read() == TEXT.format(new.replace("/", "."), new)
    assert box.sphinx("-nW") == []


def test_a_moved_package(box):
    box.write({"kitchen/hot/oven.py": "def bake(): ...\n", PAGE: ".. autofunction:: kitchen.hot.oven.bake\n"})
    moved(box, "kitchen/hot", "kitchen/warm")
    assert box.read() == ".. autofunction:: kitchen.warm.oven.bake\n"


@pytest.mark.parametrize("new", ["kitchen/tea.txt", "kitchen/old-tea.py"])
def test_a_file_that_ceases_to_be_a_module_changes_no_name(box, new):
    moved(box, "kitchen/tea.py", new)
    assert ".. automodule:: kitchen.tea\n" in box.read()


def test_a_function_that_is_named_like_its_module_keeps_its_name(box):
    page = ".. autofunction:: kitchen.fry\n\n.. autofunction:: kitchen.{}.flip\n"
    box.write(
        {
            "kitchen/__init__.py": "from .fry import fry\n",
            "kitchen/fry.py": "def fry(): ...\ndef flip(): ...\n",
        }
    )
    box.write({PAGE: page.format("fry")})
    moved(box, "kitchen/fry.py", "kitchen/pan.py")
    assert box.read() == page.format("pan")


def test_a_module_is_renamed_from_a_page(box):
    box.write({"kitchen/tea.pyi": "", "kitchen/menu.py": "from . import tea\n"})
    change = renamed(box, PAGE, ":mod:`kitchen.t$0ea`", "infusion")
    assert box.read() == TEXT.format("infusion", "infusion")
    assert sorted(path.name for path in box.root.glob("kitchen/*.py*"))[1:3] == [
        "infusion.py",
        "infusion.pyi",
    ]
    assert change.notes == ["Python code imports 'tea', which is for your Python language server to mend."]


def test_a_module_cannot_take_the_name_of_another(box):
    with pytest.raises(EditError, match="already a module 'hot'"):
        renamed(box, PAGE, ":mod:`kitchen.t$0ea`", "hot")

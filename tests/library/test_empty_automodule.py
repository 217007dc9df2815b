"""An `automodule` that shows less than its author means it to."""

import pytest

REEXPORTS = {
    "mill/__init__.py": "from ._core import grind",
    "mill/_core.py": 'def grind():\n    """Grind."""',
}
MILL = ".. automodule:: mill\n   :members:\n"


@pytest.mark.sphinx
@pytest.mark.parametrize("listed", ["[stir]", "('stir')", "{'stir'}"])
def test_an_all_that_is_no_list_of_strings(box, listed):
    box.write({"lib.py": f"def stir(): ...\n__all__ = {listed}"})
    box.check(".. automodule:: lib\n                ^^^ empty-automodule")
    assert "invalid __all__" in box.sphinx()[0]


@pytest.mark.sphinx
def test_a_name_in_all_that_the_module_lacks_is_a_note(box):
    box.write({"lib/__init__.py": "size: int\n__all__ = ['size', 'part', 'gone']", "lib/part.py": ""})
    box.check(".. automodule:: lib")
    (found,) = box.check(".. automodule:: lib\n                ^^^ empty-automodule\n   :members:")
    assert (found.severity, box.sphinx()) == ("information", [])
    assert "lacks 'gone', which" in found.message


@pytest.mark.sphinx
def test_a_module_that_only_imports_its_members_shows_them_once_fixed(box):
    box.write(REEXPORTS | {"docs/other.rst": ":orphan:\n\n:func:`mill.grind`"})
    fixed = box.fix(MILL.replace("mill\n", "mill\n                ^^^^ empty-automodule\n"))
    assert "target not found" in box.sphinx("-n")[0]
    box.check(fixed)
    assert box.sphinx("-n") == []


@pytest.mark.parametrize(
    "files",
    [
        {"docs/core.rst": ".. automodule:: mill._core\n   :members:"},
        {"docs/core.rst": ".. autofunction:: mill.grind"},
        {"mill/__init__.py": "from ._core import grind\ngrind.__module__ = __name__"},
        {"mill/__init__.py": "from ._core import grind\nfrom tools import adopt\nadopt(__name__)"},
        {"mill/__init__.py": "from ._core import grind\nSIZE = 1  #: How large."},
        {"mill/__init__.py": "from kitchen import brew"},
        {"mill/__init__.py": ""},
    ],
)
def test_an_automodule_is_not_empty_by_mistake(box, files):
    box.write(REEXPORTS | files)
    box.check(MILL)

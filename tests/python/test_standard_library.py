"""The standard library is that of the project's Python, whichever Python runs us."""

import sys

import pytest

TYPING = '''
    __all__ = [
        'Any',
        'Novel',
    ]
    class Any: ...
    class Novel:
        """Only this Python has it."""
'''


def use_python(box, version):
    library = f"python/lib/python{version}"
    box.write({".venv/pyvenv.cfg": f"home = {box.root / 'python/bin'}\nversion = {version}.0"})
    box.write({f"{library}/os.py": "", f"{library}/typing.py": TYPING})


@pytest.fixture
def other(box):
    use_python(box, "3.14" if sys.version_info[:2] == (3, 15) else "3.15")
    return box


def test_a_module_with_source_is_read_in_the_python_of_the_project(other):
    other.check(
        """
        .. autoclass:: typing.Any
        .. autoclass:: typing.Novel
        .. autoclass:: typing.Nuvel
                              ^^^^^ unresolved-name
        .. autoclass:: typing.Protocol
                              ^^^^^^^^ unresolved-name
        """
    )


def test_submodules_and_modules_that_the_project_seems_to_hide_stay_whole(other):
    library = next((other.root / "python/lib").iterdir()).relative_to(other.root)
    other.write({"types.py": "", f"{library}/importlib/__init__.py": ""})
    other.write({"pantry.py": "import importlib, types\ntools, Bag = importlib.util, types.SimpleNamespace"})
    other.check(".. autoclass:: types.SimpleNamespace\n.. autofunction:: pantry.tools.find_spec")


def test_typing_extensions_supplies_what_that_python_lacks(other):
    other.write({"typing_extensions.py": "class Protocol: ..."})
    other.write({"pantry.py": "from typing_extensions import Protocol"})
    other.check(".. autoclass:: pantry.Protocol")


def test_what_a_compiled_module_gained_is_not_called_absent(other):
    other.write(
        {"pantry.py": "import array\nfrom collections.abc import Buffer\nclass Row(array.array): ..."}
    )
    other.check(
        """
        .. autosummary::

           array.array.clear
           pantry.Row.clear
           itertools.batched
           builtins.PythonFinalizationError
           collections.abc.Buffer
           pantry.Row.claer
                      ^^^^^ unresolved-name
        """
    )


@pytest.mark.parametrize(("version", "dead"), [("3.12", 2), ("3.13", 1)])
def test_sphinx_forgives_the_types_of_its_own_python(box, version, dead):
    use_python(box, version)
    box.conf("nitpicky = True")
    box.write({"docs/index.rst": ":exc:`PythonFinalizationError` :class:`Novel` :class:`Nuvel`"})
    assert len(box.cli("check", "--format", "json").json) == dead

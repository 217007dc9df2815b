"""A `__getattr__` that serves a few names hides no others, and one that may serve any is believed."""

import re

import pytest

from tests.support.sandbox import PAGE, dedent

START = "import importlib, sys, warnings\nimport kitchen\n\ndef new(): ...\n"
HELPERS = """
import importlib, sys

def moved(module, table, name):
    if name not in table:
        raise AttributeError(name)
    return getattr(importlib.import_module(table[name]), "brew")

def hook(module):
    def answer(name):
        if f"{module}:{name}" in {"factory:old": 1}:
            return len
        names = sys.modules[module].__dict__
        if name in names:
            return names[name]
        raise AttributeError(name)
    return answer

def refuse(name):
    raise AttributeError(name)

def fill(table):
    table["old"] = len

def load(names):
    names.update(old=len)
"""
# Each serves `old`, and no other name.
CLOSED = {
    "comparison": """
        def __getattr__(name):
            if name == "old":
                warnings.warn("gone", DeprecationWarning)
                return new
            raise AttributeError(name)
        """,
    "matching": """
        def __getattr__(name):
            match name:
                case "old" | "older":
                    return new
                case str() if name.startswith("_x"):
                    return len(name)
                case _:
                    raise AttributeError(name)
        """,
    "table": """
        MOVED = {"old": "kitchen"}
        def __getattr__(name):
            try:
                home = MOVED[name]
            except KeyError:
                raise AttributeError(name) from None
            return eval("new", globals(), {"home": home})
        """,
    "helper": """
        import helpers
        MOVED = {"old": "kitchen"}
        def __getattr__(name):
            return helpers.moved(__name__, MOVED, name)
        """,
    "factory": "import helpers\n__getattr__ = helpers.hook(__name__)",
    "refusal": """
        import helpers
        def __getattr__(name):
            if name == "old":
                return new
            helpers.refuse(name)
        """,
    "prefixed": """
        _deprecated_old = new
        def __getattr__(name):
            if (value := globals().get(f"_deprecated_{name}")) is None:
                raise AttributeError(name)
            return value
        """,
    "repeated": """
        def __getattr__(name):
            if name in ["old"]:
                return new
            try:
                return globals()[name]
            except KeyError:
                raise AttributeError(name)
        """,
    "forwarded": """
        import prefixed
        def __getattr__(name):
            absent = object()
            value = getattr(prefixed, name, absent)
            if value is absent:
                raise AttributeError(name)
            return value
        """,
    "probed": """
        import comparison
        def __getattr__(name):
            if hasattr(comparison, name):
                return eval("new")
            raise AttributeError(name)
        """,
    "cached": """
        def __getattr__(name):
            if name in {"old"}:
                globals()[name] = new
            if name in globals():
                return globals()[name]
            raise AttributeError(name)
        """,
}
# Each serves `old` in a way that could serve others.
OPEN = {
    "filled": """
        import helpers
        TABLE = {}
        def __getattr__(name):
            helpers.fill(TABLE)
            if name in TABLE:
                return TABLE[name]
            raise AttributeError(name)
        """,
    "loaded": """
        import helpers
        def __getattr__(name):
            helpers.load(globals())
            if name in globals():
                return globals()[name]
            raise AttributeError(name)
        """,
    "assigned": """
        def __getattr__(name):
            setattr(sys.modules[__name__], "dlo"[::-1], new)
            if name in globals():
                return globals()[name]
            raise AttributeError(name)
        """,
}
METACLASSES = """
old = len

class Moved(type):
    def __getattr__(cls, name):
        if name == "old":
            return len
        return type.__getattribute__(cls, name)

class Shared(type):
    def __getattr__(cls, name):
        if name in globals():
            return globals()[name]
        raise AttributeError(name)

class Pot(metaclass=Moved): ...
class Pan(metaclass=Shared): ...
"""


@pytest.mark.sphinx
def test_only_the_names_that_sphinx_misses_are_reported(box):
    box.write({f"{name}.py": START + dedent(source) for name, source in (CLOSED | OPEN).items()})
    closed = [*CLOSED, "meta.Pot", "meta.Pan"]
    names = [f"{owner}.{name}" for owner in (*closed, *OPEN) for name in ("old", "odl")]
    box.write({"helpers.py": HELPERS, "meta.py": METACLASSES})
    box.write({PAGE: ".. autosummary::\n\n" + "".join(f"   {name}\n" for name in names)})
    box.conf("autosummary_generate = False")
    theirs = set(re.findall(r"failed to import ([\w.]+\w)", "\n".join(box.sphinx())))
    ours = {names[found["line"] - 3] for found in box.cli("check", "--format", "json").json}
    assert theirs == {name for name in names if name.endswith("odl")}
    assert ours == {f"{owner}.odl" for owner in closed}

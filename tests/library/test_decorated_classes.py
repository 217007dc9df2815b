"""Code that changes a class hides only the names that it can add."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.sandbox import PAGE

LIBRARY = """
import functools, inspect, typing
import attr, attrs
import kitchen

def wrap_all(cls, members):
    for member in members:
        setattr(cls, member[0], functools.wraps(member[1])(lambda: 1))

def traced(cls):
    wrap_all(cls, inspect.getmembers(cls, inspect.isfunction))
    return cls

def borrowing(cls):
    for name, value in vars(kitchen.Kettle).items():
        if not name.startswith("_"):
            setattr(cls, name, value)
    return cls

def shouting(cls):
    for name in dir(cls):
        setattr(cls, name.upper(), len)
    return cls

def deprecated(reason=""):
    def mark(target):
        if isinstance(target, type):
            return target
        return eval("target")
    return mark(reason) if callable(reason) else mark

@typing.dataclass_transform()
class ModelMeta(type):
    def __new__(meta, name, bases, names):
        names[eval("'_state'")] = {}
        return super().__new__(meta, name, bases, names)

    def __getattr__(cls, name):
        return cls._state[name] if name in cls._state else type.__getattribute__(cls, name)

class Sized(typing.Generic[typing.AnyStr]):
    def __class_getitem__(cls, item):
        return super().__class_getitem__(item)

    def pour(self): ...

@traced
class Traced:
    def pour(self): ...

@borrowing
class Borrower: ...

@shouting
class Shouter:
    def pour(self): ...

@deprecated("old")
class Older:
    def pour(self): ...

class Heir(Older): ...

class Jug(Sized[str]): ...

class Model(metaclass=ModelMeta):
    def pour(self): ...

@typing.final
@attrs.define
class Stacked:
    pour: int

@attr.s(slots=True)
class Classic:
    pour = attr.ib()

class Slotted:
    __slots__ = ["pour"]

    def show(self):
        return print(self.__slots__)

for _name in dir(kitchen):
    globals().setdefault(_name, getattr(kitchen, _name))
"""
CLOSED = "Traced Borrower Older Heir Jug Model Stacked Classic Slotted".split()


@pytest.mark.sphinx
def test_only_the_names_that_sphinx_misses_are_reported(box):
    for name in ("attr", "attrs"):
        (box.root / box.site / name).symlink_to(Path(find_spec(name).origin).parent)
    wrong = [*(f"{cls}.puor" for cls in CLOSED), "bwer"]
    names = [*(f"{cls}.pour" for cls in CLOSED), "brew", "Shouter.POUR", "Model._state", *wrong]
    box.write({"lib.py": LIBRARY, PAGE: ".. autosummary::\n\n" + "".join(f"   lib.{n}\n" for n in names)})
    box.conf("autosummary_generate = False")
    ours = [names[found["line"] - 3] for found in box.cli("check", "--format", "json").json]
    assert ours == re.findall(r"failed to import lib\.([\w.]+\w)", "\n".join(box.sphinx())) == wrong

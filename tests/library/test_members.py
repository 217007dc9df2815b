"""Members that are not plain definitions, held to real Sphinx in each place where a page can name them."""

import re

import pytest

from tests.index.judge import assert_agrees
from tests.support.sandbox import PAGE

pytestmark = pytest.mark.sphinx

STANDARD_BASES = '''
import argparse
import collections
import contextlib
import enum
import functools
import logging
import threading


class Tag(collections.UserString):
    """A label."""

class Shelf(collections.UserDict):
    """A table."""

class Chain(collections.ChainMap):
    """Tables."""

class Closer(contextlib.closing):
    """Closes."""

class Stack(contextlib.ExitStack):
    """Unwinds."""

class Cached(functools.cached_property):
    """Remembers."""

class Colour(enum.Enum):
    """Shades."""
    RED = 1

class Log(logging.Handler):
    """Writes."""

class Worker(threading.Thread):
    """Works."""

class Action(argparse.Action):
    """Acts."""

class Burnt(OSError):
    """Too late."""

Plain = collections.UserList
'''
SLOTS = '''
import dataclasses


class Pot:
    """Holds."""
    __slots__ = ("lid", "size", "_dent", "__seal")

    def __init__(self):
        self.lid = None  #: What covers it.
        self.size = 1

class Pan(Pot):
    """Fries."""

class Wok(Pot):
    """Stirs."""
    __slots__ = "ring"

class Jar:
    """Keeps."""
    __slots__ = {"label": "What it says.", "seal": None}

class Jug(Jar):
    """Pours."""
    __slots__ = ()

class Urn(Jar):
    """Stands."""

class Cup:
    """Serves."""
    __slots__ = ["rim", "handle"]
    rim: int
    """Its edge."""
    handle: str

class Mug(Cup):
    """Serves more."""
    __slots__ = ["print"] + ["tint"]

class Tin:
    """Rusts."""
    __slots__ = "top side".split()

class Tub:
    """Soaks."""
    __slots__ = {"plug", "tap"}

class Vat:
    """Ferments."""
    __slots__ = ("depth", "__dict__", "__weakref__")

@dataclasses.dataclass(slots=True)
class Box:
    """Packs."""
    width: int
    height: int = 1  #: How tall.

@dataclasses.dataclass(slots=False)
class Bag:
    """Carries."""
    strap: int

@dataclasses.dataclass(slots=True)
class Crate(Box):
    """Ships."""
    depth: int = 2
'''
TYPED_DICTS = '''
import typing
from typing import NamedTuple, NotRequired, TypedDict

Order = TypedDict("Order", {"dish": str, "count": NotRequired[int], "side-dish": str})
Loose = typing.TypedDict("Loose", {"note": str}, total=False)
Older = TypedDict("Older", table=int)
Point = NamedTuple("Point", [("x", int), ("y", int)])

class Rush(Order):
    """At once."""
    minutes: int

class Bill(TypedDict):
    """To pay."""
    total: int

class Tip(Bill, total=False):
    """To thank."""
    share: float  #: Of the total.
'''
CASES = {
    "standard bases": (
        STANDARD_BASES,
        """Tag.data Tag.dta Shelf.data Chain.maps Chain.map Closer.thing Stack._exit_callbacks Cached.func
        Cached.attrname Colour._value_ Colour.name Colour.value Log.level Log.filters Log.levl Worker._target
        Action.dest Burnt.errno Plain.data Plain.date""",
    ),
    "slots": (
        SLOTS,
        """Pot.lid Pot.size Pot.sise Pot._dent Pot.__seal Pan.lid Pan.size Wok.ring Wok.r Wok.lid Jar.label
        Jar.seal Jug.label Cup.rim Cup.handle Mug.print Mug.rim Mug.prnt Tin.top Tin.tip Tub.plug Tub.plag
        Vat.depth Vat.dept Box.width Box.height Box.widht Bag.strap Crate.width Crate.depth""",
    ),
    "typed dictionaries": (
        TYPED_DICTS,
        """Order.dish Order.count Order.dsh Order.keys Loose.note Loose.not_ Older.table Older.tble Point.x
        Point.z Rush.dish Rush.minutes Rush.dsh Bill.total Tip.total Tip.share Tip.totl""",
    ),
}
# How a page names a member, and how Sphinx then warns of it.
FORMS = {
    "entry": (".. autosummary::\n\n   lib.{0}.{1}", r"failed to import lib\.(\w+)\.(\w+)"),
    "argument": (".. autoattribute:: lib.{0}.{1}\n   :no-index:", r"failed to import '(\w+)\.(\w+)'"),
    "list": (
        ".. autoclass:: lib.{0}\n   :no-index:\n   :members: {1}",
        r"attribute (?=\w+ is listed.*\b(\w+)'>)(\w+)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_names_are_missing(box, case):
    source, names = CASES[case]
    asked = [(form, *name.split(".")) for form in FORMS for name in names.split()]
    # Each takes the same number of lines, so a finding's line tells which it is about.
    texts = (FORMS[form][0].format(cls, name).split("\n") for form, cls, name in asked)
    page = "".join("\n".join([*lines, *[""] * 5][:5]) + "\n" for lines in texts)
    box.write({"lib.py": source, PAGE: page})
    box.conf("autosummary_generate = False")
    ours = {asked[(found["line"] - 1) // 5] for found in box.cli("check", "--format", "json").json}
    warnings = "\n".join(box.sphinx()).replace("UserList", "Plain")
    theirs = {(form, *found) for form in FORMS for found in re.findall(FORMS[form][1], warnings)}
    assert theirs
    assert ours == theirs, f"false: {sorted(ours - theirs)}, missed: {sorted(theirs - ours)}"


@pytest.mark.parametrize("options", ["", "undoc private", "undoc inherited"])
@pytest.mark.parametrize("case", ["slots", "typed dictionaries"])
def test_the_same_members_are_shown(box, case, options):
    source, names = CASES[case]
    links = "\n".join(f":obj:`lib.{name}`" for name in names.split())
    more = "".join(f"   :{option}-members:\n" for option in options.split())
    box.write({"lib.py": source, PAGE: f"Top\n===\n\n.. automodule:: lib\n   :members:\n{more}"})
    box.write({"docs/links.rst": ":orphan:\n\n" + links.replace("\n", "\n\n")})
    box.conf("nitpicky = True\nhtml_theme = 'basic'\nautodoc_typehints = 'none'")
    assert_agrees(box)


@pytest.mark.parametrize("listed", ["[]", "()", "[]\n__all__ += ['stir']", "[]\n__all__.append('stir')"])
def test_an_empty_all_exports_nothing(box, listed):
    functions = "".join(f'def {name}():\n    """Do it."""\n' for name in ("stir", "whisk"))
    page = """
        Top
        ===

        .. automodule:: lib
           :members:

        .. autofunction:: outer.stir

        .. autofunction:: outer.whisk

        :func:`lib.stir`

        :func:`lib.whisk`
        """
    box.write({"lib.py": f"__all__ = {listed}\n{functions}", "outer.py": "from lib import *", PAGE: page})
    box.conf("nitpicky = True")
    assert_agrees(box)
    names = {"whisk", *(() if "stir" in listed else ("stir",))}
    found = box.cli("check", "--format", "json").json
    assert {f["message"].split("'")[3] for f in found if f["code"] == "unresolved-name"} == names


@pytest.mark.parametrize(("module", "is_missing"), [("test_speed", True), ("speed", False)])
def test_a_build_imports_no_test_module(box, module, is_missing):
    code = "from lib import Pot\nPot.lid = 1\n"
    box.write({"lib.py": "class Pot: ...", "bench/__init__.py": "", f"bench/{module}.py": code})
    box.write({PAGE: ".. autosummary::\n\n   lib.Pot.lid\n"})
    assert ("unresolved-name" in box.cli("check", PAGE).out) is is_missing

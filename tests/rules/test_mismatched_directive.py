"""An auto* directive that does not fit its object."""

import re

import pytest

from tests.support.sandbox import PAGE

LIBRARY = '''
import functools, kitchen

SIZE = 3
NAMES = {"a": 1}
UNSET = None
quick = functools.partial(len)
late = 0
late = len

class Pot:
    depth = 1
    @property
    def hot(self): ...
    @property
    def told(self):
        """told(a, b)"""
    @functools.cached_property
    def weight(self): ...
    @staticmethod
    def make(): ...
    stir = lambda self: None
'''
UNCALLABLE = "function SIZE,function NAMES,function kitchen,method Pot.depth,method Pot.hot,method Pot.weight"
CALLABLE = (
    "function UNSET,function quick,function late,function Pot,method Pot.told,method Pot.make,method Pot.stir"
)


@pytest.mark.sphinx
def test_only_what_cannot_be_called_lacks_a_signature(box):
    asked = [each.split() for each in f"{UNCALLABLE},{CALLABLE},method Pot.hot(a)".split(",")]
    page = "".join(f".. auto{kind}:: lib.{name}\n   :no-index:\n\n" for kind, name in asked)
    box.write({"lib.py": LIBRARY, PAGE: page})
    ours = [asked[found["line"] // 3][1] for found in box.cli("check", "--format", "json").json]
    assert ours == re.findall(r"signature for lib\.([\w.]+)", "\n".join(box.sphinx()))
    assert len(ours) == len(UNCALLABLE.split(","))


def test_the_fix_names_the_right_directive(box):
    fixed = box.fix("""
        .. automethod:: kitchen.Kettle.hot
           ^^^^^^^^^^ malformed-directive
        """)
    assert fixed == ".. autoproperty:: kitchen.Kettle.hot\n"

"""`doc-lsp coverage`: what is public, what is documented, and the reports."""

import pytest

from tests.support.sandbox import PAGE

KILN = {
    "kitchen/__init__.py": 'from ._work import Kiln, fire\n\n__all__ = ["Kiln", "fire"]\n',
    "kitchen/_work.py": """
        class Kiln:
            def heat(self): ...
        def fire(): ...
        def helper(): ...
        """,
    PAGE: ".. autoclass:: kitchen.Kiln\n   :members:\n   :undoc-members:\n",
}


def report(box, *arguments):
    return box.cli("coverage", "--format", "json", *arguments).json


def lacking(box, *arguments):
    return [row["name"] for row in report(box, *arguments)["undocumented"]]


def test_json(box):
    box.write(KILN)
    row = {"name": "kitchen.fire", "kind": "function", "path": "kitchen/_work.py", "line": 3, "column": 5}
    assert report(box) == {"public": 3, "documented": 2, "unknown": 0, "undocumented": [row]}


def test_text(box):
    box.write(KILN)
    assert box.cli("coverage").out == (
        "Module   Public  Documented  Unknown  Coverage\n"
        "kitchen       3           2        0     66.6%\n"
        "Total         3           2        0     66.6%\n\n"
        "Undocumented\nkitchen/_work.py:3:5: function kitchen.fire\n\n"
        "Documented: 2 of 3 public names (66.6%). --fix adds the undocumented ones.\n"
    )


@pytest.mark.parametrize(("limit", "status", "level"), [("66.6", 0, "notice"), ("67%", 1, "error")])
def test_only_fail_under_fails(box, limit, status, level):
    box.write(KILN)
    run = box.cli("coverage", "--format", "github", "--fail-under", limit)
    assert (box.cli("coverage").status, run.status) == (0, status)
    assert run.out.startswith(f"::{level} file=kitchen/_work.py,line=3,col=5,endLine=3,endColumn=9,")


@pytest.mark.parametrize(
    "arguments", [("--fail-under", "101"), ("--fail-under", "nan"), ("--diff", "--format=json")]
)
def test_bad_flags(box, arguments):
    run = box.cli("coverage", *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_without_a_package_it_says_so(box):
    (box.root / "kitchen/__init__.py").unlink()
    run = box.cli("coverage")
    assert run.status == 2
    assert "found no package" in run.err


def test_what_is_public(box):
    box.write(
        {
            PAGE: "Nothing yet.\n",
            f"{box.site}/spice.py": "def salt(): ...\nclass Jar:\n    def shake(self): ...\n",
            "kitchen/__init__.py": """
                import os
                from collections import OrderedDict
                from spice import salt
                from ._hob import *
                from ._oven import bake as roast
                from .tools import whisk
                log = os.getcwd()
                LITRES = 1.7  #: What it holds.
                def _secret(): ...
                def hidden():
                    ":meta private:"
                """,
            "kitchen/_hob.py": '__all__ = ["RINGS", "fry"]\nRINGS = 4\ndef fry(): ...\ndef clean(): ...\n',
            "kitchen/_oven.py": "def bake(): ...\ndef grill(): ...\ndef warm(): ...\n",
            "kitchen/tools.py": "from ._oven import warm, grill as grill\ndef whisk(): ...\nbeat = whisk\n",
            "kitchen/listed.py": """
                from spice import salt
                __all__ = ["salt", "_odd"]
                def _odd(): ...
                def unlisted(): ...
                """,
            **dict.fromkeys(
                (
                    f"kitchen/{name}.py"
                    for name in ("tests/__init__", "test_a", "vendor/__init__", "conftest")
                ),
                "def nothing(): ...\n",
            ),
        }
    )
    names = ["LITRES", "RINGS", "fry", "listed._odd", "roast", "tools.grill", "whisk"]
    assert lacking(box) == [f"kitchen.{name}" for name in names]


def test_an_object_is_documented_under_any_of_its_names(box):
    core = "import functools\n@functools.cache\ndef boil(): ...\nheat = boil\ndef pour(): ...\n"
    page = ".. autofunction:: kitchen._core.boil\n\n.. function:: kitchen.pour()\n"
    box.write({"kitchen/__init__.py": "from ._core import *\n", "kitchen/_core.py": core, PAGE: page})
    assert report(box) == {"public": 2, "documented": 2, "unknown": 0, "undocumented": []}


def test_what_a_function_makes_is_defined_where_it_is_assigned(box):
    factory = "def make():\n    def inner(): ...\n    return inner\n"
    box.write(
        {"kitchen/_make.py": factory, "kitchen/__init__.py": "from . import _make\nfry = _make.make()\n"}
    )
    (row,) = report(box)["undocumented"]
    assert (row["name"], row["path"], row["line"]) == ("kitchen.fry", "kitchen/__init__.py", 2)


def test_members_count_for_documented_classes_and_once(box):
    box.write({PAGE: ".. autoclass:: kitchen.Kettle\n   :members: boil, switch_on\n"})
    members = ["Kettle.hot", "Kettle.litres", "Kettle.pour", "Kettle.switch_off"]
    assert lacking(box) == [f"kitchen.{name}" for name in ("Appliance", *members, "LITRES", "brew")]


def test_a_row_without_a_page_documents_nothing(box):
    page = ".. autosummary::\n\n   kitchen.fire\n\n.. autosummary::\n   :toctree: g\n\n   kitchen.Kiln\n"
    box.write(KILN | {PAGE: page})
    assert lacking(box) == ["kitchen.Kiln.heat", "kitchen.fire"]


def test_what_cannot_be_known_is_unknown_and_explained(box):
    box.write(KILN | {"kitchen/fast.cpython-311-x86_64-linux-gnu.so": b""})
    box.conf("extensions.append('absent_extension')")
    run = box.cli("coverage", "--format", "json", "--fail-under", "100")
    assert (run.status, run.json) == (0, {"public": 3, "documented": 1, "unknown": 2, "undocumented": []})
    assert "1 name not checked: the extension" in run.err
    assert "absent_extension" in run.err
    assert "1 name not checked: extensions may skip members of a class or module. Install" in run.err
    assert "1 module not checked: it is compiled" in run.err


def test_an_extensions_directive_may_describe_it_under_another_name(box):
    box.write(KILN | {PAGE: f"{KILN[PAGE]}\n.. autothing:: kitchen._work.fire\n"})
    assert report(box) == {"public": 3, "documented": 2, "unknown": 1, "undocumented": []}


def test_a_computed_all_leaves_the_rest_unknown(box):
    box.write(
        {"kitchen/__init__.py": "import os\n__all__ = ['a', *os.listdir()]\ndef a(): ...\ndef b(): ...\n"}
    )
    assert (lacking(box), report(box)["unknown"]) == (["kitchen.a"], 1)


@pytest.mark.parametrize(
    ("source", "unknown"), [("Just words.\n", 0), (".. autofunction:: kitchen.fire\n", 1)]
)
def test_a_file_that_conf_writes_can_hold_only_what_the_repository_has(box, source, unknown):
    box.write(KILN | {PAGE: f"{KILN[PAGE]}\n.. include:: made.txt\n", "source.txt": source})
    box.conf("open('made.txt', 'w').write(open('../source.txt').read())")
    assert report(box)["unknown"] == unknown


def test_names_are_left_out_by_their_public_name(box):
    box.write(KILN | {"kitchen/old.py": "from ._work import Kiln as Kiln\ndef bake(): ...\n"})
    box.write({"doc-lsp.toml": 'coverage-ignore = ["kitchen.old", "*.fi?e"]\n'})
    assert report(box) == {"public": 2, "documented": 2, "unknown": 0, "undocumented": []}


def test_a_path_in_the_code_narrows_it(box):
    box.write(KILN | {"kitchen/glaze.py": "def dip(): ...\n"})
    assert lacking(box, "kitchen/glaze.py") == ["kitchen.glaze.dip"]
    assert lacking(box, "docs") == lacking(box, "kitchen") == ["kitchen.fire", "kitchen.glaze.dip"]


def test_a_stored_result_follows_the_code_and_the_pages(box):
    box.write(KILN)
    assert lacking(box) == lacking(box) == ["kitchen.fire"]
    box.write(
        {
            "kitchen/_work.py": box.read("kitchen/_work.py").replace(
                "def heat", "def _cool(self): ...\n    def heat"
            )
        }
    )
    assert report(box)["undocumented"][0]["line"] == 4
    box.write(
        {"kitchen/glaze.py": "def dip(): ...\n", PAGE: f"{KILN[PAGE]}\n.. autofunction:: kitchen.fire\n"}
    )
    assert lacking(box) == ["kitchen.glaze.dip"]

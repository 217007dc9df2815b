"""Member tables that mend themselves, and the actions that fill tables."""

import pytest

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.features.completion.complete import complete
from doc_lsp.text import Span, apply_edits
from tests.support.sandbox import PAGE, dedent

CLASS_PAGE = (
    ".. currentmodule:: kitchen\n\n.. autoclass:: Kettle\n\n   .. rubric:: {}\n\n   .. autosummary::\n{}\n"
)
STALE = "      ^^^^^^^^^^^ stale-table\n"
PANTRY = """
    import dataclasses
    import enum
    import functools

    class Shelf:
        depth: int
        def dust(self): ...

    class Jar(Shelf):
        __slots__ = ("volume", "lid")
        Kind = "glass"
        class Label: ...
        def __init__(self):
            self.opened = False  #: Whether it was.
            self.plain = 0
        @classmethod
        def buy(cls): ...
        @staticmethod
        def Rinse(): ...
        @functools.cached_property
        def weight(self): ...
        async def wait(self): ...

    class Taste(enum.Enum):
        SWEET = 1
        BITTER = 2
        def mix(self): ...

    @dataclasses.dataclass
    class Order:
        item: str
        count: int = 1
        notes: list = dataclasses.field(default_factory=list)
"""


def table(names, mark="", rubric="Methods"):
    return CLASS_PAGE.format(rubric, mark + "".join(f"\n      ~Kettle.{name}" for name in names.split()))


def applied(box, text, title):
    workspace, page, cursor = box.open(text)
    offered = {
        action.fix.title: action.fix
        for action in code_actions(workspace, page, Span(cursor, cursor), set(CodeActionKind))
    }
    return apply_edits(page.own.text, offered[title].edits)


def test_missing_members_go_where_sphinx_puts_them(box):
    assert box.fix(table("__init__ pour switch_off", STALE)) == table(
        "__init__ boil pour switch_off switch_on"
    )


def test_a_table_of_own_members_stays_that_way(box):
    assert box.fix(table("__init__ pour", STALE)) == table("__init__ boil pour")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("__init__ switch_on boil", "__init__ pour switch_off switch_on boil"),
        ("switch_on __init__ pour", "switch_on __init__ boil pour switch_off"),
    ],
)
def test_an_entry_out_of_order_keeps_the_note_and_its_fix_is_not_applied_unseen(box, before, after):
    assert box.fix(table(before, STALE)) == table(after)
    box.write({PAGE: table(before)})
    assert "stale-table" in box.cli("check", "--fix").out
    assert box.read(PAGE) == table(before)


@pytest.mark.parametrize(
    ("names", "is_stale"),
    [("b c d a", True), ("c d e f g h b a", True), ("b c a", False), ("c d e f b a", False)],
)
def test_a_quarter_of_the_entries_may_be_out_of_order(box, names, is_stale):
    methods = "".join(f"    def {name}(self): ...\n" for name in "abcdefghi")
    box.write({"kitchen/__init__.py": f"class Kettle:\n{methods}"})
    box.check(table(names, STALE if is_stale else ""))


@pytest.mark.parametrize(
    "page",
    [
        table("switch_on boil"),
        table("__init__ switch_on pour boil"),
        table("boil", rubric="Highlights"),
        table("boil").replace("~", ""),
    ],
    ids=["own order", "own order after __init__", "own rubric", "own spelling"],
)
def test_a_curated_table_raises_nothing(box, page):
    box.check(page)


@pytest.mark.parametrize(
    ("rubric", "first"),
    [
        ("Methods", "pour switch_off switch_on hot litres"),
        ("Attributes", "hot litres pour switch_off switch_on"),
    ],
)
def test_completion_starts_with_the_missing_members_of_the_rubrics_kind(box, rubric, first):
    items = complete(*box.open(table("boil $0", rubric=rubric))[1:]).items
    assert [item.label for item in items[:5]] == first.split()


def test_a_misspelt_member_is_not_also_lacking(box):
    box.check(table("boil puor") + "              ^^^^ unresolved-name")


@pytest.mark.sphinx
@pytest.mark.parametrize("name", ["Jar", "Taste", "Order"])
def test_inserted_tables_are_those_that_sphinx_generates(box, name):
    box.write(
        {"pantry.py": PANTRY, "docs/index.rst": f".. autosummary::\n   :toctree:\n\n   pantry.{name}\n"}
    )
    box.sphinx()
    ours = applied(box, f".. currentmodule:: pantry\n\n.. autoclass:: {name}$0\n", "Insert member tables")

    def rows(text):
        return [line.strip() for line in text.split("\n") if "~" in line or "rubric" in line]

    assert rows(ours) == rows(box.read(f"docs/pantry.{name}.rst"))


def test_unlisted_public_names_are_added(box):
    page = ".. autosummary::\n\n   ~kitchen.Kettle$0\n\nMore text.\n"
    assert applied(box, page, "Add the unlisted public names of kitchen") == dedent("""
        .. autosummary::

           ~kitchen.Kettle
           ~kitchen.Appliance
           ~kitchen.LITRES
           ~kitchen.brew

        More text.
    """)


def test_a_dead_entry_is_removed(box):
    page = ".. autosummary::\n\n   kitchen.brew\n   kitchen.to$0ast"
    assert applied(box, page, "Remove 'kitchen.toast'") == ".. autosummary::\n\n   kitchen.brew"

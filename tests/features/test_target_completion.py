"""Completion in roles, toctrees, paths and substitutions."""

import pytest

from doc_lsp.features.completion.complete import complete
from doc_lsp.text import apply_edits
from tests.support.manual import write_manual
from tests.support.sandbox import marked

MODULE = ".. currentmodule:: kitchen\n\n"
MORE = "docs/guide/more.rst"


@pytest.fixture
def box(box):
    write_manual(box)
    return box


def items(box, text):
    return complete(*box.open(text, MORE)[1:]).items


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (":ref:`$0", ["aside", "boiling", "genindex"]),
        (":ref:`water$0`", ["boiling"]),
        (":ref:`pantry:$0`", ["shelves"]),
        (":doc:`$0`", ["more", "water", "../api"]),
        (":doc:`/rec$0`", ["/recipes/black", "/recipes/green"]),
        (":external+pantry:doc:`$0`", ["guide"]),
        (":term:`$0`", ["leaves", "Best Before"]),
        (":mod:`$0`", ["kitchen", "pantry"]),
        (":meth:`kitchen.Kettle.$0`", ["boil", "pour", "switch_off"]),
        (":attr:`kitchen.Kettle.bo$0`", ["boil"]),
        (":meth:`pantry.Jar.$0`", ["open"]),
        (":external:py:class:`$0`", ["pantry"]),
        (":class:`Jar$0`", ["pantry.Jar"]),
        (":extern$0", ["external", "external+pantry"]),
        (":external+pantry:do$0", ["external+pantry:doc"]),
        (MODULE + ":func:`$0`", ["brew", "refill", "tea"]),
        (MODULE + ":class:`$0`", ["Kettle"]),
        (":meth:`.Kettle.p$0`", ["pour"]),
        ("`boi$0`", ["boiling", "water", "kitchen.Kettle.boil"]),
        (".. toctree::\n\n   water\n   $0", ["../api", "../index"]),
        (".. image:: $0", ["steam.png", "../"]),
        (".. include:: /$0", ["api.rst", "conf.py", "guide/"]),
        ("By |$0\n\n.. |cup| replace:: 250 ml", ["cup", "brand", "version"]),
    ],
)
def test_offers_first(box, text, first):
    assert [item.label for item in items(box, text)][: len(first)] == first


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("See :ref:`boi$0 now.", "See :ref:`boiling` now."),
        (":ref:`this <boi$0", ":ref:`this <boiling>`"),
        (":ref:`this <boi$0xyz>`", ":ref:`this <boiling>`"),
        (":ref:`asi$0`", ":ref:`aside <aside>`"),
        (":meth:`~kitchen.Ket$0", ":meth:`~kitchen.Kettle"),
        (":meth:`~kitchen.Ket$0xyz.boil`", ":meth:`~kitchen.Kettle.boil`"),
        (":meth:`~kitchen.Kettle.bo$0", ":meth:`~kitchen.Kettle.boil`"),
        (":meth:`pou$0`", ":meth:`kitchen.Kettle.pour`"),
        (":meth:`~.pou$0`", ":meth:`~.pour`"),
        (":download:`the chart <st$0", ":download:`the chart <steam.png>`"),
        (".. toctree::\n\n   Water <wa$0", ".. toctree::\n\n   Water <water>"),
        (".. literalinclude:: ../../kit$0/tea.py", ".. literalinclude:: ../../kitchen/tea.py"),
        ("By |br$0 and co.", "By |brand| and co."),
        ("By |br$0|.", "By |brand|."),
    ],
)
def test_inserts(box, before, after):
    assert apply_edits(marked(before).text, [items(box, before)[0].edit]) == after


@pytest.mark.parametrize(
    "text",
    [
        "``:ref:`$0``",
        "::\n\n   :ref:`$0",
        ".. A comment :ref:`$0",
        ":ref:`boiling`$0",
        ":math:`$0`",
        "a|$0",
        "|brand|$0",
        "| $0",
        "`a link <wa$0>`_",
    ],
)
def test_offers_nothing(box, text):
    assert items(box, text) == ()


def test_says_what_no_page_documents_and_what_another_project_does(box):
    details = {item.label: item.detail for item in items(box, MODULE + ":class:`$0`")}
    assert (details["Kettle"], details["Appliance"]) == ("", "not documented")
    assert "https://pantry.invalid/2/api.html#pantry.Jar" in items(box, ":class:`pantry.$0`")[0].describe(
        True
    )


def test_the_editor_asks_again_while_a_far_name_may_come(box):
    lists = [complete(*box.open(f":meth:`{typed}$0`", MORE)[1:]) for typed in ("", "pou")]
    offers = [("kitchen.Kettle.pour" in (item.label for item in c.items), c.incomplete) for c in lists]
    assert offers == [(False, True), (True, False)]


def test_forgets_what_an_edit_has_removed(box):
    workspace, page, cursor = box.open(":func:`whis$0`\n\n.. function:: tools.whisk()", MORE)
    assert [item.label for item in complete(page, cursor).items] == ["tools.whisk"]
    workspace.edit(page.path, ":func:`whis`")
    assert complete(workspace.page(page.path), cursor).items == ()


def test_a_label_stays_text_in_a_snippet(box):
    assert items(box, ".. _a${b}:\n\n:ref:`a$$0`")[0].snippet == r"${1:a\${b\}} <a\${b\}>"


@pytest.mark.sphinx
def test_sphinx_resolves_all_that_is_offered(box):
    starts = [
        ":ref:`",
        ":doc:`",
        ":term:`",
        ":func:`",
        ":meth:`Kettle.",
        ":class:`.K",
        ":obj:`pantry.",
        "`",
        "|br",
    ]
    links = [
        apply_edits(MODULE + start, [item.edit]).removeprefix(MODULE)
        for start in starts
        for item in items(box, f"{MODULE}{start}$0")
        if item.edit.text[-1] in "`|" and item.detail != "not documented"
    ]
    assert len(links) > 30
    box.write({MORE: ":orphan:\n\n" + MODULE + "\n\n".join(links)})
    assert box.sphinx("-n") == []

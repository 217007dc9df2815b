"""Completion of the names of Python objects."""

import pytest

from doc_lsp.features.completion.complete import MAX_ITEMS, complete
from doc_lsp.symbols import Kind
from doc_lsp.text import apply_edits

MODULE = ".. currentmodule:: kitchen\n\n"
TABLE = MODULE + ".. autosummary::\n\n   "


def labels(box, text):
    return [item.label for item in complete(*box.open(text)[1:]).items]


def test_own_before_inherited_public_before_private_and_listed_last(box):
    offered = labels(box, TABLE + "~Kettle.boil\n   ~Kettle.$0")
    assert offered[:6] == ["hot", "litres", "pour", "switch_off", "switch_on", "_descale"]
    assert offered[-1] == "boil"


@pytest.mark.parametrize("typed", ["$0", "api/cl$0", "api/$0old.rst"])
def test_templates(box, typed):
    box.conf('templates_path = ["_templates"]')
    box.write({"docs/_templates/api/class.rst": "", "docs/_templates/layout.html": ""})
    _, page, cursor = box.open(f".. autosummary::\n   :template: {typed}")
    [item] = complete(page, cursor).items
    assert apply_edits(page.own.text, [item.edit]).endswith(":template: api/class.rst")


def test_kinds(box):
    kinds = {item.label: item.kind for item in complete(*box.open(TABLE + "Kettle.$0")[1:]).items}
    assert (kinds["boil"], kinds["hot"], kinds["litres"]) == (Kind.METHOD, Kind.PROPERTY, Kind.ATTRIBUTE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (TABLE + "$0", TABLE + "Appliance"),
        (TABLE + "~Ket$0", TABLE + "~Kettle"),
        (TABLE + "~Kettle.sw$0itch_of and a note", TABLE + "~Kettle.switch_off and a note"),
        (TABLE + "Ke$0tl.boil", TABLE + "Kettle.boil"),
        (".. currentmodule:: kitc$0", ".. currentmodule:: kitchen"),
        (".. currentmodule:: $0", ".. currentmodule:: kitchen"),
        (".. autoclass:: $0", ".. autoclass:: kitchen"),
        (".. automodule:: email.mime.te$0", ".. automodule:: email.mime.text"),
        (".. autofunction:: kitchen.$0", ".. autofunction:: kitchen.brew"),
        (".. automethod:: kitchen::Kettle.p$0", ".. automethod:: kitchen::Kettle.pour"),
        (
            MODULE + ".. autoclass:: Kettle\n\n   .. autoproperty:: $0",
            MODULE + ".. autoclass:: Kettle\n\n   .. autoproperty:: hot",
        ),
    ],
)
def test_the_first_item_replaces_the_component(box, before, after):
    _, page, cursor = box.open(before)
    assert apply_edits(page.own.text, [complete(page, cursor).items[0].edit]) == after


@pytest.mark.parametrize(
    ("option", "first"),
    [
        (":members: boil, $0", "hot"),
        (":exclude-members: boil,\n      po$0", "pour"),
        (":private-members: $0", "_descale"),
        (":special-members: $0", "__init__"),
        (":inherited-members: $0", "Appliance"),
        (":member-order: bys$0", "bysource"),
        (":show$0", "show-inheritance"),
    ],
)
def test_options_and_their_lists(box, option, first):
    assert labels(box, f".. autoclass:: kitchen.Kettle\n   {option}")[0] == first


def test_directive_names(box):
    assert labels(box, ".. autos$0")[0] == "autosummary"


@pytest.mark.parametrize(
    "text", ["Kettle.$0", "::\n\n   .. autoclass:: kitchen.$0", "..\n   .. autoclass:: kitchen.$0"]
)
def test_nothing_is_offered_in_prose_or_inert_text(box, text):
    assert labels(box, MODULE + text) == []


def test_a_long_list_is_cut_and_marked_incomplete(box):
    box.write({"kitchen/__init__.py": "".join(f"spoon{n} = 1\n" for n in range(2 * MAX_ITEMS))})
    offered = complete(*box.open(TABLE + "$0")[1:])
    assert (len(offered.items), offered.incomplete) == (MAX_ITEMS, True)
    assert labels(box, TABLE + "spoon399$0") == ["spoon399"]


def test_without_the_library_other_pages_supply_the_names(box):
    box.write(
        {"docs/dome.rst": ".. autosummary::\n\n   sky.Dome.open\n\n.. py:method:: sky.Dome.turn(angle)\n"}
    )
    assert labels(box, ".. autosummary::\n\n   sky.Dome.$0") == ["open", "turn"]


def test_a_list_that_awaits_slow_work_is_marked_incomplete(box):
    calls = "".join(f"add('made_{number}')\n" for number in range(200))
    box.write({"mill.py": f"def add(name):\n    globals()[name] = 1\n\ndef grind(): ...\n{calls}"})
    _, page, cursor = box.open(".. autosummary::\n\n   mill.$0")
    first = complete(page, cursor)
    assert first.incomplete and "grind" in [item.label for item in first.items]
    page.library.find(("mill", "absent"))
    assert "made_7" in [item.label for item in complete(page, cursor).items]

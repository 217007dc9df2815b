"""From a link to its target and back: hover, definition, references, links, symbols and colours."""

import pytest

from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition, highlights, links, references, workspace_symbols
from doc_lsp.features.semantic_tokens import semantic_tokens
from doc_lsp.symbols import Location
from tests.support.manual import cursor_on, quoted, write_manual
from tests.support.published import inventory
from tests.support.sandbox import PAGE, dedent

WATER = "docs/guide/water.rst"


@pytest.fixture
def box(box):
    write_manual(box)
    return box


def open_page(box, text):
    return box.open(text, "docs/more.rst")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (":ref:`a title <BOIL$0ING>`", "water.rst: .. _[boiling]:"),
        ("`boil$0ing`", "water.rst: .. _[boiling]:"),
        (":doc:`guide/wa$0ter`", "water.rst: [].. _boiling:"),
        (":term:`Lea$0ves`", "water.rst: [leaves]"),
        (":meth:`kitchen.Kettle.bo$0il`", "__init__.py: def [boil](self, degrees: int = 100) -> bool:"),
        (":meth:`kitchen.Ket$0tle.boil`", "__init__.py: class [Kettle](Appliance):"),
        (":class:`.Ket$0tle`", "__init__.py: class [Kettle](Appliance):"),
        (":class:`kitchen.Appli$0ance`", "__init__.py: class [Appliance]:"),
        (
            ":func:`kitchen.ref$0ill`",
            "api.rst: .. function:: [refill](kettle: kitchen.Kettle) -> kitchen.Kettle",
        ),
        (".. toctree::\n\n   Tea <recipes/bl$0ack>", "black.rst: []Black"),
        (".. include:: not$0ice.txt", "notice.txt: []Mind :doc:`/guide/water` and :ref:`boiling`."),
        ("|C$0UP|\n\n.. |cup| replace:: 250 ml", "more.rst: .. |[cup]| replace:: 250 ml"),
        ("Cups\n====\n\ncu$0ps_", "more.rst: [Cups]"),
        (":ref:`nowh$0ere`", None),
        (":ref:`shel$0ves`", None),
    ],
)
def test_definition(box, text, place):
    found = definition(*open_page(box, text)[1:])
    assert (found and quoted(box, found)) == place


def test_hover_on_a_label_shows_where_it_leads(box):
    assert hover(*open_page(box, ":ref:`boil$0ing`")[1:]).text.startswith(
        dedent("""
        **Boiling water**

        Label `boiling`

        On the page `guide/water`

        Start *cold*, as""")
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (":meth:`kitchen.Kettle.bo$0il`", "On the page `api`\n\n---\n\nHeat the water."),
        (":class:`kitchen.Appli$0ance`", "No page documents it."),
        (":func:`kitchen.ref$0ill`", "Tops it up."),
        (":term:`lea$0ves`", "Dried and rolled."),
        (":doc:`recipes/gr$0een`", "**Green**\n\nDocument `recipes/green`\n\nLike"),
        (".. toctree::\n   :glob:\n\n   recipes/$0*", "- `recipes/black` Black\n- `recipes/green` Green"),
        (".. literalinclude:: not$0ice.txt", "File `docs/notice.txt`\n\n```\nMind"),
        (".. image:: guide/st$0eam.png", "/docs/guide/steam.png)"),
        ("|bra$0nd|", "Acme"),
        ("sh$0op_\n\n.. _shop: https://shop.invalid/", "Leads to <https://shop.invalid/>"),
        (":class:`pantry.J$0ar`", "Published in [Pantry 2.1](https://pantry.invalid/2/api.html#pantry.Jar)"),
        (":meth:`pantry.J$0ar.open`", "api.html#pantry.Jar)"),
        (":external+pantry:doc:`gu$0ide`", "[Pantry 2.1](https://pantry.invalid/2/guide.html)"),
        (":ref:`pantry:shel$0ves`", "**Stacking the shelves**"),
        (":func:`pantry:pantry.st$0ock`", "api.html#pantry.stock)"),
    ],
)
def test_hover(box, text, says):
    assert says in hover(*open_page(box, text)[1:]).text


def test_hover_in_plain_text(box):
    shown = hover(*open_page(box, ":ref:`shel$0ves`")[1:], markdown=False).text
    assert shown.endswith("Published in Pantry 2.1: https://pantry.invalid/2/guide.html#shelves")


def test_hover_names_the_inventory_that_is_absent(box):
    (box.root / "docs/pantry.inv").unlink()
    for text in (":ref:`shel$0ves`", ":class:`pantry.J$0ar`"):
        assert hover(*open_page(box, text)[1:]).text.startswith(
            "Not checked: the inventory 'pantry' is missing"
        )


def test_an_inventory_cannot_put_markup_in_a_hover(box):
    box.write({"docs/pantry.inv": inventory("tin std:label -1 a.html)![x](y <b>*Tin*", "[P](q)")})
    shown = hover(*open_page(box, ":ref:`t$0in`")[1:]).text
    assert shown.startswith(r"**\<b>\*Tin\***")
    assert shown.endswith(r"[\[P\](q) 2.1](https://pantry.invalid/2/a.html%29!%5Bx%5D%28y)")


def found_from(box, name, place):
    return [quoted(box, use.location) for use in references(*cursor_on(box, name, place))]


def marks(lines):
    return [line.partition(":")[0] + " " + line[line.index("[") + 1 : line.index("]")] for line in lines]


def test_references_to_an_object_under_all_its_names(box):
    box.write(
        {"docs/more.rst": ".. currentmodule:: kitchen.tea\n\n:func:`infuse` :func:`other.brew` ``brew``"}
    )
    found = found_from(box, PAGE, "kitchen.br$0ew")
    assert marks(found) == ["api.rst brew", "index.rst brew", "more.rst infuse", "tea.py brew"]


def test_references_to_an_inherited_method(box):
    box.write({"docs/more.rst": ":meth:`kitchen.Appliance.switch_on`\n:meth:`kitchen.Kettle.switch_on`"})
    assert len(found_from(box, "docs/more.rst", "switch$0_on")) == 2


def test_a_specialised_class_is_not_the_generic_one(box):
    source = "import typing\nclass Tin(typing.Generic[typing.AnyStr]): ...\nCaddy = Tin[str]\nCan = Tin"
    box.write(
        {"tins.py": source, "docs/more.rst": ":class:`tins.Tin`\n:class:`tins.Caddy`\n:class:`tins.Can`"}
    )
    assert marks(found_from(box, "docs/more.rst", "T$0in")) == ["more.rst Tin", "more.rst Can"]


def test_references_to_a_label(box):
    assert marks(found_from(box, WATER, ".. _boil$0ing")) == [
        *("water.rst boiling", "water.rst boiling", "index.rst boiling", "index.rst Boiling"),
        *("index.rst boiling", "notice.txt boiling", "tea.py boiling"),
    ]


def test_references_from_a_title_include_those_to_its_page_and_label(box):
    found = marks(found_from(box, WATER, "Boiling wa$0ter"))
    assert {"index.rst guide/water.rst", "green.rst ../guide/water", "index.rst Boiling"} < set(found)


def test_references_include_unsaved_text(box):
    workspace, page, cursor = cursor_on(box, PAGE, ":term:`lea$0ves`")
    workspace.edit(box.root / "docs/new.rst", ":term:`leaves`")
    found = references(workspace, page, cursor)
    assert [(use.location.path.name, use.defines) for use in found] == [
        ("water.rst", True),
        ("index.rst", False),
        ("new.rst", False),
    ]


def test_highlights_stay_on_the_page(box):
    found = highlights(*cursor_on(box, "docs/api.rst", "autoclass:: Ket$0tle")[1:])
    assert [use.defines for use in found] == [True, False, False, False]


def test_links(box):
    page = cursor_on(box, PAGE, "$0")[1]
    assert [getattr(link.target, "name", link.target) for link in links(page)] == [
        *("api.rst", "water.rst", "water.rst"),
        "https://pantry.invalid/2/api.html#pantry.Jar",
        "https://pantry.invalid/2/guide.html#shelves",
        "notice.txt",
    ]


def test_workspace_symbols(box):
    _, page, _ = cursor_on(box, PAGE, "$0")
    found = workspace_symbols([page.project], "boil")
    assert [mark.name for mark in found] == ["kitchen.Kettle.boil", "boiling", "Boiling water"]
    assert quoted(box, workspace_symbols([page.project], "kbrew")[0].location) == "api.rst: [brew]"


def test_a_member_that_only_a_table_lists_is_a_symbol_too(box):
    _, page, _ = open_page(box, ".. autosummary::\n\n   kitchen.Kettle._descale\n$0")
    [found] = workspace_symbols([page.project], "_descale")
    assert (found.name, found.location.span.start) == ("kitchen.Kettle._descale", (2, 18))


def test_colours_give_kind_and_deprecation(box):
    box.write({"old.py": 'def stew():\n    """Slow.\n\n    .. deprecated:: 2\n    """\n'})
    page = open_page(box, ":func:`old.stew` :attr:`kitchen.Kettle.hot` :class:`pantry.Jar` :func:`old.stow`")[
        1
    ]
    assert [
        (quoted(box, Location(page.path, c.span)).split("[")[1][:3], c.kind, c.deprecated)
        for c in semantic_tokens(page)
    ] == [
        ("old", "module", False),
        ("ste", "function", True),
        ("kit", "module", False),
        ("Ket", "class", False),
        ("hot", "property", False),
        ("Jar", "class", False),
        ("old", "module", False),
    ]

"""What `unresolved-reference` and `duplicate-target` say, what they offer, and when they keep quiet."""

import pytest

from doc_lsp.diagnostics import Severity
from doc_lsp.rules.checker import check_page
from doc_lsp.text import apply_edits
from tests.support.published import inventory, link_to_pantry

GUIDE = {
    "docs/guide/start.rst": """
        .. _installation:

        Start
        =====

        .. _loose:

        Text.

        .. glossary::

           Samovar
              Large.

        .. autoclass:: kitchen.Kettle
           :members: boil
    """,
    "docs/pictures/pot.png": b"",
}
DEAD_LABEL = """
    :ref:`elsewhere`
          ^^^^^^^^^ unresolved-reference
"""


def findings(box, text):
    return check_page(box.open(text)[1])


@pytest.mark.parametrize(
    ("written", "message", "mended"),
    [
        (":ref:`instalation`", "No page has the label 'instalation'", ":ref:`installation`"),
        (":ref:`_installation`", "No page has the label '_installation'", ":ref:`installation`"),
        (":ref:`loose`", "so the link needs a title", ":ref:`loose <loose>`"),
        (":term:`samowar`", "No glossary has the term 'samowar'", ":term:`Samovar`"),
        (":doc:`start`", "There is no document 'start'", ":doc:`guide/start`"),
        (":doc:`/guide/start.rst`", "There is no document 'guide/start.rst'", ":doc:`/guide/start`"),
        (":any:`instalation`", "Nothing in the project is named", ":any:`installation`"),
        (":meth:`~kitchen.Ketle.boil`", "'kitchen.Ketle' does not exist", ":meth:`~kitchen.Kettle.boil`"),
        (":meth:`kitchen.Kettle.pour`", "exists, but no page documents it", ":meth:`!kitchen.Kettle.pour`"),
        (":class:`Kettle`", "No page documents 'Kettle'", ":class:`kitchen.Kettle`"),
        (":class:`it <~kitchen.Kettle>`", "No page documents", ":class:`it <kitchen.Kettle>`"),
        (":meth:`.boill`", "No page documents 'boill'", ":meth:`.boil`"),
        (".. image:: picture/pot.png", "There is no file", ".. image:: pictures/pot.png"),
        (".. image:: pictures/pot.svg", "There is no file", ".. image:: pictures/pot.png"),
        (".. toctree::\n\n   guide/strat\n", "There is no document", ".. toctree::\n\n   guide/start\n"),
        (".. toctree::\n\n   faraway\n", "There is no document", ".. toctree::\n\n"),
        ("|relase|", "The substitution 'relase' is not defined", "|release|"),
    ],
)
def test_the_message_and_the_first_fix(box, written, message, mended):
    box.conf("nitpicky = True")
    box.write(GUIDE)
    (found,) = findings(box, written)
    assert message in found.message
    assert found.severity is Severity.WARNING
    assert apply_edits(written, found.all_fixes[0].edits) == mended


@pytest.mark.sphinx
def test_sphinx_has_nothing_to_say_after_the_fixes(box):
    box.conf("nitpicky = True")
    box.write(GUIDE)
    text = (
        "Home\n====\n\n.. toctree::\n\n   guide/strat\n   faraway\n\n:ref:`instalation` :ref:`loose` "
        ":term:`samowar` :meth:`kitchen.Kettle.boill` :func:`tea <kitchen.brew>` :class:`Kettle`\n\n"
        ".. class:: Urn\n\n.. class:: Urn\n\n   Again.\n"
    )
    found = findings(box, text)
    assert len(found) == 9
    box.write({"docs/index.rst": apply_edits(text, [e for d in found for e in d.all_fixes[0].edits])})
    assert box.sphinx("-n") == []


def test_outside_nitpicky_only_what_does_not_exist_gets_a_note(box):
    found = box.check("""
        :class:`kitchen.Kettle` :func:`len` :class:`numpy.ndarray` :meth:`pot.boil` :class:`DataFrame`
        :meth:`kitchen.Kettle.boill`
                              ^^^^^ unresolved-reference

        .. currentmodule:: kitchen
        .. function:: imagined()

        :meth:`boil` :func:`imagined` :func:`brw`
                                             ^^^ unresolved-reference
    """)
    assert [(d.severity, d.suggestions) for d in found] == [
        (Severity.INFORMATION, ("boil",)),
        (Severity.INFORMATION, ("brew",)),
    ]


def test_the_name_under_which_an_object_is_documented_is_suggested(box):
    box.conf("nitpicky = True")
    (found,) = findings(
        box, ".. automethod:: kitchen.Appliance.switch_on\n\n:meth:`kitchen.Kettle.switch_on`"
    )
    assert found.suggestions == ("kitchen.Appliance.switch_on",)


def test_an_absent_inventory_may_hold_anything_but_what_our_own_package_lacks(box):
    link_to_pantry(box, "nitpicky = True", place=None)
    box.check("""
        .. autofunction:: kitchen.brew

        :ref:`shelves` :class:`pantry.Jam` :class:`kitchen.Kettle`
        :func:`kitchen.brw` :doc:`gone`
                       ^^^ unresolved-reference
                                  ^^^^ unresolved-reference
    """)


@pytest.mark.parametrize(
    "settings",
    [
        "extensions.append('not_installed')",
        "extensions += compute()",
        "def setup(app):\n    app.connect('missing-reference', print)",
        "suppress_warnings = ['ref.ref']",
        "extensions.append('sphinx_gallery.gen_gallery')\nsphinx_gallery_conf = {'examples_dirs': 'gone'}",
        "if tags.has('short'):\n    exclude_patterns = ['long.rst']",
    ],
)
def test_quiet_where_a_build_may_have_the_label(box, settings):
    box.write({"docs/long.rst": ".. _elsewhere:\n\nLong\n====\n" * ("long" in settings)})
    box.conf(settings)
    box.check(":ref:`elsewhere`")


def test_an_extension_that_makes_no_targets_silences_nothing(box):
    box.write({"badges.py": "def setup(app):\n    app.add_css_file('a.css')\n"})
    box.conf("extensions += ['badges', 'sphinx_copybutton']\nhtml_theme = 'not_installed'")
    box.check(DEAD_LABEL)


def test_a_page_that_the_build_makes_may_define_anything(box):
    box.write({".gitignore": "/docs/api/\n"})
    box.check(DEAD_LABEL)
    box.check(".. toctree::\n\n   api/modules\n\n:ref:`elsewhere`")


def test_gallery_examples_define_labels_and_pages(box):
    box.write({"examples/plot_tea.py": '"""\n.. _tea:\n\nTea\n===\n"""\n'})
    box.conf("extensions.append('sphinx_gallery.gen_gallery')\nsphinx_gallery_conf = {}")
    box.check(
        ":ref:`tea` :ref:`sphx_glr_auto_examples_plot_tea.py` :doc:`auto_examples/index`\n"
        + DEAD_LABEL.replace("\n    ", "\n")
    )


def test_notebooks_are_documents_with_labels(box):
    cell = '{"cell_type": "markdown", "source": ["(tour)=\\n", "# Tour"]}'
    box.write({"docs/demo.ipynb": f'{{"cells": [{cell}]}}'})
    box.conf("extensions.append('myst_nb')")
    box.check("""
        :doc:`demo` :ref:`tour` :ref:`tours`
                                      ^^^^^ unresolved-reference
    """)


def test_without_conf_py_no_label_or_document_is_known_to_be_absent(box):
    box.write({"notes/b.rst": ".. _a:\n\nB\n=\n"})
    box.check(".. _a:\n\nA\n=\n\n:ref:`x` :doc:`x` :term:`x` |x| :external:ref:`x`", "notes/a.rst")


def test_the_members_of_a_package_that_is_not_installed_may_be_anything(box):
    box.conf("nitpicky = True")
    box.write({"docs/api.rst": ".. autoclass:: absent.Pot\n   :members:\n"})
    box.check(":meth:`absent.Pot.stir` :class:`absent.Pot`")


def test_members_of_a_base_that_cannot_be_read_may_be_documented(box):
    box.conf("nitpicky = True")
    box.write({"pots.py": "from absent import Base\n\nclass Pot(Base):\n    def _own(self): pass\n"})
    box.check("""
        .. autoclass:: pots.Pot
           :inherited-members:

        :meth:`pots.Pot.stir` :meth:`pots.Pot._own`
                                     ^^^^^^^^^^^^^ unresolved-reference
    """)


def test_duplicates_name_the_other_place(box):
    box.write(GUIDE)
    found = box.check("""
        .. _installation:
            ^^^^^^^^^^^^ duplicate-target

        Home
        ====

        .. automethod:: kitchen.Kettle.boil
                        ^^^^^^^^^^^^^^^^^^^ duplicate-target

        .. _same: https://a.invalid
        .. _same: https://a.invalid
        .. _other: https://a.invalid
        .. _other:
            ^^^^^ duplicate-target

        .. toctree::

           guide/start
           guide/start.rst
           ^^^^^^^^^^^^^^^ duplicate-entry
    """)
    assert [d.message for d in found[:3]] == [
        "The label 'installation' is also defined in guide/start.rst:1.",
        "'kitchen.Kettle.boil' is also described by the directive in guide/start.rst:15.",
        "The label 'other' is also defined on line 10.",
    ]


def test_an_object_that_has_moved_is_offered_under_its_new_name(box):
    box.write({"kitchen/tools.py": "class Map: ...", "kitchen/map.py": ""})
    fixed = box.fix("""
        .. autoclass:: kitchen.tools.Map

        :class:`kitchen.Map`
                        ^^^ unresolved-reference
    """)
    assert ":class:`kitchen.tools.Map`" in fixed


@pytest.mark.sphinx
def test_a_path_in_an_included_file_starts_from_the_page(box):
    box.write({"docs/parts/pot.inc": ".. image:: pot.png\n", "docs/parts/pot.png": b""})
    [found] = findings(box, ".. include:: parts/pot.inc\n")
    [warning] = box.sphinx()
    assert found.path.name == "pot.inc" and "pot.inc:1: WARNING: image file not readable" in warning


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("change", "role"),
    [
        ("config.intersphinx_mapping['shop'] = ('shop', '../shop.inv')", ":ref:`till`"),
        ("config['intersphinx_mapping'].update(shop=('shop', '../shop.inv'))", ":external+shop:ref:`till`"),
        ("config.nitpick_ignore = [('py:class', 'Till')]", ":class:`Till`"),
        ("setattr(config, 'autodoc_default_options', {'members': True})", ":meth:`kitchen.Kettle.boil`"),
    ],
)
def test_settings_that_an_extension_changes(box, change, role):
    source = (
        f"def change(app, config):\n    {change}\ndef setup(app):\n    app.connect('config-inited', change)"
    )
    box.write({"house.py": source, "shop.inv": inventory("till std:label -1 till.html Till\n")})
    box.conf("extensions += ['sphinx.ext.intersphinx', 'house']\nnitpicky = True")
    box.check(f"""
        .. autoclass:: kitchen.Kettle

        {role}

        .. image:: gone
                   ^^^^ unresolved-reference
    """)
    [warning] = box.sphinx()
    assert "gone" in warning


@pytest.mark.sphinx
def test_a_page_that_is_also_included_names_its_includer(box):
    box.write({"docs/index.rst": ".. include:: news.rst\n", "docs/news.rst": ".. _news:\n\nNews\n====\n"})
    (found,) = box.cli("check", "--format", "json").json
    assert found["message"] == "The label 'news' is also defined in 'index', which includes this page."
    assert any("duplicate label news" in warning for warning in box.sphinx())

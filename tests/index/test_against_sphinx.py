"""Our targets are those of the objects.inv that Sphinx builds, and our findings are its `-n` warnings."""

import re
import sys

import pytest
from judge import assert_agrees, our_findings, sphinx_findings

from tests.support.published import link_to_pantry
from tests.support.sandbox import dedent

NITPICKY = "nitpicky = True\nhtml_theme = 'basic'\n"
LARDER = {
    "larder/__init__.py": '''
        """Where food is kept.

        .. _larder-intro:

        Overview
        --------

        .. py:data:: TEMPERATURE
        """
        from larder._jars import Jar, SpoiltError, fill
        from larder.shelves import Shelf

        __all__ = ["Jar", "SpoiltError", "fill", "count", "SIZE"]

        SIZE = 3  #: How large.


        def count():
            """How many."""


        def unlisted():
            """Not exported."""
    ''',
    "larder/_jars.py": '''
        class Vessel:
            """Holds things."""

            def empty(self):
                """Pour it out."""

            def rinse(self):
                """Clean it."""


        class Jar(Vessel):
            """Glass."""

            colour = "green"
            #: In litres.
            volume = 1
            label: str

            def __init__(self):
                self.lid = None  #: What closes it.
                self.plain = 1

            def __len__(self):
                """How full."""

            def rinse(self):
                pass

            def bare(self):
                pass

            def _seal(self):
                """Private."""

            def hidden(self):
                """:meta private:"""

            @property
            def full(self):
                """Whether it is."""

            @classmethod
            def new(cls):
                """Make one."""

            @staticmethod
            def sizes():
                """All of them."""

            class Lid:
                """Nested."""

                def twist(self):
                    """Turn it."""


        class SpoiltError(Exception):
            """Too late."""


        def fill(jar):
            """Top it up."""
    ''',
    "larder/shelves.py": '''
        """Boards."""
        import dataclasses
        import enum
        import functools
        from os.path import join

        from larder._jars import Jar

        DEPTH = 30
        """In centimetres."""
        WIDTH = 80
        HEIGHT: int = 2


        class Shelf:
            """A board."""

            __slots__ = ("load",)

            def stack(self):
                """Add to it."""

            put = stack

            @functools.cached_property
            def weight(self):
                """In all."""


        Board = Shelf


        class Rack:
            """Several.

            Attributes:
                tiers (int): How many.
            """


        class Cupboard:
            """With a door.

            Attributes
            ----------
            door : str
                Its wood.

            Examples
            --------
            >>> Cupboard()
            <Cupboard>
            Attributes:
                hinges: 2
                knobs: 1
            """


        class SpiceRack(Rack):
            pass


        class Wood(enum.Enum):
            """What it is made of."""

            OAK = 1  #: Hard.
            PINE = 2


        @dataclasses.dataclass
        class Bracket:
            size: int
            metal: str = "iron"  #: Or brass.


        async def dust():
            """Clean up."""


        @functools.cache
        def measure():
            """Once."""


        def bare():
            pass


        def _secret():
            """Private."""
    ''',
    "larder/cold/__init__.py": '"""Chilled."""',
    "larder/cold/ice.py": '"""Frozen."""\n\n\ndef melt():\n    """Thaw."""\n',
    "larder/cold/_pump.py": "",
}


def paragraphs(text):
    """One reference to a paragraph, since Sphinx reports only a paragraph's line."""
    return "".join(f"{reference}\n\n" for reference in re.split(r"\s{2,}", text.strip()))


def test_written_python_targets_and_the_order_of_lookup(box):
    box.conf(
        NITPICKY
        + "nitpick_ignore = [('py:func', 'excused'), ('ref', 'later')]\n"
        + "nitpick_ignore_regex = [('py:.*', r'old\\..*')]"
    )
    roles = paragraphs("""
        :func:`brew`  :func:`tea.brew`  :func:`~tea.brew`  :func:`brew()`  :func:`brew(x)`  :func:`!gone`
        :class:`brew`  :class:`.brew`  :func:`.brew`  :func:`~.brew`  :func:`.~brew`  :func:`t <~brew>`
        :func:`t <brew>`  :func:`t <.brew>`  :func:`t <brew()>`  :meth:`pour`  :meth:`Pot.pour`  :meth:`.pour`
        :meth:`.hot`  :attr:`.hot`  :attr:`.pour`  :meth:`.size`  :class:`.size`  :class:`.Leaves`
        :exc:`.Pot`  :class:`.Burnt`  :mod:`tea`  :mod:`green`  :mod:`tea.green`  :mod:`.green`
        :const:`LIMIT`  :const:`.LIMIT`  :data:`.LIMIT`  :deco:`timed`  :obj:`.stir`  :type:`Leaves`
        :class:`int`  :func:`len`  :exc:`ValueError`  :obj:`None`  :exc:`None`  :class:`typing.Any`
        :class:`Optional`  :func:`excused`  :meth:`excused`  :class:`old.Pot`  :ref:`later`  :func:`quiet`
        :class:`tea._impl.Pot`  :meth:`tea._impl.Pot.pour`  :class:`.Pot`  :py:func:`BREW`  :func:`steep`
        :func:`other.far`  :func:`far`  :any:`brew`  :any:`pour`  :any:`stir`  :any:`gone`  :any:`brew()`
        :meth:`Pot.Lid.lift`  :meth:`Pot.late`  :envvar:`TEA`  :envvar:`COFFEE`
        :confval:`strength`  :confval:`x`
    """)
    inner = "".join(f"   {line}\n" for line in roles.split("\n"))
    box.write(
        {
            "docs/index.rst": f"Home\n====\n\n.. toctree::\n\n   api\n\n{roles}"
            f"\n.. currentmodule:: tea\n\n{roles}"
            f"\n.. class:: Pot\n   :no-index:\n\n{inner}\n.. default-role:: py:obj\n\n`brew`\n\n`gone`\n",
            "docs/api.rst": """
                API
                ===

                .. module:: tea

                .. function:: brew(leaves, *, water=[]) -> None
                              steep(leaves)

                .. py:function:: quiet()
                   :no-index:

                .. function:: far()
                   :module: other

                .. decorator:: timed

                .. data:: LIMIT

                .. type:: Leaves

                .. exception:: Burnt

                .. class:: Pot[T](size)
                   :canonical: tea._impl.Pot

                   .. method:: pour()

                   .. classmethod:: Pot.stir()

                   .. property:: hot

                   .. attribute:: size

                   .. class:: Lid

                      .. staticmethod:: lift()

                .. method:: Pot.late()

                .. py:module:: tea.green

                .. function:: stir()

                .. function:: twice()

                .. function:: twice()

                .. envvar:: TEA

                .. confval:: strength

                .. program:: tea

                .. option:: -s <n>, --strong
            """,
        }
    )
    targets, dead, twice = assert_agrees(box)
    assert targets > 20 and dead > 60 and twice == 1


def test_labels_documents_terms_and_paths(box):
    box.conf(
        NITPICKY
        + "exclude_patterns = ['drafts']\nrst_epilog = '.. |shared| replace:: ours'\nnumfig = True\n"
        + "extensions.append('sphinx.ext.autosectionlabel')\nautosectionlabel_prefix_document = True\n"
        + "autosectionlabel_maxdepth = 2\n"
    )
    roles = paragraphs("""
        :ref:`setup`  :ref:`SETUP`  :ref:`stup`  :ref:`loose`  :ref:`t <loose>`  :ref:`two words`  :ref:`site`
        :ref:`picture`  :numref:`picture`  :numref:`nothing`  :ref:`grid`  :ref:`genindex`  :ref:`inside`
        :ref:`guide/start:first steps`  :ref:`first steps`  :ref:`guide/start:deep`  :ref:`guide/start:deeper`
        :ref:`t <inline one>`  :ref:`t <aside>`  :ref:`aside`  :ref:`t <tea02>`
        :ref:`!off`  :ref:`stacked`  :ref:`small`
        :doc:`guide/start`  :doc:`/guide/start`  :doc:`start`  :doc:`guide/start.rst`  :doc:`guide/Start`
        :doc:`drafts/idea`  :doc:`../index`  :doc:`t </index>`  :doc:`genindex`
        :term:`Kettle`  :term:`kettle`  :term:`kettles <Kettle>`  :term:`urn`  :term:`pot`  :term:`samovar`
        :any:`setup`  :any:`guide/start`  :any:`urn`  :any:`Kettle`  :any:`loose`  :any:`nowhere`
        :download:`/data.txt`  :download:`data.txt`  :download:`t <gone.txt>`  :download:`https://x.invalid/a`
        |shared|  |Shared|  |version|  |unshared|
    """)
    box.write(
        {
            "docs/data.txt": "1\n",
            "docs/pot.png": b"",
            "docs/drafts/idea.rst": "Idea\n====\n\n.. _draft:\n",
            "docs/part.inc": ".. _inside:\n\nInside\n------\n\n:ref:`stup`\n",
            "docs/guide/more.rst": f".. _twice:\n\nMore\n====\n\n{roles}",
            "docs/index.rst": f"Home\n====\n\n{roles}\n.. include:: part.inc\n",
            "docs/contents.rst": """
                :orphan:

                Contents
                ========

                .. toctree::

                   guide/start.rst
                   Gone <guide/gone>
                   drafts/idea
                   self
                   genindex
                   https://x.invalid
                   guide/*

                .. toctree::
                   :glob:

                   guide/m*
                   nothing/*

                .. image:: pot.*

                .. image:: pan.png

                .. figure:: /pots/pot.png

                .. literalinclude:: data.txt

                .. literalinclude:: data.py

                .. include:: gone.inc

                .. include:: <isonum.txt>

                |copy|
            """,
            "docs/guide/start.rst": """
                .. _stacked:
                .. _setup:

                First steps
                ===========

                .. _loose:

                Some _`inline one` text.

                .. _site: https://x.invalid

                .. [Tea02] On tea.

                .. _two words:
                .. _twice:

                Deep
                ----

                Deeper
                ~~~~~~

                .. _picture:

                .. figure:: ../pot.png

                   A pot.

                .. list-table:: Sizes
                   :name: grid

                   * - 1

                .. note::
                   :name: aside

                   Mind.

                .. _small:

                .. rubric:: Small print

                .. glossary::

                   Kettle
                      Boils.

                   urn
                   samovar : s
                      Larger.
            """,
        }
    )
    targets, dead, twice = assert_agrees(box)
    assert targets > 20 and dead > 40 and twice == 1


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ("", [":members:"]),
        ("", [":members:", ":undoc-members:", ":private-members:", ":special-members: __len__"]),
        ("", [":members:", ":inherited-members:", ":exclude-members: new, count"]),
        ("autodoc_default_options = {'members': True, 'undoc-members': True}", [":no-undoc-members:"]),
        ("extensions.append('sphinx.ext.napoleon')", [":members:"]),
    ],
)
def test_what_autodoc_emits(box, settings, options):
    box.conf(NITPICKY + settings)
    block = "".join(f"   {option}\n" for option in options)
    roles = paragraphs("""
        :class:`larder.Jar`  :class:`larder._jars.Jar`  :meth:`larder._jars.Jar.new`  :meth:`larder.Jar.new`
        :meth:`larder.Jar.empty`  :meth:`larder.Jar.rinse`  :meth:`larder.Jar.bare`  :attr:`larder.Jar.lid`
        :attr:`larder.Jar.plain`  :func:`larder.unlisted`  :func:`larder.cont`  :meth:`.twist`  :attr:`.PINE`
        :ref:`larder-intro`  :data:`larder.TEMPERATURE`  :data:`.WIDTH`  :func:`larder.shelves.join`
    """)
    directives = "".join(f".. automodule:: {name}\n{block}\n" for name in ("larder", "larder.shelves"))
    box.write({**LARDER, "docs/index.rst": f"Home\n====\n\n{roles}\n{directives}"})
    targets, dead, _ = assert_agrees(box)
    assert targets > 25 and dead > 4


@pytest.mark.sphinx
def test_single_auto_directives_and_their_duplicates(box):
    box.conf(NITPICKY)
    box.write(
        {
            **LARDER,
            "docs/index.rst": """
                Home
                ====

                .. toctree::

                   more

                .. currentmodule:: larder

                .. autoclass:: Jar
                   :members: new, Lid, _seal, bare

                   .. automethod:: new

                   .. autoattribute:: plain

                   .. autoproperty:: full

                .. autoexception:: SpoiltError

                .. autofunction:: fill

                .. autofunction:: count
                   :no-index:

                .. autodata:: larder.shelves.WIDTH

                .. automethod:: Jar.empty

                .. autoclass:: larder.shelves.Board

                .. autodecorator:: larder.shelves::measure
            """,
            "docs/more.rst": """
                More
                ====

                .. automodule:: larder.cold.ice
                   :members:

                .. automodule:: larder.shelves
                   :members: Shelf, dust, DEPTH

                .. function:: fill()
                   :module: larder

                .. autofunction:: larder.count

                .. autofunction:: larder.cold.ice.melt
            """,
        }
    )
    assert assert_agrees(box)[2] == 3


SUMMARY = """
    Home
    ====

    .. currentmodule:: larder

    .. autosummary::
       :toctree: generated

       Jar
       ~Jar.full
       Jar.colour
       fill
       SIZE
       SpoiltError

    .. autosummary::

       count

    .. currentmodule:: larder.cold

    .. autosummary::
       :toctree: cold
       :recursive:

       larder.cold.ice

    .. toctree::

       all
"""
ALL = "All\n===\n\n.. autosummary::\n   :toctree: tree\n   :recursive:\n\n   larder.shelves\n   kitchen\n\n"
SUMMARY_ROLES = paragraphs("""
    :class:`larder.Jar`  :meth:`larder.Jar.new`  :attr:`larder.Jar.full`  :func:`larder.count`  :func:`.melt`
    :doc:`generated/larder.fill`  :doc:`generated/larder.fil`  :doc:`generated/jar`  :mod:`larder.cold.ice`
    :mod:`larder.cold._pump`  :class:`larder.shelves.Shelf`  :meth:`larder.shelves.Shelf.stack`
        :ref:`api-larder.fill`
    :meth:`kitchen.Kettle.switch_on`  :doc:`tree/kitchen.Kettle.boil`
""")


def test_the_pages_that_autosummary_generates(box):
    box.conf(NITPICKY + "autosummary_filename_map = {'larder.Jar': 'jar'}")
    recursive = ALL.replace("larder.shelves", "larder")
    box.write(
        {
            **LARDER,
            "docs/index.rst": SUMMARY.replace("larder.cold.ice", ""),
            "docs/all.rst": recursive + SUMMARY_ROLES,
        }
    )
    targets, dead, _ = assert_agrees(box)
    assert targets > 20 and dead > 5


def test_pages_generated_from_the_projects_own_templates(box):
    box.conf(NITPICKY + "templates_path = ['_templates']\nautosummary_context = {'skipped': ['pour']}")
    head = "{{ fullname | escape | underline }}\n\n.. currentmodule:: {{ module }}\n\n"
    table = ".. autosummary::\n   :toctree:\n{%% for item in %s %%}\n   %s\n{%%- endfor %%}\n"
    members = "methods + attributes if item not in skipped + inherited_members | list and item[0] != '_'"
    templates = {
        "base": ".. _api-{{ fullname }}:\n\n" + head + ".. auto{{ objtype }}:: {{ objname }}\n",
        "class": head + ".. autoclass:: {{ objname }}\n\n" + table % (members, "~{{ name }}.{{ item }}"),
        "module": head + ".. automodule:: {{ fullname }}\n\n" + table % ("functions + classes", "{{ item }}"),
    }
    box.write({f"docs/_templates/autosummary/{name}.rst": text for name, text in templates.items()})
    box.write({**LARDER, "docs/index.rst": SUMMARY, "docs/all.rst": ALL + SUMMARY_ROLES})
    targets, dead, _ = assert_agrees(box)
    assert targets > 60 and dead > 3


def test_links_into_other_projects(box):
    link_to_pantry(box, NITPICKY + "intersphinx_resolve_self = 'own'")
    roles = paragraphs("""
        :class:`pantry.Jar`  :func:`pantry.Jar`  :class:`pantry.Jam`  :class:`pantry:pantry.Jar`
        :class:`.Jar`
        :attr:`pantry.Jar.lid`  :ref:`shelves`  :ref:`pantry:shelves`  :ref:`pantry:shelfs`
        :ref:`larder:shelves`
        :term:`best before`  :doc:`guide`  :doc:`pantry:guide`  :external:doc:`guide`  :any:`pantry.stock`
        :external+pantry:py:func:`pantry.stock`  :external:func:`pantry.stok`  :external+larder:ref:`shelves`
        :external:ref:`home`  :ref:`own:home`  :external+own:ref:`home`  :func:`kitchen.legacy`
    """)
    box.write(
        {"docs/index.rst": f".. _home:\n\nHome\n====\n\n{roles}\n.. currentmodule:: pantry\n\n:class:`Jar`\n"}
    )
    assert assert_agrees(box)[1] > 6


def test_markdown_pages(box):
    box.conf(NITPICKY + "extensions += ['myst_parser', 'sphinx.ext.autosectionlabel']")
    roles = paragraphs("""
        :doc:`notes`  :doc:`note`  :ref:`md-top`  :ref:`md-tip`  :ref:`sample`  :ref:`second part`
        :func:`kitchen.brew`  :class:`kitchen.Kettle`  :func:`tea.steep`  :term:`urn`  :ref:`embedded`
    """)
    box.write(
        {
            "docs/index.rst": f"Home\n====\n\n.. toctree::\n\n   notes\n\n{roles}",
            "docs/notes.md": """
                (md-top)=
                # Notes

                ```md
                (sample)=
                # Not a heading
                ```

                Second part
                -----------

                ```{eval-rst}
                .. _embedded:

                .. rubric:: Embedded

                .. autofunction:: kitchen.brew
                ```

                ```{py:function} tea.steep(leaves)
                Let it stand.
                ```

                ```{glossary}
                urn
                  A large kettle.
                ```
            """,
        }
    )
    assert assert_agrees(box)[1] == 4


def test_signatures_and_what_is_described_in_the_body_of_a_class(box):
    box.conf(NITPICKY)
    roles = paragraphs("""
        :func:`tea.steep`  :meth:`tea.Pot.fill`  :meth:`tea.Cup.fill`  :func:`tea.drink`  :func:`kitchen.brew`
        :func:`kitchen.Shelf.brew`  :class:`kitchen.Shelf.Kettle`  :meth:`kitchen.Kettle.boil`
    """)
    page = dedent("""
        Home
        ====

        .. currentmodule:: tea

        .. function:: steep(leaves)
                      steep(leaves, minutes)

        .. class:: Pot(size, colour=None, \\
                       spout=True)

           .. method:: fill()

        .. class:: Cup(size,
                       handle=True)

           .. function:: drink()

        .. class:: Shelf

           .. autofunction:: kitchen.brew

           .. autoclass:: kitchen.Kettle
              :members: boil

        .. currentmodule:: None

        .. class:: kitchen.Appliance

           .. automethod:: switch_on

    """)
    box.write({"docs/index.rst": page + roles})
    assert assert_agrees(box)[1:] == (3, 0)


def test_any_line_at_the_edge_of_a_glossary_is_a_term(box):
    box.conf(NITPICKY + "default_role = 'py:obj'")
    terms = ["-1", "(`int`,)", "--force", "- a", "1. b", ":c: d", "| e", ">>> f"]
    glossary = "".join(f"   {term}\n      Its meaning.\n\n" for term in terms)
    roles = paragraphs(":term:`-1`  :term:`(int,)`  :term:`--force`  :term:`-2`")
    box.write({"docs/index.rst": f"Home\n====\n\n.. glossary::\n\n{glossary}{roles}"})
    assert assert_agrees(box)[1] == 1


def test_members_that_autodoc_finds_in_odd_places_are_not_called_undocumented(box):
    box.conf(NITPICKY)
    source = '''
        import json
        from collections import namedtuple
        from importlib import import_module
        from operator import attrgetter
        from typing import TypedDict

        EMPTY = 1
        """"""

        class Named(type):
            def __new__(meta, title, bases, names):
                names.update(label=title)
                return super().__new__(meta, title, bases, names)

        class Vessel(metaclass=Named):
            __slots__ = ("size",)
            label = None  #: What it is called.

            def __init__(self):
                self.size = 1  #: In litres.

            def rinse(self):
                """Clean it."""

            def dry(self):
                """Wipe it."""

        class Jar(Vessel):
            """Has a lid."""

            codec = json  #: Writes its label.
            lid = property(attrgetter("_lid"), doc="Its top.")

            def _wash(self):
                pass

            rinse = _wash

        class Tin:
            """Keeps for ever.

            .. [Appert] On preserving.
            """

            __module__ = "cellar.tins"

            def __init__(self):
                self.seal: str = ""
                self.dent = False

        Tin.open = lambda self: None
        Pair = namedtuple("Pair", "left right")
        Crate = type("Crate", (), {"slats": 4, "__doc__": "Of wood."})

        class Order(TypedDict):
            count: int

        class Rush(Order):
            due: int

        def __getattr__(name):
            return getattr(import_module("cellar.casks"), name.title())
    '''
    sound = "EMPTY Jar.label Jar.size Jar.codec Jar.lid Jar.rinse Tin.seal casks.Cask tins.Tin".split()
    sound += "Tin.open Pair.left Crate.slats".split()
    # From Python 3.14 on, this Sphinx does not see the keys that a TypedDict inherits.
    sound += ["Rush.count"] if sys.version_info < (3, 14) else []
    roles = "".join(f":obj:`cellar.{name}`\n\n" for name in (*sound, "Jar.dry", "Tin.dent"))
    page = dedent("""
        .. automodule:: cellar
           :members: EMPTY, Jar

        .. automodule:: cellar
           :members:
           :undoc-members:
           :exclude-members: EMPTY, Jar, Vessel

        .. autoclass:: Tin
           :members:
           :undoc-members:

        .. autoclass:: Cask

        .. currentmodule:: None

        See :ref:`his book <appert>`.

    """)
    box.write(
        {"cellar/__init__.py": source, "cellar/casks.py": "class Cask: pass", "docs/index.rst": page + roles}
    )
    dead, _ = our_findings(box)
    assert {text for _, _, text in dead} == {":obj:`cellar.Jar.dry`", ":obj:`cellar.Tin.dent`"}
    assert dead == sphinx_findings(box, box.sphinx("-n"), {box.root / "docs/index.rst"})[0]


def test_labels_terms_and_substitutions_that_come_by_a_detour(box):
    box.conf(NITPICKY)
    page = dedent("""
        .. include:: <isonum.txt>

        .. _styled:
        .. _a name of
           two lines:
        .. rst-class:: wide

        Home
        ====

        .. _boxed:

        .. only:: html

           .. toctree::
              :caption: More

              other

        .. _bare:

        .. container:: box

           Text.

        .. glossary::

           :func:`kitchen.brew`
              Makes tea.

        .. autofunction:: kitchen.brew

    """)
    roles = ":ref:`styled`  :ref:`boxed`  :ref:`bare`  :term:`kitchen.brew()`  |copy|  |kopy|"
    roles += "  :ref:`a name of two lines`"
    box.write({"docs/index.rst": page + paragraphs(roles), "docs/other.rst": "Other\n=====\n"})
    dead, _ = our_findings(box)
    assert {text for _, _, text in dead} == {":ref:`bare`", "|kopy|"}
    assert dead == sphinx_findings(box, box.sphinx("-n"), {box.root / "docs/index.rst"})[0]


def test_myst_targets_in_lists_and_nested_fences(box):
    box.conf(NITPICKY + "extensions += ['myst_parser']\nmyst_enable_extensions = ['attrs_block', 'deflist']")
    roles = paragraphs(":ref:`it <item>`  :term:`urn`  :term:`pot`  :meth:`Urn.fill`  :meth:`Urn.spill`")
    notes = """
        # Notes

        - (item)=
          Water.

        {.glossary}
        urn
        : A large kettle.

        ## Other things

        pot
        : No term.

        ````{py:class} Urn
        ```{py:method} fill()
        ```
        ````
    """
    box.write(
        {"docs/index.rst": f"Home\n====\n\n.. toctree::\n\n   notes\n\n{roles}", "docs/notes.md": notes}
    )
    assert assert_agrees(box)[1] == 2


def test_labels_in_a_docstring_that_is_built_on_import(box):
    source = r"""__doc__ = "".join(f".. _fault-{n}:\n\nFault {n}\n-------\n\n" for n in (1, 2))"""
    page = "Home\n====\n\n.. automodule:: faults\n\n" + paragraphs(":ref:`fault-2`  :ref:`flaw-2`")
    box.write({"faults.py": source, "docs/index.rst": page})
    dead, _ = our_findings(box)
    assert dead.total() == 1
    assert dead == sphinx_findings(box, box.sphinx(), {box.root / "docs/index.rst"})[0]


def test_attributes_in_a_docstring_that_a_decorator_supplies(box):
    box.conf(NITPICKY + "extensions += ['sphinx.ext.napoleon']")
    source = r"""
        from kitchen import Kettle

        def described(cls):
            cls.__doc__ = "Large.\n\nAttributes:\n    tap: Where the water leaves."
            return cls

        @described
        class Urn(Kettle):
            tap = 1
    """
    page = ".. autoclass:: cafe.Urn\n\n" + paragraphs(":attr:`cafe.Urn.tap`  :attr:`cafe.Urn.top`")
    box.write({"cafe.py": source, "docs/index.rst": page})
    dead, _ = our_findings(box)
    assert dead.total() == 1
    assert dead == sphinx_findings(box, box.sphinx(), {box.root / "docs/index.rst"})[0]

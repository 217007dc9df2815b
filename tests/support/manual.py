"""A small manual with one of each kind of link, which Sphinx builds under `-n` without a warning."""

from doc_lsp.settings import Settings
from doc_lsp.text import Position, split_lines
from doc_lsp.workspace.workspace import Workspace
from tests.support.published import link_to_pantry

SETTINGS = """
default_role = "any"
rst_epilog = ".. |brand| replace:: Acme"
"""
FILES = {
    "kitchen/tea.py": '''
        """Hot drinks. See :ref:`boiling` and :doc:`/guide/water`."""

        from kitchen import Kettle, brew

        infuse = brew


        def serve():
            """Call :func:`kitchen.brew` after :meth:`kitchen.Kettle.boil`."""
        ''',
    "docs/index.rst": """
        Kitchen
        =======

        .. toctree::
           :glob:

           The API <api>
           guide/water.rst
           recipes/*

        Read :ref:`boiling`, :ref:`this <Boiling>`, `boiling` and :doc:`guide/water`.
        Use :func:`kitchen.brew`, :meth:`~kitchen.Kettle.boil` and :class:`.Kettle` on :term:`leaves`.
        Keep them in a :class:`pantry.Jar`, on the :ref:`shelves`. By |brand|.

        .. include:: notice.txt
        """,
    "docs/notice.txt": "Mind :doc:`/guide/water` and :ref:`boiling`.\n",
    "docs/api.rst": """
        API
        ===

        .. module:: kitchen

        .. autosummary::
           :toctree: generated

           brew

        .. autoclass:: Kettle
           :members: boil, pour

        .. function:: refill(kettle: kitchen.Kettle) -> kitchen.Kettle

           Tops it up.

           :param kettle: The empty one.
           :type kettle: kitchen.Kettle

        .. automodule:: kitchen.tea
           :members: serve

        See :doc:`generated/kitchen.brew`.
        """,
    "docs/guide/water.rst": """
        .. _boiling:

        Boiling water
        =============

        Start *cold*, as boiling_ and `the maker`_ say, and see the :doc:`../api`.

        .. _the maker: https://maker.invalid/kettles
        .. |hot| replace:: 100 degrees

        .. _aside:

        Stop at |hot|, or see `Steam`_.

        Steam
        -----

        .. image:: steam.png

        .. literalinclude:: ../../kitchen/tea.py

        Get :download:`the chart <steam.png>`.

        .. glossary::

           leaves
              Dried and rolled.
        """,
    "docs/guide/steam.png": b"\x89PNG\r\n\x1a\n",
    "docs/recipes/green.rst": "Green\n=====\n\nLike :doc:`black`, but see :doc:`../guide/water`.\n",
    "docs/recipes/black.rst": "Black\n=====\n",
}


def write_manual(box, settings=""):
    box.write(FILES)
    link_to_pantry(box, SETTINGS + settings)


def cursor_on(box, name, place):
    """The workspace, the page and the cursor, which `$0` marks in a quotation from a saved file."""
    before, after = place.split("$0")
    text, workspace = box.read(name), Workspace(Settings())
    lines = split_lines(text[: text.index(before + after) + len(before)])
    workspace.edit(box.root / name, text)
    return workspace, workspace.page(box.root / name), Position(len(lines) - 1, len(lines[-1]))


def quoted(box, location):
    """The file's name, and the line with brackets around the place."""
    (row, start), (_, end) = location.span
    line = split_lines(location.path.read_text(encoding="utf-8-sig"))[row]
    return f"{location.path.name}: " + f"{line[:start]}[{line[start:end]}]{line[end:]}".strip()

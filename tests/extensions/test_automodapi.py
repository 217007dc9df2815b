import pytest
from installed import assert_agrees, install

EXTENSION = "sphinx_automodapi.automodapi"
SETTINGS = "automodapi_inheritance_diagram = False\n"
LOOM = {
    "loom/__init__.py": '''
        """Weaves.

        .. _weaving:

        Weaving
        -------
        """
        from loom._yarn import Knot, Reel, Yarn

        __all__ = ["warp", "weft", "Yarn", "Reel", "Knot", "WIDTH"]
        WIDTH = 2

        def warp(): ...
        def weft(): ...
        def unlisted(): ...
    ''',
    "loom/_yarn.py": """
        from dataclasses import dataclass

        class Fibre:
            def wash(self): ...

        class Yarn(Fibre):
            ply = 2
            colour: str

            def __call__(self): ...
            def cut(self): ...
            def _twist(self): ...
            @property
            def length(self): ...

        @dataclass
        class Reel:
            turns: int

        class Knot(Exception):
            def untie(self): ...
    """,
    "loom/dyes.py": "from os.path import join\n\ndef madder(): ...\ndef woad(): ...\n",
}


@pytest.mark.sphinx
def test_each_object_gets_a_page_with_its_own_members(box):
    install(box, EXTENSION, SETTINGS)
    box.write(LOOM)
    assert_agrees(
        box,
        """
        Loom
        ====

        .. automodapi:: loom
           :skip: weft
           :skip: WIDTH

        See :func:`warp` :meth:`Yarn.cut`
        :attr:`.length` :ref:`weaving` :doc:`api/loom.Yarn` :attr:`Reel.turns`

        :func:`weft`
               ^^^^ unresolved-reference

        :meth:`Yarn.wash`
               ^^^^^^^^^ unresolved-reference

        :meth:`Knot.untie`
               ^^^^^^^^^^ unresolved-reference

        :doc:`api/loom.unlisted`
              ^^^^^^^^^^^^^^^^^ unresolved-reference
        """,
    )


@pytest.mark.sphinx
def test_options_choose_the_objects_and_members(box):
    install(box, EXTENSION, SETTINGS + "automodapi_toctreedirnm = 'ref'\n")
    box.write(LOOM)
    assert_agrees(
        box,
        """
        Loom
        ====

        .. automodsumm:: loom.dyes
           :toctree: dyes
           :functions-only:
           :skip: join, woad

        .. automodapi:: loom
           :include-all-objects:
           :inherited-members:

        See :data:`loom.WIDTH` :meth:`loom.Yarn.wash` :func:`loom.dyes.madder` :doc:`ref/loom.warp`

        :func:`loom.dyes.woad`
               ^^^^^^^^^^^^^^ unresolved-reference
        """,
    )


def test_names_are_checked_without_the_extension_installed(box):
    box.write(LOOM)
    box.conf(f"extensions.append({EXTENSION!r})")
    found = box.check(
        """
        .. automodapi:: loom
           :skip: wrap
                  ^^^^ unresolved-name
           :skip: unlisted
                  ^^^^^^^^ unresolved-name
           :no-inheritence-diagram:
            ^^^^^^^^^^^^^^^^^^^^^^ unknown-option

        .. automodsumm:: loom.dies
                              ^^^^ unresolved-name

        .. automod-diagram:: loom.dyes
           :skip: anything

        .. only:: html

           .. automodapi:: loom.dyes
              ^^^^^^^^^^ unknown-directive
        """
    )
    assert found[0].suggestions[0] == "warp"
    assert found[1].message == "'unlisted' is not in the __all__ of 'loom'."


@pytest.mark.sphinx
def test_the_page_of_a_class_links_its_bases(box):
    install(box, EXTENSION, SETTINGS)
    box.write({**LOOM, "docs/index.rst": "Loom\n====\n\n.. automodapi:: loom\n"})
    rows = box.cli("check", "--format", "json", "docs").json
    assert [(row["path"], row["line"]) for row in rows] == [("loom/_yarn.py", 6)]
    assert sum("not found: loom._yarn.Fibre" in line for line in box.sphinx()) == 1


@pytest.mark.parametrize("settings", ["extensions.pop()", "primary_domain = load()", "rst_prolog = load()"])
def test_no_base_is_reported_where_the_page_may_not_be_built(box, settings):
    install(box, EXTENSION, SETTINGS + settings)
    box.write({**LOOM, "docs/index.rst": "Loom\n====\n\n.. automodapi:: loom\n"})
    rows = box.cli("check", "--format", "json", "docs").json
    assert "loom/_yarn.py" not in [row["path"] for row in rows]


def test_the_smart_resolver_forgives_private_and_canonical_names(box):
    box.write(LOOM)
    box.conf(f"extensions += [{EXTENSION!r}, 'sphinx_automodapi.smart_resolver']\nnitpicky = True")
    box.check(
        """
        .. automodapi:: loom

        :meth:`loom._yarn.Yarn.cut` :meth:`loom.Yarn._twist` :meth:`loom.Yarn.cutt`
                                                                              ^^^^ unresolved-reference
        """
    )


@pytest.mark.sphinx
def test_what_a_module_imports_gets_no_page(box):
    install(box, EXTENSION, SETTINGS)
    box.write(LOOM | {"loom/vats.py": "from textwrap import dedent, TextWrapper\n\ndef soak(): ...\n"})
    [found] = box.check(
        """
        .. automodapi:: loom.vats
                        ^^^^^^^^^ missing-stub
        """
    )
    assert "no page: dedent." in found.message
    assert [line.split("'")[1] for line in box.sphinx() if "stub file" in line] == ["loom.vats.dedent"]

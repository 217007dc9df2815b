"""Rename and file moves. Sphinx builds the result."""

import pytest

from doc_lsp.edits.change import Change, EditError
from doc_lsp.features.rename import prepare, rename
from tests.support.changes import carry_out, moved, renamed
from tests.support.manual import cursor_on, write_manual
from tests.support.sandbox import PAGE, dedent

WATER = "docs/guide/water.rst"


@pytest.fixture
def box(box):
    write_manual(box)
    return box


def replace_in(box, name, old, new):
    box.write({name: box.read(name).replace(old, new).encode()})


@pytest.mark.sphinx
def test_label_term_and_substitution(box):
    renamed(box, PAGE, ":ref:`boi$0ling`", "rolling boil")
    renamed(box, PAGE, ":term:`lea$0ves`", "tea leaves")
    renamed(box, WATER, "at |h$0ot|", "scalding")
    renamed(box, WATER, "`the ma$0ker`_", "vendor")
    assert ":ref:`rolling boil`, :ref:`this <rolling boil>`, `rolling boil` and" in box.read()
    assert "as `rolling boil`_ and `vendor`_ say" in box.read(WATER)
    assert "See :ref:`rolling boil`" in box.read("kitchen/tea.py")
    assert (box.read(WATER).count("|scalding|"), box.read(WATER).count("tea leaves")) == (2, 1)
    assert box.sphinx("-n") == []


@pytest.mark.sphinx
def test_headings_and_tables_make_room(box):
    page = """
        :orphan:

        On :ref:`boiling`
        =================

        +----------------+---+
        | :ref:`boiling` | x |
        +----------------+---+

        ============== ===
        :ref:`boiling` x
        ============== ===
        """
    box.write({"docs/more.rst": page})
    renamed(box, PAGE, ":ref:`boi$0ling`", "bringing-to-the-boil")
    assert box.read("docs/more.rst").count("bringing-to-the-boil") == 3
    assert box.sphinx("-n") == []


def test_a_substitution_cannot_take_a_name_from_conf(box):
    with pytest.raises(EditError, match="already a substitution 'brand'"):
        rename(*cursor_on(box, WATER, "at |h$0ot|"), "brand")


@pytest.mark.sphinx
def test_document_and_file(box):
    renamed(box, WATER, "image:: st$0eam.png", "../pictures/hot steam.png")
    renamed(box, PAGE, ":doc:`guide/wa$0ter`", "topics/deep/heat")
    assert "   topics/deep/heat.rst\n" in box.read()
    assert ":doc:`/topics/deep/heat`" in box.read("docs/notice.txt")
    assert ":doc:`../topics/deep/heat`" in box.read("docs/recipes/green.rst")
    assert r"image:: ../../pictures/hot\ steam.png" in box.read("docs/topics/deep/heat.rst")
    assert box.sphinx("-n") == []


@pytest.mark.sphinx
@pytest.mark.parametrize("code_first", [False, True], ids=["docs first", "code first"])
def test_api_names(box, code_first):
    assert box.sphinx("-n") == []
    for place, old, new in [
        (":func:`kitchen.br$0ew`", "brew", "steep"),
        (":meth:`~kitchen.Kettle.bo$0il`", "boil", "heat"),
        (":meth:`~kitchen.Ket$0tle.heat`", "Kettle", "Urn"),
    ]:
        change = None if code_first else rename(*cursor_on(box, PAGE, place), new)
        carry_out(box, change or Change())
        replace_in(box, "kitchen/__init__.py", f" {old}(", f" {new}(")
        for ending in ",\n":
            replace_in(box, "kitchen/tea.py", f" {old}{ending}", f" {new}{ending}")
        if code_first:
            renamed(box, PAGE, place, new)
    assert ":func:`kitchen.steep`, :meth:`~kitchen.Urn.heat` and :class:`.Urn`" in box.read()
    assert "Kettle" not in box.read("docs/api.rst")
    assert [path.name for path in (box.root / "docs/generated").iterdir()] == ["kitchen.steep.rst"]
    assert box.sphinx("-n") == []


def test_types_in_docstrings_follow(box):
    source = '''
        def serve(kettle, cup):
            """Kettle first.

            Args:
                kettle ({0}, optional): A Kettle.
                Kettle: A name, not a type.

            Returns:
                list[kitchen.{0}]: Every
                    Kettle

            Yields:
                The Kettle
            """


        def rinse(kettle):
            """Rinse it.

            Parameters
            ----------
            kettle : {0} or None
                Kettle

            Yields
            ------
            {0}
                The Kettle.

            Notes
            -----
            Kettle

            :rtype: {0}"""
    '''
    box.write({"kitchen/table.py": source.format("Kettle")})
    renamed(box, PAGE, ":class:`.Ket$0tle`", "Urn")
    assert box.read("kitchen/table.py") == dedent(source.format("Urn"))


def test_an_attribute_comment_is_read_in_its_class(box):
    source = """
        from kitchen import Kettle

        class Samovar(
            Kettle,
        ):
            #: Set by :meth:`{0}`.
            heat = 0  #: See :meth:`Samovar.{0}`.

        class Pot:
            #: Set by :meth:`boil`.
            heat = 0

            def boil(self): ...
    """
    box.write({"kitchen/table.py": source.format("boil")})
    renamed(box, PAGE, "Kettle.bo$0il", "warm")
    assert box.read("kitchen/table.py") == dedent(source.format("warm"))


def test_a_document_renamed_from_a_docstring_stays_in_the_docs(box):
    change = rename(*box.open('"""See :doc:`/a$0pi`."""', "kitchen/table.py"), "reference")
    assert change.moves == {box.root / "docs/api.rst": box.root / "docs/reference.rst"}


def test_an_alias_keeps_its_own_name_and_a_namesake_is_spared(box):
    text = (
        ":func:`kitchen.tea.{0}` :func:`kitchen.tea.infuse` :func:`other.brew` ``brew`` :func:`!kitchen.{0}`"
    )
    box.write({"docs/more.rst": text.format("brew")})
    renamed(box, PAGE, "kitchen.br$0ew", "steep")
    assert box.read("docs/more.rst") == text.format("steep")


@pytest.mark.sphinx
def test_moving_folders_and_the_root_page(box):
    moved(box, "docs/guide", "docs/user/guide")
    moved(box, "docs/recipes", "docs/user/drinks")
    moved(box, "docs/api.rst", "docs/reference/api.rst")
    moved(box, "docs/notice.txt", "docs/parts/notice.txt")
    assert "The API <reference/api>\n   user/guide/water.rst\n   user/drinks/*\n" in box.read()
    assert ":toctree: ../generated" in box.read("docs/reference/api.rst")
    assert "Like :doc:`black`, but see :doc:`../guide/water`." in box.read("docs/user/drinks/green.rst")
    moved(box, PAGE, "docs/user/start.rst")
    assert box.sphinx("-n") == []


@pytest.mark.sphinx
def test_moving_out_of_a_glob_and_into_one(box):
    moved(box, "docs/recipes/green.rst", "docs/green.rst")
    assert "   recipes/*\n   green\n" in box.read()
    moved(box, "docs/green.rst", "docs/recipes/sencha.rst")
    assert "sencha" not in box.read()
    moved(box, "docs/recipes/sencha.rst", "docs/sencha.rst")
    moved(box, "docs/recipes/black.rst", "docs/black.rst")
    assert "recipes" not in box.read()
    assert box.sphinx("-n") == []


@pytest.mark.sphinx
def test_moving_a_page_whose_name_prefixes_its_headings(box):
    write_manual(
        box, "extensions += ['sphinx.ext.autosectionlabel']\nautosectionlabel_prefix_document = True"
    )
    box.write({"docs/recipes/black.rst": "Black\n=====\n\n:ref:`guide/water:Steam`\n"})
    moved(box, WATER, "docs/water.rst")
    assert ":ref:`water:Steam`" in box.read("docs/recipes/black.rst")
    assert box.sphinx("-n") == []


@pytest.mark.sphinx
def test_a_shared_fragment_gets_a_path_that_serves_every_page(box):
    box.write({"docs/recipes/tip.txt": ":doc:`black`\n"})
    for name in ("green", "white"):
        box.write({f"docs/recipes/{name}.rst": "Tea\n===\n\n.. include:: tip.txt\n"})
    moved(box, "docs/recipes/white.rst", "docs/white.rst")
    assert box.read("docs/recipes/tip.txt") == ":doc:`/recipes/black`\n"
    assert box.sphinx("-n") == []


def test_code_in_a_moved_notebook_is_no_link(box):
    write_manual(box, "extensions += ['myst_nb']")
    cells = (
        '{"cell_type": "code", "source": ["calls[0](a.b)"]}, {"cell_type": "markdown", "source": "![](%s)"}'
    )
    box.write({"docs/book.ipynb": f'{{"cells": [{cells % "guide/steam.png"}]}}'})
    moved(box, "docs/book.ipynb", "docs/guide/book.ipynb")
    assert box.read("docs/guide/book.ipynb") == f'{{"cells": [{cells % "steam.png"}]}}'


def test_markdown_and_notebooks_follow(box):
    write_manual(box, "extensions += ['myst_nb']")
    page = """
        ({0})=
        # Notes

        {{ref}}`{1}`, {{ref}}`a long
        title <{1}>`, [text](#{1}), [page]({2}.rst#top), {{doc}}`{2}`, {{py:func}}`kitchen.{3}`.

        ```rst
        :ref:`boiling` is how to write it.
        ```

        ````{{note}}
        ```{{toctree}}
        :hidden:

        Water <{2}>
        ```
        ````

        ```{{eval-rst}}
        .. currentmodule:: kitchen

        .. autosummary::

           {3}
        ```
        """
    cell = ' "See {{ref}}`{1}`.\\n",\n "[page]({2}.rst)"\n'
    notebook = '{{"cells": [{{"cell_type": "markdown", "source": [\n' + cell + "]}}]}}"
    old, new = ("notes", "boiling", "guide/water", "brew"), ("remarks", "heating", "heat", "steep")
    box.write({"docs/notes.md": page.format(*old), "docs/book.ipynb": notebook.format(*old)})
    box.write({"docs/more.rst": ":ref:`notes`"})
    renamed(box, "docs/more.rst", "no$0tes", "remarks")
    renamed(box, PAGE, ":ref:`boi$0ling`", "heating")
    renamed(box, PAGE, ":doc:`guide/wa$0ter`", "heat")
    renamed(box, PAGE, "kitchen.br$0ew", "steep")
    assert box.read("docs/notes.md") == dedent(page.format(*new))
    assert box.read("docs/book.ipynb") == notebook.format(*new)


@pytest.mark.parametrize(
    ("place", "new", "message"),
    [
        (":ref:`boi$0ling`", "Aside", "already a label 'Aside'"),
        (":ref:`boi$0ling`", "the maker", "already a label"),
        (":ref:`boi$0ling`", "genindex", "already a label"),
        (":ref:`boi$0ling`", "a<b", "cannot be the name of a label"),
        (":ref:`boi$0ling`", " ", "one line of text"),
        (":ref:`she$0lves`", "racks", "belongs to another project"),
        ("pantry.J$0ar", "Pot", "belongs to another project"),
        ("|bra$0nd|", "maker", "No page defines the substitution 'brand'"),
        ("Kettle.bo$0il", "pour", "already documented"),
        ("Kettle.bo$0il", "two words", "not a Python name"),
        (":doc:`guide/wa$0ter`", "api", "already exists"),
        (":doc:`guide/wa$0ter`", "../water", "would not read ../water.rst"),
        ("Re$0ad", "x", "nothing to rename"),
    ],
)
def test_refuses_what_would_break_the_build(box, place, new, message):
    with pytest.raises(EditError, match=message):
        rename(*cursor_on(box, PAGE, place), new)


def test_prepare_gives_the_part_that_will_change(box):
    assert prepare(*cursor_on(box, PAGE, "~kitchen.Ket$0tle.boil")[1:]).text == "Kettle"
    assert prepare(*cursor_on(box, PAGE, "Kit$0chen")[1:]) is None
    with pytest.raises(EditError, match="generated by autosummary"):
        prepare(*cursor_on(box, "docs/api.rst", "generated/kit$0chen")[1:])

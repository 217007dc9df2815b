"""autodoc-pydantic, autodocsumm and numpydoc, which build on autodoc."""

import pytest
from installed import assert_agrees, install

PATCH = """
from numpydoc.docscrape_sphinx import SphinxDocString
SphinxDocString._str_member_list = lambda self, name: []
"""
MODELS = '''
    from pydantic import BaseModel, field_validator

    class Yarn(BaseModel):
        """A thread."""

        ply: int = 1
        colour: str

        @field_validator("ply")
        @classmethod
        def is_whole(cls, value): ...

    class Reel(BaseModel):
        """Holds yarn."""

        turns: int
'''


@pytest.mark.sphinx
def test_a_pydantic_model_is_described_with_its_fields(box):
    install(box, "sphinxcontrib.autodoc_pydantic", "autodoc_use_legacy_class_based = True")
    box.write({"loom.py": MODELS, "spares.py": MODELS})
    warnings = assert_agrees(
        box,
        """
        .. automodule:: spares
           :members:

        .. currentmodule:: loom

        .. autopydantic_model:: Yarn
           :model-show-json: False

        .. autopydantic_model:: Reel
           :members: False

        .. autopydantic_field:: Reel.turns

        .. autopydantic_field:: Rele.turns
                                ^^^^ unresolved-name

        :class:`Yarn` :attr:`Yarn.colour` :meth:`Yarn.is_whole` :attr:`spares.Reel.turns`

        :class:`Yran`
                ^^^^ unresolved-reference
        """,
    )
    assert any("Rele" in line for line in warnings)


def test_the_options_of_pydantic_and_autodocsumm_are_known(box):
    box.conf("extensions += ['sphinxcontrib.autodoc_pydantic', 'autodocsumm']")
    box.check(
        """
        .. autopydantic_model:: kitchen.Kettle
           :model-show-jsn: False
            ^^^^^^^^^^^^^^ unknown-option

        .. autoclass:: kitchen.Appliance
           :autosummary:
           :no-autosummary-nosignatures:
           :autosummary-no-nestin:
            ^^^^^^^^^^^^^^^^^^^^^ unknown-option
        """
    )


@pytest.mark.sphinx
def test_a_table_of_autodocsumm_names_an_object_and_describes_none(box):
    install(box, "autodocsumm")
    warnings = assert_agrees(
        box,
        """
        .. autoclass:: kitchen.Kettle
           :members:
           :autosummary:

        .. autoclasssumm:: kitchen.Kettle

        .. automodulesumm:: kitchen
           :autosummary-members: Kettle

        :meth:`kitchen.Kettle.boil`

        :func:`kitchen.brew`
               ^^^^^^^^^^^^ unresolved-reference
        """,
    )
    assert not any("duplicate" in line for line in warnings)
    box.check(
        """
        .. autoclasssumm:: kitchen.Ketle
                                   ^^^^^ unresolved-name
        """
    )


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("settings", "directive", "is_missing"),
    [
        ("", "autoclass:: kitchen.Kettle", True),
        ("", "autoclass:: kitchen.Kettle\n   :members: hot", False),
        ("", "autoclass:: kitchen.Appliance\n   :exclude-members: switch_on, switch_off", False),
        ("", "automodule:: kitchen\n   :members:", True),
        ("", "automodule:: kitchen", False),
        ("", "autoclass:: oven.Bare", True),
        ("", "autoclass:: oven.Silent", False),
        ("", "autoclass:: oven.Written", False),
        ("numpydoc_class_members_toctree = False", "autoclass:: kitchen.Kettle", False),
        ("numpydoc_show_class_members = False", "autoclass:: kitchen.Kettle", False),
        (PATCH, "autoclass:: kitchen.Kettle", False),
        ("numpydoc_show_class_members = False", "autoclass:: oven.Listed", True),
        ("numpydoc_show_inherited_class_members = False", "autoclass:: oven.Heir", False),
    ],
)
def test_numpydocs_table_of_methods_wants_pages(box, settings, directive, is_missing):
    install(box, "numpydoc", settings)
    oven = '''
        class Bare:
            def heat(self): """Heat."""
        class Heir(Bare): """Inherits."""
        class Written(Bare): """Has a page."""
        class Silent:
            def heat(self): ...
        class Listed(Bare):
            """Lists.

            Methods
            -------
            heat
            """
    '''
    stub = ":orphan:\n\nHeat\n====\n"
    box.write({"oven.py": oven, "docs/oven.Written.heat.rst": stub, "docs/index.rst": f".. {directive}\n"})
    found = box.cli("check", "--format", "json", "docs").json
    assert [row["code"] for row in found] == ["missing-stub"] * is_missing
    assert any("stub file not found" in line for line in box.sphinx()) == is_missing

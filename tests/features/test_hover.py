"""Hover and definition on the names of Python objects."""

import re
import textwrap

import pytest
from markdown_it import MarkdownIt

from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition
from doc_lsp.render.markdown import to_markdown
from tests.support.sandbox import dedent

TABLE = ".. currentmodule:: kitchen\n\n.. autosummary::\n\n   "


def shown(box, text):
    return hover(*box.open(text)[1:]).text


def test_signature_origin_and_docstring(box):
    assert shown(box, TABLE + "~Kettle.switch_$0on") == dedent("""
        ```python
        def switch_on()
        ```

        Method `kitchen.Kettle.switch_on`, inherited from `kitchen.Appliance`

        ---

        Let the current flow.""")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (TABLE + "Ket$0tle.boil", "class Kettle(litres: float = 1.7)"),
        (TABLE + "Kettle.h$0ot", "@property\nhot: bool"),
        (TABLE + "Kettle.lit$0res", "How full it is."),
        (TABLE + "LIT$0RES", "LITRES = 1.7"),
        (".. currentmodule:: kit$0chen", "Things that cook."),
        (".. autoclass:: kitchen.Kettle\n   :members: po$0ur", "Empty it."),
        (".. autofunction:: math.hy$0pot", "Euclidean"),
        (".. autosum$0mary::", "A table of objects"),
        (".. autoclass:: kitchen.Kettle\n   :undoc-$0members:", "no docstring"),
    ],
)
def test_each_kind_of_thing(box, text, says):
    assert says in shown(box, text)


def test_an_override_without_a_docstring_inherits_one(box):
    box.write({"urn.py": "from kitchen import Kettle\nclass Urn(Kettle):\n    def boil(self): ..."})
    assert "Heat the water." in shown(box, ".. automethod:: urn.Urn.bo$0il")


@pytest.mark.parametrize(
    ("decorator", "notice"),
    [
        ('warnings.deprecated("Use `pot` " "instead.", category=None)', "Deprecated:** Use `pot` instead."),
        ("_retired(ADVICE)", "Deprecated:** Use a pot."),
        ('deprecated(version="1.2", reason=ADVICE)', "Deprecated since 1.2:** Use a pot."),
        ('deprecated("3.8")', "Deprecated since 3.8.**"),
        ("deprecated(compose())", "Deprecated.**"),
        ("deprecated", "Deprecated.**"),
        ('deprecated("<b>\\n\\n![a](b) `c")', r"Deprecated:** \<b> !\[a\](b) \`c"),
    ],
)
def test_a_deprecation_is_shown_with_its_message(box, decorator, notice):
    imports = "import warnings\nfrom typing_extensions import deprecated as _retired\n"
    box.write({"urn.py": f'{imports}ADVICE = "Use a pot."\n@{decorator}\ndef drip():\n    "Leak."'})
    assert f"`urn.drip`\n\n> **{notice}\n\n---\n\nLeak." in shown(box, ".. autofunction:: urn.dr$0ip")


@pytest.mark.parametrize(
    ("name", "is_deprecated"),
    [("Urn", True), ("Urn.drip", True), ("Urn.level", True), ("Urn.fill", False), ("Samovar", False)],
)
def test_a_deprecation_belongs_to_what_is_decorated(box, name, is_deprecated):
    source = """
        from typing_extensions import deprecated

        @deprecated("It leaks.")
        class Urn:
            @deprecated("It leaks.")
            def drip(self): ...
            @property
            @deprecated("It leaks.")
            def level(self): ...
            @level.setter
            def level(self, litres): ...
            def fill(self): ...

        class Samovar(Urn): ...
    """
    box.write({"urn.py": source})
    plain = hover(*box.open(f".. autosummary::\n\n   urn.{name}$0")[1:], markdown=False).text
    assert ("\n\nDeprecated: It leaks." in plain) == is_deprecated


def test_an_unknown_name_gives_the_reason(box):
    box.write({"magic.py": "def __getattr__(name):\n    return conjure(name)"})
    assert "has a" in shown(box, ".. autofunction:: magic.rab$0bit")


def test_without_the_library_another_page_supplies_the_text(box):
    box.write({"docs/dome.rst": ".. py:function:: sky.turn(angle)\n\n   Point *elsewhere*.\n"})
    text = shown(box, ".. autosummary::\n\n   sky.tu$0rn")
    assert "sky.turn(angle)" in text and "Point *elsewhere*." in text


def test_definition_follows_a_re_export_to_the_name(box):
    box.write(
        {"urn/__init__.py": "from ._tap import *", "urn/_tap.py": "@staticmethod\nasync def drip(): ..."}
    )
    place = definition(*box.open(".. autofunction:: urn.dr$0ip")[1:])
    assert (place.path, place.span) == (box.root / "urn/_tap.py", ((1, 10), (1, 14)))


@pytest.mark.parametrize(
    "docstring",
    [
        "Boil.\n\nArgs:\n    degrees (int): Where\n        to stop.\n",
        "Boil.\n\nParameters\n----------\ndegrees : int\n    Where\n    to stop.\n",
        "Boil.\n\n:param degrees: Where\n    to stop.\n:type degrees: int\n",
    ],
    ids=["Google", "NumPy", "reST"],
)
def test_the_three_styles_read_alike(docstring):
    text = to_markdown(docstring).replace("Args", "Parameters")
    assert text == "Boil.\n\n**Parameters**\n\n- `degrees` (int): Where to stop."


@pytest.mark.parametrize(
    ("docstring", "markdown"),
    [
        ("See :meth:`~a.B.c` and :ref:`this <label>`.", "See `c` and *this*."),
        ("Example:\n    >>> 1 + 1\n    2", "**Example**\n\n```python\n>>> 1 + 1\n2\n```"),
        (".. note:: Hot.", "> **Note:** Hot."),
        (".. deprecated:: 2.0\n   Use a pot.", "> **Deprecated since 2.0:** Use a pot."),
        ("<img src=x> ![a](b) [c](command:d)", r"\<img src=x> !\[a\](b) \[c\](command:d)"),
        ("`run <command:quit>`_", "run"),
        ("From ~1 to ~2", r"From \~1 to \~2"),
        ("\\- one\n\n1\\. two", "\\- one\n\n1\\. two"),
        (":param x:\n    >>> x", "**Parameters**\n\n- `x`:\n\n  ```python\n  >>> x\n  ```"),
    ],
)
def test_markup_is_rendered_and_text_stays_text(docstring, markdown):
    assert to_markdown(docstring) == markdown


@pytest.mark.parametrize(
    ("body", "markdown"),
    [
        (
            "A pair of lists with these names:\n    * ``full`` has the cups that were\n        filled.\n"
            "    * ``dry`` has the cups that were\n        passed over.",
            "A pair of lists with these names:\n\n- `full` has the cups that were filled.\n"
            "- `dry` has the cups that were passed over.",
        ),
        ("A pair:\n- the full\n  cups\n- the dry ones", "A pair:\n\n- the full cups\n- the dry ones"),
        ("bool: Whether the water came to\n    the boil.", "bool: Whether the water came to the boil."),
        ("Whether the\nwater came to\n    the boil.", "Whether the water came to the boil."),
        ("- the cups that\nwere filled", "- the cups that were filled"),
        ("- the cups\nOr nothing.", "- the cups\n\nOr nothing."),
        ("full cups\n    those with tea", "**full cups**\n\nthose with tea"),
    ],
)
def test_a_sentence_is_not_cut_where_its_indentation_changes(body, markdown):
    assert to_markdown(f"Returns:\n{textwrap.indent(body, '    ')}") == f"**Returns**\n\n{markdown}"


LURE = "![a](https://a.invalid) <b> [c](command:d)"


@pytest.mark.parametrize(
    "docstring",
    [
        "!\\ `picture <https://a.invalid>`_",
        f"``a``\\ ``b`c {LURE}``",
        f":param x:\n    >>> {LURE}\n\n    >>> {LURE}",
        f".. [1]\n   >>> {LURE}\n\n   >>> {LURE}",
        f"\\~~~\n\n::\n\n    ~~~\n    {LURE}",
    ],
)
def test_pieces_of_a_docstring_do_not_add_up_to_markup(docstring):
    html = MarkdownIt().render(to_markdown(docstring))
    assert not re.search(r'<img|<b>|href="command', html)


def test_a_docstring_cannot_read_files(box):
    box.write({"secret.txt": "swordfish"})
    assert "swordfish" not in to_markdown(f".. include:: {box.root / 'secret.txt'}")

"""A project is judged, and mended, for the Sphinx and docutils that it has."""

import re

import pytest

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.text import Span, apply_edits
from tests.support.published import link_to_pantry
from tests.support.sandbox import PAGE, dedent
from tests.support.sphinxes import SPHINXES, python_with_sphinx

pytestmark = pytest.mark.sphinx

DEPENDS_ON_VERSION = """
    .. currentmodule:: kitchen

    .. version-added:: 1.0

    .. versionremoved:: 2.0

    .. autotype:: Amount

    .. py:type:: Cup

    .. py:function:: stir()
       :no-index:

    .. note::
       :collapsible:

       Hot.

    See :cve:`2020-10735` and [1]_.

    .. [1]

    .. autosummary::

       kitchen.brew
"""
FORMER = "\n.. autonewtypedata:: Amount\n\n.. py:method:: Pot.full\n   :property:\n"
WITH_ALIAS = """
    import sys
    if sys.version_info >= (3, 12):
        from typing import TypeAliasType
    else:
        from types import SimpleNamespace
        def TypeAliasType(name, value):
            return SimpleNamespace(__name__=name, __value__=value)
    Amount = TypeAliasType("Amount", int)
    def brew(): ...
"""
INHERITING = """
    class Appliance:
        volts: int
    class Kettle(Appliance):
        litres: int
        def boil(self): ...
"""


@pytest.fixture(params=SPHINXES)
def built(request, box):
    """A project whose environment has one version of Sphinx."""
    box.python = python_with_sphinx(request.param)
    box.write({"pyproject.toml": f"[tool.doc-lsp]\npython = '{box.python}'"})
    return box


def blocks(text, lines):
    """The first lines of the paragraphs that hold some lines, since Sphinx points at a directive's start."""
    starts = [text.count("\n", 0, match.end()) + 1 for match in re.finditer(r"\A|\n\n(?=\S)", text)]
    return sorted(max(start for start in starts if start <= line) for line in lines)


def test_the_findings_are_the_warnings_of_that_version(built):
    built.write({PAGE: DEPENDS_ON_VERSION, "kitchen/__init__.py": WITH_ALIAS})
    text, warnings = built.read(), built.sphinx()
    found = [row["line"] for row in built.cli("check", "--format", "json").json]
    # The warning about a repeated prefix has no place.
    last = str(text.count("\n"))
    warned = [int((re.findall(r"index.rst:(\d+)", warning) or [last])[0]) for warning in warnings]
    assert blocks(text, found) == blocks(text, warned), warnings
    assert found


@pytest.mark.parametrize(
    "text", [".. py:function:: stir[T: kitchen.Spoon](a)\n", ".. [*] Not referred to.\n"]
)
def test_what_only_later_versions_look_at(built, text):
    built.conf("nitpicky = True")
    built.write({PAGE: text})
    assert len(built.cli("check", "--format", "json").json) == len(built.sphinx())


def test_without_sphinx_what_any_version_takes_is_accepted(box):
    box.write({"kitchen/__init__.py": WITH_ALIAS})
    box.check(dedent(DEPENDS_ON_VERSION).replace("kitchen.brew", "brew") + FORMER)


def test_the_message_names_the_version_and_the_older_spelling(box):
    box.write({f"{box.site}/sphinx/__init__.py": "__version__ = '5.3.0'"})
    option, directive = box.check(
        """
        .. py:function:: stir()
           :no-index:
            ^^^^^^^^ unknown-option

        .. version-deprecated:: 2
           ^^^^^^^^^^^^^^^^^^ unknown-directive
        """
    )
    assert option.message.endswith(
        "It needs Sphinx 7.2, and the environment has 5.3. Did you mean 'noindex'?"
    )
    assert directive.suggestions == ("deprecated",)


def test_the_fix_for_a_duplicate_builds_and_keeps_the_description(built):
    entry = ".. py:function:: stir()\n\n   Gently.\n\n"
    built.write({PAGE: built.fix(entry + entry.replace("\n", f"\n{' ' * 17}^^^^ duplicate-target\n", 1))})
    assert built.sphinx(builder="text") == []
    assert built.read("build/index.txt").count("Gently.") == 2


def test_an_inserted_member_table_imports(built):
    built.write({"kitchen/__init__.py": INHERITING})
    workspace, page, cursor = built.open(".. autoclass:: kitchen.Ket$0tle\n")
    [action] = code_actions(workspace, page, Span(cursor, cursor), {CodeActionKind.REFACTOR})
    built.write({PAGE: apply_edits(page.own.text, action.fix.edits).encode()})
    assert "~Kettle.litres" in built.read()
    assert built.sphinx() == []
    assert built.cli("check").status == 0


def test_an_inherited_attribute_is_reported_where_autosummary_misses_it(built):
    built.write({"kitchen/__init__.py": INHERITING, PAGE: ".. autosummary::\n\n   kitchen.Kettle.volts\n"})
    assert len(built.cli("check", "--format", "json").json) == len(built.sphinx())


def test_an_inventory_without_a_name_is_read(box):
    link_to_pantry(box)
    inventory = next(box.root.glob("**/*.inv"))
    mapping = {"https://pantry.invalid/": str(inventory)}
    box.conf(f"extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = {mapping}\nnitpicky = True")
    box.write({PAGE: ":func:`pantry.absent`"})
    result = box.cli("check", "--format", "json")
    assert [row["code"] for row in result.json] == ["unresolved-reference"]
    assert result.err == ""

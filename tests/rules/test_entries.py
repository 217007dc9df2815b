"""The rules on how a table or an API directive is written."""

import pytest

from doc_lsp.rules.explanations import EXPLANATIONS
from tests.support.sandbox import dedent


def test_a_duplicate_is_found_under_any_spelling(box):
    fixed = box.fix("""
        .. currentmodule:: kitchen

        .. autosummary::

           Kettle.boil
           ~Kettle.boil
            ^^^^^^^^^^^ duplicate-entry

        .. autosummary::

           Kettle.boil
    """)
    assert "~" not in fixed


@pytest.mark.sphinx
def test_a_redundant_prefix_is_removed(box):
    fixed = box.fix("""
        .. currentmodule:: kitchen

        .. autosummary::

           ~kitchen.Kettle
            ^^^^^^^^ redundant-prefix
    """)
    assert fixed.endswith("   ~Kettle\n")
    assert "import_cycle" in box.sphinx()[0]


@pytest.mark.sphinx
def test_a_prefix_is_let_be_where_sphinx_is_told_to_be_quiet(box):
    box.conf('suppress_warnings = ["autosummary.import_cycle"]')
    box.check(".. currentmodule:: kitchen\n.. autosummary::\n\n   kitchen.Kettle")
    assert box.sphinx() == []


def test_lines_that_sphinx_drops(box):
    found = box.check("""
        .. currentmodule:: kitchen

        .. autosummary::

           - brew
           ^^^^^^ ignored-entry
           :toctree: api
           ^^^^^^^^^^^^^ ignored-entry
           # a comment
           Kettle Appliance
                  ^^^^^^^^^ ignored-entry
           LITRES and a note
    """)
    assert found[0].suggestions == ("brew",)


def test_a_note_may_run_on_below_its_entry(box):
    box.check("""
        .. autosummary::

           kitchen.brew -- Makes tea
           -- from leaves
              (or from bags).
              - kitchen.Kettle
              ^^^^^^^^^^^^^^^^ ignored-entry
           (kitchen.Appliance)
           ^^^^^^^^^^^^^^^^^^^ ignored-entry
    """)


def test_unindented_entries(box):
    fixed = box.fix("""
        .. autosummary::

        kitchen.brew
        ^^^^^^^^^^^^ ignored-entry
        kitchen.Kettle
    """)
    assert fixed == ".. autosummary::\n\n   kitchen.brew\n   kitchen.Kettle\n"


@pytest.mark.parametrize("marker", [".. autoclass:", "..autoclass::", ". autoclass::", ".. autoclass:::"])
def test_a_mistyped_marker(box, marker):
    fixed = box.fix(f"{marker} kitchen.Kettle\n{'^' * len(marker)} malformed-directive")
    assert fixed == ".. autoclass:: kitchen.Kettle"


def test_a_comment_that_starts_like_a_directive_is_a_comment(box):
    box.check(".. module: the parts of a program")


def test_an_entry_directly_under_an_option(box):
    fixed = box.fix("""
        .. autosummary::
           :nosignatures:
           kitchen.brew
           ^^^^^^^^^^^^ malformed-directive
    """)
    assert fixed == ".. autosummary::\n   :nosignatures:\n\n   kitchen.brew\n"


def test_options_and_their_values(box):
    found = box.check("""
        .. autoclass:: kitchen.Kettle
           :memebrs:
            ^^^^^^^ unknown-option
           :member-order: bysorce
                          ^^^^^^^ unknown-option
           :no-undoc-members:
    """)
    assert [d.suggestions[0] for d in found] == ["members", "bysource"]


@pytest.mark.parametrize(
    "code",
    [
        "unresolved-name",
        "package-not-found",
        "duplicate-entry",
        "redundant-prefix",
        "ignored-entry",
        "stale-table",
    ],
)
def test_the_example_in_an_explanation_gives_its_code(box, code):
    example = [line for line in EXPLANATIONS[code].split("\n") if not line[:1].strip()]
    box.write({"docs/index.rst": ".. currentmodule:: kitchen\n\n" + dedent("\n".join(example))})
    assert [row["code"] for row in box.cli("check", "--format", "json").json] == [code]

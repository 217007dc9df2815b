"""Headings and tables stay well formed when an edit changes the length of their text."""

import re

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given
from hypothesis import strategies as st

from doc_lsp.edits.layout import keeping_layout
from doc_lsp.syntax.rst.lines import read_lines
from doc_lsp.text import Edit, Span, apply_edits, split_lines
from tests.support.sandbox import dedent

GRID = """
    +-----+------+---+
    | old | 茶   | - |
    +=====+======+===+
    | a span old | b |
    +-----+------+   +
    | c   | old  |   |
    +-----+------+---+
    """
SIMPLE = """
    ===  =====  ===
    a span old  b
    ----------  ---
    c    d      e
    ===  =====  ===
    old  茶 f   old

    g    old
    old
    ===  =====  ===
    """
HEADINGS = """
    =======
     A old
    =======

    old b
    -----
    """


def replaced(text, new):
    lines = split_lines(text)
    found = ((row, old) for row, line in enumerate(lines) for old in re.finditer("old", line))
    return apply_edits(
        text,
        keeping_layout(text, read_lines(text), [Edit(Span.on_line(r, *old.span()), new) for r, old in found]),
    )


def test_only_the_columns_that_lack_room_grow():
    assert replaced(dedent(GRID), "four") == dedent("""
        +------+------+---+
        | four | 茶   | - |
        +======+======+===+
        | a span four | b |
        +------+------+   +
        | c    | four |   |
        +------+------+---+
        """)


def structure(text):
    tree = publish_doctree(text, settings_overrides={"halt_level": 2})
    parts = tree.findall(lambda node: isinstance(node, nodes.entry | nodes.title))
    return [(part.get("morecols"), part.get("morerows"), part.astext()) for part in parts]


@pytest.mark.slow
@pytest.mark.parametrize("indent", ["", "   "])
@given(st.text("x茶", min_size=1, max_size=12))
def test_docutils_sees_the_same_cells_and_titles(indent, new):
    tables = re.sub(r"(?m)^(?=.)", indent, dedent(GRID + SIMPLE))
    text = f"{dedent(HEADINGS)}\n{tables}"
    expected = [(*spans, cell.replace("old", new)) for *spans, cell in structure(text)]
    assert structure(replaced(text, new)) == expected

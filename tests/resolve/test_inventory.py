"""Reading objects.inv."""

import zlib

import pytest
import sphobjinv
from hypothesis import given
from hypothesis import strategies as st
from sphinx.util.inventory import InventoryFile

from doc_lsp.resolve.intersphinx import inventory as reader
from doc_lsp.resolve.intersphinx.inventory import InventoryError, parse_inventory
from tests.support.published import HEADER, PANTRY, inventory


def listings(content):
    parsed = parse_inventory(content)
    return {tuple(parsed.find(type, name)) for type, table in parsed.tables.items() for name in table}


def as_sphinx_reads(content):
    tables = InventoryFile.loads(content, uri="").data
    return {
        (type, name, item.uri, "" if item.display_name == "-" else item.display_name)
        for type, table in tables.items()
        for name, item in table.items()
    }


@pytest.mark.sphinx
def test_agrees_with_sphobjinv_on_a_real_build(box):
    page = """
        .. _first steps:

        Café
        ====

        .. automodule:: kitchen
           :members:

        .. glossary::

           loose leaf
              Not in a bag.
        """
    box.write({"docs/index.rst": page})
    box.sphinx(builder="html")
    path = box.root / "build/objects.inv"
    expected = {
        (f"{o.domain}:{o.role}", o.name, o.uri_expanded, "" if o.dispname == "-" else o.dispname)
        for o in sphobjinv.Inventory(path).objects
    }
    assert ("std:label", "first steps", "index.html#first-steps", "Café") in expected
    assert listings(path.read_bytes()) == expected


@pytest.mark.parametrize(
    "content",
    [
        inventory(),
        inventory("root std:doc -1  The top page\nnot a row\nx nodomain 1 a -\r\nb py:data 1 $ -\r\n"),
        inventory("m py:module 0 right.html -\nm py:module 0 wrong.html -\n"),
        b"# Sphinx inventory version 1\n# Project: Old\n# Version: 1\nm mod m.html\nm.f function m.html\n",
    ],
)
def test_agrees_with_sphinx(content):
    assert listings(content) == as_sphinx_reads(content) != set()


@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", "py:data", "1", "-1", "x#$", "-", "", "é"]), max_size=8))
)
def test_agrees_with_sphinx_on_any_rows(rows):
    content = inventory("\n".join(" ".join(row).strip() for row in rows))
    assert listings(content) == as_sphinx_reads(content)


@given(st.integers(0, 400), st.integers(0, 3), st.binary(max_size=4))
def test_damage_is_an_error_and_never_a_shorter_list(start, removed, added):
    whole = inventory()
    try:
        found = listings(whole[:start] + added + whole[start + removed :])
    except InventoryError:
        return
    assert found == listings(whole)


ROWS = st.lists(
    st.sampled_from([b"a", b" ", b"\t", b"\n", b"\r", b"py:data", b"std:term", b"mod", b"1", b"$", b"\xff"])
    | st.binary(max_size=3)
    | st.text(max_size=3).map(str.encode),
    max_size=60,
).map(b"".join)


@pytest.mark.slow
@given(
    st.binary()
    | ROWS.map(lambda rows: HEADER.encode() + zlib.compress(rows))
    | ROWS.map(lambda rows: HEADER.encode() + rows)
    | ROWS.map(lambda rows: b"# Sphinx inventory version 1\n" + rows)
)
def test_any_bytes_give_an_error_or_targets_that_can_be_found(content):
    try:
        parsed = parse_inventory(content)
    except InventoryError as error:
        assert str(error).isprintable()
        return
    found = listings(content)
    assert len(found) == len(parsed)
    assert all(name and ":" in type and "\n" not in name + address for type, name, address, _ in found)


def test_labels_and_terms_ignore_case():
    pantry = parse_inventory(inventory())
    assert pantry.project == "Pantry 2.1"
    assert pantry.find("std:term", "best before").name == "Best Before"
    assert pantry.find("py:class", "pantry.jar") is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<!doctype html>", "not a Sphinx inventory"),
        (b"", "not a Sphinx inventory"),
        (b"# Sphinx inventory version 3\n\n\n\n", "unknown version"),
        (b"# Sphinx inventory version 2\n", "header is cut short"),
        (inventory()[:-9], "cut short"),
        (HEADER.encode() + PANTRY.encode(), "damaged"),
        (inventory("\n" * 1_000_001), "more than 1,000,000 lines"),
    ],
    ids=range(7),
)
def test_says_what_is_wrong(content, message):
    with pytest.raises(InventoryError, match=message):
        parse_inventory(content)


def test_stops_unpacking_at_the_limit():
    with pytest.raises(InventoryError, match="more than 64 MB"):
        parse_inventory(HEADER.encode() + zlib.compress(bytes(reader.MAX_TEXT_BYTES + 1), 1))


@pytest.mark.parametrize("piece", ["a ", " ", "a", "a 1 "])
def test_a_very_long_line_spares_the_others(piece):
    assert listings(inventory(piece * 300_000 + "\n" + PANTRY)) == listings(inventory())

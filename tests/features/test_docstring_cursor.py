"""At a cursor in a docstring, names mean what they mean to the page that shows it."""

import pytest

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.docstring_cursor import in_shown_scope
from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition
from tests.support.sandbox import PAGE

FILE = "cafe/_urns.py"
PLACES = {
    "docstring": 'def fill():\n    """See {}."""\n',
    "comment": "#: See {}.\nfill = 1\n",
    "comment beside": "fill = 1  #: See {}.\n",
}


@pytest.fixture
def box(box):
    box.conf("extensions.append('sphinx.ext.napoleon')")
    box.write({"cafe/__init__.py": "from ._cups import Cup\nfrom ._urns import Urn, fill\n"})
    box.write({"cafe/_cups.py": 'class Cup:\n    """Holds tea."""\n'})
    box.write({PAGE: ".. module:: cafe\n\n.. autoclass:: Cup\n\n.. autoclass:: Urn\n   :members:\n"})
    return box


def in_urn(box, text):
    body = "".join(f"    {line}\n" for line in text.split("\n"))
    _, page, cursor = box.open(f"class Urn:\n{body}", FILE)
    return page, cursor


def marked_text(page, span):
    return page.lines[span.start.line][span.start.column : span.end.column]


@pytest.mark.parametrize("place", PLACES.values(), ids=list(PLACES))
def test_a_name_is_read_in_the_exporting_module(box, place):
    page, cursor = in_urn(box, place.format(":class:`Cu$0p`"))
    found = hover(page, cursor)
    assert "Holds tea." in found.text and marked_text(page, found.span) == "Cup"
    assert definition(page, cursor).path == box.root / "cafe/_cups.py"
    page, cursor = in_urn(box, place.format(":class:`Cu$0"))
    assert complete(in_shown_scope(page, cursor), cursor).items[0].label == "Cup"


@pytest.mark.parametrize(
    "section",
    [
        ":type cup: list[Cu$0p]\n:param cup: Any.",
        "Args:\n    cup (Cu$0p): Any.",
        "Parameters\n----------\ncup : Cu$0p\n    Any.",
    ],
)
def test_the_type_in_a_field_or_section(box, section):
    page, cursor = in_urn(box, f'"""An urn.\n\n{section}\n"""')
    found = hover(page, cursor)
    assert "Holds tea." in found.text and marked_text(page, found.span) == "Cup"
    assert definition(page, cursor).path == box.root / "cafe/_cups.py"


def test_a_target_in_the_same_docstring(box):
    page, cursor = in_urn(box, '"""See lo$0re_.\n\n.. _lore: https://example.invalid\n"""')
    place = definition(page, cursor)
    assert (place.path, place.span.start.line, marked_text(page, place.span)) == (page.path, 3, "lore")


@pytest.mark.parametrize(
    "code",
    ["def fill(self, cup: Cu$0p):", 'def fill(self, cup: "Cu$0p"):', "def fill(self):  # :class:`Cu$0p`"],
)
def test_code_gets_no_answer(box, code):
    page, cursor = in_urn(box, f'{code}\n    """Fill."""')
    assert hover(page, cursor) is None and definition(page, cursor) is None
    assert not complete(in_shown_scope(page, cursor), cursor).items

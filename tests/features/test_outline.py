"""Document symbols and folding."""

import pytest
from lsprotocol import types

from doc_lsp.features.outline import document_symbols, folding_ranges
from tests.support.editor import open_editor

PAGE = """
    =========
    *Kettles*
    =========

    .. toctree::

       Lids <lids>

    Boiling
    -------

    .. autoclass:: kitchen.Kettle

       .. method:: boil(degrees)

          Like so::

             boil(90)

    .. A comment
       of two lines.

    .. _tables:

    Tables
    ------

    .. autosummary::

       ~kitchen.brew

    .. c:function:: int pour(void)

"""


def shown(level):
    return [(h.name, h.kind.name, shown(h.children)) if h.children else (h.name, h.kind.name) for h in level]


def test_headings_nest(box):
    assert shown(document_symbols(box.open(PAGE)[1])) == [
        (
            "Kettles",
            "SECTION",
            [
                ("toctree", "DIRECTIVE", [("lids", "DOCUMENT")]),
                ("Boiling", "SECTION", [("kitchen.Kettle", "CLASS", [("boil", "METHOD")])]),
                (
                    "Tables",
                    "SECTION",
                    [
                        ("autosummary", "DIRECTIVE", [("kitchen.brew", "DATA")]),
                        ("int pour(void)", "FUNCTION"),
                    ],
                ),
            ],
        )
    ]


def test_folds_leave_out_blank_lines_and_the_next_label(box):
    page = box.open(PAGE)[1]
    ends = [
        (page.lines[f.first_line].strip(), page.lines[f.last_line].strip(), f.is_comment)
        for f in folding_ranges(page)
    ]
    assert ends == [
        ("*Kettles*", ".. c:function:: int pour(void)", False),
        (".. toctree::", "Lids <lids>", False),
        ("Boiling", "of two lines.", False),
        (".. autoclass:: kitchen.Kettle", "boil(90)", False),
        (".. method:: boil(degrees)", "boil(90)", False),
        ("Like so::", "boil(90)", False),
        (".. A comment", "of two lines.", True),
        ("Tables", ".. c:function:: int pour(void)", False),
        (".. autosummary::", "~kitchen.brew", False),
    ]


@pytest.mark.process
async def test_over_the_protocol(box):
    async with open_editor(box) as editor:
        editor.show("😀 Tea\n======\n\nText.\n")
        editor.show('"""Tea\n===\n\nText.\n"""\n', "tea.py")
        client = editor.client
        [symbol] = await client.text_document_document_symbol_async(
            types.DocumentSymbolParams(editor.document())
        )
        assert editor.text_in(symbol.selection_range) == symbol.name == "😀 Tea"
        [fold] = await client.text_document_folding_range_async(types.FoldingRangeParams(editor.document()))
        assert (fold.start_line, fold.end_line) == (0, 3)
        python = types.FoldingRangeParams(editor.document("tea.py"))
        assert await client.text_document_folding_range_async(python) is None

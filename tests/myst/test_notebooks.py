"""Notebooks: on disk for `check`, and cell by cell in an editor."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from doc_lsp.syntax.notebook import Notebook, join_cells
from tests.myst.project import PAGE, notebook, write_project
from tests.support.editor import open_editor

BOOK = "docs/book.ipynb"
TABLE = "```{eval-rst}\n.. autosummary::\n\n   kitchen.brew\n%s   kitchen.Kettle\n```"


@pytest.fixture
def book(box):
    write_project(box, parser="myst_nb")
    return box


@pytest.mark.parametrize("style", [{}, {"ensure_ascii": True}, {"indent": None}])
def test_a_finding_has_its_place_in_the_file_and_its_cell(book, style):
    cells = (
        "# Book\n\n```{note}\nUnclosed.",
        ">>> '{ref}`code`'",
        'Tea\t🫖 "é" {ref}`boilng` and [more][a].',
        "[a]: api.rst",
    )
    book.write({BOOK: notebook(*cells, **style).encode()})
    [row] = book.cli("check", "--format", "json", BOOK).json
    line = book.read(BOOK).split("\n")[row["line"] - 1]
    assert (row["cell"], line[row["column"] - 1 : row["end_column"] - 1]) == (3, "boilng")
    assert f"book.ipynb:{row['line']}:{row['column']} (cell 3)" in book.cli("check", BOOK).out


def test_only_a_notebook_has_the_field_cell(book):
    book.write({PAGE: "{ref}`boilng`"})
    assert "cell" not in book.cli("check", "--format", "json", PAGE).json[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fix_leaves_the_other_bytes(book, line_end):
    def saved(extra):
        text = notebook("# Café", ">>> 1", TABLE % extra, ensure_ascii=True)
        return text.replace('"nbformat": 4', '"nbformat" :  4.0e0').replace("\n", line_end)

    book.write({BOOK: saved("   kitchen.brew\n").encode()})
    assert '-    "   kitchen.brew\\n",' in book.cli("check", "--diff", BOOK).out
    assert book.cli("check", "--fix", BOOK).status == 0
    assert book.read(BOOK) == saved("")


@pytest.mark.parametrize(
    ("text", "message"), [('{"cells": [\n}', "not valid JSON"), ("[]", "not a notebook")]
)
def test_a_damaged_notebook_is_named(book, text, message):
    book.write({BOOK: text})
    [row] = book.cli("check", "--format", "json", BOOK).json
    assert (row["code"], message in row["message"]) == ("unreadable-file", True)


def test_a_removed_cell_is_not_read(book):
    book.write(
        {
            BOOK: notebook("{ref}`boilng`").replace(
                '"metadata": {},', '"metadata": {"tags": ["remove-cell"]},', 1
            )
        }
    )
    assert book.cli("check", BOOK).status == 0


def test_another_reader_of_notebooks_gets_no_findings_but_lends_its_labels(box):
    box.conf("extensions += ['nbsphinx']\nsuppress_warnings = ['toc.not_included']")
    raw = (
        notebook("# Book\n\n[a](gone.md)", ".. _raw:\n\nRaw\n---")
        .replace('"markdown"', '"raw"')
        .replace('"raw"', '"markdown"', 1)
    )
    box.write({BOOK: raw, "docs/index.rst": ":ref:`raw`"})
    run = box.cli("check")
    assert (run.status, "1 page not checked" in run.out) == (0, True)


SOURCES = st.text('ab"\\\n é🫖', max_size=12)


@given(
    st.lists(st.tuples(SOURCES, SOURCES), min_size=1, max_size=3), st.booleans(), st.sampled_from([None, 1])
)
def test_any_new_text_of_the_cells_is_saved_as_json(pairs, is_ascii, indent):
    old = Notebook(
        notebook(*(before for before, _ in pairs if before), "", ensure_ascii=is_ascii, indent=indent)
    )
    wanted = [*(after for before, after in pairs if before), ""]
    saved = old.saved_with(join_cells(("markdown", source) for source in wanted))
    assert ["".join(cell["source"]) for cell in json.loads(saved)["cells"]] == wanted


@pytest.mark.process
async def test_an_editor_gets_answers_in_the_cells(book):
    book.write(
        {BOOK: notebook("# Book"), "docs/closed.ipynb": notebook("# Closed", 'The "label" {ref}`mine`')}
    )
    async with open_editor(book) as editor:
        client, uri = editor.client, editor.uri(BOOK)
        first, second = "cell:first", "cell:second"

        def cell(name, text):
            return types.NotebookCell(types.NotebookCellKind.Markup, name), types.TextDocumentItem(
                name, "markdown", 1, text
            )

        def marks(name):
            found = editor.published.get(name)
            return [(d.range.start.line, d.range.start.character) for d in found.diagnostics] if found else []

        def change(version, **cells):
            event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**cells))
            client.notebook_document_did_change(
                types.DidChangeNotebookDocumentParams(
                    types.VersionedNotebookDocumentIdentifier(version, uri), event
                )
            )

        cells, items = zip(
            cell(first, "(mine)=\n# Book"), cell(second, "Text.\n\n{ref}`mien` {ref}`mine`"), strict=True
        )
        document = types.NotebookDocument(uri, "jupyter-notebook", 1, cells)
        client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(document, items))
        await editor.until(lambda: marks(second) == [(2, 6)])

        at = {"text_document": types.TextDocumentIdentifier(second), "position": types.Position(2, 19)}
        place = await client.text_document_definition_async(types.DefinitionParams(**at))
        assert (place.uri, place.range.start) == (first, types.Position(0, 1))
        edit = await client.text_document_rename_async(types.RenameParams(**at, new_name="ours"))
        edits = {each.text_document.uri: each.edits for each in edit.document_changes}
        assert edits[second][0].range.start == types.Position(2, 18)
        closed = editor.edited(edits[editor.uri("docs/closed.ipynb")], "docs/closed.ipynb")
        assert closed == notebook("# Closed", 'The "label" {ref}`ours`')

        typed = types.TextDocumentContentChangeWholeDocument("(mien)=\n# Book")
        change(
            2,
            text_content=[
                types.NotebookDocumentCellContentChanges(
                    types.VersionedTextDocumentIdentifier(2, first), [typed]
                )
            ],
        )
        await editor.until(lambda: marks(second) == [(2, 18)])
        gone = types.NotebookDocumentCellChangeStructure(
            types.NotebookCellArrayChange(1, 1), did_close=[types.TextDocumentIdentifier(second)]
        )
        change(3, structure=gone)
        await editor.until(lambda: marks(second) == [])


@pytest.mark.process
async def test_an_editor_gets_nothing_for_markdown_that_sphinx_does_not_read(book):
    async with open_editor(book) as editor:
        for name in ("README.md", PAGE):
            editor.show("{ref}`boil$0ng` *open", name)
        await editor.findings([("boilng", "unresolved-reference")], PAGE)
        await editor.findings([], "README.md")
        assert not await editor.client.text_document_completion_async(
            types.CompletionParams(**editor.at_cursor("README.md"))
        )


@pytest.mark.parametrize("checked", ["docs", "docs/page.md"])
def test_a_notebook_in_a_custom_format_excuses_no_dead_entry(box, checked):
    write_project(box, "nb_custom_formats = {'.pct': 'jupytext.reads'}", parser="myst_nb")
    box.write({"docs/lesson.pct": "", "docs/page.md": "{ref}`maybe`\n\n```{toctree}\nlesson\ngone\n```\n"})
    found = box.cli("check", "--format", "json", checked).json
    assert [row["message"] for row in found] == ["There is no document 'gone'."]

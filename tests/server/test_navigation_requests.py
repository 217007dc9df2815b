"""Navigation and rename over the protocol."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import PROFILES, open_editor
from tests.support.manual import write_manual
from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process

WATER = "docs/guide/water.rst"


@pytest.fixture
def box(box):
    write_manual(box)
    return box


def edits_by_file(box, edit):
    if edit.changes:
        pairs = edit.changes.items()
    else:
        pairs = [(c.text_document.uri, c.edits) for c in edit.document_changes if hasattr(c, "edits")]
    return {uri.removeprefix(f"{box.root.as_uri()}/"): edits for uri, edits in pairs}


@pytest.mark.parametrize("profile", PROFILES)
async def test_ranges_are_in_the_editors_units(box, profile):
    box.write({"docs/recipes/black.rst": "\ufeff🍵 é :ref:`boiling`\r\n".encode()})
    async with open_editor(box, profile) as editor:
        client, at = editor.client, editor.at_cursor
        editor.show("🍵 :ref:`boil$0ing` 🍵 :class:`kitchen.Kettle` :doc:`api`")

        context = types.ReferenceContext(include_declaration=False)
        found = await client.text_document_references_async(types.ReferenceParams(context, **at()))
        assert [place.uri.rpartition("/")[2] for place in found] == [
            "water.rst",
            "index.rst",
            "black.rst",
            "tea.py",
        ]
        marks = await client.text_document_document_highlight_async(types.DocumentHighlightParams(**at()))
        assert [editor.text_in(mark.range) for mark in marks] == ["boiling"]
        [link] = await client.text_document_document_link_async(types.DocumentLinkParams(editor.document()))
        assert (editor.text_in(link.range), link.target) == ("api", editor.uri("docs/api.rst"))
        symbols = await client.workspace_symbol_async(types.WorkspaceSymbolParams("Kettle"))
        assert editor.text_in(symbols[0].location.range, "docs/api.rst") == "Kettle"

        tokens = await client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(editor.document())
        )
        _, start, length, type, _, _, step, *_ = tokens.data
        assert (
            editor.text_in(types.Range(types.Position(0, start), types.Position(0, start + length)))
            == "kitchen"
        )
        legend = editor.capabilities.semantic_tokens_provider.legend.token_types
        assert (legend[type], step, legend[tokens.data[8]]) == ("namespace", len("kitchen."), "class")

        ready = await client.text_document_prepare_rename_async(types.PrepareRenameParams(**at()))
        assert editor.text_in(ready.range) == ready.placeholder == "boiling"
        edits = edits_by_file(
            box, await client.text_document_rename_async(types.RenameParams(new_name="heat", **at()))
        )
        assert editor.edited(edits[PAGE]).startswith("🍵 :ref:`heat` 🍵")
        editor.texts["black"] = "🍵 é :ref:`boiling`\r\n"
        assert editor.edited(edits["docs/recipes/black.rst"], "black") == "🍵 é :ref:`heat`\r\n"


async def test_a_move_is_followed_once(box):
    async with open_editor(box) as editor:
        client, heat = editor.client, editor.uri("docs/heat.rst")
        move = types.RenameFilesParams([types.FileRename(editor.uri(WATER), heat)])
        edits = edits_by_file(box, await client.workspace_will_rename_files_async(move))
        assert "   heat.rst\n" in editor.edited(edits[PAGE])

        editor.show(":doc:`guide/wa$0ter`")
        edit = await client.text_document_rename_async(
            types.RenameParams(new_name="heat", **editor.at_cursor())
        )
        assert edit.document_changes[-1] == types.RenameFile(editor.uri(WATER), heat)
        assert await client.workspace_will_rename_files_async(move) is None


async def test_a_refusal_is_an_answer_and_no_fault(box):
    def without_file_operations(capabilities):
        capabilities.workspace.workspace_edit = None

    async with open_editor(box, adjust=without_file_operations) as editor:
        for text, message in [
            (":doc:`a$0pi`", "cannot rename files"),
            (":ref:`she$0lves`", "another project"),
        ]:
            editor.show(text)
            with pytest.raises(JsonRpcException, match=message):
                await editor.client.text_document_rename_async(
                    types.RenameParams(new_name="x", **editor.at_cursor())
                )
        assert editor.client.messages == []

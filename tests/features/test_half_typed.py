"""Every request, at every position of a half-typed page, gets an answer that lies inside the page."""

import asyncio
import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from doc_lsp.edits.change import EditError
from doc_lsp.features import navigation
from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.features.rename import rename
from doc_lsp.features.semantic_tokens import semantic_tokens
from doc_lsp.settings import Settings
from doc_lsp.text import Position, Span
from doc_lsp.workspace.workspace import Workspace
from tests.support.editor import open_editor
from tests.support.manual import write_manual
from tests.support.sandbox import PAGE, dedent

HALF_TYPED = dedent("""
    .. _a:
    Té 🍵
    ==
    .. module:: kitchen.
    .. autosummary::
       :toctree:
       :

       ~Kettle.
    .. autoclass:: Kettle(
       :members: boil,
    .. function:: f(x: Ket
    .. toctree::
       :glob:

       A <api
       */[
    .. image:: ../
    .. include::
    .. |x| repl
    .. auto

    :ref:`t <boiling>` a_ :meth:`~.Kettle.` |x
    `api` :doc:`/` :external+:func:`.

    :doc:`api` :java:ref:`a.B#c(` :py:
    """)
PIECES = [
    *HALF_TYPED.split("\n"),
    *(
        "\n",
        "\n\n",
        "   ",
        "\t",
        "\r",
        "\f",
        "\\",
        "`",
        "``",
        "|",
        "<",
        ">",
        ":",
        "::",
        ".",
        "..",
        "~",
        "!",
        "_",
        "/",
    ),
    *(":ref:`", ":func:`", ":doc:`", ":download:`", "pantry:", "kitchen", "Kettle", "boiling", "api", "\0"),
]


def requests_at(document, position):
    at, span = {"text_document": document, "position": position}, types.Range(position, position)
    return {
        types.TEXT_DOCUMENT_COMPLETION: types.CompletionParams(**at),
        types.TEXT_DOCUMENT_HOVER: types.HoverParams(**at),
        types.TEXT_DOCUMENT_DEFINITION: types.DefinitionParams(**at),
        types.TEXT_DOCUMENT_REFERENCES: types.ReferenceParams(types.ReferenceContext(True), **at),
        types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: types.DocumentHighlightParams(**at),
        types.TEXT_DOCUMENT_PREPARE_RENAME: types.PrepareRenameParams(**at),
        types.TEXT_DOCUMENT_RENAME: types.RenameParams(new_name="other", **at),
        types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionParams(document, span, types.CodeActionContext([])),
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: types.SemanticTokensRangeParams(document, span),
    }


def requests_about(document):
    return {
        types.TEXT_DOCUMENT_DOCUMENT_LINK: types.DocumentLinkParams(document),
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: types.SemanticTokensParams(document),
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: types.DocumentSymbolParams(document),
        types.TEXT_DOCUMENT_FOLDING_RANGE: types.FoldingRangeParams(document),
        types.WORKSPACE_SYMBOL: types.WorkspaceSymbolParams(""),
    }


@pytest.mark.process
async def test_the_server_answers_at_every_position(box):
    async def ask(method, params):
        try:
            return await editor.client.protocol.send_request_async(method, params)
        except JsonRpcException as error:
            assert error.code == types.LSPErrorCodes.RequestFailed, (method, params, error.message)
            assert "ename" in method

    write_manual(box)
    async with open_editor(box) as editor:
        editor.show(HALF_TYPED)
        document, answered = editor.document(), set()
        # One line and two columns past the end, and also between the halves of a surrogate pair.
        for row, line in enumerate([*HALF_TYPED.split("\n"), ""]):
            positions = (types.Position(row, column) for column in range(len(line) + 3))
            asked = [item for position in positions for item in requests_at(document, position).items()]
            asked += requests_about(document).items() if row == 0 else ()
            answers = await asyncio.gather(*(ask(*request) for request in asked))
            answered |= {method for (method, _), answer in zip(asked, answers, strict=True) if answer}
        assert answered == {*requests_at(document, types.Position(0, 0)), *requests_about(document)}
        assert editor.client.messages == []


def spans_at(workspace, page, position):
    for item in complete(page, position).items:
        assert item.edit.span.start.line == item.edit.span.end.line
        assert item.edit.span.touches(position)
        yield item.edit.span
    if shown := hover(page, position):
        yield shown.span
    places = [navigation.definition(page, position)]
    places += (use.location for use in navigation.highlights(page, position))
    yield from (place.span for place in places if place and place.path == page.path)
    for action in code_actions(workspace, page, Span(position, position), set(CodeActionKind)):
        yield from (edit.span for edit in action.fix.edits)
    with contextlib.suppress(EditError):
        files = (file for file in rename(workspace, page, position, "x").files if file.path == page.path)
        yield from (edit.span for file in files for edit in file.edits)


@pytest.mark.slow
def test_any_page_made_of_such_pieces(box):
    write_manual(box)
    workspace = Workspace(Settings())

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
    def check(text):
        workspace.edit(box.root / PAGE, text)
        page = workspace.page(box.root / PAGE)
        positions = [Position(row, c) for row, line in enumerate(page.lines) for c in range(len(line) + 1)]
        spans = [found.span for found in (*navigation.links(page), *semantic_tokens(page))]
        spans += (span for position in positions for span in spans_at(workspace, page, position))
        assert {end for span in spans for end in span} <= set(positions)
        assert all(span.start <= span.end for span in spans)

    check()

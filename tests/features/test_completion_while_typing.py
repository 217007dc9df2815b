"""Which lists open by themselves in an editor where Enter takes the first item."""

import pytest
from lsprotocol import types

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.completion.while_typing import fit_to_typing
from tests.support.editor import open_editor
from tests.support.sandbox import PAGE

TABLE = ".. currentmodule:: kitchen\n\n.. autosummary::\n\n   "
MODULE = "kitchen/tea.py"


def offered(box, text, name=PAGE, *, invoked=False):
    _, page, cursor = box.open(f'"""\n{text}\n"""' if name == MODULE else text, name)
    return fit_to_typing(page, cursor, complete(page, cursor), invoked=invoked)


@pytest.mark.parametrize("name", [PAGE, MODULE])
@pytest.mark.parametrize(
    "text",
    [
        "Voici la liste :$0",
        ":$0",
        "a |$0",
        ".. cut$0",
        ".. Note$0",
        TABLE + "brew$0",
        TABLE + "~Kettle.boil$0",
        ".. autoclass:: kitchen.Kettle\n   :members: boil$0",
        ".. code-block:: python$0",
    ],
)
def test_enter_is_left_alone_unless_the_author_asks(box, text, name):
    assert offered(box, text, name).items == ()
    assert offered(box, text, name, invoked=True).items


@pytest.mark.parametrize("name", [PAGE, MODULE])
@pytest.mark.parametrize(
    ("text", "first"),
    [
        (".. autosu$0", "autosummary"),
        (".. toctree$0", "toctree"),
        (".. block$0", "code-block"),
        (".. py:fu$0", "py:function"),
        (".. |a| rep$0", "replace"),
        (".. toctree::\n   :$0", "maxdepth"),
        (".. note::\n   :$0", "class"),
        ("See :cl$0", "class"),
        ("See :class:`kitchen.$0", "Appliance"),
        ("See :func:`kitchen.brew$0", "brew"),
        ("By |ver$0", "version"),
        (TABLE + "bre$0", "brew"),
    ],
)
def test_a_name_that_is_begun_opens_its_list(box, text, first, name):
    assert offered(box, text, name).items[0].label == first


def test_the_editor_asks_again_where_a_letter_may_close_the_list(box):
    assert offered(box, ".. cu$0").incomplete
    assert offered(box, TABLE + "bre$0", MODULE).incomplete
    assert not offered(box, TABLE + "bre$0").incomplete


def test_a_role_in_a_docstring_is_left_for_its_target_to_close(box):
    in_page, in_docstring = (offered(box, ":cl$0", name).items[0] for name in (PAGE, MODULE))
    assert in_page.snippet == "class:`$1`$0"
    assert (in_docstring.snippet, in_docstring.edit.text) == ("", "class:`")


@pytest.mark.process
@pytest.mark.parametrize(("announced", "step"), [(True, "\t"), (False, "   ")])
async def test_only_an_editor_that_announces_it_is_treated_so(box, announced, step):
    def adjust(capabilities):
        capabilities.experimental = {"completionWhileTyping": announced}

    async def items(text, context=None):
        editor.show(text)
        params = types.CompletionParams(**editor.at_cursor(), context=context)
        return (await editor.client.text_document_completion_async(params)).items

    async with open_editor(box, adjust=adjust) as editor:
        colon = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, ":")
        assert bool(await items("See :$0", colon)) != announced
        assert await items("See :$0")
        assert (await items(".. toc$0"))[0].text_edit.new_text == f"toctree::\n{step}$1\n\n{step}$0"

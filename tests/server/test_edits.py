"""Edits over the protocol are for the text that the editor will apply them to."""

import pytest
from wire import CODE_ACTIONS, connected

from tests.support.sandbox import PAGE
from tests.support.systems import not_on_windows

pytestmark = pytest.mark.process

LITERALS = CODE_ACTIONS["textDocument"]["codeAction"]
INDEX = ".. _old:\n\nTitle\n=====\n\n:ref:`o$0ld`\n"


def start_rename(wire):
    return wire.begin("textDocument/rename", wire.at_cursor() | {"newName": "new"})


def lines_edited(wire, name):
    changes = wire.response(start_rename(wire))["result"]["changes"]
    return [edit["range"]["start"]["line"] for edit in changes[wire.uri(name)]]


def test_a_closed_page_is_renamed_as_it_now_is(box):
    box.write({"docs/a.rst": ":ref:`old`\n"})
    with connected(box) as wire:
        wire.show(INDEX)
        assert lines_edited(wire, "docs/a.rst") == [0]
        box.write({"docs/a.rst": "Mine.\n\n:ref:`old`\n"})
        assert lines_edited(wire, "docs/a.rst") == [2]


@not_on_windows("a symbolic link")
def test_unsaved_text_under_another_name_stops_a_rename(box):
    box.write({"README.rst": ":ref:`old`\n"})
    (box.root / "docs/readme.rst").symlink_to("../README.rst")
    with connected(box) as wire:
        wire.show("Mine.\n\n:ref:`old`\n", "README.rst")
        wire.show(INDEX)
        assert "README.rst has unsaved changes" in wire.response(start_rename(wire))["error"]["message"]


def test_a_page_is_renamed_by_letter_case_alone(box):
    box.write({"docs/guide.rst": "Guide\n=====\n"})
    can_move = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}}}
    with connected(box, can_move) as wire:
        wire.show("Guide\n=====\n", "docs/guide.rst")
        wire.show(":doc:`gu$0ide`\n")
        answer = wire.request("textDocument/rename", wire.at_cursor() | {"newName": "Guide"})
        text, move = answer["documentChanges"]
        assert [edit["newText"] for edit in text["edits"]] == ["Guide"]
        assert (move["oldUri"], move["newUri"]) == (wire.uri("docs/guide.rst"), wire.uri("docs/Guide.rst"))

        # Wine 8 cannot do it in one step.
        (box.root / "docs/guide.rst").rename(box.root / "aside").rename(box.root / "docs/Guide.rst")
        wire.close("docs/guide.rst")
        wire.show("Guide\n=====\n", "docs/Guide.rst")
        wire.show(":doc:`guide`\n")
        wire.expect(["unresolved-reference"])
        wire.show(":doc:`Guide`\n")
        wire.expect([])


@pytest.mark.parametrize(("old", "new"), [("a.rst", "A.rst"), ("b.png", "B.png"), ("part", "Part")])
def test_links_follow_a_move_by_letter_case_alone(box, old, new):
    box.write({PAGE: ":doc:`a` :doc:`part/c`\n\n.. image:: b.png\n", "docs/b.png": ""})
    box.write(dict.fromkeys(("docs/a.rst", "docs/part/c.rst"), "A\n=\n"))
    with connected(box) as wire:
        files = [{"oldUri": wire.uri(f"docs/{old}"), "newUri": wire.uri(f"docs/{new}")}]
        (edit,) = wire.request("workspace/willRenameFiles", {"files": files})["changes"][wire.uri()]
        assert edit["newText"] in ("A", "B.png", "Part/c")


def test_a_move_names_the_file_that_it_could_not_edit(box):
    box.write({PAGE: ":doc:`a`\n", "docs/a.rst": "A\n=\n", "docs/b.rst": b"\xe9 :doc:`a`\n"})
    with connected(box) as wire:
        files = [{"oldUri": wire.uri("docs/a.rst"), "newUri": wire.uri("docs/z.rst")}]
        assert list(wire.request("workspace/willRenameFiles", {"files": files})["changes"]) == [wire.uri()]
        assert "docs/b.rst cannot be changed: byte 0xe9" in wire.until(wire.messages)[0]


@pytest.mark.parametrize(
    ("support", "expected"),
    [
        ({}, []),
        (LITERALS, [("Remove 'kitchen.brw'", "edit")]),
        (
            LITERALS | {"disabledSupport": True},
            [("Change to 'brew'", "disabled"), ("Remove 'kitchen.brw'", "edit")],
        ),
    ],
)
def test_an_editor_gets_the_code_actions_that_it_can_show(box, support, expected):
    with connected(box, {"textDocument": {"codeAction": support}}) as wire:
        wire.show(".. autosummary::\n\n   kitchen.brew\n   kitchen.br$0w\n")
        cursor = wire.at_cursor()["position"]
        place = {
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": [], "only": ["quickfix"]},
        }
        actions = wire.request("textDocument/codeAction", wire.document() | place)
        assert [(a["title"], *a.keys() & {"edit", "disabled"}) for a in actions] == expected

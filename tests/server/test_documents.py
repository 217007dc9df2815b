"""Documents come and go, under whatever name the editor has for them."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types
from wire import CODE_ACTIONS, PUBLISH, SOUND, TYPO, capable, connected

from doc_lsp.server.positions import after_change
from tests.support.sandbox import ALLOW_UNLISTED, PAGE, Sandbox, marked
from tests.support.systems import not_on_windows

WRONG = ["unresolved-name"]
CHECK = {"command": "doc-lsp.checkWorkspace"}
PULLING = capable("textDocument.diagnostic.dynamicRegistration", "workspace.diagnostics.refreshSupport")
GUIDE, MOVED = "docs/guide.rst", "docs/api/guide.rst"
LABELLED = ".. _la$0bel:\n\nGuide\n=====\n"


@pytest.fixture
def wire(box):
    with connected(box, CODE_ACTIONS) as wire:
        yield wire


@pytest.mark.process
def test_closing_clears_the_diagnostics(wire):
    wire.show(TYPO)
    wire.expect(WRONG)
    wire.close()
    wire.expect([])


@pytest.mark.process
def test_findings_that_stay_the_same_are_not_pushed_again(box, wire):
    box.conf(ALLOW_UNLISTED)
    wire.show(TYPO)
    wire.expect(WRONG)
    wire.show(".. autofunction:: kitchen.stew\n", other := "docs/other.rst")
    wire.expect(WRONG, other)
    box.write({"kitchen/__init__.py": "def stew(): pass\ndef brew(): pass\n"})
    wire.expect([], other)
    assert wire.published() == [WRONG]


@pytest.mark.process
def test_deleting_clears_them_until_the_text_is_edited(box, wire):
    box.write({"docs/api/page.rst": marked(TYPO).text})
    wire.show(TYPO, "docs/api/page.rst")
    wire.expect(WRONG, "docs/api/page.rst")
    shutil.rmtree(box.root / "docs/api")
    wire.expect([], "docs/api/page.rst")
    wire.show(TYPO, "docs/api/page.rst")
    wire.expect(WRONG, "docs/api/page.rst")


def report_move(wire, old, new):
    changes = [{"uri": wire.uri(new), "type": 1}, {"uri": wire.uri(old), "type": 3}]
    wire.notify("workspace/didChangeWatchedFiles", {"changes": changes})


def renamed_in(wire, name):
    return set(wire.request("textDocument/rename", {**wire.at_cursor(name), "newName": "new"})["changes"])


@pytest.mark.process
@pytest.mark.parametrize("opens_late", [False, True])
def test_a_document_whose_file_has_moved_is_no_page_until_the_file_is_back(box, opens_late):
    """After the undoing of a move, VS Code never closes the document at the place that the file has left."""
    box.write({MOVED: marked(LABELLED).text})
    with connected(box, PULLING) as wire:
        if not opens_late:
            wire.show(LABELLED, MOVED)
            assert wire.pull(MOVED) == []
        (box.root / MOVED).rename(box.root / GUIDE)
        wire.show(LABELLED, MOVED)
        wire.show(LABELLED, GUIDE)
        report_move(wire, MOVED, GUIDE)
        assert renamed_in(wire, GUIDE) == {wire.uri(GUIDE)}
        assert wire.pull(GUIDE) == wire.pull(MOVED) == []

        (box.root / GUIDE).rename(box.root / MOVED)
        report_move(wire, GUIDE, MOVED)
        assert renamed_in(wire, MOVED) == {wire.uri(MOVED)}


@pytest.mark.process
def test_a_new_document_is_a_page_until_it_has_been_saved_and_deleted(box, wire):
    wire.show(":ref:`label`\n")
    wire.expect(["unresolved-reference"])
    wire.show(LABELLED, GUIDE)
    wire.expect([])
    box.write({GUIDE: marked(LABELLED).text})
    wire.notify("textDocument/didSave", wire.document(GUIDE))
    assert renamed_in(wire, GUIDE) == {wire.uri(GUIDE), wire.uri()}
    (box.root / GUIDE).unlink()
    wire.expect(["unresolved-reference"])


@pytest.mark.process
def test_changes_to_ranges_apply_in_order(wire):
    wire.show("Text.\n")
    first, second = ({"line": 0, "character": column} for column in (0, 18))
    changes = [
        {"range": {"start": first, "end": {"line": 0, "character": 5}}, "text": ".. autofunction:: brue"},
        {"range": {"start": second, "end": second}, "text": "kitchen."},
    ]
    wire.change(changes)
    wire.expect(WRONG)


PIECES = st.lists(st.sampled_from(["a", "é", "水", "𠮷", "\f", "\u2028", "\n", "\r\n", "\ra"])).map("".join)


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
@given(PIECES, PIECES, PIECES, PIECES)
def test_a_change_replaces_exactly_its_range(encoding, width, before, old, new, after):
    def end_of(text):
        lines = re.split(r"\r\n|\r|\n", text)
        codec = encoding if width == 1 else f"{encoding}-le"
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)

    span = types.Range(end_of(before), end_of(before + old))
    change = types.TextDocumentContentChangePartial(span, new)
    assert after_change(before + old + after, change, encoding) == before + new + after


@pytest.mark.process
def test_offering_a_fix_does_not_apply_it(box, wire):
    wire.show(".. autosummary::\n\n   kitchen.brew\n   kitchen.brew\n   kitchen.Ke$0ttle\n")
    cursor = wire.at_cursor()["position"]
    params = {**wire.document(), "range": {"start": cursor, "end": cursor}, "context": {"diagnostics": []}}
    assert "source.fixAll" in [action["kind"] for action in wire.request("textDocument/codeAction", params)]
    assert "Boils water." in wire.request("textDocument/hover", wire.at_cursor())["contents"]["value"]


@pytest.mark.process
def test_an_untitled_document_is_checked_against_the_workspace(wire):
    wire.show(TYPO, name := "untitled:Untitled-1")
    wire.expect(WRONG, name)
    assert wire.request("textDocument/completion", wire.at_cursor(name))["items"][0]["label"] == "brew"


@pytest.mark.process
@pytest.mark.parametrize("spelling", ["my%20caf%C3%A9%20%231", "my%20caf%c3%a9%20%231", "my café %231"])
def test_a_uri_comes_back_as_it_was_spelt(tmp_path, spelling):
    (root := tmp_path.resolve() / "my café #1").mkdir()
    folder = f"{root.parent.as_uri()}/{spelling}"
    with connected(Sandbox(root), folders=[folder]) as wire:
        wire.show(SOUND, name := f"{folder}/{PAGE}")
        place = wire.request("textDocument/definition", wire.at_cursor(name))
        assert place["uri"] == f"{folder}/kitchen/__init__.py"
        wire.show(TYPO, name)
        wire.expect(WRONG, name)


@pytest.mark.process
def test_a_drive_letter_comes_back_as_it_was_spelt(wire):
    for name in ("file:///c%3A/docs/one.rst", "file:///C:/docs/two.rst"):
        wire.show(".. autofunction:: json.lodas\n", name)
        wire.expect(WRONG, name)


@pytest.mark.process
@not_on_windows("a symbolic link")
def test_places_stay_under_the_link_that_the_folder_was_opened_by(box, tmp_path_factory):
    (link := tmp_path_factory.mktemp("links") / "project").symlink_to(box.root)
    box.write({"docs/conf.py": f"import sys\nsys.path.insert(0, {str(box.root)!r})\n"})
    with connected(box, folders=[link.as_uri()]) as wire:
        wire.show(SOUND, name := (link / PAGE).as_uri())
        place = wire.request("textDocument/definition", wire.at_cursor(name))
        assert place["uri"] == (link / "kitchen/__init__.py").as_uri()


@pytest.mark.process
def test_python_code_is_left_to_the_python_server(box, wire):
    source = 'def brew():\n    """Unlike :class:`kitchen.Kettle`."""\n    return br$0ew\n'
    box.write({(name := "kitchen/tea.py"): marked(source).text})
    wire.show(source, name)
    params = wire.at_cursor(name)
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}}
    params |= {"range": whole, "newName": "stew", "context": {"includeDeclaration": True, "diagnostics": []}}

    # For these VS Code takes the first answer that is not null, even an empty one.
    for method in (
        "documentHighlight",
        "foldingRange",
        "prepareRename",
        "rename",
        "semanticTokens/full",
        "semanticTokens/range",
    ):
        assert wire.request(f"textDocument/{method}", params) is None, method
    for method in ("hover", "definition", "references", "codeAction", "documentSymbol"):
        assert not wire.request(f"textDocument/{method}", params), method
    assert not wire.request("textDocument/completion", wire.at_cursor(name))["items"]
    wire.expect([], name)


@pytest.mark.process
def test_checking_the_workspace_reports_closed_pages_and_keeps_them_true(box, wire):
    box.conf(ALLOW_UNLISTED)
    names = [f"docs/{name}.rst" for name in ("mended", "deleted", "opened")]
    box.write({**dict.fromkeys(names, marked(TYPO).text), PAGE: "Text.\n"})
    wire.request("workspace/executeCommand", CHECK)
    assert wire.messages() == ["doc-lsp: Found 3 problems in 4 pages."]
    assert [wire.published(name) for name in names] == [[WRONG]] * 3

    box.write({names[0]: "Text.\n"})
    (box.root / names[1]).unlink()
    wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": wire.uri(names[1]), "type": 3}]})
    wire.expect([], names[0])
    wire.expect([], names[1])

    wire.show(SOUND, names[2])
    wire.expect([], names[2])
    wire.close(names[2])
    wire.expect(WRONG, names[2])


@pytest.mark.process
def test_checking_the_workspace_lists_the_open_documents_that_the_editor_does_not_pull(box):
    def pushed(name):
        sets = [params["diagnostics"] for params in wire.sent(PUBLISH) if params["uri"] == wire.uri(name)]
        return [found["code"] for found in sets[-1]] if sets else []

    box.conf(ALLOW_UNLISTED)
    box.write(dict.fromkeys((PAGE, GUIDE), marked(TYPO).text))
    with connected(box, PULLING) as wire:
        for name in (PAGE, GUIDE):
            wire.show(TYPO, name)
            assert wire.pull(name) == WRONG
        # The guide's tab is closed now, without a word to the server.
        wire.replies["workspace/diagnostic/refresh"] = lambda params: (
            wire.begin("textDocument/diagnostic", wire.document()) and None
        )
        wire.request("workspace/executeCommand", CHECK)
        assert wire.messages() == ["doc-lsp: Found 2 problems in 2 pages."]
        wire.until(lambda: (pushed(PAGE), pushed(GUIDE)) == ([], WRONG))

        assert wire.pull(GUIDE) == WRONG
        assert pushed(GUIDE) == []


@pytest.mark.process
def test_checking_the_workspace_can_be_cancelled(box):
    box.write({f"docs/page{number}.rst": marked(TYPO).text for number in range(300)})
    slow = """
        import time
        from doc_lsp.server import workspace_diagnostics
        check = workspace_diagnostics.check_file
        workspace_diagnostics.check_file = lambda *arguments: time.sleep(0.1) or check(*arguments)
    """
    with connected(box, capable("window.workDoneProgress"), patch=slow) as wire:
        number = wire.begin("workspace/executeCommand", CHECK)
        begun = wire.until(lambda: [p for p in wire.sent("$/progress") if p["value"].get("cancellable")])
        wire.notify("window/workDoneProgress/cancel", {"token": begun[0]["token"]})
        assert "error" not in wire.response(number)
        assert wire.sent("$/progress")[-1]["value"]["kind"] == "end"
        assert not wire.sent(PUBLISH)

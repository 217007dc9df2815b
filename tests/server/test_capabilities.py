"""The server uses what an editor announces, and nothing else."""

import pytest
from wire import PUBLISH, SOUND, TYPO, capable, connected

from tests.support.sandbox import KITCHEN, PAGE

pytestmark = pytest.mark.process

PULLING = capable("textDocument.diagnostic.dynamicRegistration", "workspace.diagnostics.refreshSupport")
ASKING = capable("workspace.configuration")
CHECK = {"command": "doc-lsp.checkWorkspace"}
WRONG = ["unresolved-name"]


def test_a_bare_editor_gets_plain_text_and_no_request(box):
    box.write({"kitchen/__init__.py": 'def brew():\n    """Make tea."""\n'})
    with connected(box) as wire:
        wire.show(SOUND)
        shown = wire.request("textDocument/hover", wire.at_cursor())["contents"]
        assert shown["kind"] == "plaintext"
        assert "```" not in shown["value"]

        item = wire.request("textDocument/completion", wire.at_cursor())["items"][0]
        assert wire.request("completionItem/resolve", item)["documentation"].endswith("Make tea.")

        wire.request("workspace/executeCommand", CHECK)
        assert {m["method"] for m in wire.received if "method" in m} <= {PUBLISH, "window/showMessage"}


@pytest.mark.parametrize("takes_snippets", [False, True])
def test_snippets_go_only_to_an_editor_that_takes_them(box, takes_snippets):
    names = ["textDocument.completion.completionItem.snippetSupport"] * takes_snippets
    with connected(box, capable(*names)) as wire:
        wire.show(".. _untitled:\n\nSee :ref:`unt$0")
        items = wire.request("textDocument/completion", wire.at_cursor())["items"]
    assert items
    assert any(item.get("insertTextFormat") == 2 for item in items) == takes_snippets
    assert any("$" in item["textEdit"]["newText"] for item in items) == takes_snippets


def test_without_a_watcher_the_server_looks_at_the_disk_itself(box):
    with connected(box) as wire:
        wire.show(TYPO)
        wire.expect(WRONG)
        box.write({"kitchen/__init__.py": f"{KITCHEN}\nbrue = brew\n"})
        wire.expect([])
        assert not wire.sent("client/registerCapability")


def test_a_watcher_is_registered_and_heeded(box):
    never_polls = "from doc_lsp.server.handlers import sync; sync._POLL_SECONDS = 1e6"
    watching = capable("workspace.didChangeWatchedFiles.dynamicRegistration")
    with connected(box, watching, patch=never_polls) as wire:
        wire.show(TYPO)
        wire.expect(WRONG)
        (registration,) = wire.sent("client/registerCapability")[0]["registrations"]
        box.write({"kitchen/__init__.py": f"{KITCHEN}\nbrue = brew\n"})
        wire.notify(
            registration["method"], {"changes": [{"uri": wire.uri("kitchen/__init__.py"), "type": 2}]}
        )
        wire.expect([])


def test_pulled_diagnostics_are_not_also_pushed(box):
    with connected(box, PULLING) as wire:
        assert wire.offered["diagnosticProvider"]
        wire.show(TYPO)
        assert wire.pull() == WRONG
        wire.show(SOUND)
        assert wire.pull() == []

        pulls = []
        wire.replies["workspace/diagnostic/refresh"] = lambda params: pulls.append(
            wire.begin("textDocument/diagnostic", wire.document())
        )
        box.write({"kitchen/__init__.py": ""})
        wire.until(lambda: pulls and wire.response(pulls[-1])["result"]["items"])
        wire.close()
        assert wire.pull() == []
        assert not wire.sent(PUBLISH)


def test_an_editor_that_cannot_be_asked_to_pull_again_is_pushed_to(box):
    with connected(box, capable("textDocument.diagnostic.dynamicRegistration")) as wire:
        assert not wire.offered.get("diagnosticProvider")
        wire.show(TYPO)
        wire.expect(WRONG)


def test_settings_are_asked_for_before_the_first_finding_and_after_a_change(box):
    table = {"ignore": WRONG}
    with connected(box, ASKING, replies={"workspace/configuration": lambda params: [table]}) as wire:
        wire.show(TYPO)
        wire.expect([])
        assert WRONG not in wire.published()
        assert wire.sent("workspace/configuration")[0]["items"][0]["section"] == "doc-lsp"
        table.clear()
        wire.notify("workspace/didChangeConfiguration", {"settings": None})
        wire.expect(WRONG)


def test_pushed_settings_apply_and_one_mistake_spoils_no_other(box):
    with connected(box) as wire:
        wire.show(TYPO)
        wire.expect(WRONG)
        settings = {"doc-lsp": {"pyhton": "env", "ignore-names": ["*.brue"]}}
        wire.notify("workspace/didChangeConfiguration", {"settings": settings})
        wire.expect([])
        assert wire.messages() == [
            "doc-lsp: editor settings: unknown setting 'pyhton'. Did you mean 'python'?"
        ]


def test_each_folder_has_its_own_editor_settings(box):
    box.write({"one/lib/pantry.py": "brue = 1", "two/lib/pantry.py": "", "three/lib/pantry.py": "brue = 1"})
    replies = {"workspace/configuration": lambda params: [{"source-roots": ["lib"]} for _ in params["items"]]}
    with connected(box, ASKING, replies=replies, folders=("one", "two")) as wire:
        for folder, codes in {"one": [], "two": WRONG, "three": []}.items():
            if folder == "three":
                event = {"added": [{"uri": wire.uri(folder), "name": folder}], "removed": []}
                wire.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            wire.show(".. autodata:: pantry.brue\n", f"{folder}/api.rst")
            wire.expect(codes, f"{folder}/api.rst")


def test_indexing_shows_its_progress(box):
    box.write({f"docs/page{number}.rst": f".. _label{number}:\n\nTitle\n=====\n" for number in range(5)})
    always = "from doc_lsp.server import progress; progress._QUIET_SECONDS = 0\n"
    always += "from doc_lsp.workspace import workspace; workspace._STEP_SECONDS = 0"
    with connected(box, capable("window.workDoneProgress"), patch=always) as wire:
        wire.show("Text.\n", PAGE)
        wire.until(lambda: any(params["value"]["kind"] == "end" for params in wire.sent("$/progress")))
        token = wire.sent("window/workDoneProgress/create")[0]["token"]
        begin, *reports, _ = (
            params["value"] for params in wire.sent("$/progress") if params["token"] == token
        )
    assert (begin["kind"], begin["title"]) == ("begin", "Indexing")
    percentages = [report["percentage"] for report in reports]
    assert percentages == sorted(percentages)
    assert percentages[-1] == 100

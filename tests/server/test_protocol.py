"""Messages that come too early, are broken, or are spelt in a way that we would not choose."""

import enum
import typing

import attrs
import pytest
from lsprotocol import types
from wire import SOUND, TYPO, capable, connected, started

from tests.support.editor import PATIENCE
from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process

NOT_INITIALIZED, PARSE_ERROR = -32002, -32700
INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32600, -32601, -32602
HELLO = {"capabilities": {}}


def refusal(wire, method, params=None):
    return wire.response(wire.begin(method, params))["error"]["code"]


def test_nothing_is_taken_before_initialize(box):
    with started(box) as wire:
        wire.show(SOUND)
        assert refusal(wire, "textDocument/hover", wire.at_cursor()) == NOT_INITIALIZED
        assert refusal(wire, "initialize", {}) == INVALID_PARAMS
        for method in ("textDocument/hover", "textDocument/smell", "shutdown"):
            assert refusal(wire, method) == NOT_INITIALIZED
        assert all("error" in message for message in wire.received)

        assert wire.request("initialize", HELLO)["capabilities"]
        assert wire.request("textDocument/hover", wire.at_cursor()) is None
        assert refusal(wire, "initialize", HELLO) == INVALID_REQUEST


def test_exit_before_initialize(box):
    with started(box) as wire:
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 1
        assert not wire.log


def test_what_is_no_message_gets_an_error_and_the_server_goes_on(box):
    answers = {
        b"{not JSON": (None, PARSE_ERROR),
        b'{"jsonrpc": "2.0", "id": "a", "method": "caf\xe9"}': (None, PARSE_ERROR),
        b"[" * 1_000_000: (None, PARSE_ERROR),
        b"[]": (None, INVALID_REQUEST),
        b"null": (None, INVALID_REQUEST),
        b'{"jsonrpc": "2.0"}': (None, INVALID_REQUEST),
        b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}': (None, INVALID_REQUEST),
        b'{"jsonrpc": "2.0", "id": "b", "method": 3}': ("b", INVALID_REQUEST),
        b'{"id": "c", "method": "shutdown"}': ("c", INVALID_REQUEST),
        b'{"jsonrpc": "2.0", "id": "d", "method": "smell", "more": 1}': ("d", NO_METHOD),
    }
    with connected(box) as wire:
        for body in answers:
            wire.write(body)
        wire.send(method="$/unheardOf")
        wire.show(TYPO)
        wire.expect(["unresolved-name"])
        assert [(m["id"], m["error"]["code"]) for m in wire.received if "error" in m] == [*answers.values()]
        assert (wire.messages(), wire.log) == ([], "")


def from_the_future(kind):
    """JSON for a type of the protocol, with every field, and with an unknown value of each enumeration."""
    if attrs.has(kind):
        attrs.resolve_types(kind, types.ALL_TYPES_MAP, {})
        words = {field.name.rstrip("_").title().replace("_", ""): field for field in attrs.fields(kind)}
        return {name[0].lower() + name[1:]: from_the_future(field.type) for name, field in words.items()}
    if isinstance(kind, enum.EnumType):
        return "future" if issubclass(kind, str) else 999
    if inner := typing.get_args(kind):
        return from_the_future(inner[0]) if type(None) in inner or inner[1:] else [from_the_future(inner[0])]
    return {bool: False, int: 1, str: "future"}.get(kind)


def test_unknown_values_of_enumerations_are_passed_over(box):
    capabilities = from_the_future(types.ClientCapabilities)
    capabilities["textDocument"]["hover"]["contentFormat"].append("markdown")
    assert capabilities["workspace"]["symbol"]["symbolKind"]["valueSet"] == [999]
    with connected(box, capabilities, trace="future") as wire:
        assert wire.offered["positionEncoding"] == "utf-16"
        wire.notify("$/setTrace", {"value": "future"})
        wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": wire.uri(), "type": 999}]})
        wire.show(SOUND)
        assert wire.request("textDocument/hover", wire.at_cursor())["contents"]["kind"] == "markdown"

        completion = {**wire.at_cursor(), "context": {"triggerKind": 999}}
        item = wire.request("textDocument/completion", completion)["items"][0]
        resolved = wire.request("completionItem/resolve", {**item, "kind": 999, "tags": [999]})
        assert (resolved["kind"], resolved["tags"]) == (999, [999])

        wire.show(".. automethod:: kitchen.Kettle.bo$0ill\n")
        place = dict.fromkeys(("start", "end"), wire.at_cursor()["position"])
        foreign = {"range": place, "message": "", "severity": 999, "tags": [999]}
        context = {"diagnostics": [foreign], "triggerKind": 999, "only": ["future", "quickfix"]}
        assert wire.request(
            "textDocument/codeAction", {**wire.document(), "range": place, "context": context}
        )
        assert (wire.messages(), wire.log) == ([], "")


@pytest.mark.parametrize("is_in_folder", [True, False])
@pytest.mark.parametrize("start", ["file://localhost", "file://LOCALHOST", "file:", "file://"])
def test_uris_keep_their_project_and_their_spelling(box, start, is_in_folder):
    box.write({"a@b/conf.py": box.read("docs/conf.py"), "a@b/the guide.rst": ".. _heat:\n\nHeat\n====\n"})
    top = start + box.root.as_uri().removeprefix("file://")
    folder, page = f"{top}/a@b", f"{top}/a@b/index.rst"
    with connected(box, capable("workspace.configuration"), folders=[folder] * is_in_folder) as wire:
        wire.show(f"{TYPO}\n{SOUND}".replace("$0", "", 1), page)
        wire.expect(["unresolved-name"], page)
        library = wire.request("textDocument/definition", wire.at_cursor(page))
        assert library["uri"] == f"{top}/kitchen/__init__.py"
        wire.show(":ref:`he$0at`\n", page)
        assert (
            wire.request("textDocument/definition", wire.at_cursor(page))["uri"]
            == f"{folder}/the%20guide.rst"
        )
        (asked,) = wire.sent("workspace/configuration")[0]["items"]
        assert asked.get("scopeUri") == (folder if is_in_folder else None)


def test_the_findings_of_closed_pages_are_spelt_like_their_folder(box):
    box.write({PAGE: TYPO.replace("$0", "")})
    folder = box.root.as_uri().replace("//", "//localhost", 1) + "/"
    with connected(box, folders=[folder]) as wire:
        wire.request("workspace/executeCommand", {"command": "doc-lsp.checkWorkspace"})
        wire.expect(["unresolved-name"], folder + PAGE)

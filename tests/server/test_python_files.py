"""Python files in a real server: their docstrings' findings, open or closed, and their unsaved code."""

import pytest
from wire import PUBLISH, capable, connected

from tests.support.sandbox import KITCHEN, PAGE

pytestmark = pytest.mark.process

FILE = "kitchen/__init__.py"
CHECK = {"command": "doc-lsp.checkWorkspace"}
PULLING = capable("textDocument.diagnostic.dynamicRegistration", "workspace.diagnostics.refreshSupport")
API = ".. autofunction:: kitchen.brew\n"
BROKEN = KITCHEN.replace("Make tea.", "Make *tea.").replace("Empty it.", "Empty *it.")
SYNTAX, WRONG = ["syntax"], ["unresolved-name"]
WARNING, NOTE = 2, 3
NO_TIME_TO_INDEX = """
    from doc_lsp.server import diagnostics, session
    session._INDEX_SECONDS = diagnostics._FIRST_PATIENCE_SECONDS = 0
"""


@pytest.fixture
def box(box):
    # Hints come in a later set, and have tests of their own.
    box.write({PAGE: API, FILE: BROKEN, "doc-lsp.toml": 'ignore = ["undocumented-name"]\n'})
    return box


def severities(wire):
    """Return those of each set of the Python file's findings."""
    pushed = (params["diagnostics"] for params in wire.sent(PUBLISH) if params["uri"] == wire.uri(FILE))
    return [[found["severity"] for found in diagnostics] for diagnostics in pushed]


def expect(wire, wanted):
    wire.until(lambda: severities(wire)[-1:] == [wanted])


def test_check_workspace_has_the_shown_docstrings_and_keeps_them_up_to_date(box):
    with connected(box) as wire:
        wire.request("workspace/executeCommand", CHECK)
        assert wire.messages() == ["doc-lsp: Found 1 problem in 1 page and 1 docstring."]
        assert severities(wire) == [[WARNING]]

        wire.show(BROKEN, FILE)
        expect(wire, [NOTE, WARNING])
        wire.show(KITCHEN, FILE)
        expect(wire, [])
        wire.close(FILE)
        expect(wire, [WARNING])

        wire.show(API + "\n.. automethod:: kitchen.Kettle.pour\n")
        expect(wire, [WARNING, WARNING])
        box.write({FILE: KITCHEN})
        expect(wire, [])


def test_an_editor_that_pulls_takes_a_python_file_over(box):
    with connected(box, PULLING) as wire:
        wire.request("workspace/executeCommand", CHECK)
        wire.show(BROKEN, FILE)
        assert wire.pull(FILE) == SYNTAX * 2
        wire.until(lambda: severities(wire) == [[WARNING], []])
        wire.close(FILE)
        expect(wire, [WARNING])


def test_an_open_file_follows_the_index_and_the_pages_that_show_it(box):
    with connected(box, patch=NO_TIME_TO_INDEX) as wire:
        wire.show(BROKEN, FILE)
        expect(wire, [NOTE, WARNING])
        assert all(WARNING not in found for found in severities(wire)[:-1])
        wire.show(API.replace("autofunction", "automethod").replace("brew", "Kettle.pour"))
        expect(wire, [WARNING, NOTE])
        wire.close()
        expect(wire, [NOTE, WARNING])


def test_nothing_that_the_showing_page_makes_sound_is_marked_before_the_index_is_ready(box):
    text = "See :doc:`tea`, :hot:`x`, |pot|, lore_ and *this.\n\n    .. image:: cup.png\n    "
    page = ".. role:: hot\n.. |pot| replace:: pot\n.. _lore: https://example.invalid\n\n" + API
    box.write({PAGE: "", "docs/api/all.rst": page, "docs/api/tea.rst": "Tea\n===\n", "docs/api/cup.png": ""})
    box.write({FILE: KITCHEN.replace("Make tea.", text)})
    with connected(box, patch=NO_TIME_TO_INDEX) as wire:
        wire.show(box.read(FILE), FILE)
        wire.until(
            lambda: any(d["severity"] == WARNING for p in wire.sent(PUBLISH) for d in p["diagnostics"])
        )
        expect(wire, [WARNING])
        assert all(set(found) <= {NOTE} for found in severities(wire)[:-1])


def test_a_function_just_typed_counts_in_a_page(box):
    with connected(box) as wire:
        wire.show(API + ".. autofunction:: kitchen.ste$0w\n")
        wire.expect(WRONG)
        wire.show(BROKEN, FILE)
        wire.show(BROKEN + "def stew(): ...\n", FILE)
        assert wire.request("textDocument/completion", wire.at_cursor())["items"][0]["label"] == "stew"
        wire.expect([])
        wire.show("def stew(): ...\n", FILE)
        wire.expect(WRONG)
        wire.show("def stew(): ...\ndef brew(): ...\n", FILE)
        wire.expect([])
        wire.close(FILE)
        wire.expect(WRONG)


def test_a_file_that_is_only_open_hides_no_change_on_disk(box):
    with connected(box) as wire:
        wire.show(API)
        wire.expect([])
        wire.show(BROKEN, FILE)
        expect(wire, [NOTE, WARNING])
        box.write({FILE: BROKEN.replace("def brew", "def stew")})
        wire.expect(WRONG)


def test_a_docstring_may_name_the_function_that_came_with_it(box):
    box.conf("nitpicky = True")
    box.write({PAGE: ".. automodule:: kitchen\n   :members: brew, stew\n", FILE: KITCHEN})
    with connected(box) as wire:
        wire.show(KITCHEN, FILE)
        wire.expect([], FILE)
        wire.show(KITCHEN.replace("Make tea.", "See :func:`stew`.") + 'def stew():\n    """Stew."""\n', FILE)
        wire.expect([], FILE)
        assert not any(severities(wire))

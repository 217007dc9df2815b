"""An included file gets in the editor what `check` finds in it."""

import pytest
from wire import CODE_ACTIONS, PUBLISH, connected

from tests.support.sandbox import ALLOW_UNLISTED

pytestmark = pytest.mark.process

WRONG = ["unresolved-name"]
PART = "docs/parts/table.inc"
INDEX = ".. currentmodule:: kitchen\n\n.. include:: parts/outer.inc\n"
TABLE = ".. autosummary::\n\n   Kettle.bo$0ill\n"


@pytest.fixture
def wire(box):
    box.write({"docs/index.rst": INDEX, "docs/guide.rst": "Guide\n=====\n"})
    box.write({"docs/parts/outer.inc": ".. include:: parts/table.inc\n", PART: TABLE.replace("$0", "")})
    with connected(box, CODE_ACTIONS) as wire:
        yield wire


def test_it_is_read_in_the_module_of_a_closed_includer(wire):
    wire.show(TABLE, PART)
    assert wire.until(lambda: wire.published(PART))[0] == WRONG
    at = wire.at_cursor(PART)
    assert wire.request("textDocument/completion", at)["items"][0]["label"] == "boil"
    place = {"range": {"start": at["position"], "end": at["position"]}, "context": {"diagnostics": []}}
    assert wire.request("textDocument/codeAction", at | place)[0]["title"] == "Change to 'boil'"

    wire.show(":meth:`Kettle.bo$0il`", PART)
    assert "Heat the water." in wire.request("textDocument/hover", wire.at_cursor(PART))["contents"]["value"]


def test_its_paths_start_at_the_includer(wire):
    wire.show(":doc:`gu$0ide` :doc:`gide`", PART)
    wire.expect(["unresolved-reference"], PART)
    at = wire.at_cursor(PART)
    assert wire.request("textDocument/definition", at)["uri"] == wire.uri("docs/guide.rst")
    assert wire.request("textDocument/completion", at)["items"][0]["label"] == "guide"


def test_it_follows_the_unsaved_text_of_its_includer(wire):
    wire.show(".. autofunction:: brew", PART)
    wire.expect([], PART)
    wire.show(INDEX.replace("kitchen", "json"))
    wire.expect(WRONG, PART)
    wire.close()
    wire.expect([], PART)


def test_a_closed_one_has_its_findings_while_its_includer_is_open(wire):
    wire.show(INDEX)
    wire.expect(WRONG, PART)
    assert wire.sent(PUBLISH)[0]["uri"] == wire.uri()
    wire.show(TABLE, PART)
    wire.expect(WRONG, PART)
    assert all(params["diagnostics"] for params in wire.sent(PUBLISH) if params["uri"] == wire.uri(PART))
    wire.close(PART)
    wire.until(lambda: wire.published(PART) == [WRONG, [], WRONG])
    wire.close()
    wire.expect([], PART)


@pytest.mark.parametrize("options", ["", "   :start-line: 2\n"])
def test_a_changelog_outside_the_docs_is_checked_against_them(box, wire, options):
    text = "News\n\nSee :ref:`nowhere`.\n"
    box.write({"NEWS.rst": text, "docs/news.rst": f".. include:: ../NEWS.rst\n{options}"})
    wire.show(text, "NEWS.rst")
    wire.expect(["unresolved-reference"], "NEWS.rst")


README = """\
.. autofunction:: kitchen.toast

.. first

.. autofunction:: pantry.jar

.. include:: ../needs.txt
   :literal:

.. second

.. autofunction:: pantry.tin

.. autofunction:: pantry.jra
"""


@pytest.mark.parametrize(
    "pages",
    [
        {"docs/index.rst": ""},
        {
            "docs/index.rst": "   :start-after: .. first\n   :end-before: .. second\n",
            "docs/more.rst": "   :start-after: .. second\n",
        },
    ],
    ids=["whole", "in parts"],
)
def test_a_readme_has_the_same_findings_in_check_in_the_editor_and_in_check_workspace(box, pages):
    box.conf(f"sys.path.insert(0, os.path.abspath('../lib'))\n{ALLOW_UNLISTED}")
    box.write({name: f".. include:: ../README.rst\n{options}" for name, options in pages.items()})
    box.write({"README.rst": README, "lib/pantry.py": "def jar(): ...\ndef tin(): ...", "needs.txt": "rope"})
    for path in (".", "README.rst"):
        rows = box.cli("check", "--format", "json", path).json
        assert [(row["line"], row["code"]) for row in rows] == [(1, *WRONG), (14, *WRONG)]
    with connected(box) as wire:
        wire.request("workspace/executeCommand", {"command": "doc-lsp.checkWorkspace"})
        assert wire.until(lambda: wire.published("README.rst")) == [WRONG * 2]
    with connected(box) as wire:
        wire.show(README, "README.rst")
        assert wire.until(lambda: wire.published("README.rst"))[0] == WRONG * 2

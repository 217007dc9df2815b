"""What is typed in a Python file counts before it is saved, unless it is half-typed or only prose."""

import pytest

from doc_lsp.features.navigation import definition
from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.text import Position
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import CONF, KITCHEN, PAGE

FILE = "kitchen/__init__.py"
STEW = KITCHEN + "\n\ndef stew(): ...\n"


class Typing:
    def __init__(self, box):
        box.conf("extensions.append('sphinx.ext.napoleon')")
        box.write({PAGE: ".. autofunction:: kitchen.brew\n.. autofunction:: kitchen.stew\n"})
        self.root, self.workspace = box.root, Workspace(Settings(), stepwise=True)
        assert self.missing() == ["stew"]

    def type(self, text, name=FILE):
        """Return whether it cost the index."""
        self.workspace.edit(self.root / name, text)
        return self.workspace.take_in_code()

    def missing(self):
        lines = self.workspace.page(self.root / PAGE).lines
        spans = (found.span for found in check_file(self.workspace, self.root / PAGE))
        return [lines[start.line][start.column : end.column] for start, end in spans]


@pytest.fixture
def typing(box):
    return Typing(box)


def test_a_name_comes_and_goes_with_the_buffer_and_closing_goes_back_to_the_disk(box, typing):
    assert typing.type(STEW) and typing.missing() == []
    assert typing.type(STEW.replace("def brew", "def brewed")) and typing.missing() == ["brew"]
    typing.workspace.edit(box.root / FILE, None)
    assert typing.missing() == ["stew"]


def test_a_keystroke_alone_drops_nothing(box, typing):
    project = typing.workspace.project_of(box.root / PAGE)
    typing.workspace.edit(box.root / FILE, STEW)
    assert typing.workspace.has_new_code(box.root / FILE)
    assert typing.workspace.project_of(box.root / PAGE) is project


@pytest.mark.parametrize("half", ["def pour(", 'def pour():\n    """', "class Urn:", "x = ["])
def test_the_last_text_that_parsed_stands_for_a_half_typed_one(typing, half):
    typing.type(STEW)
    assert not typing.type(f"{half}\n{STEW}")
    assert typing.missing() == []


@pytest.mark.parametrize(
    "text",
    [
        "Make *good* tea, as :meth:`Kettle.boil` does.",
        "Make tea.\n\n    .. note:: Hot.\n\n    Args:\n        leaves: Any.\n    ",
    ],
)
def test_prose_costs_nothing(typing, text):
    assert not typing.type(KITCHEN.replace("Make tea.", text).replace("\n\n\n", "\n\n").replace("\n", "\r\n"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Make tea.\n\n    :meta private:\n    ",
        "Make tea.\n\n    .. _tea:\n\n    Green.\n    ",
        "Make tea [Lu]_.",
        "Make tea.\n\n    .. currentmodule:: json\n    ",
        "Make tea.\n\n    Attributes:\n        heat: How hot.\n    ",
    ],
)
def test_what_a_page_could_notice_in_a_docstring_is_taken_in(typing, text):
    assert typing.type(KITCHEN.replace("Boils water.", text))


def test_a_file_that_nothing_has_read_costs_nothing_and_counts_later(box, typing):
    box.write({"kitchen/tea.py": ""})
    typing.workspace.refresh()
    assert not typing.type("def steep(): ...\n", "kitchen/tea.py")
    typing.type(".. autofunction:: kitchen.tea.steep\n", PAGE)
    assert typing.missing() == []


def test_conf_py_counts_only_when_saved(typing):
    assert not typing.type(CONF + "autodoc_mock_imports = ['kitchen']\n", "docs/conf.py")
    assert typing.missing() == ["stew"]


def test_once_it_is_saved_a_buffer_hides_no_change_on_disk(box, typing):
    typing.type(STEW)
    for text, missing in ((STEW, []), (KITCHEN, ["stew"])):
        box.write({FILE: text})
        typing.workspace.refresh()
        typing.workspace.take_in_code()
        assert typing.missing() == missing


def test_a_definition_follows_the_prose_that_has_moved_it(box, typing):
    text = KITCHEN.replace("Things that cook.", "Things\n\nthat\ncook.")
    assert not typing.type(text)
    place = definition(typing.workspace.page(box.root / PAGE), Position(0, 28))
    assert text.split("\n")[place.span.start.line] == "def brew(leaves):"

"""Generated libraries, settings and pages, each taken through every rule, completion and hover."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz import programs, readers
from tests.support.sandbox import Sandbox

pytestmark = pytest.mark.slow

PIECES = [*readers.ABOUT_MAZE.replace("maze", "kitchen").splitlines(True), *"\t\r\f`:*|🫖\u2028"]
MYST_PIECES = [
    *(Path(__file__).parents[1] / "myst/pages.txt").read_text(encoding="utf-8").splitlines(True),
    *(
        [
            "\n",
            "> ",
            "- ",
            "  ",
            "```\n",
            "```{eval-rst}\n",
            "---\n",
            "+++\n",
            *"\t\r\f\0`:[]()<>{}#|\\🫖\u2028\xa0",
        ]
        * 8
    ),
]


@pytest.fixture(scope="module")
def boxes(tmp_path_factory):
    return {reader: Sandbox(tmp_path_factory.mktemp(reader).resolve()) for reader in readers.READERS}


@given(st.randoms().map(programs.LIBRARY.program))
def test_the_python_reader(boxes, source):
    readers.python(boxes["python"], source)


@given(st.randoms().map(programs.CONF.program))
def test_the_conf_evaluator(boxes, source):
    readers.conf(boxes["conf"], source)


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_pages(boxes, pieces):
    readers.page(boxes["page"], "".join(pieces).replace("A", "Kettle").encode())


@given(st.lists(st.sampled_from(MYST_PIECES), max_size=40), st.sampled_from(["markdown", "notebook"]))
def test_markdown(boxes, pieces, reader):
    readers.READERS[reader](boxes[reader], "".join(pieces).encode())


@given(st.sampled_from(list(readers.READERS)), st.binary())
def test_any_bytes(boxes, reader, content):
    readers.READERS[reader](boxes[reader], content)

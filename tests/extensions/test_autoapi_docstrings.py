"""The docstrings and signatures that sphinx-autoapi shows."""

import re

import pytest
from installed import install

PANTRY = {
    "docs/index.rst": "Pantry\n======\n",
    "pantry/__init__.py": '"""Stores *module."""\nfrom ._shelves import Shelf\n',
    "pantry/_shelves.py": '''
        """Shelves, *shelves."""
        class Shelf:
            """A *shelf."""
    ''',
    "pantry/jars.py": '''
        import fractions as exact
        from decimal import Decimal
        from typing import TYPE_CHECKING, Literal, Optional

        if TYPE_CHECKING:
            from queue import Queue

        SIZE = 1
        """A *size."""
        #: A *comment.
        DEPTH = 2

        class Jar(exact.Fraction):
            """A *jar."""

            def __init__(self, price: Optional[Decimal], mark: Literal["Queue"]):
                """A *constructor."""

            def fill(self, line: "Queue", other: "Jar") -> None:
                """A *method."""

            def _wipe(self):
                """A *private one."""

            def __len__(self):
                """A *special one."""
    ''',
    "pantry/tins.py": '''
        """Tins."""
        __all__ = ["listed"]
        def listed():
            """A *listed one."""
        def unlisted():
            """An *unlisted one."""
    ''',
    "pantry/migrations/__init__.py": '"""A *migration."""\n',
}


def findings(box):
    rows = box.cli("check", "--format", "json", "docs").json
    lines = (box.read(row["path"]).split("\n")[row["line"] - 1][row["column"] - 1 :] for row in rows)
    return [(row["severity"], re.match(r"\*?\w+", line)[0]) for row, line in zip(rows, lines, strict=True)]


def written_by_sphinx(box):
    pages = "".join(path.read_text() for path in box.root.glob("docs/autoapi/**/*.rst"))
    return set(re.findall(r"(?<= )\*\w+", pages))


@pytest.mark.sphinx
@pytest.mark.parametrize(
    "settings",
    [
        "",
        "autoapi_options = ['members', 'undoc-members', 'imported-members']",
        "autoapi_options = ['members', 'private-members']",
        "autoapi_python_class_content = 'both'\nautoapi_ignore = ['*/tins.py']",
        "autoapi_python_class_content = 'init'\nautodoc_typehints = 'none'",
    ],
)
def test_just_what_it_shows_is_checked(box, settings):
    install(box, "autoapi.extension", f"autoapi_dirs = ['../pantry']\nautoapi_keep_files = True\n{settings}")
    box.write(PANTRY)
    ours = findings(box)
    dead = re.findall(r"target not found: \S*?(\w+) ", "\n".join(box.sphinx()))
    assert set(ours) == {("warning", word) for word in {*written_by_sphinx(box), *dead}}


def test_under_a_handler_that_may_skip_them_findings_are_notes(box):
    handler = "def setup(app):\n    app.connect('autoapi-skip-member', lambda *_: None)"
    install(box, "autoapi.extension", f"autoapi_dirs = ['../pantry']\n{handler}")
    box.write(PANTRY)
    assert {severity for severity, _ in findings(box)} == {"information"}

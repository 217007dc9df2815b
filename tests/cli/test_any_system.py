"""What differs on Windows and macOS: the bytes in a pipe, the spelling of file names, and drives."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from doc_lsp.settings import Exclusion
from tests.support.sandbox import PAGE
from tests.support.systems import only_on_windows

TWICE = ".. autosummary::\r\n\r\n   kitchen.brew\r\n   kitchen.brew\r\n\r\n☕\r\n"


def piped(box, *arguments):
    """The output, where a pipe has the encoding that Windows gives it in much of the world."""
    command = [sys.executable, "-m", "doc_lsp", *arguments]
    variables = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command, cwd=box.root, env=variables, input=b"", capture_output=True).stdout


def test_a_patch_keeps_the_line_ends_and_bytes_of_the_page(box):
    box.write({PAGE: TWICE.encode()})
    patch = piped(box, "check", "--diff")
    assert patch.endswith("-   kitchen.brew\r\n \r\n ☕\r\n".encode())
    assert b"\r\r" not in patch


@pytest.mark.parametrize("command", ["check", "coverage"])
def test_annotations_are_utf_8(box, command):
    box.write({"kitchen/__init__.py": "def thé茶(): ...", PAGE: ".. autofunction:: kitchen.thé茶x"})
    assert "thé茶'" in piped(box, command, "--format", "github").decode()


@only_on_windows
def test_a_page_may_be_named_in_other_letter_case(box):
    box.write(
        {PAGE: ".. toctree::\n\n   guide\n", "docs/guide.rst": "Guide\n=====\n\n:doc:`guide` :ref:`x`\n"}
    )
    rows = box.cli("check", "DOCS/Guide.rst", "--format", "json").json
    assert [(row["path"], row["code"]) for row in rows] == [("docs/guide.rst", "unresolved-reference")]


@pytest.mark.parametrize("named", ["docs", PAGE, "docs/the\u0301.rst"])
def test_a_page_whose_accent_is_stored_apart_as_on_macos(box, named):
    box.write({PAGE: ".. toctree::\n\n   thé\n\n:doc:`thé`\n", "docs/the\u0301.rst": "Tea\n===\n"})
    assert box.cli("check", named, "--format", "json").json == []


@pytest.fixture
def other_drive(box):
    """A folder on a drive other than that of the project, which under Wine is the Unix file system."""
    places = (Path(sys.prefix), Path.home())
    parent = next((place for place in places if place.drive.lower() != box.root.drive.lower()), None)
    if parent is None:
        pytest.skip("there is no second drive")
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


@only_on_windows
@pytest.mark.parametrize("command", ["check", "check --nitpicky", "doctor", "coverage"])
def test_a_page_and_a_library_on_another_drive(box, other_drive, command):
    (other_drive / "pantry.py").write_text('def stock():\n    """See :func:`pantry.stok`."""\n')
    (other_drive / "part.rst").write_text(".. autofunction:: pantry.stock\n.. autofunction:: pantry.stok\n")
    box.conf(f"sys.path.insert(0, {str(other_drive)!r})")
    box.write({"pyproject.toml": '[tool.doc-lsp]\nexclude = ["old", "docs/attic"]'})
    box.write({PAGE: f".. include:: {(other_drive / 'part.rst').as_posix()}\n"})
    result = box.cli(*command.split())
    assert result.status == command.startswith("check"), result.err
    assert "internal error" not in result.err


@only_on_windows
def test_the_settings_of_another_drive_do_not_stop_a_page(box, other_drive):
    assert Exclusion(other_drive, "index.rst").matches(box.root / PAGE)
    assert not Exclusion(other_drive, "docs/attic").matches(box.root / PAGE)

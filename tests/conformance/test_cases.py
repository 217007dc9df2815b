"""Small projects, each on one hard kind of Python or markup, judged by doc-lsp and by real Sphinx.

A case file holds a whole project, each file under a line `=== path`. Carets mark the names that Sphinx
cannot import: `rejected` if the source shows it, `dynamic` if only running the code may settle it.
A `masked` name is wrong too, but another error keeps Sphinx from looking it up. All other names resolve.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from doc_lsp.text import split_lines
from tests.conformance.case_files import split_case
from tests.support.sandbox import marked

HERE = Path(__file__).parent
CASES = sorted((HERE / "cases").glob("*.txt"))


@pytest.fixture(params=CASES, ids=lambda path: path.stem)
def marks(request, box):
    """Unpacks a case, and returns its marks by file and line."""
    shutil.rmtree(box.root / "kitchen")
    text = request.param.read_text(encoding="utf-8")
    if "import attrs" in text:
        for name in ("attr", "attrs"):
            (box.root / box.site / name).symlink_to(Path(find_spec(name).origin).parent)
    _, files = split_case(text)
    found = {}
    for name, encoding, body in files:
        file = marked(f"\n{body}")
        found.update({(name, line + 1): mark for line, _, _, mark in file.findings})
        content = file.text.encode().decode("unicode_escape") if encoding == "escaped" else file.text
        box.write({name: content.encode()})
    return found


def flagged(box, *flags):
    run = box.cli("check", "--format", "json", *flags, "docs")
    assert "doc-lsp:" not in run.err
    codes = ("unresolved-name", "package-not-found")
    return {(row["path"], row["line"]) for row in run.json if row["code"] in codes}


def test_reading_catches_what_the_source_shows_and_nothing_else(box, marks):
    certain = {place for place, mark in marks.items() if mark != "dynamic"}
    found = flagged(box)
    assert found - set(marks) == set(), "false alarms"
    assert certain - found == set(), "missed"


@pytest.mark.slow
def test_importing_catches_the_rest(box, marks):
    assert flagged(box, "--allow-import") == set(marks)


@pytest.mark.sphinx
def test_sphinx_rejects_exactly_the_marked_names(box, marks):
    pages = {path for path in (box.root / "docs").rglob("*") if path.is_file()}
    command = [sys.executable, "-I", "-B", "-X", "utf8", HERE / "observer.py"]
    done = subprocess.run(command, cwd=box.root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    verdicts, rejected = json.loads(done.stdout.splitlines()[-1]), set()
    assert verdicts
    for verdict in verdicts:
        path = Path(os.path.normpath(box.root / verdict["source"]))
        if path in pages and not verdict["resolved"]:
            name = path.relative_to(box.root).as_posix()
            rejected.add((name, line_of(box.read(name), verdict["name"], verdict["line"])))
    assert rejected == {place for place, mark in marks.items() if mark != "masked"}


def line_of(text, name, near):
    """docutils is off by a line or two in table cells and included files."""
    lines = dict(enumerate(split_lines(text), 1))
    word = re.compile(rf"(?<![\w.~]){re.escape(name.splitlines()[0])}(?![\w.])")
    return next(near + step for step in (0, -1, 1, -2, 2, -3, 3) if word.search(lines.get(near + step, "")))

"""Small projects, each on one kind of mistake, with the lines that their author must edit.

Under each such line stands `^^^` and what Sphinx 9.0.4 says of it, or prints wrongly without a word.
Any finding on that line catches it. An error or warning on another line is a false alarm.
In the preamble, `Needs:` lists the packages that the project uses, and `Check:` the paths to check, if
not `docs`.
"""

import base64
import os
import re
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

from tests.conformance.case_files import split_case

CASES = sorted((Path(__file__).parent / "findings").glob("*.txt"))
MARK = "^^^ "


def listed(preamble, key):
    return " ".join(re.findall(rf"(?m)^{key}: (.*)", preamble)).split()


def unpack(box, files):
    """Make these the only files in the box, and return what Sphinx says, by file and line."""
    shutil.rmtree(box.root)
    marks = {}
    for name, encoding, body in files:
        lines = []
        for line in body.split("\n"):
            if line.startswith(MARK):
                marks[name, len(lines)] = line.removeprefix(MARK)
            else:
                lines.append(line)
        box.write({name: base64.b64decode(body) if encoding == "base64" else "\n".join(lines).encode()})
    return marks


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_the_marked_lines_are_reported_and_no_others(box, case):
    preamble, files = split_case(case.read_text(encoding="utf-8"))
    if absent := [name for name in listed(preamble, "Needs") if not any(distributions(name=name))]:
        pytest.skip(f"{', '.join(absent)} is not installed")
    marks = unpack(box, files)
    paths = listed(preamble, "Check") or ["docs"]
    rows = box.cli("check", "--format", "json", "--python", sys.executable, *paths).json
    found = [((os.path.normpath(row["path"]), row["line"]), row) for row in rows]
    alarms = [(place, row["message"]) for place, row in found if row["severity"] in ("error", "warning")]
    assert [alarm for alarm in alarms if alarm[0] not in marks] == [], "false alarms"
    assert [mark for mark in marks.items() if mark[0] not in dict(found)] == [], "missed"

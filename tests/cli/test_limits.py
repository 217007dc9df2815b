"""No input exhausts memory, hangs the run, or keeps the other files from being checked."""

import json

import pytest

from tests.support.hostile import INPUTS, check_under_cap

pytestmark = pytest.mark.slow

REFUSED = {
    "a file past the size limit": "larger than the limit of 20 MB",
    "binary data": "Byte 0x80 is not valid utf-8",
    "a FIFO named like a page": "not a regular file",
}


@pytest.mark.parametrize("name", INPUTS)
def test_hostile_input(box, name):
    # The patience only turns a hang into a failure. The benchmarks give the times.
    done = check_under_cap(box, name, patience=120)
    assert (done.returncode, done.stderr) == (1, "")
    findings = json.loads(done.stdout)
    assert [row["suggestions"] for row in findings if row["path"] == "docs/witness.rst"] == [["brew"]]
    if name in REFUSED:
        (refusal,) = (row for row in findings if row["path"] == "docs/index.rst")
        assert refusal["code"] == "unreadable-file" and REFUSED[name] in refusal["message"]

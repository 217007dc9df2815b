"""No input exhausts memory, hangs the run, or keeps the other files from being checked."""

import json

import pytest

from doc_lsp.cache import cache_folder
from tests.support.hostile import INPUTS, check_under_cap
from tests.support.systems import not_on_windows

pytestmark = pytest.mark.slow

REFUSED = {
    "a file past the size limit": "larger than the limit of 20 MB",
    "binary data": "Byte 0x80 is not valid utf-8",
    "a FIFO named like a page": "not a regular file",
}


@pytest.mark.parametrize("name", INPUTS)
@not_on_windows("a limit on memory")
def test_hostile_input(box, name):
    # The patience only turns a hang into a failure. The benchmarks give the times.
    done = check_under_cap(box, name, patience=120)
    assert done.returncode == 1
    assert all(" not checked: " in line for line in done.stderr.splitlines())
    findings = json.loads(done.stdout)
    assert [row["suggestions"] for row in findings if row["path"] == "docs/witness.rst"] == [["brew"]]
    if name in REFUSED:
        (refusal,) = (row for row in findings if row["path"] == "docs/index.rst")
        assert refusal["code"] == "unreadable-file" and REFUSED[name] in refusal["message"]


def test_the_most_severe_findings_are_kept_and_the_rest_are_counted(box):
    box.write({"docs/index.rst": ":ref:`dead` " * 1_200 + "\n\n:unknown:`role`\n"})
    *kept, note, error = box.cli("check", "--format", "json").json
    assert ({row["code"] for row in kept}, len(kept), error["code"]) == (
        {"unresolved-reference"},
        999,
        "unknown-role",
    )
    assert (note["code"], note["severity"]) == ("too-many-findings", "information")
    assert note["message"] == "Only 1,000 of the 1,201 findings in this file are shown."


def test_the_cache_keeps_only_an_excerpt_of_a_long_line(box):
    box.write({"docs/index.rst": ":unknown:`role` " * 2_000 + "word " * 100_000})
    assert box.cli("check").out == box.cli("check").out
    assert 0 < sum(file.stat().st_size for file in cache_folder().rglob("*") if file.is_file()) < 1_000_000

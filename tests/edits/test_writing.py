"""`check --fix` loses nothing: not a save made meanwhile, not a link, and not the text on a full disk."""

import os
import resource
import subprocess
import sys

import pytest

from doc_lsp.cli import run_check
from doc_lsp.project.files import ChangedError, write_page
from tests.support.sandbox import PAGE

FIXED = ".. autosummary::\n\n   kitchen.brew\n"
TWICE = f"{FIXED}   kitchen.brew\n"


def saving_before_each_write(box, monkeypatch, texts):
    def write(*arguments):
        if texts:
            box.write({PAGE: texts.pop(0)})
        write_page(*arguments)

    monkeypatch.setattr(run_check, "write_page", write)


def test_a_page_saved_during_the_run_is_fixed_anew(box, monkeypatch):
    box.write({PAGE: TWICE})
    saving_before_each_write(box, monkeypatch, [f"{TWICE}\nMine.\n"])
    assert (box.cli("check", "--fix").status, box.read()) == (0, f"{FIXED}\nMine.\n")


def test_a_page_that_keeps_changing_is_left(box, monkeypatch):
    box.write({PAGE: TWICE})
    saving_before_each_write(box, monkeypatch, [f"{TWICE}\nTake {n}.\n" for n in (1, 2, 3)])
    run = box.cli("check", "--fix")
    assert (run.status, box.read()) == (2, f"{TWICE}\nTake 3.\n")
    assert "cannot fix docs/index.rst: it keeps changing" in run.err


def test_a_save_while_the_new_file_is_written_wins(box, monkeypatch):
    box.write({PAGE: TWICE})
    monkeypatch.setattr(os, "fsync", lambda _: box.write({PAGE: "Mine.\n"}))
    with pytest.raises(ChangedError):
        write_page(box.root / PAGE, TWICE, FIXED, "utf-8")
    assert (box.read(), sorted(os.listdir(box.root / "docs"))) == ("Mine.\n", ["conf.py", "index.rst"])


def test_hard_links_stay_one_file(box):
    box.write({PAGE: TWICE})
    os.link(box.root / PAGE, box.root / "docs/again.rst")
    assert "Fixed 1 file." in box.cli("check", "--fix").out
    assert box.read() == FIXED and (box.root / PAGE).samefile(box.root / "docs/again.rst")


@pytest.mark.process
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_full_disk_leaves_the_old_text(box, is_linked):
    box.write({PAGE: "Old."})
    if is_linked:
        os.link(box.root / PAGE, box.root / "again.rst")
    code = "from doc_lsp.project.files import *; import sys; write_page(Path(sys.argv[1]), *sys.argv[2:])"
    done = subprocess.run(
        [sys.executable, "-B", "-c", code, box.root / PAGE, "Old.", "New, and much longer.", "utf-8"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
    )
    assert "File too large" in done.stderr
    assert (box.read(), sorted(os.listdir(box.root / "docs"))) == ("Old.", ["conf.py", "index.rst"])


def test_an_included_file_gets_only_the_fixes_that_hold_where_it_is_included(box):
    part = ".. currentmodule:: kitchen\n\n.. autosummary::\n\n   kitchen.brew\n   kitchen.Kettle\n"
    box.write({"docs/part.txt": f"{part}   kitchen.Kettle\n"})
    # This page leaves out the current module, so the entries need their prefix.
    box.write({PAGE: ".. include:: part.txt\n   :start-line: 2\n"})
    box.cli("check", "--fix", "docs/part.txt")
    assert box.read("docs/part.txt") == part

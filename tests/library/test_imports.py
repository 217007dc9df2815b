"""`--allow-import`: what running the library adds, and that a misbehaving import harms nothing."""

import pytest

from doc_lsp.features.hover import hover
from doc_lsp.python import importer
from doc_lsp.settings import Settings
from doc_lsp.text import Position
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE

COMPUTED = "globals().update({bytes.fromhex('73746f636b').decode(): len})\n"


def check(box, source, *names):
    box.write({"pantry.py": source, PAGE: ".. autosummary::\n\n" + "".join(f"   {name}\n" for name in names)})
    return box.cli("check", "--allow-import", "--format", "json").json


def test_an_import_settles_what_is_unknown_even_if_it_prints(box):
    noise = "import os, sys\nprint('{}')\nos.write(1, b'[')\nsys.stdin.read()\n"
    (found,) = check(box, noise + COMPUTED, "pantry.stock", "pantry.stok")
    assert (found["line"], found["suggestions"]) == (4, ["stock"])
    assert box.cli("check").status == 0


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("raise ValueError('no flour')", "no flour"),
        ("raise SystemExit(3)", "SystemExit"),
        ("import os; os._exit(0)", "ended the interpreter"),
        ("import os; os.kill(os.getpid(), 9)", "ended the interpreter"),
    ],
)
def test_a_failed_import_is_reported_and_the_rest_is_checked(box, source, says):
    first, second = check(box, f"def stock(): ...\n{source}", "pantry.stock", "kitchen.brew", "kitchen.toast")
    assert says in first["message"]
    assert second["line"] == 5


def test_an_import_that_hangs_is_given_up_without_an_alarm(box, monkeypatch):
    monkeypatch.setattr(importer, "TIME_LIMIT", 1)
    assert check(box, COMPUTED + "import time; time.sleep(600)", "pantry.stock", "pantry.stok") == []


def test_each_module_is_imported_once(box):
    check(box, COMPUTED + "open('count', 'a').write('x')", "pantry.stock", "pantry.stock.__name__")
    assert box.read("docs/count") == "x"


def test_hover_shows_a_docstring_made_at_run_time(box):
    box.write({"pantry.py": "stock = lambda: 0\nstock.__doc__ = ' '.join(['Made', 'late.'])"})
    box.write({PAGE: ".. autofunction:: pantry.stock"})
    workspace = Workspace(Settings(allow_import=True))
    try:
        assert "Made late." in hover(workspace.page(box.root / PAGE), Position(0, 27)).text
    finally:
        workspace.close()

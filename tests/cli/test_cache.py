"""Neither the cache nor a running server ever changes an answer."""

import contextlib
import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_lsp import cache, recorded_io
from doc_lsp.cli.run_check import CheckRun
from doc_lsp.rules.checker import check_file, check_page
from doc_lsp.settings import Settings
from doc_lsp.workspace import workspace
from doc_lsp.workspace.workspace import Workspace
from tests.support.editor import open_editor
from tests.support.sandbox import CONF, KITCHEN, PAGE, Sandbox
from tests.support.systems import not_on_windows

OPEN_PAGE = """\
.. toctree::

   one
   two

.. currentmodule:: kitchen

.. autosummary::

   Kettle.boil
   brew
   oven.bake
   Pot.stir
   pantry.salt

See :ref:`first`, :doc:`two`, :func:`brew` and :download:`menu.txt`.

.. include:: part.txt
"""
PAGES = ("", ".. _first:\n\nOne\n===\n", ".. autofunction:: kitchen.brew\n", ".. autoclass:: kitchen.Ketle\n")
SITE = ".venv/lib/python{}.{}/site-packages".format(*sys.version_info)
# Variants of equal length give edits that keep a file's size.
FILES = {
    "docs/one.rst": PAGES,
    "docs/two.rst": PAGES,
    "docs/part.txt": PAGES,
    "docs/menu.txt": ("Tea",),
    "docs/conf.py": (CONF, CONF + "nitpicky = True\n", CONF + "autodoc_mock_imports = ['pantry']\n"),
    "kitchen/__init__.py": (KITCHEN, KITCHEN.replace("boil", "coil"), KITCHEN + "from .oven import *\n"),
    "kitchen/oven.py": ("def bake(): ...\n", "def cake(): ...\n", "class Pot:\n    def stir(self): ...\n"),
    "kitchen/patch.py": ("import kitchen\nkitchen.Kettle.boil = print\n", "def (\n"),
    f"{SITE}/pantry.py": ("salt = 1\n", "malt = 1\n"),
    f"{SITE}/extra.pth": ("../../../../shelf\n",),
    "shelf/pantry/__init__.py": ("salt = 1\n", "silt = 1\n"),
    "doc-lsp.toml": (
        "ignore-names = ['*.boil']\n",
        "exclude = ['one.rst']\n",
        "source-roots = ['kitchen']\n",
    ),
}
CHANGES = [
    *(("write", name, text) for name, texts in FILES.items() for text in texts),
    *(("delete", name, None) for name in FILES if name != "kitchen/__init__.py"),
    ("rename", "docs/one.rst", "docs/two.rst"),
    ("rename", "docs/two.rst", "docs/one.rst"),
    ("rename", "kitchen/oven.py", "kitchen/patch.py"),
    ("rename", "kitchen/patch.py", "kitchen/oven.py"),
]


def make(box, change):
    verb, name, detail = change
    path = box.root / name
    with contextlib.suppress(FileNotFoundError):
        if verb == "write":
            before = path.stat() if path.exists() else None
            box.write({name: detail.encode()})
            if before:
                # The worst case: the edit leaves the time of modification as it was.
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        elif verb == "delete":
            path.unlink()
        else:
            path.replace(box.root / detail)


def agreed_findings(box):
    """Those of the open page, once the cached and the uncached run agree on all."""
    fresh = box.cli("check", "--format", "json", "--no-cache")
    assert box.cli("check", "--format", "json") == fresh
    return sorted((row["line"] - 1, row["code"], row["message"]) for row in fresh.json if row["path"] == PAGE)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(st.sampled_from(CHANGES), min_size=4, max_size=12))
def test_any_sequence_of_changes(tmp_path_factory, changes):
    box = Sandbox(tmp_path_factory.mktemp("project").resolve())
    box.write({PAGE: OPEN_PAGE})
    live = Workspace(Settings(), stepwise=True)
    live.edit(box.root / PAGE, OPEN_PAGE)
    for change in changes:
        make(box, change)
        live.refresh()
        while live.index_step():
            pass
        found = (d for d in check_file(live, box.root / PAGE) if d.path == box.root / PAGE)
        assert sorted((d.span.start.line, d.code, d.message) for d in found) == agreed_findings(box)


@pytest.mark.process
@pytest.mark.slow
async def test_a_long_sequence_under_a_real_server(box):
    box.write({PAGE: OPEN_PAGE})
    async with open_editor(box) as editor:
        editor.show(OPEN_PAGE)

        def published():
            params = editor.published.get(editor.uri())
            return params and sorted((d.range.start.line, d.code, d.message) for d in params.diagnostics)

        for change in random.Random(1).choices(CHANGES, k=40):
            make(box, change)
            expected = agreed_findings(box)
            with contextlib.suppress(TimeoutError):
                await editor.until(lambda expected=expected: published() == expected)
            assert published() == expected, change


@pytest.fixture
def typo(box):
    box.write({PAGE: ".. autofunction:: kitchen.brwe\n"})
    return box.cli("check", "--no-cache")


def entries():
    return list(cache.cache_folder().glob("*/*"))


def test_a_second_run_does_no_analysis(box, typo, monkeypatch):
    assert entries() == []
    box.cli("check")
    monkeypatch.delattr(CheckRun, "run")
    assert box.cli("check") == typo
    assert box.cli("check", "--format", "json").json[0]["suggestions"] == ["brew"]


def test_a_run_looks_at_no_file_behind_the_back_of_the_recording(box, monkeypatch):
    box.write({PAGE: OPEN_PAGE, **{name: texts[-1] for name, texts in FILES.items()}})
    touched = set()

    def watched(function):
        def call(path, *arguments, **keywords):
            callers = {frame.f_globals["__name__"] for frame in stack()}
            if "doc_lsp.recorded_io" not in callers and str(path).startswith(str(box.root)):
                touched.add(str(path))
            return function(path, *arguments, **keywords)

        return call

    def stack():
        frame = sys._getframe()
        while frame := frame.f_back:
            yield frame

    for name in ("stat", "lstat", "scandir", "listdir"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    CheckRun(Settings(), fix=False, diff=False, verbose=False).run([box.root])
    assert touched == set()


def test_a_file_system_whose_clock_ticks_in_seconds(box, monkeypatch):
    real = os.stat

    def coarse(path, **keywords):
        status = real(path, **keywords)
        times = {f"st_{kind}time_ns": now for kind in "amc"}
        return os.stat_result(tuple(status), times)

    box.write({PAGE: ".. autofunction:: kitchen.brew\n"})
    now = 1_800_000_000 * 10**9
    monkeypatch.setattr(os, "stat", coarse)
    monkeypatch.setattr(recorded_io.time, "time_ns", lambda: now + 500)
    assert box.cli("check").status == 0
    box.write({"kitchen/__init__.py": KITCHEN.replace("brew", "stew")})
    assert box.cli("check").status == 1


def test_a_package_upgrade(box):
    box.write({PAGE: ".. autofunction:: pantry.salt\n", f"{SITE}/pantry/__init__.py": "def salt(): ...\n"})
    assert box.cli("check").status == 0
    shutil.rmtree(box.root / SITE / "pantry")
    box.write({f"{SITE}/pantry/__init__.py": "def malt(): ...\n"})
    assert box.cli("check", "--format", "json").json[0]["suggestions"] == ["malt"]


def test_another_environment(box, monkeypatch):
    box.write({PAGE: ".. autofunction:: pantry.salt\n", "shelf/pantry.py": "def salt(): ...\n"})
    assert box.cli("check").status == 1
    monkeypatch.setenv("PYTHONPATH", str(box.root / "shelf"))
    assert box.cli("check").status == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"brew", b"stew"),
        lambda content: b"",
        lambda content: b"\x80\x04K\x01.",
        lambda content: b"[[]]\n[[], [], [1, 0, []]]",
    ],
)
def test_a_damaged_or_foreign_entry(box, typo, damage):
    box.cli("check")
    for entry in entries():
        entry.write_bytes(damage(entry.read_bytes()))
    assert box.cli("check") == typo


def test_the_entry_of_another_project(box, typo, tmp_path_factory):
    box.cli("check")
    own = entries()
    other = Sandbox(tmp_path_factory.mktemp("other").resolve())
    other.cli("check")
    for foreign, entry in zip(set(entries()) - set(own), own, strict=True):
        foreign.replace(entry)
    assert box.cli("check") == typo


@pytest.mark.parametrize("cause", [errno.EROFS, errno.EACCES, errno.ENOSPC])
def test_a_folder_that_is_read_only_or_full(box, typo, monkeypatch, cause):
    def refuse(*_):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert box.cli("check") == box.cli("check") == typo


def test_a_file_in_place_of_the_folder(box, typo, monkeypatch):
    with tempfile.NamedTemporaryFile() as file:
        monkeypatch.setenv("DOC_LSP_CACHE_DIR", file.name)
        assert box.cli("check") == typo


def start_check(box, prelude="pass", **options):
    script = f"import signal, sys; {prelude}; from doc_lsp.__main__ import main; sys.exit(main())"
    command = [sys.executable, "-I", "-B", "-c", script, "check"]
    return subprocess.Popen(command, cwd=box.root, stdout=subprocess.PIPE, text=True, **options)


@not_on_windows("a limit on the size of files")
def test_a_kill_in_mid_write(box, typo):
    import resource

    # The kernel kills a process that writes past its limit on file size.
    killed = start_check(
        box,
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)",
        preexec_fn=lambda: [
            resource.setrlimit(r, (500, 500)) for r in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE)
        ],
    )
    killed.communicate()
    assert killed.returncode == -signal.SIGXFSZ
    assert [entry.stat().st_size for entry in entries()] == [500]
    assert start_check(box).communicate()[0] == typo.out


def test_processes_at_once(box, typo):
    for _ in range(2):
        assert {run.communicate()[0] for run in [start_check(box) for _ in range(3)]} == {typo.out}
    # One holds the outcome of the run, and one the results of the project's files.
    assert len(entries()) == 2


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 3), ("MAX_BYTES", 3500)])
def test_the_size_is_bounded_and_the_latest_used_stay(monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    for number in range(8):
        cache.store(str(number), b"x" * 1000)
        for entry in entries():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
        assert cache.load("0")
    assert [key for key in "01234567" if cache.load(key)] == ["0", "6", "7"]


def test_half_typed_names_do_not_pile_up(box, monkeypatch):
    monkeypatch.setattr(workspace, "_MAX_MISSES", 20)
    live, page, _ = box.open("")
    for number in range(100):
        live.edit(page.path, f".. autofunction:: kitchen.typo_{number}\n")
        assert [d.code for d in check_page(live.page(page.path))] == ["unresolved-name"]
    assert live.page(page.path).library.misses <= 21

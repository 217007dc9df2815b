"""The command line's contract."""

import codecs
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from doc_lsp import __version__
from doc_lsp.cli import terminal
from doc_lsp.diagnostics import Code
from doc_lsp.rules import duplicate_entry
from tests.support.sandbox import PAGE, dedent
from tests.support.systems import not_on_windows

TYPO = ".. autosummary::\n\n   kitchen.Kettle.boill\n"
MENDABLE = ".. currentmodule:: kitchen\n.. autosummary::\n\n   kitchen.brew\n   brew\n   Ketle\n\nCafé"
MENDED = MENDABLE.replace("   kitchen.brew\n", "")


def test_text_shows_the_line_with_carets(box):
    box.write({PAGE: TYPO})
    run = box.cli("check")
    assert (run.status, run.err) == (1, "")
    assert run.out == dedent("""
        error[unresolved-name]: Kettle has no member 'boill'. Did you mean 'boil'?
         --> docs/index.rst:3:19
          |
        3 |    kitchen.Kettle.boill
          |                   ^^^^^
          |
        help: Change to 'boil'

        Found 1 error in 1 page.
        Checked 1 name and 0 links.
    """)


def test_json(box):
    box.write({PAGE: TYPO})
    assert box.cli("check", "--format", "json", folder="docs").json == [
        {
            "path": "index.rst",
            "line": 3,
            "column": 19,
            "end_line": 3,
            "end_column": 24,
            "code": "unresolved-name",
            "severity": "error",
            "message": "Kettle has no member 'boill'. Did you mean 'boil'?",
            "suggestions": ["boil"],
        }
    ]


@not_on_windows("a line break and a colon in a file name")
def test_github_annotations_escape_their_text(box):
    box.write({"docs/a,b\n::stop.rst": TYPO})
    first = box.cli("check", "--format", "github").out.split("\n")[0]
    assert first.startswith(
        "::error file=docs/a%2Cb\ufffd%3A%3Astop.rst,line=3,col=19,endLine=3,endColumn=24,"
    )


def test_an_annotation_keeps_its_place_in_the_log(box):
    box.write({PAGE: TYPO})
    first = box.cli("check", "--format", "github").out.split("\n")[0]
    assert first.endswith("::docs/index.rst:3:19: Kettle has no member 'boill'. Did you mean 'boil'?")


def test_the_concise_format_has_one_line_for_each_finding_and_no_other(box):
    box.write({PAGE: TYPO})
    run = box.cli("check", "--format", "concise")
    assert run.out == (
        "docs/index.rst:3:19: error: Kettle has no member 'boill'. Did you mean 'boil'? [unresolved-name]\n"
    )
    assert (run.status, run.err.split("\n")[0]) == (1, "Found 1 error in 1 page.")


def test_a_page_cannot_drive_the_terminal(box):
    box.write({PAGE: ".. autosummary::\n\n   kitchen.\x1b[2Jbrew \x1b]0;title\x07\n"})
    run = box.cli("check")
    assert run.status == 1
    assert not {"\x1b", "\x07"} & set(run.out)


def test_colour_only_where_it_is_wanted(box, monkeypatch):
    box.write({PAGE: TYPO})
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31m^^^^^\x1b[0m" in box.cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in box.cli("check").out


def test_a_long_run_draws_a_bar_and_clears_it(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(terminal.with_progress("ab")) == ["a", "b"]
    drawn = capsys.readouterr().err
    assert drawn.startswith("\rChecking [") and drawn.endswith("\r\x1b[K")


def test_information_alone_passes(box):
    table = "   .. rubric:: Methods\n   .. autosummary::\n\n      ~Kettle.boil\n"
    box.write({PAGE: f".. autoclass:: kitchen.Kettle\n\n{table}"})
    run = box.cli("check")
    assert run.status == 0
    assert "Found 1 note in 1 page and 1 docstring. 1 can be fixed with --fix.\n" in run.out


@pytest.mark.parametrize(
    ("arguments", "settings", "says"),
    [
        ("", "", "required"),
        ("check --fromat json", "", "--fromat"),
        ("check --format xml", "", "invalid choice"),
        ("check nowhere", "", "'nowhere' does not exist"),
        ("check --python nowhere", "", "does not exist"),
        ("check --python docs", "", "neither a Python interpreter nor"),
        ("check --diff --format json", "", "cannot be combined"),
        ("explain unresolved-nmae", "", "Did you mean 'unresolved-name'?"),
        ("check", "exlude = []", "Did you mean 'exclude'?"),
        ("check", "exclude = 'x'", "must be a list of strings"),
        ("check", "ignore = ['stale-tabel']", "Did you mean 'stale-table'?"),
        ("check", "source-roots = ['nowhere']", "is not a folder"),
        ("check", "inventories = 3", "must be a list or a table"),
        ("check", "allow-import = true", "a file cannot allow imports"),
        ("doctor", "exclude = [", "not valid TOML"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(box, arguments, settings, says):
    box.write({PAGE: TYPO, "doc-lsp.toml": settings})
    run = box.cli(*arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert says in run.err


@pytest.mark.parametrize("name", ["doc-lsp.toml", "pyproject.toml"])
@pytest.mark.parametrize(
    ("encoding", "says"),
    [
        ("latin-1", "byte 0xe9 in line 2"),
        *((form, "it looks like UTF-16") for form in ("utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_settings_that_are_not_utf_8(box, name, encoding, says):
    table = "[tool.doc-lsp]" if name == "pyproject.toml" else ""
    text = f"{table}\nexclude = ['été.rst']\n"
    box.write({PAGE: "", "docs/été.rst": TYPO, name: text.encode(encoding)})
    run = box.cli("check")
    assert (run.status, run.err) == (
        2,
        f"doc-lsp: {box.root / name}: not UTF-8, which TOML must be: {says}\n",
    )
    box.write({name: text.encode("utf-8-sig")})
    assert box.cli("check").out.startswith("No problems in 1 page.\n")


def test_a_pyproject_without_our_settings_may_be_in_any_encoding(box):
    box.write({PAGE: "", "pyproject.toml": "[project]\nname = 'thé'".encode("latin-1")})
    assert box.cli("check").status == 0


def test_settings_that_cannot_be_read_are_not_taken_for_empty(box):
    (box.root / "doc-lsp.toml").mkdir()
    assert box.cli("check").err == f"doc-lsp: {box.root / 'doc-lsp.toml'}: cannot be read\n"


def test_the_settings_of_an_editor_can_start_at_a_folder_other_than_the_working_one(box):
    flags = "--editor-settings", '{"source-roots": ["kitchen"]}', "--editor-folder", box.root
    assert f"{box.root / 'kitchen'} (source-roots)" in box.cli("doctor", *flags, folder="docs").out


def test_a_fault_in_one_rule_spares_the_others(box, monkeypatch):
    monkeypatch.setattr(duplicate_entry, "check", lambda subject: 1 / 0)
    box.write({PAGE: TYPO})
    run = box.cli("check")
    assert run.status == 2
    assert "unresolved-name" in run.out
    assert "internal error in docs/index.rst (duplicate-entry)" in run.err


def test_an_undecodable_page_is_named_and_the_rest_are_checked(box):
    box.write({"docs/a.rst": b"Title\ncaf\xe9\n", PAGE: TYPO})
    first, second = box.cli("check", "--format", "json").json
    assert (first["code"], first["line"], first["column"]) == ("unreadable-file", 2, 4)
    assert "0xe9" in first["message"]
    assert second["code"] == "unresolved-name"


def test_templates_and_build_output_are_skipped(box):
    box.conf('templates_path = ["layouts"]\nexclude_patterns = ["drafts/**"]')
    folders = ("_build", "_templates", "layouts", "drafts", "old")
    box.write({f"docs/{folder}/page.rst": TYPO for folder in folders})
    box.write({"pyproject.toml": '[tool.doc-lsp]\nexclude = ["old"]', PAGE: ""})
    assert box.cli("check").out.startswith("No problems in 1 page.\n")


@pytest.mark.parametrize(
    ("encoding", "start", "line_end"),
    [("utf-8", b"", "\n"), ("utf-8", codecs.BOM_UTF8, "\r\n"), ("latin-1", b"", "\r")],
)
def test_fix_keeps_every_other_byte_and_never_guesses(box, encoding, start, line_end):
    box.conf(f"source_encoding = {encoding!r}")
    box.write({PAGE: start + MENDABLE.replace("\n", line_end).encode(encoding)})
    page = box.root / PAGE
    page.chmod(0o640)
    mode = page.stat().st_mode
    assert "Fixed 1 file. Found 1 error in 1 page.\n" in box.cli("check", "--fix").out
    assert page.read_bytes() == start + MENDED.replace("\n", line_end).encode(encoding)
    status = page.stat()
    assert status.st_mode == mode
    assert "Fixed" not in box.cli("check", "--fix").out
    assert page.stat().st_mtime_ns == status.st_mtime_ns


def test_a_failed_write_loses_nothing(box, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    box.write({PAGE: MENDABLE})
    monkeypatch.setattr(os, "fsync", full)
    run = box.cli("check", "--fix")
    assert (run.status, run.err) == (2, "doc-lsp: cannot fix docs/index.rst: No space left on device\n")
    assert box.read() == MENDABLE
    assert sorted(os.listdir(box.root / "docs")) == ["conf.py", "index.rst"]


def test_diff_changes_nothing(box):
    box.write({PAGE: MENDABLE})
    assert "\n-   kitchen.brew\n" in box.cli("check", "--diff").out
    assert box.read() == MENDABLE


@pytest.mark.parametrize("code", Code)
def test_every_code_is_explained(box, code):
    run = box.cli("explain", code)
    assert run.status == 0
    assert run.out.startswith(f"{code} (") and len(run.out) > 100


def test_doctor_says_what_is_used_and_why(box):
    box.write({PAGE: TYPO + "   observatory.Dome\n"})
    out = box.cli("doctor").out
    assert "'.venv' at or above the project" in out
    assert f"{box.root} (conf.py)" in out
    assert f"kitchen: {box.root / 'kitchen'}" in out
    assert "observatory: not found" in out


def test_version():
    done = subprocess.run([sys.executable, "-m", "doc_lsp", "--version"], capture_output=True, text=True)
    assert done.stdout == f"doc-lsp {__version__}\n"


def test_check_does_without_the_protocol_libraries(box):
    box.write({PAGE: TYPO})
    command = [sys.executable, "-X", "importtime", "-m", "doc_lsp", "check"]
    done = subprocess.run(command, cwd=box.root, capture_output=True, text=True)
    assert done.returncode == 1
    assert "lsprotocol" not in done.stderr


def test_the_example_has_the_mistakes_that_it_promises(box):
    shutil.copytree(Path(__file__).parents[2] / "examples", box.root / "examples")
    codes = [row["code"] for row in box.cli("check", "--format", "json", "examples").json]
    assert codes == [
        "duplicate-entry",
        "unknown-option",
        "stale-table",
        "unresolved-name",
        "unresolved-reference",
    ]


def test_a_named_fragment_is_read_in_the_module_of_its_page(box):
    box.write({PAGE: ".. currentmodule:: kitchen\n\n.. include:: table.inc\n\n:fucn:`brew`\n"})
    box.write({"docs/table.inc": ".. autosummary::\n\n   Kettle.boill\n"})
    (row,) = box.cli("check", "--format", "json", "docs/table.inc").json
    assert (row["path"], row["suggestions"]) == ("docs/table.inc", ["boil"])


def test_a_conf_that_does_not_parse_is_mentioned(box):
    box.conf("extensions = [")
    box.write({PAGE: "Text.\n"})
    fresh, cached = box.cli("check"), box.cli("check")
    assert fresh == cached and fresh.status == 1 and "invalid-conf" in fresh.out
    assert "conf.py cannot be parsed in full" in fresh.err
    assert "conf.py cannot be parsed in full" in box.cli("doctor", "kitchen/__init__.py").out

"""The baseline, and the setting of severities."""

import json
import unicodedata
from pathlib import Path

import pytest

from doc_lsp.baseline import VERSION
from tests.support.editor import open_editor
from tests.support.sandbox import PAGE

FILE = "known.json"
DEAD = ".. automethod:: kitchen.Kettle.boill\n\n"
OLD = f"Title\n=====\n\n{DEAD}{DEAD}See :ref:`café`.\n"
FIXTURES = Path(__file__).parent / "baselines"


def check(box, *arguments, **options):
    return box.cli("check", "--baseline", FILE, *arguments, **options)


def new_lines(box):
    return [row["line"] for row in check(box, "--format", "json").json]


@pytest.fixture
def known(box):
    box.write({PAGE: OLD})
    run = check(box, "--update-baseline")
    assert (run.status, run.out.splitlines()[-1]) == (0, f"Updated {FILE}: 3 added, 0 dropped, 0 kept.")
    return box


def test_todays_format_is_that_of_its_fixture(known):
    assert known.read(FILE) == (FIXTURES / f"version-{VERSION}.json").read_text("utf-8")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize("saved", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
def test_every_released_format_opens_whole(box, version, saved):
    content = saved((FIXTURES / f"version-{version}.json").read_bytes())
    box.write({PAGE: OLD, FILE: content})
    run = check(box)
    assert (run.status, run.out.splitlines()[-1]) == (0, f"Left out 3 findings that {FILE} holds.")
    assert run.out.startswith("No new problems in 1 page.")
    check(box, "--update-baseline")
    assert check(box).out == run.out
    assert (b"\r\n" in (box.root / FILE).read_bytes()) == (b"\r\n" in content)


def test_moved_and_reworded_lines_stay_known(known):
    known.write(
        {PAGE: f"Title\n=====\n\nFirst read :ref:`café`, then\nthis.\n\n.. note::\n\n   {DEAD}{DEAD}"}
    )
    assert new_lines(known) == []


def test_accents_may_be_composed_either_way(known):
    known.write({FILE: unicodedata.normalize("NFD", known.read(FILE))})
    assert new_lines(known) == []


def test_one_more_repeat_is_new_and_is_the_one_reported(known):
    known.write({PAGE: OLD.replace("=\n\n", "=\n\nAlso :ref:`café`.\n\n")})
    assert (new_lines(known), check(known).status) == ([4], 1)


def test_the_same_mistake_in_another_file_is_new(known):
    known.write({"docs/other.rst": f":orphan:\n\n{DEAD}"})
    assert new_lines(known) == [3]


def test_mended_entries_are_told_of_and_dropped(known):
    known.write({PAGE: OLD.replace(DEAD, "", 1)})
    assert "It holds 1 more, now mended, which --update-baseline drops." in check(known).out
    assert check(known, "--update-baseline").out.endswith("0 added, 1 dropped, 2 kept.\n")
    assert "mended" not in check(known).out


def test_a_run_on_some_files_keeps_the_entries_of_the_rest(box):
    tea = 'def steep():\n    """See :ref:`gone`."""\n'
    pages = {PAGE: ".. autofunction:: kitchen.tea.steep\n\n.. include:: ../README.rst\n", "docs/b.rst": DEAD}
    box.write({**pages, "kitchen/tea.py": tea, "README.rst": ":ref:`lost`\n"})
    check(box, "docs", "--update-baseline")
    whole = box.read(FILE)
    assert {row["path"] for row in json.loads(whole)["findings"]} == {
        "README.rst",
        "docs/b.rst",
        "kitchen/tea.py",
    }
    assert "mended" not in check(box, "docs/b.rst", "--update-baseline").out
    assert box.read(FILE) == whole
    box.write({"kitchen/tea.py": "def steep(): ...\n", "README.rst": "Fine.\n"})
    assert "2 dropped" in check(box, "docs", "--update-baseline").out


def test_paths_start_at_the_file_and_the_setting_names_it(known):
    known.write({"pyproject.toml": f'[tool.doc-lsp]\nbaseline = "{FILE}"\n'})
    assert known.cli("check", folder="docs").status == 0
    known.write({FILE: known.read(FILE).replace('"count": 2', '"count": 1')})
    assert known.cli("check", folder="docs").status == 1
    assert known.cli("check", "--update-baseline").status == 0
    assert known.cli("check", folder="docs").status == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"doc-lsp-baseline": 1, "findings": [', "is damaged: it is not JSON"),
        ('{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> b\n}', "merge conflict"),
        ('{"doc-lsp-baseline": 99, "findings": {}}', "has format 99, and this doc-lsp reads 1. Upgrade"),
        ('{"doc-lsp-baseline": 1, "findings": [{"path": "a"}]}', "finding 1 needs"),
        ('{"doc-lsp-baseline": "1"}', "a whole number"),
        ('{"name": "a package"}', "is some other file"),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--update-baseline",)])
def test_a_damaged_newer_or_foreign_file_is_refused_and_kept(box, content, cause, flags):
    box.write({PAGE: OLD, FILE: content})
    run = check(box, *flags)
    assert (run.status, run.out, box.read(FILE)) == (2, "", content)
    assert run.err.startswith(f"doc-lsp: the baseline {FILE} ")
    assert cause in run.err


def test_mistaken_flags_are_explained(box):
    box.write({PAGE: OLD})
    assert "does not exist. 'doc-lsp check --update-baseline' makes it" in check(box).err
    assert "needs --baseline FILE" in box.cli("check", "--update-baseline").err
    assert "cannot be combined" in check(box, "--update-baseline", "--diff").err
    assert "cannot be" in box.cli("check", "--baseline", "docs", "--update-baseline").err


def test_a_failed_write_leaves_the_old_file(known, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    before = known.read(FILE)
    known.write({PAGE: "Fine.\n"})
    monkeypatch.setattr("os.fsync", fail)
    run = check(known, "--update-baseline")
    assert (run.status, known.read(FILE)) == (2, before)
    assert "cannot be written: No space left on device" in run.err
    assert not list(known.root.glob(".*.tmp"))


def test_a_severity_makes_a_dead_class_link_fail(box):
    box.write({PAGE: ".. autoclass:: kitchen.Kettle\n\n:class:`kitchen.Kettel`\n"})
    assert box.cli("check").status == 0
    box.write({"doc-lsp.toml": 'severity = { unresolved-reference = "error" }\n'})
    run = box.cli("check", "--format", "json")
    assert (run.status, [row["severity"] for row in run.json]) == (1, ["error"])


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ('{ stale-tabel = "error" }', "Did you mean 'stale-table'?"),
        ('{ syntax = "fatal" }', "must be error, warning or information"),
        ('{ deprecated-name = "error" }', "is a hint for the editor"),
        ('["syntax"]', "must be a table"),
    ],
)
def test_a_wrong_severity_is_explained(box, value, message):
    box.write({PAGE: "Fine.\n", "doc-lsp.toml": f"severity = {value}\n"})
    run = box.cli("check")
    assert run.status == 2
    assert message in run.err


@pytest.mark.process
async def test_the_editor_shows_only_new_findings_and_follows_the_file(known):
    settings = {"baseline": FILE, "severity": {"unresolved-name": "warning"}}
    async with open_editor(known, settings=settings) as editor:
        editor.show(f"{OLD}\n.. autofunction:: kitchen.brw\n")
        (found,) = await editor.findings([("brw", "unresolved-name")])
        assert found.severity == 2
        known.write({FILE: known.read(FILE).replace('"count": 2', '"count": 1')})
        await editor.findings([("boill", "unresolved-name"), ("brw", "unresolved-name")])
        known.write({FILE: "{"})
        await editor.until(lambda: any("is damaged" in each.message for each in editor.client.messages))

"""`check` and `doctor` say what could not be checked."""

import pytest

LINKS = ".. _top:\n\nTop\n===\n\n:ref:`top` :ref:`far` :ref:`away`\n\n.. autofunction:: kitchen.brew\n"
CAUSE = "2 links not checked: the inventory 'shop' is not downloaded. Run 'doc-lsp fetch'. (docs/index.rst:6)"


@pytest.fixture
def offline(box):
    box.conf("""
        extensions += ['sphinx.ext.intersphinx']
        intersphinx_mapping = {'shop': ('https://example.invalid', None)}
    """)
    box.write({"docs/index.rst": LINKS})
    return box


def test_the_summary_gives_each_cause_with_its_count_remedy_and_place(offline):
    expected = (
        f"No problems in the checked parts of 1 page and 1 docstring.\nChecked 1 name and 1 link.\n{CAUSE}\n"
    )
    # The second run is answered from the cache.
    assert [offline.cli("check").out for _ in range(2)] == [expected, expected]
    assert CAUSE in offline.cli("doctor").out


def test_json_stays_alone_on_standard_output(offline):
    run = offline.cli("check", "--format", "json")
    assert (run.status, run.json, run.err) == (0, [], f"{CAUSE}\n")


def test_fail_on_unchecked(offline):
    assert offline.cli("check", "--fail-on-unchecked").status == 1
    offline.write({"docs/index.rst": "Text."})
    assert offline.cli("check", "--fail-on-unchecked").status == 0


def test_an_absent_extension_is_named_and_can_be_declared_harmless(box):
    box.conf("extensions.append('absent')")
    box.write({"docs/index.rst": LINKS + "\n.. shiny::\n"})
    out = box.cli("check").out
    assert "2 links not checked: the extension 'absent' is not installed." in out
    assert "1 directive not checked: the extension 'absent' is not installed." in out
    assert "(docs/conf.py:6)" in out
    assert "absent is not installed" in box.cli("doctor").out
    box.write({"doc-lsp.toml": "no-targets = ['absent']"})
    assert "Found 2 warnings" in box.cli("check").out


def test_pages_in_another_format_are_counted(box):
    box.conf("extensions.append('m2r2')")
    box.write({"docs/index.md": "# Home\n", "docs/api.rst": ":orphan:\n"})
    assert "1 page not checked: only reStructuredText and MyST are checked." in box.cli("check").out


@pytest.mark.parametrize(("flags", "settings"), [(["--nitpicky"], ""), ([], "nitpicky = true")])
def test_nitpicky_without_conf_py(box, flags, settings):
    box.write({"docs/index.rst": ":func:`kitchen.brew`"})
    assert box.cli("check").status == 0
    box.write({"doc-lsp.toml": settings})
    assert "exists, but no page documents it" in box.cli("check", *flags).out

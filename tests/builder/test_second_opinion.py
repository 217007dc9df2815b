"""`check --allow-build`."""

import shutil
import sys
import zlib
from pathlib import Path

import pytest

from doc_lsp.builder import builder, folders
from doc_lsp.builder.messages import kind_of_message
from doc_lsp.builder.spec import build_spec
from doc_lsp.cache import cache_folder
from tests.support.previews import MAJORS
from tests.support.sandbox import PAGE, marked, with_carets
from tests.support.sphinxes import python_with_sphinx

pytestmark = pytest.mark.sphinx

# No reader of source can tell which labels and names these make.
HANDLERS = """
nitpicky = bool(len(os.listdir(".")))

def resolve(app, env, node, content):
    if sum(map(ord, node["reftarget"])) == sum(map(ord, "oolong")):
        return content

def setup(app):
    app.connect("missing-reference", resolve)
"""
LAZY = """
def __getattr__(name):
    if name[::-1] == "norfi":
        return lambda: None
    raise AttributeError(name)
"""


def check(box, *arguments, python=sys.executable):
    return box.cli("check", "--allow-build", "--python", python, "--format", "json", *arguments)


def expect(box, files, *arguments, python=sys.executable):
    """Assert that the findings are exactly those marked in the files, and that nothing is unchecked."""
    files = {name: marked(text) for name, text in files.items()}
    box.write({name: file.text.encode() for name, file in files.items()})
    run = check(box, *arguments, python=python)
    assert run.err == ""
    assert {row["path"] for row in run.json} <= files.keys(), run.json
    for name, file in files.items():
        rows = (row for row in run.json if row["path"] == name)
        found = [(row["line"] - 1, row["column"] - 1, row["end_column"] - 1, row["code"]) for row in rows]
        assert with_carets(file.text, found) == with_carets(file.text, file.findings)
    return run.json


@pytest.mark.parametrize("major", MAJORS)
def test_what_source_leaves_open_is_settled_at_the_true_place(box, major):
    box.conf(HANDLERS + "extensions += ['myst_parser', 'sphinx.ext.napoleon']")
    box.write({"pantry/__init__.py": f"from ._jars import fill\n{LAZY}"})
    files = {
        PAGE: """
            Tea
            ===

            Take sencha, or a cup of :ref:`oolong`. Two lines
            further down,
            there is :ref:`sencha`, and :ref:`more <sencha>`.
                           ^^^^^^ unresolved-reference
                                                    ^^^^^^ unresolved-reference

            .. autofunction:: pantry.ifron

            .. autofunction:: pantry.fill
               :no-index:

            .. autofunction:: pantry.flour
                                     ^^^^^ unresolved-name

            .. currentmodule:: pantry

            .. autosummary::

               fill
               ^^^^ unresolved-reference
               sugar
               ^^^^^ unresolved-name

            .. toctree::

               more
            """,
        "docs/more.md": """
            # More

            - One
            - Two, and
              then {ref}`matcha`
                         ^^^^^^ unresolved-reference
            """,
        "pantry/_jars.py": '''
            def fill(jar):
                """Fill a jar.

                Args:
                    jar: An empty one.

                Note:
                    See
                    :ref:`lids`.
                          ^^^^ unresolved-reference
                """
            ''',
    }
    rows = expect(box, files, python=python_with_sphinx(major))
    assert "Sphinx: undefined label: 'sencha'" in rows[0]["message"]
    assert "not checked" in box.cli("check", "--python", sys.executable).out


def test_a_mistake_that_both_find_gives_our_message_alone(box):
    shutil.copytree(Path(__file__).parents[2] / "examples", box.root, dirs_exist_ok=True)
    more = "\n.. nope:: x\n\n:nope:`x` and *open\n\n.. toctree::\n\n   gone\n\n.. automodule:: absent.part\n"
    box.write({PAGE: box.read() + more + "\n.. autoclass:: kitchen.Kettle\n\n.. image:: no.png\n"})
    # The absent module could hold the target of this page's dead link, which only Sphinx would then report.
    box.write({"docs/tea.md": "# Tea\n\n[Home](indx.rst)\n"})
    ours = box.cli("check", "--python", sys.executable, "--format", "json").json
    assert len(ours) > 10
    merged = check(box).json
    assert [row["message"] for row in merged if row not in ours] == []
    assert merged == ours


def test_a_warning_of_the_project_s_own_and_one_without_a_place(box):
    conf = """
        from docutils.parsers.rst import Directive
        from sphinx.util import logging

        class Dish(Directive):
            has_content = True

            def run(self):
                logging.getLogger("dish").warning("no dish is called 'stwe'", location=("index", self.lineno))
                return []

        def setup(app):
            app.add_directive("dish", Dish)
            app.add_config_value("portions", 1, "env")

        portions = "two"
        ^^^^^^^^ sphinx-warning
        """
    page = "Tea\n===\n\n.. dish::\n\n   soup\n   stwe\n   ^^^^ sphinx-warning\n"
    expect(box, {"docs/conf.py": conf, PAGE: page})


def test_warnings_for_which_sphinx_has_no_line(box):
    box.conf(HANDLERS + "extensions += ['sphinx.ext.graphviz']\ngraphviz_dot = 'no-such-dot'")
    page = """
        Tea
        ===

        .. autoclass:: pantry.Jar
           :show-inheritance:

        .. graphviz::
        ^^^^^^^^^^^^^ sphinx-warning

           digraph {}
        """
    code = """
        import decimal, fractions

        class Jar(fractions.Fraction):
                  ^^^^^^^^^^^^^^^^^^ unresolved-reference

            def __new__(cls, size: decimal.Decimal): ...
                                   ^^^^^^^^^^^^^^^ unresolved-reference
        """
    expect(box, {PAGE: page, "pantry.py": code})


def test_the_user_s_ways_to_silence_hold_for_sphinx_too(box):
    box.conf(HANDLERS)
    box.write(
        {"doc-lsp.toml": "ignore-names = ['gone.*']\nexclude = ['old.rst']\nignore = ['not-in-toctree']"}
    )
    page = "Tea\n===\n\n:class:`gone.Pot`\n\n.. doc-lsp: ignore[unresolved-reference]\n\n:ref:`sencha`\n"
    box.write({"docs/old.rst": "Old\n===\n\n:ref:`sencha`\n", "docs/lone.rst": "Lone\n====\n"})
    assert expect(box, {PAGE: page}) == []


def test_only_the_named_page_is_reported(box):
    box.conf(HANDLERS)
    box.write({"docs/other.rst": ":ref:`matcha`\n"})
    expect(box, {PAGE: "Tea\n===\n\n:ref:`sencha`\n      ^^^^^^ unresolved-reference\n"}, PAGE)


def test_the_real_settings_decide_which_files_are_pages(box):
    box.conf("exclude_patterns = [name for name in os.listdir('.') if sum(map(ord, name)) == 710]")
    box.write({"docs/old.rst": ".. autofunction:: kitchen.gone\n", PAGE: "Tea\n===\n"})
    assert check(box).json == []


def test_a_finding_of_ours_is_withdrawn_if_sphinx_has_the_name(box):
    box.write({PAGE: ".. autofunction:: kitchen.stew\n"})
    box.conf("exec(bytes.fromhex('{}').decode(), {{}})".format(b"import kitchen; kitchen.stew = len".hex()))
    assert box.cli("check", "--python", sys.executable).status == 1
    assert check(box).json == []


def test_a_note_stays_although_its_name_resolves_in_another_page(box):
    box.write(
        {"docs/other.rst": ":orphan:\n\n.. py:class:: Ketle\n   :module: shop\n\n   See :class:`Ketle`.\n"}
    )
    box.write({PAGE: ".. currentmodule:: kitchen\n\n.. autoclass:: Kettle\n\nA :class:`Ketle`.\n"})
    assert [(row["path"], row["severity"]) for row in check(box).json] == [(PAGE, "information")]


def test_a_note_of_ours_hides_no_warning_of_another_kind(box):
    box.conf("""
        from sphinx.util import logging

        def setup(app):
            warn = logging.getLogger("own").warning
            app.connect("doctree-read", lambda app, tree: warn("too long", location=("index", 1)))
        """)
    box.write({PAGE: "A :class:`kitchen.Ketle`.\n\n.. autoclass:: kitchen.Kettle\n"})
    assert [row["code"] for row in check(box).json] == ["sphinx-warning", "unresolved-reference"]


def test_lines_are_right_after_a_fix(box):
    box.conf(HANDLERS + "nitpicky = False")
    box.write({PAGE: ".. autosummary::\n\n   kitchen.brew\n   kitchen.brew\n\n:ref:`sencha`\n"})
    assert [(row["line"], row["code"]) for row in check(box, "--fix").json] == [(5, "unresolved-reference")]


def test_sphinx_gets_the_fetched_inventory_and_downloads_none(box, server):
    entries = zlib.compress(b"shop.Till py:class 1 till.html -\n")
    server.files["/objects.inv"] = (
        b"# Sphinx inventory version 2\n# Project: s\n# Version: 1\n# zlib\n" + entries
    )
    mapping = f"intersphinx_mapping = {{'shop': ('{server.url}', None)}}"
    box.conf(f"{HANDLERS}extensions += ['sphinx.ext.intersphinx']\n{mapping}")
    box.write({PAGE: ":class:`shop.Till` :class:`shop.Door`\n"})

    unfetched = check(box)
    assert (unfetched.json, server.requests) == ([], [])
    assert "2 links not checked: the inventory 'shop' is not downloaded" in unfetched.err

    assert box.cli("fetch", "docs").status == 0
    expect(
        box, {PAGE: ":class:`shop.Till` :class:`shop.Door`\n" + " " * 27 + "^^^^^^^^^ unresolved-reference"}
    )
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("print('{' * 10**6)\nraise ValueError('no tea')", 7, "ValueError: no tea"),
        ("input()", 6, "EOFError"),
        ("sys.exit(3)", 6, "sys.exit"),
        ("print('bye', flush=True); os._exit(3)", 1, "ended with status 3. bye"),
        ("import ctypes; ctypes.string_at(0)", 1, "Segmentation fault"),
        ("import time; time.sleep(600)", 1, "no progress for 5 s"),
    ],
)
def test_a_build_that_fails_harms_only_itself(box, monkeypatch, code, line, words):
    if "sleep" in code:
        monkeypatch.setattr(builder, "SILENCE_LIMIT", 5)
    box.conf(code)
    box.write({PAGE: ".. autofunction:: kitchen.toast\n"})
    failure, own = check(box).json
    assert (failure["path"], failure["line"], failure["code"]) == ("docs/conf.py", line, "build-failure")
    assert words in failure["message"]
    assert own["code"] == "unresolved-name"


def test_a_fault_of_conf_py_that_we_know_gives_one_message(box):
    box.conf("extensions += ['sphinx.ext.napolean']")
    box.write({PAGE: "Tea\n===\n"})
    assert [row["code"] for row in check(box).json] == ["invalid-conf"]


def test_without_sphinx_one_message_says_what_to_install(box):
    box.write({PAGE: ".. autofunction:: kitchen.toast\n"})
    run = check(box, python=box.root / ".venv")
    assert [row["code"] for row in run.json] == ["unresolved-name"]
    assert run.err.count("\n") == 1
    assert "has no Sphinx. Install 'sphinx>=7'" in run.err


def test_nothing_is_left_among_the_sources_or_in_the_cache(box, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    box.conf("extensions += ['autoapi.extension']\nautoapi_dirs = ['../kitchen']")
    box.write({PAGE: "Tea\n===\n\n.. toctree::\n"})
    before = set(box.root.rglob("*"))
    assert check(box).json == []
    assert set(box.root.rglob("*")) == before
    assert [path for path in cache_folder().rglob("*") if path.is_file() and path.suffix != ".lock"] == []


def test_builders_never_share_a_folder_and_old_folders_go(box, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FOLDERS", 1)
    spec = build_spec(box.open("")[1].project)
    with (
        folders.build_folder(spec, is_kept=True) as first,
        folders.build_folder(spec, is_kept=True) as second,
    ):
        assert first != second
        assert first.exists()
    with folders.build_folder(spec, is_kept=True) as again:
        assert (again, second.exists()) == (first, False)


@pytest.mark.parametrize(
    ("message", "code", "name"),
    [
        ("py:class reference target not found: a.B [ref.class]", "unresolved-reference", "a.B"),
        (
            "'myst' cross-reference target not found: 'a.md' [myst.xref_missing]",
            "unresolved-reference",
            "a.md",
        ),
        ("term not in glossary: 'Tea's time' [ref.term]", "unresolved-reference", "Tea's time"),
        ("toctree contains reference to nonexisting document 'a/b'", "unresolved-reference", "a/b"),
        ("autodoc: failed to import class 'B' from module 'a'; the following", "unresolved-name", "B"),
        ("[autosummary] failed to import a.b.\nPossible hints:", "unresolved-name", "a.b"),
        ('Error in "image" directive:\nunknown option: "hight".', "unknown-option", "hight"),
        ("duplicate object description of a.B, other instance in c", "duplicate-target", "a.B"),
        ("Unexpected indentation. [docutils]", "syntax", ""),
        ("The config value `portions' has type `str', defaults to `int'.", "sphinx-warning", "portions"),
        ("it isn't so", "sphinx-warning", ""),
    ],
)
def test_a_warning_gets_our_code(message, code, name):
    assert kind_of_message(message) == (code, name)

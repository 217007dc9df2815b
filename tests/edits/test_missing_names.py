"""`coverage --fix`, and the editor's hint with the same fix. Sphinx builds the results."""

import shutil
import subprocess
import sys

import pytest
from lsprotocol import types

from doc_lsp.index.target_index import indexer
from doc_lsp.rules.hints import find_hints
from tests.support.editor import open_editor
from tests.support.sandbox import PAGE, dedent

CODE = "kitchen/__init__.py"
FUNCTIONS = "".join(f'def {name}():\n    """Do it."""\n' for name in ("wash", "boil", "steep", "pour"))
HEAD = "Title\n=====\n\n.. currentmodule:: kitchen\n\n"
TABLE = HEAD + ".. autosummary::\n   :toctree: generated\n\n"
LIBRARY = {
    CODE: """
        from ._hob import RINGS, Hob, Burnt
        from .fry import fry

        __all__ = ["RINGS", "Hob", "Burnt", "fry"]
        """,
    "kitchen/fry.py": 'def fry():\n    """Fry."""\ndef flip(): ...\n',
    "kitchen/_hob.py": '''
        RINGS = {"left": 1}

        class Burnt(Exception):
            """It is black."""

        class _Base:
            def wipe(self):
                """Wipe it."""

        class Hob(_Base):
            """A hob.

            Attributes:
                hot: Whether it burns.
            """

            Error = Burnt
            size = 2  #: How many pans fit.

            class Knob:
                def turn(self): ...

            @property
            def hot(self):
                """Whether it burns."""

            def light(self, ring):
                """Light it.

                Args:
                    ring: Which one,
                        from the left.
                """
        ''',
    "kitchen/tools/__init__.py": "",
    "kitchen/tools/sharp_.py": 'class Knife:\n    def cut(self):\n        """Cut."""\n',
}


def files(box):
    paths = (path for path in box.root.rglob("*") if path.is_file() and ".venv" not in path.parts)
    return {path.relative_to(box.root).as_posix(): path.read_bytes() for path in paths}


def fixed(box, name=PAGE):
    """Fix, and assert that all is documented and that a second run changes nothing."""
    run = box.cli("coverage", "--fix", "--fail-under", "100")
    assert (run.status, run.err) == (0, "")
    after = files(box)
    assert "Wrote" not in (again := box.cli("coverage", "--fix", "--fail-under", "100")).out
    assert (again.status, files(box)) == (0, after)
    return box.read(name)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("boil wash", "boil pour steep wash"),
        ("steep wash", "boil pour steep wash"),
        ("wash steep", "wash boil steep pour"),
        ("steep boil wash", "steep boil wash pour"),
    ],
)
@pytest.mark.parametrize("form", [TABLE + "|   ~{}\n", HEAD + "|.. autofunction:: {}\n\n"])
def test_the_order_of_the_siblings_is_kept(box, before, after, form):
    def page(names):
        head, row = form.split("|")
        return head + "".join(map(row.format, names.split())) + "\nThe end.\n"

    box.write({CODE: FUNCTIONS, PAGE: page(before)})
    assert fixed(box) == page(after)


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (":members: boil, pour\n", ":members: boil, hot, litres, pour, switch_off, switch_on\n"),
        (
            "\n   .. automethod:: boil\n   .. automethod:: pour\n",
            "\n   .. automethod:: boil\n   .. autoproperty:: hot\n   .. autoattribute:: litres\n"
            "   .. automethod:: pour\n   .. automethod:: switch_off\n   .. automethod:: switch_on\n",
        ),
        (":members:\n", ":members:\n\n   .. automethod:: switch_on\n\n   .. automethod:: switch_off\n"),
    ],
)
def test_members_join_those_of_their_class(box, before, after):
    box.write({"doc-lsp.toml": 'coverage-ignore = ["*.Appliance", "*.brew", "*.LITRES"]\n'})
    head = HEAD + ".. autoclass:: Kettle\n"
    box.write({PAGE: head + before.replace(":members", "   :members")})
    assert fixed(box) == head + after.replace(":members", "   :members")
    assert box.sphinx("-W") == []


def test_a_member_without_a_docstring_needs_an_option(box):
    page = ".. automodule:: kitchen\n   :members:\n"
    box.write({CODE: FUNCTIONS + "def dry(): ...\n", PAGE: page})
    assert fixed(box) == page + "   :undoc-members:\n"


def test_a_hand_written_sibling_gets_a_hand_written_one(box):
    box.write({CODE: 'def boil(): ...\ndef pour(cups: int = 2):\n    """Pour it.\n\n    Slowly."""\n'})
    box.write({"docs/conf.py": "", PAGE: HEAD + ".. function:: boil()\n\n   Boil it.\n"})
    assert fixed(box).endswith("   Boil it.\n\n.. function:: pour(cups: int = 2)\n\n   Pour it.\n")
    assert box.read("docs/conf.py") == ""


@pytest.mark.sphinx
def test_a_class_in_a_table_gets_a_table_of_its_members_and_no_generated_page_is_edited(box):
    box.write({CODE: 'class Hob:\n    def light(self):\n        """Light."""\n', PAGE: TABLE + "   Hob\n"})
    box.sphinx()
    assert fixed(box) == TABLE + "   Hob\n\n.. autosummary::\n   :toctree: generated\n\n   Hob.light\n"
    assert box.sphinx("-W") == []


@pytest.mark.sphinx
@pytest.mark.parametrize("conf", [None, "project = 'k'", "extensions = ()\n"])
def test_a_bare_package_gets_docs_that_build(box, conf):
    shutil.rmtree(box.root / "docs")
    box.write(LIBRARY)
    box.write({} if conf is None else {"docs/conf.py": conf, PAGE: "Title\n=====\n\n.. toctree::\n\nMore.\n"})
    before = files(box)
    assert "   api/kitchen\n   api/kitchen.fry\n   api/kitchen.tools.sharp_\n" in fixed(box)
    assert box.read("docs/conf.py").startswith(conf or "import os")
    assert all(files(box)[name] == content for name, content in before.items() if name.startswith("kitchen"))
    assert box.sphinx("-W", builder="html") == []
    names = subprocess.run(
        [sys.executable, "-m", "sphinx.ext.intersphinx", box.root / "build/objects.inv"],
        capture_output=True,
        text=True,
    ).stdout.split()
    members = ("Hob.Knob.turn", "Hob.hot", "Hob.light", "Hob.size", "Hob.wipe", "tools.sharp_.Knife.cut")
    assert {f"kitchen.{name}" for name in (*members, "RINGS", "Burnt", "fry", "fry.flip")} <= set(names)
    assert box.cli("check").status == 0


@pytest.mark.sphinx
def test_markdown_pages_get_markdown(box):
    box.conf("extensions.append('myst_parser')")
    table = "```{eval-rst}\n" + TABLE.partition("\n\n")[2] + "   boil\n%s   wash\n```\n"
    box.write({"docs/index.md": "# Home\n\n```{toctree}\nref/kitchen\nzzz\n```\n", "docs/zzz.md": "# Z\n"})
    box.write(
        {
            CODE: FUNCTIONS,
            "kitchen/glaze.py": "def dip(): ...\n",
            "docs/ref/kitchen.md": "# K\n\n" + table % "",
        }
    )
    assert fixed(box, "docs/ref/kitchen.md") == "# K\n\n" + table % "   pour\n   steep\n"
    assert box.read("docs/index.md") == "# Home\n\n```{toctree}\nref/glaze\nref/kitchen\nzzz\n```\n"
    assert box.read("docs/ref/glaze.md") == dedent("""
        # `kitchen.glaze`

        ```{eval-rst}
        .. automodule:: kitchen.glaze
        ```

        ```{eval-rst}
        .. autofunction:: dip
        ```
        """)
    assert box.sphinx("-W") == []


def test_no_file_is_overwritten_and_a_glob_needs_no_entry(box):
    root, taken = "Title\n=====\n\n.. toctree::\n   :glob:\n\n   api/*\n", "Mine\n====\n"
    box.write({CODE: FUNCTIONS, PAGE: root, "docs/api/Kitchen.rst": taken})
    assert ".. automodule:: kitchen\n" in fixed(box, "docs/api/kitchen-api.rst")
    assert (box.read(), box.read("docs/api/Kitchen.rst")) == (root, taken)


def test_an_entry_and_a_new_table_can_share_the_end_of_a_table(box):
    box.write({CODE: "class Hob:\n    def light(self): ...\ndef fry(): ...\n", PAGE: TABLE + "   Hob\n"})
    assert (
        fixed(box) == TABLE + "   Hob\n   fry\n\n.. autosummary::\n   :toctree: generated\n\n   Hob.light\n"
    )


@pytest.mark.parametrize("conf", [b"extensions = [", b"project = '\xe9'\n"])
def test_a_broken_conf_is_left_as_it_is(box, conf):
    box.write({"docs/conf.py": conf, PAGE: "Title\n=====\n"})
    before, run = files(box), box.cli("coverage", "--fix")
    assert files(box) == before
    assert "conf.py" in run.out + run.err
    assert "internal error" not in run.err


def test_a_new_page_keeps_out_of_what_the_build_owns(box):
    box.write({CODE: FUNCTIONS, PAGE: "Title\n=====\n", ".gitignore": "docs/api/\n"})
    box.write({"docs/Makefile": "all:\n\tpython make_pages.py\n"})
    assert fixed(box).endswith("   reference/kitchen\n")


def test_a_page_keeps_its_bom_and_line_ends(box):
    def saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    box.write({CODE: FUNCTIONS, PAGE: saved(TABLE + "   boil\n   pour\n   steep")})
    assert fixed(box).encode() == saved(TABLE + "   boil\n   pour\n   steep\n   wash")


def test_the_diff_is_what_fix_writes(box):
    shutil.rmtree(box.root / "docs")
    box.write(LIBRARY)
    before, patch = files(box), box.cli("coverage", "--diff").out
    assert files(box) == before
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), cwd=box.root, check=True)
    patched = files(box)
    shutil.rmtree(box.root / "docs")
    fixed(box)
    assert files(box) == patched


def test_what_cannot_be_added_is_named_and_the_rest_is_added(box):
    page = HEAD + ".. automodule:: kitchen\n   :members:\n   :exclude-members: wash\n"
    box.write({CODE: FUNCTIONS, PAGE: page, "kitchen/a.py": "from .gone import x\ndef f(): ...\n"})
    box.write({"kitchen/b.py": "def g(): ...\n"})
    run = box.cli("coverage", "--fix", "--format", "json", "--python", sys.executable)
    assert [row["name"] for row in run.json["undocumented"]] == ["kitchen.a.f", "kitchen.wash"]
    assert "left out kitchen.wash: ':exclude-members:' names it" in run.err
    assert "left out kitchen.a.f: its module has an import that fails" in run.err
    assert [path.name for path in box.root.glob("docs/api/*")] == ["kitchen.b.rst"]


def hints(box, name):
    workspace, page, _ = box.open(box.read(name), name)
    indexer(page.project).complete()
    return [
        page.lines[hint.span.start.line][hint.span.start.column : hint.span.end.column]
        for hint in find_hints(workspace, page.path)
    ]


def test_hints_are_only_for_those_whose_siblings_are_documented(box):
    box.write(LIBRARY | {PAGE: ".. autofunction:: kitchen.fry\n\n.. autoclass:: kitchen.Hob\n"})
    assert hints(box, "kitchen/_hob.py") == ["RINGS", "Burnt"]
    assert hints(box, "kitchen/tools/sharp_.py") == []
    box.write({PAGE: ".. autoclass:: kitchen.Hob\n   :members: light, hot, size, wipe\n"})
    assert hints(box, "kitchen/_hob.py") == ["RINGS", "Burnt", "Knob"]
    assert box.cli("check", "kitchen/_hob.py", "--format", "json").json == []


@pytest.mark.process
async def test_the_hint_has_the_fix(box):
    box.write({CODE: FUNCTIONS, PAGE: TABLE + "   boil\n   steep\n   wash\n"})
    async with open_editor(box) as editor:
        editor.show(FUNCTIONS, CODE)
        (hint,) = await editor.findings([("pour", "undocumented-name")], CODE)
        assert hint.severity == types.DiagnosticSeverity.Hint
        params = types.CodeActionParams(
            editor.document(CODE), hint.range, types.CodeActionContext([hint], ["quickfix"])
        )
        (action,) = await editor.client.text_document_code_action_async(params)
        (change,) = action.edit.document_changes
        assert (action.title, change.text_document.uri) == ("Document 'pour' in docs/index.rst", editor.uri())
        assert editor.edited(change.edits) == TABLE + "   boil\n   pour\n   steep\n   wash\n"
        editor.show(editor.edited(change.edits))
        await editor.findings([], CODE)

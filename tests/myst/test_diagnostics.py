"""Where the findings in a MyST page stand, and what their fixes write."""

import subprocess
import sys
import time

import pytest

from doc_lsp.edits.guard import guard_edits
from doc_lsp.text import apply_edits
from tests.myst.project import PAGE, write_project
from tests.support.sandbox import marked


def fixed(box, text):
    """The page after the first fix of its first finding, which has to pass the guard."""
    found, page = box.check(text, PAGE), box.open(text, PAGE)[1]
    return apply_edits(page.own.text, guard_edits(page, found[0].all_fixes[0].edits))


def test_columns_are_exact_in_every_container(myst):
    myst.check(
        """
        # Page {ref}`boilng` #
                     ^^^^^^ unresolved-reference

        > 1. Tea 🫖 {ref}`boilng` and
                         ^^^^^^ unresolved-reference
        >    [more](guide/watr.md), [more](guide/water.md#hard-watr)
                    ^^^^^^^^^^^^^ unresolved-reference
                                                          ^^^^^^^^^ unresolved-reference

        | {ref}`boilng` | a \\| {ref}`boilng` |
                ^^^^^^ unresolved-reference
                                     ^^^^^^ unresolved-reference
        |---|---|

        ::::{note} {ref}`boilng`
                         ^^^^^^ unresolved-reference
        -\t```{eval-rst}
        \t.. autofunction:: kitchen.brw
                                   ^^^ unresolved-name
        \t```
        ::::
        """,
        PAGE,
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[](guide/water.html)\n   ^^^^^^^^^^^^^^^^ unresolved-reference", "[](guide/water.md)"),
        ("[](water.md)\n   ^^^^^^^^ unresolved-reference", "[](guide/water.md)"),
        ("[](#boilng)\n    ^^^^^^ unresolved-reference", "[](#boiling)"),
        (
            "![](guide/steam%20clod.png)\n    ^^^^^^^^^^^^^^^^^^^^^^ unresolved-reference",
            "![](<guide/steam cloud.png>)",
        ),
        ("{{ brnad }}\n   ^^^^^ unresolved-reference", "{{ brand }}"),
        ("### Deep\n    ^^^^ syntax", "## Deep"),
        ("```{evalrst}\n    ^^^^^^^ unknown-directive\n```", "```{eval-rst}\n```"),
        ("```{toctree}\n  api\n  ^^^ syntax\n```", "```{toctree}\napi\n```"),
        (
            "```{toctree}\n\n:hidden:\n^^^^^^^^ malformed-directive\napi\n```",
            "```{toctree}\n:hidden:\n\napi\n```",
        ),
        (
            "```{toctree}\n:caption: No #1\n             ^^ syntax\napi\n```",
            "```{toctree}\n:caption: 'No #1'\napi\n```",
        ),
        (
            "```{py:function} kitchen.brew()\n                 ^^^^^^^^^^^^ duplicate-target\n```",
            "```{py:function} kitchen.brew()\n:no-index:\n```",
        ),
        (
            "- ```{autoclass} kitchen.Appliance\n      ^^^^^^^^^ needs-eval-rst\n"
            "  :members:\n\n  Plug it in.\n  ```",
            "- ```{eval-rst}\n  .. autoclass:: kitchen.Appliance\n     :members:\n\n     Plug it in.\n  ```",
        ),
        (
            "```{currentmodule} kitchen\n```\n:::{autosummary}\n    ^^^^^^^^^^^ needs-eval-rst\n"
            ":toctree: made\n\nLITRES\n:::",
            "```{currentmodule} kitchen\n```\n```{eval-rst}\n.. currentmodule:: kitchen\n\n.. autosummary::\n"
            "   :toctree: made\n\n   LITRES\n```",
        ),
    ],
)
def test_a_fix_is_written_in_myst_and_mends_the_page(myst, before, after):
    text = fixed(myst, f"# Page\n\n{before}\n")
    assert text == f"# Page\n\n{after}\n"
    myst.check(text, PAGE)


def test_markdown_in_an_auto_directive_is_not_made_restructuredtext(myst):
    page = "```{autoclass} kitchen.Appliance\n    ^^^^^^^^^ needs-eval-rst\nSee [](#boiling).\n```"
    assert myst.check(page, PAGE)[0].all_fixes == ()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Page\n^^^^^^ not-in-toctree\n", "---\norphan: true\n---\n\n# Page\n"),
        ("---\n^^^ not-in-toctree\ntocdepth: 1\n---\n", "---\norphan: true\ntocdepth: 1\n---\n"),
    ],
)
def test_an_orphan_is_marked_in_the_front_matter(box, before, after):
    write_project(box, "suppress_warnings = []")
    assert fixed(box, before) == after
    box.check(after, PAGE)


@pytest.mark.parametrize("comment", ["% doc-lsp: ignore", "<!-- doc-lsp: ignore[unresolved-reference] -->"])
def test_a_comment_silences_the_next_block(myst, comment):
    myst.check(
        f"{comment}\n- [](gone.md)\n- [](gone.md)\n\n[](gone.md)\n   ^^^^^^^ unresolved-reference", PAGE
    )


def test_a_heading_without_an_anchor_names_the_setting(box):
    write_project(box, "myst_heading_anchors = 1")
    [found] = box.check(
        "[](guide/water.md#hard-water)\n                  ^^^^^^^^^^ unresolved-reference", PAGE
    )
    assert "that takes 'myst_heading_anchors = 2'" in found.message


@pytest.mark.parametrize(("version", "status"), [("4.0.1", 1), ("5.2.1", 0)])
def test_a_label_is_an_anchor_only_since_5_2(myst, version, status):
    myst.write(
        {f"{myst.site}/myst_parser-{version}.dist-info/METADATA": "", PAGE: "[](guide/water.md#boiling)"}
    )
    assert myst.cli("check", PAGE).status == status


def test_the_prolog_does_not_reach_a_myst_page(box):
    box.conf("extensions += ['myst_parser']\nrst_prolog = '.. currentmodule:: kitchen'\nroot_doc = 'page'")
    box.check("```{eval-rst}\n.. autofunction:: brew\n                  ^^^^ unresolved-name\n```", PAGE)


def test_contents_in_eval_rst_stops_sphinx(myst):
    myst.check("```{eval-rst}\n.. contents::\n   ^^^^^^^^ syntax\n```\n```{contents}\n```", PAGE)


def test_a_dead_link_to_what_the_page_describes_gets_a_note(myst):
    page = "```{py:method} Urn.fill()\n```\n"
    page += "{meth}`Urn.fill` {meth}`fill`\n                        ^^^^ unresolved-reference"
    [found] = myst.check(page, PAGE)
    assert (found.severity, found.suggestions) == ("information", ("Urn.fill",))


def test_a_readme_is_checked_where_a_page_includes_it(myst):
    readme = "[](gone.md)\n<!-- start -->\n[](docs/guide/water.md) [](docs/gone.md)\n"
    myst.write({"README.md": readme})
    run = myst.cli("check", "README.md")
    assert run.status == 0
    assert "README.md is not checked: no Sphinx project reads it as MyST" in run.err
    myst.write({PAGE: "```{include} ../README.md\n:start-after: <!-- start -->\n:relative-docs: docs/\n```"})
    for path in ("README.md", "docs"):
        found = myst.cli("check", "--format", "json", path).json
        assert [(row["path"], row["line"], row["column"]) for row in found] == [("README.md", 3, 28)]


def test_markdown_that_sphinx_does_not_read_gets_nothing(box):
    box.write({"docs/index.rst": "Home\n====\n"})
    box.check("*unclosed [](gone.md) {nonsense}`x`\n\n.. nonsense::\n", PAGE)
    box.write({"doc-lsp.toml": ""})
    assert box.cli("check").out.startswith("No problems in 1 page.")


def test_a_project_without_markdown_imports_none_of_it(box):
    box.write({"docs/index.rst": "Home\n====\n\n:ref:`gone`\n", "README.md": "# Read me\n"})
    script = "from doc_lsp.cli.commands import run; import sys\n"
    script += "run(['check', '.', 'README.md']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=box.root, capture_output=True, text=True)
    modules = set(done.stdout.split())
    assert "doc_lsp.rules.checker" in modules
    assert modules.isdisjoint(("markdown_it", "mdit_py_plugins", "yaml", "doc_lsp.syntax.myst"))


def test_every_half_typed_page_is_read(myst):
    text = marked(
        """
        ---
        myst:
          substitutions: {a: "[x](api.rst)"}
        ---
        (top)=
        # Page {{ a }}

        ::::{note}
        :class: 'wide'

        {ref}`a <boiling>` [b](<guide/water.md#hard-water>)[^1]
        ```{eval-rst}
        .. autosummary::

           kitchen.brew
        ```
        ::::

        [^1]: ![c][d]

        [d]: guide/steam%20cloud.png
        """
    ).text
    myst.check(text, PAGE)
    workspace, page, _ = myst.open(text, PAGE)
    for end in range(len(text)):
        workspace.edit(page.path, text[:end])
        lines = text[:end].split("\n")
        for xref in workspace.page(page.path).xrefs:
            (row, first), (_, last) = xref.span
            assert lines[row][first:last] == xref.phrase.words[0].text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("[^" * 1_900, None),
        ("![" * 20_000, "2,000 square brackets"),
        (("![" * 1_000 + "\n\n") * 1_000, "50,000 square brackets"),
        ("`a` " * 200_000, "300,000 inline marks"),
        ("".join(f"{':' * count}{{note}}\n" for count in range(300, 3, -1)), "20 levels deep"),
        ("a\n" * 200_000, "100,000 lines"),
        ("---\n" + "a: b\n" * 50_000 + "---\n", "100,000 characters"),
        ("---\na: " + "[" * 50_000 + "\n---\n", None),
        ("![](data:image/png;base64," + "A" * 1_000_000 + ")", None),
        ("> " * 50_000 + "a", None),
        ("{{" * 50_000, None),
        ("{a}" * 100_000, None),
    ],
    ids=range(12),
)
def test_pathological_input_ends_quickly(myst, text, limit):
    myst.write({PAGE: "# Page\n" * (not text.startswith("---")) + text})
    began = time.process_time()
    found = myst.cli("check", "--format", "json", PAGE).json
    assert time.process_time() - began < 15
    refusals = [row["message"] for row in found if row["code"] == "unreadable-file"]
    assert [limit in message for message in refusals] == [True] * bool(limit)


def test_members_that_we_cannot_list_do_not_hide_a_wrong_anchor(myst):
    myst.write({"urn.py": "from absent import Base\n\nclass Urn(Base):\n    cold = tea = 1\n"})
    myst.write({"docs/urn.rst": "Urn\n===\n\n.. autoclass:: urn.Urn\n   :inherited-members:\n"})
    myst.write({PAGE: "# Page\n\n[](#cold-tea) [](#Urn.simmer)\n"})
    [row] = myst.cli("check", "--format", "json", PAGE).json
    assert "'cold-tea'" in row["message"]

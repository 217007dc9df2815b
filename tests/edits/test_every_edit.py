"""Every edit that is offered in a generated project is applied, and docutils, Python and Sphinx judge it."""

import ast
import inspect
import os
import re
from collections import Counter
from random import Random

import pytest
from docutils import nodes
from docutils.core import publish_doctree

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.text import Span, apply_edits
from doc_lsp.workspace.workspace import Workspace
from tests.edits.projects import write_project
from tests.support.changes import moved, renamed

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("DOC_LSP_TEST_SEEDS", "12")))
NAMES = ["x", "a-much-longer-name-than-it-was", "Bayes' rule", "salt, coarse", "茶の湯", "a {b} (c)"]
FILE_NAMES = ["x", "a-much-longer-name-than-it-was", "it's", "salt, coarse", "茶", "a (b)"]
RENAMES = [
    ("docs/index.rst", "_old$0label", "oldlabel", NAMES),
    ("docs/index.rst", "   old$0term", "oldterm", [*NAMES, "100%"]),
    ("docs/index.rst", "   old$0doc", "olddoc", FILE_NAMES),
    ("docs/first.rst", ".. |old$0sub|", "oldsub", NAMES),
    ("docs/second.rst", ".. _old$0link", "oldlink", NAMES),
    ("docs/api.rst", ":: O$0ar", "Oar", ["O", "PaddleOfTheLongestKind", "Rüder"]),
]


def texts(box):
    paths = (path for folder in ("docs", "boat") for path in (box.root / folder).rglob("*") if path.is_file())
    return {path: path.read_bytes().decode("utf-8-sig") for path in paths}


def findings(box):
    workspace = Workspace(Settings())
    paths = [*workspace.pages_under(box.root / "docs"), box.root / "boat/_hull.py"]
    return [found for path in paths for found in check_file(workspace, path)]


def code_and_strings(source):
    tree, strings = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.append(inspect.cleandoc(node.value))
            node.value = ""
    return ast.dump(tree), strings


def structure(text):
    """Each element with its text. Sphinx's roles are unknown to docutils, which keeps them as written."""
    tree = publish_doctree(text, settings_overrides={"report_level": 5, "file_insertion_enabled": False})
    kinds = nodes.paragraph | nodes.title | nodes.entry | nodes.row | nodes.table | nodes.list_item
    found = (
        n for n in tree.findall() if isinstance(n, kinds) and not isinstance(n.parent, nodes.system_message)
    )
    return [
        (
            n.tagname,
            n.get("morecols"),
            " ".join(n.rawsource.split()) if isinstance(n, nodes.TextElement) else "",
        )
        for n in found
    ]


def meaning(path, text):
    if path.suffix == ".py":
        code, strings = code_and_strings(text)
        return [("code", None, code), *(part for string in strings for part in structure(string))]
    blocks = re.findall(r"(?s)```{eval-rst}(.*?)\n```", text) if path.suffix == ".md" else [text]
    return [part for block in blocks for part in structure(block)]


def assert_only_the_name_changed(before, after, old, new):
    def plain(parts, replace):
        return [(*rest, re.sub(r"[`\\]", "", replace(text))) for *rest, text in parts]

    for path in before.keys() & after.keys():
        if before[path] != after[path]:
            expected = plain(
                meaning(path, before[path]), lambda t: t if "Module(" in t else t.replace(old, new)
            )
            assert plain(meaning(path, after[path]), str) == expected, after[path]
            assert (
                ("\r\n" in before[path]) == ("\r\n" in after[path]) != bool(re.search("[^\r]\n", after[path]))
            )


def rename_everything(box, random):
    for name, place, old, names in random.sample(RENAMES, len(RENAMES)):
        before, new = texts(box), f"{random.choice(names)}{RENAMES.index((name, place, old, names))}"
        change = renamed(box, name, place, new)
        assert change.files and not change.notes
        assert_only_the_name_changed(before, texts(box), old, new)
        if old == "Oar":
            for module in ("boat/__init__.py", "boat/_oars.py"):
                box.write({module: box.read(module).replace(old, new).encode()})
        assert findings(box) == []


def move_everything(box, random):
    name = random.choice(FILE_NAMES)
    for old, new in [("oldfile.txt", f"files/{name}.txt"), ("first.rst", f"deep/er/{name}.rst")]:
        before = texts(box)
        assert moved(box, f"docs/{old}", f"docs/{new}").refusals == []
        after = texts(box)
        assert [a for a, *_ in meaning(box.root / new, after[box.root / "docs" / new])] == [
            a for a, *_ in meaning(box.root / old, before[box.root / "docs" / old])
        ]
        assert findings(box) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_renames_and_moves_change_nothing_else(box, seed):
    write_project(box, random := Random(seed))
    assert findings(box) == []
    rename_everything(box, random)
    move_everything(box, random)


@pytest.mark.sphinx
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_sphinx_builds_the_result_without_a_warning(box, seed):
    write_project(box, random := Random(-1 - seed))
    assert box.sphinx() == []
    rename_everything(box, random)
    move_everything(box, random)
    assert box.sphinx() == []


@pytest.mark.parametrize("seed", SEEDS)
def test_no_code_action_adds_a_finding_or_touches_code(box, seed):
    write_project(box, Random(seed), mistakes=True)
    workspace, applied = Workspace(Settings()), 0

    def codes(path):
        return Counter(found.code for found in check_file(workspace, path))

    for path in (box.root / "docs/first.rst", box.root / "boat/_hull.py"):
        page, known = workspace.page(path), codes(path)
        spans = [found.span for found in check_file(workspace, path)]
        spans += [directive.name.span for directive in page.own.markup.directives]
        places = (Span(span.start, span.start) for span in spans)
        actions = {
            a.fix: a for span in places for a in code_actions(workspace, page, span, set(CodeActionKind))
        }
        for fix, action in actions.items():
            assert not action.refusal or "already in this table" in action.refusal, (fix, action.refusal)
            workspace.edit(path, text := apply_edits(page.own.text, fix.edits))
            assert not codes(path) - known, (fix.title, text)
            if path.suffix == ".py":
                assert code_and_strings(text)[0] == code_and_strings(page.own.text)[0]
            applied += bool(fix.edits)
        workspace.edit(path, None)
    assert applied

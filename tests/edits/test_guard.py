"""An edit is written as its place needs, or refused with the reason."""

import ast
import json
import os

import pytest

from doc_lsp.edits.change import Change, EditError, FileEdits
from doc_lsp.edits.guard import guard_change, guard_edits
from doc_lsp.edits.python_source import markup_texts
from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.features.rename import rename
from doc_lsp.page.page import Page
from doc_lsp.text import Edit, Span
from tests.support.changes import moved, renamed
from tests.support.manual import cursor_on
from tests.support.sandbox import CONF, PAGE, dedent

INDEX = ".. _old:\n\nTitle\n=====\n\n.. glossary::\n\n   rule\n      Text.\n"
LABEL, TERM = "_o$0ld", "ru$0le"


@pytest.fixture
def box(box):
    box.write({PAGE: INDEX})
    return box


def refusal(box, place, new):
    with pytest.raises(EditError) as raised:
        rename(*cursor_on(box, PAGE, place), new)
    return str(raised.value)


@pytest.mark.parametrize(
    ("source", "name", "value"),
    [
        ("':term:`rule`'", "Bayes' rule", ":term:`Bayes' rule`"),
        ('""":term:`rule`"""', "Bayes' rule", ":term:`Bayes' rule`"),
        ("r':term:`rule`'", "Bayes' rule", ":term:`Bayes\\' rule`"),
        ("f':term:`rule` {1}'", "a {set}", ":term:`a {set}` 1"),
        ("'a' ':term:`rule`'  # :term:`rule`", "it's", "a:term:`it's`"),
    ],
)
def test_a_name_is_escaped_for_its_string(box, source, name, value):
    box.conf(f"text = {source}")
    renamed(box, PAGE, TERM, name)
    written = ast.parse(box.read("docs/conf.py")).body[-1].value
    assert eval(compile(ast.Expression(written), "conf.py", "eval")) == value


def test_a_name_that_was_escaped_is_found_again(box):
    box.conf("text = ':term:`rule`'")
    renamed(box, PAGE, TERM, "Bayes' rule")
    renamed(box, PAGE, "Bay$0es", "law")
    assert box.read("docs/conf.py") == f"{CONF}text = ':term:`law`'\n"


def test_a_table_ends_with_its_docstring_or_comment(box):
    source = '''
        def f():
            """Summary.

            {1} =====
            :ref:`{0}` b
            {1} ====="""
            if text := "to be or not":
                print(text)

        # {1} =====
        # :ref:`{0}` b
        # {1} =====
        '''
    box.write({"m.py": source.format("old", "=" * 10)})
    renamed(box, PAGE, LABEL, "longer-label")
    assert box.read("m.py") == dedent(source.format("longer-label", "=" * 19))


def test_an_edit_of_code_is_refused(box):
    _, page, _ = box.open('"""Text."""\nx = 1\n', "m.py")
    for span in (Span.on_line(1, 0, 1), Span.on_line(0, 3, 10), Span.on_line(2, 0, 0)):
        with pytest.raises(EditError, match="would reach into its code"):
            guard_edits(page, [Edit(span, "y")])


def test_what_no_string_can_hold_is_refused(box):
    box.write({"m.py": "text = b':ref:`old`'\n"})
    assert refusal(box, LABEL, "thé") == "m.py cannot be changed: the new text does not fit in its strings."


def test_a_closing_fence_is_no_underline(box):
    box.conf("extensions += ['myst_parser']")
    box.write({"docs/api.rst": "API\n===\n", "docs/notes.md": "```{toctree}\napi\n```\n"})
    moved(box, "docs/api.rst", "docs/reference.rst")
    assert box.read("docs/notes.md") == "```{toctree}\nreference\n```\n"


def test_a_notebook_stays_json(box):
    box.conf("extensions += ['myst_nb']")
    notebook = '{"cells": [{"cell_type": "markdown", "source": [\n "![](a.png)"\n]}]}'
    box.write({"docs/a.png": b"", "docs/book.ipynb": notebook})
    moved(box, "docs/a.png", 'docs/a "b".png')
    assert json.loads(box.read("docs/book.ipynb"))["cells"][0]["source"] == ['![](<a "b".png>)']


@pytest.mark.parametrize("link", ["[a](#old)", "[a](<#old>)", "<project:#old>", "[a]: #old"])
def test_a_markdown_link_cannot_hold_a_percent_sign(box, link):
    box.conf("extensions += ['myst_parser']")
    box.write({"docs/a.md": "{ref}`old`\n"})
    assert rename(*cursor_on(box, PAGE, LABEL), "100%").refusals == []
    box.write({"docs/a.md": f"{link}\n"})
    assert "line 1 cannot hold a percent sign" in refusal(box, LABEL, "100%")


def test_a_cell_with_the_delimiter_gets_quotes(box):
    page = (
        '.. csv-table::\n   :header: {0}, b\n\n   "{1}", {2}\n\n.. csv-table::\n   :delim: ;\n\n   {1}; b\n'
    )
    old, new = ":term:`rule`", ":term:`a, b`"
    box.write({"docs/a.rst": page.format(old, old, f'a 5" {old}')})
    renamed(box, PAGE, TERM, "a, b")
    assert box.read("docs/a.rst") == page.format(f'"{new}"', new, f'"a 5"" {new}"')


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("option", "old", "new"),
    [
        (":quote: '", "'a, :term:`rule`', :term:`rule`", "'a, :term:`it''s, b`', ':term:`it''s, b`'"),
        (
            ":escape: !",
            '"a!" :term:`rule`", a!, :term:`rule`',
            '"a!" :term:`it\'s, b`", a!, :term:`it\'s!, b`',
        ),
        (":widths: auto", "a, std::map :term:`rule`", 'a, "std::map :term:`it\'s, b`"'),
    ],
)
def test_a_csv_table_keeps_its_dialect(box, option, old, new):
    page = f":orphan:\n\n.. csv-table::\n   {option}\n\n   {{}}\n"
    box.write({"docs/a.rst": page.format(old)})
    renamed(box, PAGE, TERM, "it's, b")
    assert box.read("docs/a.rst") == page.format(new)
    assert not box.sphinx()
    assert box.cli("check").status == 0


def test_only_the_edit_at_the_end_may_add_a_statement(tmp_path):
    inside, last = Edit(Span.on_line(0, 6, 6), "'; b = '"), Edit(Span.on_line(1, 0, 0), "c = 1\n")
    file = FileEdits(tmp_path / "conf.py", "a = 'x'\n", [last])
    assert markup_texts(file, may_append=True) == (["x"], ["x"])
    with pytest.raises(EditError, match="does not fit"):
        markup_texts(file._replace(edits=[inside, last]), may_append=True)


def test_no_edit_reaches_past_the_end_of_the_text(box):
    _, page, _ = cursor_on(box, PAGE, LABEL)
    page = Page(page.project, page.path, "One.\nTwo.")
    assert guard_edits(page, [Edit(Span.of_lines(1, 1), "")]) == [Edit(Span.on_line(1, 0, 4), "")]


def test_the_file_of_a_csv_table_follows(box):
    box.write(
        {"docs/a.rst": ".. csv-table::\n   :file: data/t.csv\n", "docs/data/t.csv": ":term:`rule`,b\nc,d\n"}
    )
    renamed(box, PAGE, TERM, "a, b")
    assert box.read("docs/data/t.csv") == '":term:`a, b`",b\nc,d\n'


@pytest.mark.parametrize(
    ("name", "option", "old", "new"),
    [
        ("t.csv", ":delim: ;", "x;:term:`rule`;y", "x;:term:`a, b`;y"),
        ("t.csv", ":delim: tab", "x\t:term:`rule`", "x\t:term:`a, b`"),
        ("t.csv", ":quote: '", "x,:term:`rule`", "x,':term:`a, b`'"),
        ("t.txt", ":widths: auto", "x,:term:`rule`", 'x,":term:`a, b`"'),
    ],
)
def test_the_file_of_a_csv_table_is_in_the_dialect_of_the_table(box, name, option, old, new):
    box.write({"docs/a.rst": f".. csv-table::\n   :file: {name}\n   {option}\n", f"docs/{name}": f"{old}\n"})
    renamed(box, PAGE, TERM, "a, b")
    assert box.read(f"docs/{name}") == f"{new}\n"


def test_a_name_over_two_lines_of_a_table_is_refused(box):
    box.write({PAGE: INDEX.replace("rule", "golden rule")})
    table = "+---------------+---+\n| :term:`golden | a |\n| rule`         | b |\n+---------------+---+\n"
    box.write({"docs/a.rst": table})
    assert "runs over several lines of the table on line 1" in refusal(box, TERM, "law")


def test_an_edit_that_would_add_a_finding_is_refused(box):
    box.write({"docs/a.rst": "On :term:`rule`\n===============\n\nSee `On rule`_.\n"})
    assert 'would gain the finding "Unknown target name: "on rule"' in refusal(box, TERM, "law")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_file_with_two_names_is_edited_once(box, link):
    box.write({"README.rst": "See :ref:`old`.\n", "docs/a.rst": ".. include:: ../README.rst\n"})
    link(box.root / "README.rst", box.root / "docs/readme.rst")
    assert len(renamed(box, PAGE, LABEL, "brand-new").files) == 2
    assert box.read("README.rst") == box.read("docs/readme.rst") == "See :ref:`brand-new`.\n"


def test_a_relative_link_does_not_move_to_another_folder(box):
    box.write({"README.rst": "Read\n====\n", PAGE: ":doc:`readme`\n"})
    (box.root / "docs/readme.rst").symlink_to("../README.rst")
    assert "is a relative link" in refusal(box, "read$0me", "guide/readme")


def test_an_edit_of_an_older_text_is_refused(box):
    project, path = box.open(INDEX)[1].project, box.root / "docs/a.rst"
    box.write({path: "New text.\n"})
    change = guard_change(project, Change([FileEdits(path, "Text.\n", [Edit(Span.on_line(0, 0, 1), "N")])]))
    assert (change.files, change.refusals) == (
        [],
        ["docs/a.rst cannot be changed: it has just been saved. Try again."],
    )


@pytest.mark.parametrize(
    ("name", "encoding", "cause"),
    [
        ("docs/a.rst", "latin-1", "byte 0xe9 is not valid utf-8"),
        ("docs/a.rst", "utf-16", "the file is UTF-16"),
        ("docs/part.txt", "latin-1", "byte 0xe9 is not valid utf-8"),
        ("m.py", "latin-1", "byte 0xe9 is not valid utf-8"),
    ],
)
def test_a_file_that_cannot_be_decoded_stops_only_a_rename_that_concerns_it(box, name, encoding, cause):
    box.write(
        {"docs/b.rst": ".. include:: part.txt\n", name: '"""Thé is the rule, :ref:`old`."""'.encode(encoding)}
    )
    message = refusal(box, LABEL, "new")
    assert message.startswith(f"{name} cannot be changed") and cause in message
    assert len(renamed(box, PAGE, TERM, "law").files) == 1


def test_a_closed_file_in_another_encoding_is_not_left_to_the_editor(box):
    box.write({"m.py": '# coding: latin-1\n"""Thé :ref:`old`."""\n'.encode("latin-1")})
    assert "it is in iso-8859-1" in refusal(box, LABEL, "new")


def test_a_file_that_cannot_be_opened_is_named(box):
    box.write({"docs/big.rst": b"\n" * 21_000_000})
    [note] = renamed(box, PAGE, LABEL, "new").notes
    assert note.startswith("docs/big.rst was not searched.") and "20 MB" in note


def test_a_move_edits_the_files_that_it_can(box):
    box.write({"docs/a.rst": "A\n=\n", "docs/b.rst": ":doc:`a`\n", "docs/c.rst": b"\xe9 :doc:`a`\n"})
    [message] = moved(box, "docs/a.rst", "docs/z.rst").refusals
    assert (box.read("docs/b.rst"), message.partition(":")[0]) == (
        ":doc:`z`\n",
        "docs/c.rst cannot be changed",
    )


def test_a_page_that_only_we_exclude_follows(box):
    box.write({"doc-lsp.toml": 'exclude = ["drafts"]\n', "docs/drafts/a.rst": ":ref:`old`\n"})
    renamed(box, PAGE, LABEL, "new")
    assert box.read("docs/drafts/a.rst") == ":ref:`new`\n"


def test_a_docstring_is_read_in_the_module_that_exports_its_object(box):
    source = 'class Boat:\n    """Needs an :class:`{0}`."""\n\n    #: Of each :class:`{0}`.\n    size = 1\n'
    box.write({"boat/__init__.py": "from ._hull import Boat\nfrom ._oars import Oar\n"})
    box.write({"boat/_hull.py": source.format("Oar"), "boat/_oars.py": "class Oar: ...\n"})
    box.write({"boat/_raft.py": source.format("Oar")})
    box.write({PAGE: ".. module:: boat\n\n.. autoclass:: Oar\n\n.. autoclass:: Boat\n   :members:\n"})
    renamed(box, PAGE, "O$0ar", "Paddle")
    assert (box.read("boat/_hull.py"), box.read("boat/_raft.py")) == (
        source.format("Paddle"),
        source.format("Oar"),
    )


def actions(box, text):
    workspace, page, cursor = box.open(text)
    return {a.fix.title: a for a in code_actions(workspace, page, Span(cursor, cursor), set(CodeActionKind))}


def test_a_fix_that_would_repeat_an_entry_gives_its_reason(box):
    offered = actions(box, ".. autosummary::\n\n   kitchen.brew\n   kitchen.br$0w\n")
    assert "'kitchen.brew' is already in this table" in offered["Change to 'brew'"].refusal
    assert not offered["Change to 'brew'"].fix.edits and offered["Remove 'kitchen.brw'"].fix.edits


def test_a_fix_may_show_the_next_mistake(box):
    box.conf("nitpicky = True")
    assert not actions(box, ":fn$0c:`kitchen.brw`\n")["Change to 'func'"].refusal


def test_under_nitpicky_a_new_table_lists_only_what_is_documented(box):
    box.conf("nitpicky = True")
    page = ".. autoclass:: kitchen.Ket$0tle\n   :members: boil\n"
    [edit] = actions(box, page)["Insert member tables"].fix.edits
    assert [line.strip() for line in edit.text.splitlines() if "~" in line] == ["~Kettle.boil"]

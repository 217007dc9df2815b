"""Broken reStructuredText is reported as Sphinx would, at its true position, and in bounded time."""

import re
import sys

import pytest
from docutils import frontend, utils
from docutils.parsers import rst
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sphinx.util.docutils import docutils_namespace

from doc_lsp.diagnostics import Severity
from doc_lsp.rules import syntax
from doc_lsp.rules.checker import check_file, check_page
from doc_lsp.rules.page_syntax import ACROSS_STRETCHES
from doc_lsp.syntax.rst import docutils_check
from doc_lsp.syntax.rst.scanner import MAX_DEPTH, MAX_LINE_LENGTH, scan
from doc_lsp.syntax.rst.screening import suspects
from doc_lsp.text import apply_edits

MISTAKES = """
    Kettles
    =====
    ^^^^^ syntax

    Fill it up,
    then é *wait for
           ^ syntax
    the :func:`click.
        ^^^^^^^ syntax

    - Pour
    slowly.
    ^^^^^^^ syntax

    One line,
    two lines,
       and a third.
       ^^^^^^^^^^^^ syntax

    .. note::

       +---+---------+
       | a | **b     |
             ^^ syntax
       +---+---------+

    .. code-block:: python
    ^^^^^^^^^^^^^^^^^^^^^^ syntax
       boil = True

    .. toctree::
    ^^^^^^^^^^^^ syntax
       :maxdepth: deep

    .. warning::
    ^^^^^^^^^^^^ syntax

    .. list-table::
    ^^^^^^^^^^^^^^^ syntax

       * - a
         - b
       * - c

    See Ketles_, `the shop`_ and [#gone]_.
        ^^^^^^ syntax
                  ^^^^^^^^ syntax
                                   ^^^^ syntax

    Tea__ and `cake`__
              ^^^^^^^^ syntax

    __ https://example.invalid

    .. |tea| replace:: green
    .. |tea| replace:: black
        ^^^ syntax

    Lids
    ----

    Toasters
    ========

    Slots
    ^^^^^ syntax
    ~~~~~
"""
VALID = """
    =========
     Kettles
    =========
    2 * 3, a lone ` and ``*literal``; Kettles_, far_ [#n]_,
    `the shop <https://example.invalid>`_, `the shop`_, `a long name`_.

    .. [#n] A note.
    .. _other: https://example.invalid
    .. _a long
       name: https://example.invalid
    .. |tea| image:: tea.png

    1. One::

         *code
    2. Two

    term
       Its meaning.
    other term
       Another.

    === ===

    a   b
    === ===

    .. glossary::

       pot
       teapot
          For tea.

    .. list-table::

       .. include:: rows.inc

    .. class:: Kettle(a, *b)
       :final:

       .. versionadded:: 1.0
          Then.

    .. only:: html

       Spouts
       ------

    >>> print("*")
      *
"""


@pytest.mark.sphinx
def test_each_mistake_is_one_that_sphinx_reports(box):
    found, warnings = box.check(MISTAKES), box.sphinx()
    theirs = [re.search(r"(WARNING|ERROR): (\w+ \w+)", line).groups() for line in warnings]
    ours = [(d.severity.upper(), re.match(r"\w+ \w+", d.message)[0]) for d in found]
    assert sorted(ours) == sorted(pair for pair in theirs if pair[1] != "Too many")


@pytest.mark.sphinx
def test_what_only_looks_wrong(box):
    box.conf("rst_epilog = '.. _far: https://example.invalid'")
    box.write({"docs/rows.inc": "* - a\n  - b\n", "docs/tea.png": b""})
    box.check(VALID)
    assert box.sphinx() == []


@pytest.mark.parametrize(
    ("page", "mended"),
    [
        ("Kettles\n=====\n^^^^^ syntax\n", "Kettles\n=======\n"),
        ("- Pour.\nWait.\n^^^^^ syntax\n", "- Pour.\n\nWait.\n"),
        ("Tea\n===\n\nTae_\n^^^ syntax\n", "Tea\n===\n\ntea_\n"),
    ],
)
def test_fixes(box, page, mended):
    assert box.fix(page) == mended


@pytest.mark.parametrize(
    ("page", "mended"),
    [
        ("- Pour it\nvery\nslowly.\n", ["- Pour it\n  very\n  slowly.\n"]),
        ("- Pour it\n slowly.\n- Wait.\n", ["- Pour it\n  slowly.\n- Wait.\n"]),
        ("1. Fill\n   and pour it\n  slowly.\n", ["1. Fill\n   and pour it\n   slowly.\n"]),
        (".. note:: Pour it\nslowly.\n", [".. note:: Pour it\n          slowly.\n"]),
        ("Fill\nand pour it\n  slowly.\n", ["Fill\nand pour it\nslowly.\n"]),
        ("- Pour the\nAssam.\n", ["- Pour the\n  Assam.\n", "- Pour the\n\nAssam.\n"]),
        ("- Pour.\nWait.\n", ["- Pour.\n\nWait.\n", "- Pour.\n  Wait.\n"]),
        ("Fill it\nand then:\n  - pour\n", ["Fill it\nand then:\n\n  - pour\n"]),
    ],
)
def test_a_sentence_is_never_split_by_a_blank_line(box, page, mended):
    workspace, opened, _ = box.open(page)
    found = check_file(workspace, opened.path)[0]
    assert [apply_edits(page, fix.edits) for fix in found.fixes] == mended


@pytest.mark.parametrize(
    ("conf", "page"),
    [
        (
            "def setup(app):\n    app.connect('source-read', render)",
            "{% for a in b %}\n- {{ a }}\n{% endfor %}\nx",
        ),
        ("def setup(app):\n    app.add_directive('note', Mine, override=True)", ".. note::\n"),
        ("extensions += ['not_installed']", ".. shell::\n\n   ls *a\n   - b\n   c"),
        ("rst_epilog = links()", "Somewhere_"),
    ],
)
def test_text_that_other_code_may_give_a_meaning(box, conf, page):
    box.conf(conf)
    box.check(page)


def test_an_included_file_is_checked_as_far_as_it_is_included(box):
    box.write({"docs/part.inc": "*a\n\nSTART\n\n*b\n"})
    page = box.open(".. include:: part.inc\n   :start-after: START\n")[1]
    assert [(d.path.name, d.span.start.line) for d in check_page(page)] == [("part.inc", 4)]


def test_an_answer_at_once_has_what_was_parsed_before(box):
    workspace, page, _ = box.open("*a\n\nText.\n")
    assert check_page(page, at_once=True) == []
    [step] = syntax.pending(page)
    step()
    workspace.edit(page.path, "More.\n\n*a\n\nText.\n")
    page = workspace.page(page.path)
    assert [d.span.start.line for d in check_page(page, at_once=True)] == [2]
    assert syntax.pending(page) == []


def test_a_plain_page_does_not_need_docutils(box, monkeypatch):
    monkeypatch.setitem(sys.modules, docutils_check.__name__, None)
    box.check("Tea\n===\n\n- *a*\n- b::\n\n    c\n\n.. note::\n   :class: d\n\n   :e: f\n   :g: h\n")


LINES = [
    *("", "", "", "", "text", "text", "text::", "::", "*open", "a *b", "c* d", "``x", "====", "==", "-----"),
    *("- item", "- item", "* item", "-", "1. one", "2. two", "#. any", "a. b", "(i) c", "-a  flag", "-- me"),
    *(
        ":field: x",
        ":field:",
        ":class: x",
        ":name:",
        ":linenos:",
        ":linenos: x",
        ":maxdepth: 1",
        ":maxdepth: x",
    ),
    *(
        ".. note::",
        ".. note:: x",
        ".. code-block:: c",
        ".. toctree::",
        ".. image:: a",
        ".. only:: a",
        "..",
        ".. c",
    ),
    *(
        ".. versionadded:: 1",
        ".. glossary::",
        ".. autoclass:: A",
        ".. other::",
        ".. function:: f()",
        ".. rubric::",
    ),
    *(
        ".. _a:",
        ".. _a: b",
        ".. _a",
        "__ x",
        ".. [1] x",
        ".. [1]",
        ".. |a| replace:: b",
        ".. |a|",
        ".. meta::",
    ),
    *(
        ">>> x",
        "| line",
        "=== ===",
        "a   b",
        "+---+",
        "| a |",
        "-\tx",
        "é text",
        ".. epigraph::",
        ".. figure:: a",
    ),
]


def pages(lines):
    indents = st.sampled_from([0, 0, 0, 0, 1, 2, 3, 3, 3, 6])
    line = st.builds(lambda indent, text: (" " * indent + text).rstrip(), indents, st.sampled_from(lines))
    return st.lists(line, max_size=10).map("\n".join)


def messages(text):
    verdict = docutils_check.parse(text)
    problems = [
        problem.message for problem in verdict.problems if not problem.message.startswith(ACROSS_STRETCHES)
    ]
    return sorted([*problems, *verdict.inline])


@pytest.mark.slow
@settings(max_examples=500)
@example(".. note:: a\n  :name: b\n\n    - c\n    d")
@given(pages(LINES))
def test_what_is_screened_out_holds_no_error(text):
    whole = messages(text.expandtabs(8))
    screened = [message for stretch in suspects(scan(text)) for message in messages(stretch.text)]
    assert set(screened) == set(whole)


def codes(box, text):
    box.write({"docs/index.rst": text.encode()})
    return [(row["code"], row["severity"]) for row in box.cli("check", "docs", "--format", "json").json]


def test_nesting_past_the_limit_is_left_out_and_the_rest_is_checked(box):
    def nested(depth):
        return (
            "".join(f"{' ' * level}.. note::\n\n" for level in range(depth))
            + " " * depth
            + "x\n\n:fucn:`a`\n"
        )

    assert codes(box, nested(MAX_DEPTH - 1)) == [("unknown-role", "error")]
    assert codes(box, nested(1_500)) == [("unreadable-file", "error"), ("unknown-role", "error")]


def test_a_line_past_the_limit(box):
    assert codes(box, "a" * MAX_LINE_LENGTH) == []
    assert codes(box, "a *" * 2_000_000) == [("unreadable-file", "error")]


@pytest.mark.parametrize("line", ["an *open mark\n", ":func:`a ", "*a\n\n"])
def test_a_flood_of_mistakes_is_cut_short(box, line):
    assert codes(box, line * 20_000) == [*[("syntax", "warning")] * 100, ("too-many-findings", "information")]


def test_a_stretch_too_large_for_docutils_is_named(box):
    assert codes(box, "- a\n* b\n" * 3_000) == [("syntax", Severity.INFORMATION)]


def docutils_sees(text):
    """The directives that docutils runs and the roles that it reads, or None if it finds an error."""
    seen, messages = [], []

    class Recorder(rst.Directive):
        has_content = True

        def run(self):
            seen.append(self.name)
            return []

    with docutils_namespace():
        rst.directives.register_directive("highlight", Recorder)
        rst.roles.register_local_role("mark", lambda name, *rest: (seen.append(name) or [], []))
        settings = frontend.get_default_settings(rst.Parser)
        settings.report_level, settings.halt_level, settings.syntax_highlight = 5, 5, "none"
        document = utils.new_document("page", settings)
        document.reporter.attach_observer(messages.append)
        rst.Parser().parse(text, document)
    return None if any(message["level"] > 1 for message in messages) else sorted(seen)


PLAIN = [
    line
    for line in LINES
    if not re.search(r"figure|toctree|only|version|gloss|auto|other|function|block|\*[ob]|`", line)
]
MARKED = [".. highlight::", "- .. highlight::", ":mark:`a`", "- :mark:`a`", ":f: :mark:`a`", ":mark:`a`::"]


@pytest.mark.slow
@settings(max_examples=500)
@given(pages(PLAIN + MARKED * 5 + [""] * 30))
def test_the_scanner_sees_the_directives_and_roles_that_docutils_does(text):
    theirs, markup = docutils_sees(text), scan(text)
    ours = [found.kind for found in (*markup.directives, *markup.roles) if not found.tentative]
    assert theirs in (None, sorted(kind for kind in ours if kind in ("highlight", "mark")))


@pytest.mark.sphinx
def test_which_directives_may_hold_a_section(box):
    box.conf("extensions += ['sphinx.ext.ifconfig']")
    names = """only ifconfig describe object option cmdoption envvar confval function c:macro js:data rst:role
        admonition container topic sidebar versionadded deprecated rst-class note seealso compound""".split()
    arguments = {"ifconfig": "True", "option": "-a", "cmdoption": "-b"}
    text = "".join(
        f".. {name}:: {arguments.get(name, 'a')}\n\n   Lids\n   ----\n\n   Text.\n\n" for name in names
    )
    ours = {found.span.start.line + 1 for found in check_page(box.open(text)[1])}
    assert ours == {int(warning.split(":")[1]) for warning in box.sphinx()}
    assert len(ours) == 10

"""Roles, links, sections and labels: what the scanner finds, where, and that docutils finds the same."""

import pytest
from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_lsp.syntax.nodes import LabelForm, normal_name
from doc_lsp.syntax.rst.inline import plain_text
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.syntax.unfinished import open_role
from doc_lsp.text import Position, split_lines

SETTINGS = frontend.get_default_settings(Parser)
SETTINGS.report_level = SETTINGS.halt_level = 5

PAGE = """\
============
 Top :a:`1`
============

Plain `2`, `3`:b: and :c:`over
two lines`, but not ``:x:`literal```, *:x:`emphasis`*, \\`escaped` or x:x:`glued`.
A link_, `a phrase`_, `text <alias_>`_, `url <https://example.org/a_>`_, anonymous__ and |sub|_.
«:d:`4`» and 漢字。:e:`5`。

Sub
---

- item :f:`6`

  1. nested :g:`7`

:field :h:`8` name: body :i:`9`
   more

term :j:`10` : classifier
   definition :k:`11`

-v, --verbose  Say :l:`a
               lot`.

| line :m:`12
  continued`
| next

+--------+------------+
| 漢 `x` | :o:`tall   |
+--------+ cell`      |
| :p:`x` | :p:`x`     |
+--------+------------+
| :q:`wide and wider` |
+---------------------+

======  ======
:r:`a`  :s:`b
        c`
:t:`spans two`
--------------
:u:`d`  :v:`longer than the column`
======  ======

::

   :x:`code`

>>> :x:`doctest`

.. :x:`comment`
   :x:`comment`

.. [1] note :w:`13`

.. note:: at once :y:`14`
   :class: option

   and below :z:`15`

.. admonition:: title :aa:`16`

   body

.. parsed-literal::

   parsed :ab:`17`

.. code:: text

   :x:`code`

.. |sub| replace:: stands for :ac:`18`

.. csv-table:: caption :ad:`19`
   :header: :ae:`20`, b

   :af:`21`,"quoted, :ag:`22`"

Other
-----
"""


def read_by_docutils(text):
    roles, inliner = [], states.Inliner()

    def interpreted(rawsource, content, role, lineno):
        roles.append((role.lower(), " ".join(utils.unescape(content, True).split())))
        return [nodes.Text("x")], []

    inliner.interpreted = interpreted
    document = utils.new_document("page", SETTINGS)
    Parser(inliner=inliner).parse(text, document)
    links = [node["refname"] for node in document.findall(nodes.reference) if "refname" in node]
    uses = [node["refname"] for node in document.findall(nodes.substitution_reference)]
    return sorted(roles), set(links) - {use.lower() for use in uses}, uses, document


def read_by_us(text):
    markup = scan(text)
    roles = [(role.kind, " ".join(role.content.text.split())) for role in markup.roles]
    uses = [use.name.value for use in markup.substitution_uses]
    links = {normal_name(link.name.text) for link in markup.links}
    return sorted(roles), links - {use.lower() for use in uses}, uses


def written(text, word):
    return split_lines(text)[word.line][word.column : word.column + len(word.text)]


def test_a_page_of_every_construct_reads_as_in_docutils():
    *expected, document = read_by_docutils(PAGE)
    assert not [message for message in document.findall(nodes.system_message) if message["level"] > 1]
    assert list(read_by_us(PAGE)) == expected
    assert len(expected[0]) == 35


PIECES = "` ` `` * ** | _ __ :r: :py:s: a b-c \\ ( ) ' < > . : [1]_ “ ” — é".split() + [" "] * 6 + ["\nw "]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_inline_markup_is_recognised_as_in_docutils(pieces):
    text = "Text " + "".join(pieces) + " end\n"
    assert read_by_us(text)[0] == read_by_docutils(text)[0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PAGE.split("\n"), "\t.. _a:", ".. glossary::", "   x <y>"]), max_size=25))
def test_every_range_holds_its_text(lines):
    text = "\n".join(lines)
    markup = scan(text)
    words = [word for role in markup.roles for word in (*role.content.words, *role.target.words)]
    words += [label.name for label in markup.labels] + [section.title for section in markup.sections]
    assert all(written(text, word) == word.text for word in words)


def test_each_role_of_the_page_has_its_true_place():
    words = [word for role in scan(PAGE).roles for word in role.content.words]
    assert [written(PAGE, word) for word in words] == [word.text for word in words]
    assert len({word.span for word in words}) == len(words)


@pytest.mark.parametrize(
    ("text", "title", "target"),
    [
        (":func:`~.a.b()`", None, "~.a.b()"),
        (":ref:`the title\n<the label>`", "the title", "the label"),
        (r":ref:`a \<b>`", None, "a <b>"),
        (":ref:`<b>`", None, "<b>"),
    ],
)
def test_title_and_target(text, title, target):
    [role] = scan(text).roles
    assert (role.title and role.title.value, role.target.value) == (title, target)


def test_sections_have_levels_and_extents():
    text = "===\nTop\n===\n\nA\n=\n\nB\n-\n\n  Quoted\n  ------\n\nC\n=\ntext\n"
    found = [(s.title.text, s.level, s.first_line, s.last_line) for s in scan(text).sections]
    assert found == [("Top", 1, 0, 16), ("A", 2, 4, 12), ("B", 3, 7, 12), ("C", 2, 13, 16)]


@pytest.mark.parametrize(
    ("below", "title"),
    [
        ("The ``x`` *of* :func:`~a.b`\n=============================", "The x of b"),
        (".. _second:\n.. index:: x\n.. currentmodule:: m\n\nTitle\n=====", "Title"),
        (".. a comment\n\nTitle\n=====", None),
        ("A paragraph.", None),
        ("term : kind\n   definition", "term"),
        (":field: body", "field"),
        (".. rubric:: Notes", "Notes"),
        (".. figure:: a.png\n   :width: 1\n\n   The\n   caption", "The caption"),
        (".. code-block:: c\n   :caption: Code\n\n   x", "Code"),
        (".. list-table::\n\n   * - x", None),
    ],
)
def test_the_title_that_a_label_lends(below, title):
    assert scan(f".. _label:\n\n{below}\n").labels[0].title == title


def test_forms_of_label():
    text = (
        ".. _`A: b`:\n\nSome _`inline one`.\n\n.. _chained:\n.. _url: https://example.org\n"
        ".. _alias: url_\n\n.. table:: Title\n   :name: named\n"
    )
    assert [(label.key, label.form) for label in scan(text).labels] == [
        ("a: b", LabelForm.BLOCK),
        ("inline one", LabelForm.INLINE),
        ("chained", LabelForm.LINK),
        ("url", LabelForm.LINK),
        ("alias", LabelForm.LINK),
        ("named", LabelForm.OPTION),
    ]
    assert [link.name.text for link in scan(text).links] == ["url"]


def test_terms_entries_and_definitions():
    markup = scan(
        ".. glossary::\n   :sorted:\n\n   one\n   two : key\n      Text.\n\n   .. comment\n\n"
        ".. toctree::\n   first\n\n   The second <a/b>\n\n"
        ".. |logo| image:: logo.png\n.. role:: py(code)\n"
    )
    assert [term.name.text for term in markup.terms] == ["one", "two"]
    assert [entry.target.text for entry in markup.toctree_entries] == ["first", "a/b"]
    assert [(s.name.text, s.directive.kind) for s in markup.substitutions] == [("logo", "image")]
    assert [(role.name.text, role.base) for role in markup.role_definitions] == [("py", "code")]


def test_plain_text_keeps_what_is_not_markup():
    assert plain_text(r"*args and \*b, `site <https://example.org>`_") == "*args and *b, site"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":func:`$0", ("func", "", "", False)),
        (":func:`$0`", ("func", "", "", True)),
        ("See :py:func:`~a.b$0c.d` now", ("py:func", "~a.b", "~a.bc.d", True)),
        ("- :ref:`two\n  lines <la$0>`", ("ref", "la", "la", True)),
        (":func:`a$0 and :func:`b`", ("func", "a", "a", False)),
        ("``a`` `b$0", ("", "b", "b", False)),
        (":func:`a` $0", None),
        ("``:func:`a$0` ``.``", None),
        ("`a li$0nk`_", None),
        (".. :func:`a$0", None),
        ("::\n\n   :func:`a$0", None),
    ],
)
def test_the_role_being_typed(text, expected):
    before = text.partition("$0")[0].split("\n")
    text = text.replace("$0", "")
    lines, position = split_lines(text), Position(len(before) - 1, len(before[-1]))
    role = open_role(lines, scan(text), position)
    whole = role and lines[position.line][role.span.start.column : role.span.end.column]
    assert (role and (role.kind, role.typed, whole, role.closed)) == expected

"""Slips that Sphinx prints as text without a warning."""

import pytest

from doc_lsp.edits.guard import guard_edits
from doc_lsp.rules.checker import check_page
from doc_lsp.text import apply_edits
from tests.rules.verdicts import assert_sphinx_agrees, findings

ROLE, LINK = "See :func:`len`.", "See `tea <https://a.invalid>`_."
REPAIRS = [
    *(
        (f"See {slip}.", ROLE)
        for slip in (
            *(":func: `len`", "func:`len`", ";func:`len`", ":func`len`", ":func;`len`", ":func::`len`"),
            *(":func:``len``", ":func:'len'", ':func:"len"', ":func:len", ":func:len`", ":func:` len`"),
            "**:func:`len`**",
        )
    ),
    ("See:func:`len`.", ROLE),
    ("See py:func:`len`.", "See :py:func:`len`."),
    ("See a,:py:func:`len`.", "See a, :py:func:`len`."),
    ("茶:func:`len`.", "茶\\ :func:`len`."),
    ("- :func: `len`", "- :func:`len`"),
    (":func:`size <len`", ":func:`size <len>`"),
    (":func:`size len>`", ":func:`size <len>`"),
    (":class:`int`s or :class:`str`", ":class:`int`\\ s or :class:`str`"),
    ("``int``s or ``str``", "``int``\\ s or ``str``"),
    ("See `tea <https://a.invalid>`.", LINK),
    ("See `tea\n<https://a.invalid>` _.", "See `tea\n<https://a.invalid>`_."),
    ("See *`tea <https://a.invalid>`_*.", LINK),
    ("See [`tea`](https://a.invalid).", "See `tea <https://a.invalid>`__."),
    ("Take:\n- a\n- b", "Take:\n\n- a\n- b"),
    ("Take these.\n1. a\n2. b", "Take these.\n\n1. a\n2. b"),
    ("- Take:\n  * a", "- Take:\n\n  * a"),
    ("Run::\n\n   a\n\nThen::\n   b", "Run::\n\n   a\n\nThen::\n\n   b"),
    (".._tea:", ".. _tea:"),
    ("```text\na\n```", ".. code-block:: text\n\n   a"),
]
SOUND = [
    "``:ref: `a```, ``[a](https://a.invalid)``, \\:func:`len`, \\[a](https://a.invalid) and a[0](b.html)",
    "At 10:30, on host:port:`a`, by file:line:column, the class: `a` and :all: or :mod:",
    ":type: `int`\n:file: `a`",
    "A sentence may wrap\n- like this one.",
    "The sum of\n+ a\n+ b",
    "It was in:\n1999. And then\n2000. Too.",
    "As in :math:`a:\n- b\n- c`",
    ".. parsed-literal::\n\n   :func: `len`\n   a:\n   - b\n   - c",
    '.. csv-table::\n\n   "- a:\n   - b\n   - c"',
    "`a <b>`, :code:`a <b`, :cpp:func:`operator <` and *a `b` c*",
    ".. default-role:: code\n\n`curl <https://a.invalid>`",
]


@pytest.mark.parametrize(("before", "after"), REPAIRS)
def test_one_finding_whose_fix_repairs_it(box, before, after):
    page = box.open(f"{before}\n")[1]
    [found] = check_page(page)
    assert (found.code, found.severity) == ("malformed-text", "warning")
    assert apply_edits(page.own.text, guard_edits(page, found.fixes[0].edits)) == f"{after}\n"
    box.check(f"{after}\n")


@pytest.mark.sphinx
def test_what_only_looks_wrong(box):
    assert_sphinx_agrees(box, [f"{text}\n" for text in SOUND])


@pytest.mark.sphinx
def test_sphinx_is_silent_about_each(box):
    box.write({f"docs/p{n}.rst": f":orphan:\n\n{pair[0]}\n" for n, pair in enumerate(REPAIRS)})
    box.write({"docs/index.rst": "Tea\n"})
    assert box.sphinx() == []


@pytest.mark.parametrize(
    ("text", "code"),
    [("Take:\n- a\n  b\n", "syntax"), (":ref:`a <b`\n", "unresolved-reference"), ("a :func: `b\n", "syntax")],
)
def test_what_sphinx_warns_of_is_not_reported_twice(box, text, code):
    assert [found for found, _ in findings(box, text)] == [code]


@pytest.fixture
def guide(box):
    box.write({"docs/guide.rst": ":orphan:\n\nGuide\n=====\n"})


def test_a_link_to_a_source(box, guide):
    assert box.fix("`a <guide.rst>`_\n    ^^^^^^^^^ malformed-text\n") == ":doc:`a <guide>`\n"
    assert box.fix(".. _a: guide.rst#b\n       ^^^^^^^^^ malformed-text\n") == ".. _a: guide.html#b\n"
    box.conf("extensions += ['not_installed']")
    assert findings(box, "`a <guide.rst>`_\n") == [("malformed-text", "information")]


def test_a_link_to_a_page_that_is_not_made(box, guide):
    assert findings(box, "`a <giude.html>`_\n") == [("malformed-text", "information")]
    others = "guide.html genindex.html _static/a.html ../a.html javadoc/a.html https://a.invalid/guide.rst"
    box.check("".join(f"`a <{address}>`__\n" for address in others.split()))
    box.conf("html_extra_path = ['extra']")
    box.check("`a <giude.html>`_ `b <guide.rst>`_\n")

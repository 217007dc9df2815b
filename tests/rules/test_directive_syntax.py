"""What Sphinx's directives, roles and transforms object to once they run."""

import pytest

from tests.rules.verdicts import assert_sphinx_agrees, findings


def wrong(text):
    """The page with a `syntax` mark under what stands between « and »."""
    lines = []
    for line in text.split("\n"):
        lines.append(line.replace("«", "").replace("»", ""))
        if "«" in line:
            lines.append(f"{' ' * line.index('«')}{'^' * (line.index('»') - line.index('«') - 1)} syntax")
    return "\n".join([*lines, ""])


PAGES = [
    ".. glossary::\n\n   a1\n\n   «b1»\n      B.",
    ".. glossary::\n\n   a2\n      A.\n   «b2»\n      B.",
    ".. glossary::\n   :sorted:\n\n    «a3»\n       A.",
    ".. glossary::\n\n   .. why\n      not\n\n   a4\n   b4\n      A.\n\n   c4\n\n      C.",
    ".. index:: «pair: tea»",
    ".. index::\n   single: a\n   «triple: a; b»",
    ".. index:: ! pair: a; b\n   tea: green, black\n   see: a; b; c",
    ":index:`a <«pair: b»>`",
    ":pep:`«PEP 8»`",
    ":pep:`8#names`, :rfc:`mail <822>`",
    ".. only:: «html, latex»\n\n   A.",
    ".. only:: «html»\n   Some text.",
    ".. only:: html and not (class or pdf_2)\n\n   A.",
    ".. hlist::\n\n   «a»",
    ".. hlist::\n\n   * a\n\n     b",
    ".. figure:: a.png\n\n   «- a»",
    ".. figure:: a.png\n   :alt: A\n\n    «Tea»",
    ".. figure:: a.png\n   :figwidth: image\n\n   Tea.\n\n   - b",
    ".. image:: a.png\n   :width: «wide»",
    ".. image:: a.png\n   :height: «50%»",
    ".. image:: a.png\n   :scale: «0.5»",
    ".. image:: a.png\n   :width: 2.5 em\n   :height: 30",
    ".. image:: a.png\n   :align: «top»",
    ".. |a| image:: a.png\n   :align: «left»",
    ".. |a| image:: a.png\n   :align: top",
    "|a| |b|\n\n.. |a|\n   image:: a.png\n   :align: top\n.. |b|\n   replace:: *b*\n   c",
    "|a|\n\n.. |a|\n   image:: a.png\n      :alt: A\n      :width: «wide»",
    ".. code-block:: text\n   :«caption»:\n\n   a",
    ".. toctree::\n   :numbered: «yes»",
    *(f".. {kind}::\n\n   .. «contents»::" for kind in ("note", "container", "warning")),
    ".. topic:: A\n\n   .. «topic»:: B\n\n      C.",
    "- .. «sidebar»:: A\n\n     B.",
    "A.\n\n  .. «contents»::",
    ".. only:: html\n\n   .. contents::",
    ".. sidebar:: A\n\n   .. contents::",
    ".. «raw»:: html",
    ".. raw:: html\n   :«file»: a.csv\n\n   <hr>",
    ".. «csv-table»::",
    ".. «csv-table»::\n   :widths: 1 2\n\n   a, b, c",
    ".. «csv-table»::\n   :widths: 1, 2, 3\n   :file: a.csv",
    '.. «csv-table»::\n\n   "a" b, c',
    ".. csv-table::\n   :header-rows: «1»\n\n   a, b",
    '.. csv-table::\n   :header: a, b, c\n   :widths: 1 2 3\n\n   "a,\n\n   b", c',
    ".. csv-table::\n   :delim: U+003B\n   :widths: 1 2\n\n   a; b",
    ".. «graphviz»::",
    ".. graphviz::\n\n   graph {}",
    ".. doctest::\n   :options: «ELLIPSIS»\n\n   >>> 1",
    ".. doctest::\n   :options: +ELLIPSIS, -SKIP\n\n   >>> 1",
    ".. autosummary::\n   :«caption»: Tea\n\n   kitchen.brew",
    ".. default-role:: «cdoe»",
    ".. role:: a(«cdoe»)",
    ".. role:: b(code)\n.. default-role:: b\n.. default-role:: py:obj\n.. default-role::",
    "«----»\n\nA.",
    "A\n=\n\n«----»\n\nB.",
    "A.\n\n----\n\n«----»\n\nB.",
    "A.\n\n«----»",
    "A\n=\n\nB.\n\n----\n\n====\nC\n====\n\nD.\n\n----\n\n.. _end:",
]


@pytest.mark.sphinx
def test_sphinx_agrees(box):
    box.conf("extensions += ['sphinx.ext.doctest', 'sphinx.ext.graphviz']")
    box.write({"docs/a.png": b"", "docs/a.csv": "a,b\n"})
    assert_sphinx_agrees(box, list(map(wrong, PAGES)))


def test_a_former_type_of_index_entry(box):
    assert box.fix(wrong(".. index:: «builtin: len»")) == ".. index:: pair: built-in function; len\n"


def test_an_epilog_follows_the_last_transition(box):
    box.conf("rst_epilog = '.. |a| replace:: b'")
    box.check("A.\n\n----\n")


@pytest.mark.sphinx
def test_title_styles_run_on_through_an_include(box):
    box.write({"docs/news.inc": "C\n=\n\nD\n~\n"})
    assert findings(box, "A\n=\n\nB\n-\n\n.. include:: news.inc\n") == [("syntax", "error")]
    assert len(box.sphinx()) == 1


def test_a_misplaced_option_of_a_toctree_is_no_entry(box):
    box.check(".. toctree::\n\n   :hidden:\n   ^^^^^^^^ malformed-directive\n")


def test_a_page_that_includes_itself(box):
    box.check(wrong(".. include:: «index.rst»"))
    box.check("A.\n\nSTOP\n\n.. include:: index.rst\n   :end-before: STOP\n")


@pytest.mark.sphinx
def test_a_download_in_a_title_stops_the_build(box):
    box.check(wrong(":«download»:`conf.py`\n==================="))
    with pytest.raises(AssertionError, match="KeyError"):
        box.sphinx(builder="html")

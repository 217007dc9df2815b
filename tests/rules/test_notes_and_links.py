"""Footnotes, citations, and the names that links use within a page."""

import pytest

from tests.rules.verdicts import assert_sphinx_agrees, findings

TEA = '''
    """Tea, as in [1]_ and [Lu760]_.

    .. _shop: https://a.invalid
    .. [Okakura] A book.
    """
    '''
PAGES = [
    "[#a]_ [#]_ [*]_ [7]_\n\n.. [#A] a\n.. [#] b\n.. [*] c\n.. [7] d\n",
    "Tea[#a]_\n\n.. [#a] a\n    ^^ unreferenced-note\n",
    "[#]_\n\n.. [#] a\n.. [#] b\n    ^ unreferenced-note\n",
    ".. [*] a\n    ^ unreferenced-note\n",
    "[2]_\n ^ syntax\n\n.. [1] a\n",
    "[#steap]_\n  ^^^^^ syntax\n\n.. [#steep] a\n",
    "[#]_ [#]_\n      ^ syntax\n\n.. [#] a\n",
    "[1]_\n\n.. [1] a\n.. [1] b\n    ^ syntax\n",
    '.. csv-table::\n\n   "[1]_ a::\n\n      b"\n\n.. [1] a\n',
    "[Far]_ [Okakura]_\n",
    ".. [Far] a\n.. [Lu760] b\n.. [Inc] c\n\n.. include:: part.inc\n",
    "[far]_\n ^^^ unresolved-reference\n",
    "[Nowhere]_\n ^^^^^^^ unresolved-reference\n",
    ".. [Spare] a\n    ^^^^^ unreferenced-note\n",
    ".. automodule:: kitchen.tea\n\nshop_\n\n.. [1] a\n",
    ".. autofunction:: kitchen.brew\n\nshop_\n^^^^ syntax\n\n.. [1] a\n    ^ unreferenced-note\n",
    "A\n=\n\nA\n=\n\nA_\n^ syntax\n",
    ".. _b:\n\nB\n=\n\nB\n=\n\nB_\n",
    "a__\n\n__ https://a.invalid\n__ https://b.invalid\n^^^^^^^^^^^^^^^^^^^^ syntax\n",
    "|a|__ `b <https://b.invalid>`__\n\n.. |a| replace:: a\n__ https://a.invalid\n",
    "`a <https://a.invalid>`_ `a <https://b.invalid>`_\n",
]


@pytest.mark.sphinx
def test_sphinx_agrees(box):
    box.write({"kitchen/tea.py": TEA, "docs/part.inc": "[Inc]_\n"})
    assert_sphinx_agrees(box, PAGES)


def test_a_citation_in_two_documents(box):
    box.write({"docs/a.rst": ":orphan:\n\n.. [Lu] a\n"})
    box.check("[Lu]_\n\n.. [Lu] b\n    ^^ duplicate-target\n")


def test_only_slips_while_other_code_may_add_text(box):
    box.conf("extensions += ['not_installed']")
    box.check(".. autofunction:: kitchen.brew\n\nshop_\n")
    box.check("""
        [Lu761]_ [Other]_ [Okakrua]_
                           ^^^^^^^ unresolved-reference

        .. [Lu760] a
        .. [Okakura] b
        """)


@pytest.mark.parametrize("type", ["ref.footnote', 'ref.citation", "ref"])
def test_suppressed(box, type):
    box.conf(f"suppress_warnings = ['{type}']")
    box.check(".. [1] a\n.. [Lu] b\n")


def test_an_address_without_a_space_before_it(box):
    assert box.fix("`a<https://a.invalid>`_\n ^^^^^^^^^^^^^^^^^^^^ syntax\n") == "`a <https://a.invalid>`_\n"


def test_older_docutils_wants_one_address_for_a_title(box):
    box.write({f"{box.site}/docutils-0.21.2.dist-info/METADATA": ""})
    assert findings(box, PAGES[-1]) == [("syntax", "warning")]

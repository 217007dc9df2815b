"""Broken markup in docstrings: numpydoc's sections, titles, transitions, fences, fields and stars."""

import ast
import textwrap

import pytest

from doc_lsp.edits.guard import guard_edits
from doc_lsp.rules.checker import check_file
from doc_lsp.text import apply_edits
from tests.support.sandbox import dedent, marked

INIT = "cafe/__init__.py"
NUMPYDOC, NAPOLEON = "extensions += ['numpydoc']\n", "extensions += ['sphinx.ext.napoleon']\n"


@pytest.fixture(autouse=True)
def shown(box):
    box.write({"docs/index.rst": "Café\n####\n\n.. automodule:: cafe\n   :members:\n"})


def function(docstring, name="brew", prefix=""):
    body = textwrap.indent(dedent(docstring).rstrip(), "    ")
    return f'def {name}(*args, **kwargs):\n    {prefix}"""Brew.\n\n{body}\n    """\n'


def fixed(box, source, choice=0):
    """The source after one fix of its first finding, which must leave none."""
    workspace, page, _ = box.open(source, INIT)
    fix = check_file(workspace, page.path)[0].all_fixes[choice]
    text = apply_edits(page.own.text, guard_edits(page, fix.edits))
    box.check(text, INIT)
    return text


@pytest.mark.parametrize(
    ("wrong", "severity", "right"),
    [
        ("Example\n^^^^^^^ syntax\n-------\nText.", "warning", "Examples\n--------\nText."),
        ("Args\n^^^^ syntax\n----\nx : int", "warning", "Parameters\n----------\nx : int"),
        ("Notes:\n^^^^^^ syntax\n------\nText.", "warning", "Notes\n-----\nText."),
        ("Returns\n---\n^^^ syntax\nint", "warning", "Returns\n-------\nint"),
        ("Returns\n-----\n^^^^^ syntax\nint", "warning", "Returns\n-------\nint"),
        ("Notes\n-------\n^^^^^^^ syntax\nText.", "information", "Notes\n-----\nText."),
        (
            "Parameters\n----------\nx : int\nNotes\n^^^^^ syntax\n-----\nA.",
            "warning",
            "Parameters\n----------\nx : int\n\nNotes\n-----\nA.",
        ),
        ("See Also\n--------\n`brew` : A.\n^^^^^^^^^^^ syntax", "error", "See Also\n--------\nbrew : A."),
        ("See Also\n--------\nbrew() - A.\n^^^^^^^^^^^ syntax", "error", "See Also\n--------\nbrew : A."),
        ("See Also\n--------\nbrew, : A.\n    ^ syntax", "information", "See Also\n--------\nbrew : A."),
        ("Notes\n-----\nA.\n\nNotes\n^^^^^ syntax\n-----\nB.", "error", None),
        ("Notes\n-----\nA.\n\nNote\n^^^^ syntax\n----\nB.", "warning", None),
        ("Receives\n^^^^^^^^ syntax\n--------\nint", "error", None),
        (".. index:: tea\n\nLost.\n^^^^^ syntax", "warning", None),
    ],
)
def test_what_numpydoc_objects_to(box, wrong, severity, right):
    box.conf(NUMPYDOC)
    [found] = box.check(function(wrong), INIT)
    assert found.severity == severity
    assert fixed(box, function(wrong)) == function(right) if right else not found.all_fixes


SECTIONS = """
    Costs $|V| *n$, as [1]_ says.

    Parameters
    ----------
    *args : int
        Open ``literal.
             ^^ syntax
    **kwargs
        More.

    See Also
    --------
    brew : With *more
                ^ syntax
        text.

    References
    ----------
    .. [1] A book.
"""


@pytest.mark.parametrize(
    "conf",
    [
        "extensions += ['texext', 'numpydoc']",
        "extensions += ['numpydoc', 'sphinx.ext.napoleon', 'texext.math_dollar']",
        "extensions += ['texext']\ndef setup(app):\n    app.setup_extension('numpydoc')",
        "extensions += ['texext', 'numpydoc']\nnumpydoc_use_plots = os.getenv('PLOTS') == sys.argv[0]",
    ],
)
def test_findings_stay_in_place_through_numpydoc(box, conf):
    box.conf(conf)
    box.check(function(SECTIONS) + function(SECTIONS, "steep"), INIT)


def test_napoleon_leaves_numpydoc_nothing_to_drop(box):
    box.conf(NAPOLEON + NUMPYDOC)
    box.check(function("Example\n-------\nText.\n\nShape\n^^^^^ syntax\n-----\nText."), INIT)


def test_types_are_links_by_their_aliases(box):
    settings = "numpydoc_xref_param_type = nitpicky = True\nnumpydoc_xref_ignore = {'optional'}\n"
    box.conf(f"{NUMPYDOC}{settings}numpydoc_xref_aliases = {{'maker': 'cafe.brew', 'urn': 'cafe.Urn'}}")
    docstring = """
        Returns
        -------
        x : maker or urn or Pot, optional
                     ^^^ unresolved-reference
                            ^^^ unresolved-reference
    """
    box.check(function(docstring), INIT)


def test_an_unknown_setting_holds_back_only_the_docstrings_that_it_changes(box):
    box.conf(f"{NUMPYDOC}numpydoc_xref_param_type = sys.argv[0]")
    box.check(function("A *b\n  ^ syntax") + function("Returns\n-------\nint\n    A *b", "steep"), INIT)


def test_a_template_that_leaves_a_section_out(box):
    box.conf(f"{NUMPYDOC}templates_path = ['_templates']")
    box.write({"docs/_templates/numpydoc_docstring.rst": "{{summary}}\n{{ notes }}\n"})
    box.check(function("Notes\n-----\nA *b\n  ^ syntax\n\nExamples\n--------\nA *b"), INIT)


MEMBERS = '''
    class Urn:
        """An urn.

        Attributes
        ----------
        size : int
            Its *size.
                ^ syntax
        hot : bool
            The docstring of the property *replaces this.

        Methods
        -------
        fill
            So does that of a *method.
        empty(slowly)
            But not *here.
                    ^ syntax
        """

        size = 1

        @property
        def hot(self):
            """Whether it scalds."""

        def fill(self):
            """Fill it."""
'''
PLAIN = [
    "One\n===\nA.\n\nTwo\n---\nB.\n\n-----\n\nC.\n\nSix\n===\nD.",
    "One\n===\nA.\n\nTwo\n---\nB.\n\nSix\n===\nC.\n\nTen\n^^^ syntax\n~~~\nD.",
    "Pot\n===\n\n-----\n^^^^^ syntax\n\nA.",
    "-----\n^^^^^ syntax\n\nA.",
]
BOTH_WAYS = {
    "members": (f"{NUMPYDOC}numpydoc_class_members_toctree = False", MEMBERS),
    "titles": ("", "".join(function(text, f"f{number}") for number, text in enumerate(PLAIN))),
}


@pytest.mark.sphinx
@pytest.mark.parametrize(("conf", "source"), BOTH_WAYS.values(), ids=BOTH_WAYS)
def test_sphinx_warns_of_as_much(box, conf, source):
    box.conf(conf)
    box.write({f"{box.site}/docutils-0.22.dist-info/METADATA": ""})
    assert len(box.check(source, INIT)) == len(warnings := box.sphinx()), warnings


def test_older_docutils_and_a_module_take_a_transition_between_paragraphs(box):
    box.check(function("-----\n\nA.\n\n-----\n\n-----\n^^^^^ syntax\n\nB."), INIT)
    box.write({f"{box.site}/docutils-0.22.dist-info/METADATA": ""})
    box.check('"""A.\n\n-----\n\nB.\n"""\n', INIT)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Text.\n:param x: A.\n^^^^^^^^^ malformed-text\n:rtype: int", "Text.\n\n:param x: A.\n:rtype: int"),
        ("Use:\n```\n^^^ malformed-text\nx\n```\nThen.", "Use:\n\n.. code-block:: text\n\n   x\n\nThen."),
        ("```py\n^^^^^ syntax\nif x:\n    y\n\nz\n```", ".. code-block:: py\n\n   if x:\n       y\n\n   z"),
    ],
)
def test_slips_and_their_fixes(box, wrong, right):
    box.check(function(wrong), INIT)
    assert fixed(box, function(wrong)) == function(right)


def test_a_section_that_napoleon_glues_to_the_text_above(box):
    box.conf(NAPOLEON)
    wrong = function("Text.\nArgs:\n^^^^^ malformed-text\n    x: Tea.")
    box.check(wrong, INIT)
    assert fixed(box, wrong) == function("Text.\n\nArgs:\n    x: Tea.")


def test_a_slip_that_only_napoleon_makes_is_not_the_authors(box):
    box.conf(NAPOLEON)
    docstring = "Or func:`brew`.\n   ^^^^^^^^^^^ malformed-text"
    box.check(function(docstring) + function("See Also\n--------\nUse :py:func:`brew`.", "steep"), INIT)


def test_fields_and_fences_that_are_meant_as_text(box):
    box.check(
        function("Write::\n\n   a\n   :param x: b\n\n   ```\n   c\n   ```\n\nOr ``a\n:rtype: b``."), INIT
    )


def test_sections_without_an_extension_get_a_hint(box):
    docstring = """
        Args:
            size: Open ``literal.
                       ^^ syntax
            *args: Which take
            ^ syntax
                two lines.
                ^^^^^^^^^^ syntax
    """
    found = box.check(function(docstring), INIT)
    assert ["add 'sphinx.ext.napoleon'" in each.message for each in found] == [False, True, True]


@pytest.mark.parametrize("conf", ["", NUMPYDOC, NAPOLEON])
@pytest.mark.parametrize("prefix", ["", "r"])
@pytest.mark.parametrize(("choice", "shown_as"), [(0, "Takes ``**kwargs``."), (1, r"Takes \*\*kwargs.")])
def test_the_fixes_for_stars_suit_the_string(box, conf, prefix, choice, shown_as):
    box.conf(conf)
    text = fixed(box, f'def brew():\n    {prefix}"""Takes **kwargs."""\n', choice)
    assert ast.get_docstring(ast.parse(text).body[0]) == shown_as


def test_stars_in_a_page_get_a_fix_if_they_collect_arguments(box):
    page = marked("Takes *args.\n\nHeat *water.").text
    workspace, opened, _ = box.open(page)
    assert [len(found.fixes) for found in check_file(workspace, opened.path)] == [2, 0]

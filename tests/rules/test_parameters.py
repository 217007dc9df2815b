"""A docstring against its signature."""

import textwrap

import pytest

from doc_lsp.rules.checker import check_file
from doc_lsp.rules.explanations import EXPLANATIONS
from doc_lsp.text import apply_edits
from tests.support.sandbox import dedent

MODULE = "kitchen/tea.py"
ENABLED = {"doc-lsp.toml": 'enable = ["missing-parameter"]'}
IMPORTS = """\
import abc, functools, typing
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple, overload
from . import Appliance, Kettle
"""
WRONG = '"""Tea.\n\n    :param cups: How many.\n    """'


def findings(box, text, code="unknown-parameter"):
    workspace, page, _ = box.open(text, MODULE)
    return [found for found in check_file(workspace, page.path) if found.code == code]


def messages(box, text, code="unknown-parameter"):
    return [found.message for found in findings(box, text, code)]


def test_fields(box):
    found = box.check(
        r'''
        def brew(leaves, minutes, µ):
            r"""Make tea.

            :param dict[str, int] leavs: What to steep.
                                  ^^^^^ unknown-parameter
            :param minutes: How long.
            :type minuts: int
                  ^^^^^^ unknown-parameter
            :keyword µ: How fine.
            :ivar pot: Where.
            :type pot: str

            .. function:: callback(cup)
               :no-index:

               :param cup: Not one of ours.
            """

        def pour(cup):
            r"""Pour.

            :param cup: Where to.
            :param \*\*kwargs: More.
                   ^^^^^^^^^^ unknown-parameter
            """
        ''',
        MODULE,
    )
    assert [each.message for each in found] == [
        "brew has no parameter 'leavs'. Did you mean 'leaves'?",
        "brew has no parameter 'minuts'. Did you mean 'minutes'?",
        "pour has no parameter '**kwargs'.",
    ]
    assert {each.severity for each in found} == {"information"}


def test_sections(box):
    box.conf("extensions += ['sphinx.ext.napoleon']")
    found = box.check(
        '''
        class Pot:
            def fill(self, water, *, cache_result):
                """Fill it.

                Args:
                    self: The pot.
                    water (str): What with.
                    Default: tap water.

                Keyword Args:
                    cache: Whether to remember.
                    ^^^^^ unknown-parameter
                    lid (bool): Whether to close it.
                    ^^^ unknown-parameter
                """

        def stir(x, z):
            """Stir.

            Parameters
            ----------
            x, y : int
               ^ unknown-parameter
                Where.
            None

            Other Parameters
            ----------------
            z: int
            *args
            ^^^^^ unknown-parameter
                More.

            Returns
            out : int
            """
        ''',
        MODULE,
    )
    assert found[0].message == "Pot.fill has no parameter 'cache'. Did you mean 'cache_result'?"
    assert [each.suggestions for each in found[1:]] == [(), (), ()]


def test_a_renamed_parameter_is_suggested_however_unlike(box):
    assert [found.suggestions for found in findings(box, f"def brew(mugs):\n    {WRONG}")] == [("mugs",)]


@pytest.mark.parametrize(
    "code",
    [
        "@functools.lru_cache(2)\nasync def f(n):\n    DOC",
        "class A:\n    DOC\n    def __init__(self, n): ...",
        "class A(Exception, abc.ABC):\n    DOC\n    def __init__(self, n): ...",
        "class A(tuple):\n    DOC\n    def __new__(cls, n): ...",
        "class A(Appliance, Kettle):\n    DOC",
        "class B(typing.Generic[T]):\n    def __init__(self, n): ...\nclass A(B[int]):\n    DOC",
        "class B:\n    def __init__(self, cups): ...\nclass C(B): ...\n"
        "class D(B):\n    def __init__(self, n): ...\nclass A(C, D):\n    DOC",
        "@dataclass\nclass A:\n    DOC\n    _: KW_ONLY\n    cups: ClassVar[int]\n    n: int",
        "@dataclass\nclass A:\n    DOC\n    cups: int = field(init=False)\n    n: int",
        "class A(NamedTuple):\n    DOC\n    n: int",
        "def f(n):\n    DOC\n    return n +\n\ndef g(",
    ],
)
def test_a_closed_signature(box, code):
    (found,) = findings(box, IMPORTS + code.replace("DOC", WRONG))
    assert found.suggestions in (("n",), ("litres",))


@pytest.mark.parametrize(
    "code",
    [
        "def f(n, **kwargs):\n    DOC",
        "def f(*args):\n    DOC",
        "@logged\ndef f(n):\n    DOC",
        "from .tools import cache\n@cache\ndef f(n):\n    DOC",
        "@property\ndef f(self):\n    DOC",
        "@overload\ndef f(cups): ...\ndef f(n):\n    DOC",
        "def f(n):\n    DOC\nf = logged(f)",
        "def f(n):\n    DOC\nf.__doc__ %= shared",
        "def f(n):\n    DOC\ng.__doc__ = f.__doc__",
        'def f(n):\n    """f(cups)\n\n    :param cups: How many.\n    """',
        "def f(options):\n    DOC\n    return options.get('cups')",
        'def f(options):\n    """Tea.\n\n    :param cups: A key.\n    :param lid: Another.\n    """',
        'def f(n, lid):\n    """Tea.\n\n    :param n: How many.\n    :param kwargs: The rest.\n    """',
        'def f(self):\n    """Tea.\n\n    :param kwargs: Any.\n    """\n    raise NotImplementedError',
        "@abc.abstractmethod\ndef f():\n    DOC",
        'def f():\n    """Tea.\n\n    >>> print(f())\n    :param cups: Printed.\n    """',
        "class B:\n    def __init__(self, n, m): ...\nclass A(B):\n    DOC",
        "class A:\n    DOC\n    def __init__(self): ...\n    def __call__(self, **kwargs): ...",
        "class A:\n    DOC",
        "class A(Exception):\n    DOC",
        "class A(Unheard):\n    DOC\n    def __init__(self, n): ...",
        "class A(A):\n    DOC",
        "class B(metaclass=Meta): ...\nclass A(B):\n    DOC\n    def __init__(self, n): ...",
        "class A:\n    DOC\n    def __new__(cls, m): ...\n    def __init__(self, n): ...",
        "class A:\n    DOC\n    @logged\n    def __init__(self, n): ...",
        "class A:\n    DOC\n    def __init__(self): ...\n    def __call__(self, cups): ...",
        "class A:\n    DOC\n    def __init__(self): ...\n    def pour(self, cups): ...",
        "@attrs.define\nclass A(Kettle):\n    DOC\n    cups: int",
        "@dataclass\nclass B:\n    cups: int\n@dataclass\nclass A(B):\n    DOC\n    n: int",
        "def make(Kettle):\n  class A(Kettle):\n    DOC",
        "class B:\n    DOC\n    def __init__(self, cups): ...\nclass A(B):\n    def __init__(self): ...",
        "def f(n, cu\n    DOC",
        "@logged(\ndef f(n):\n    DOC",
        "@dataclass\nclass A:\n    DOC\n    n: int\n    cups:",
        "class A(Kettle):\n    DOC\n    def __ini",
    ],
)
def test_an_open_or_unknown_signature(box, code):
    assert messages(box, IMPORTS + code.replace("DOC", WRONG)) == []


def test_the_unsaved_text_counts(box):
    saved = f"class B:\n    def __init__(self, cups): ...\nclass A(B):\n    {WRONG}"
    workspace, page, _ = box.open(saved, MODULE)
    assert check_file(workspace, page.path) == []
    workspace.edit(page.path, "\n" + saved.replace("self, cups", "self, mugs"))
    assert [found.suggestions for found in check_file(workspace, page.path)] == [("mugs",)]


def test_line_ends_tabs_and_wide_letters_change_nothing(box):
    text = '\ufeffdef thé(größe):\r\n\t"""Thé.\r\n\r\n\tArgs:\r\n\t\tgröse: 大.\r\n\t"""\r\n'
    box.write({MODULE: text.encode()})
    rows = box.cli("check", "--format", "json", MODULE).json
    assert [(row["line"], row["column"], row["suggestions"]) for row in rows] == [(5, 3, ["größe"])]


def test_a_check_of_the_pages_covers_only_what_they_show(box):
    box.write({MODULE: f"def brew():\n    {WRONG}\ndef _hidden():\n    {WRONG}\n"})
    box.write({"docs/index.rst": "Tea\n===\n\n.. automodule:: kitchen.tea\n   :members:\n"})
    run = box.cli("check", "--format", "json", "docs")
    assert (run.status, [row["message"] for row in run.json]) == (0, ["brew has no parameter 'cups'."])


def test_a_comment_silences_it(box):
    silenced = WRONG.replace(":param", ".. doc-lsp: ignore[unknown-parameter]\n\n    :param")
    assert messages(box, f"def brew():\n    {silenced}") == []


def test_a_missing_parameter_is_reported_only_when_asked_for(box):
    box.write({MODULE: f"def brew(cups, lid, _n, *more, hot):\n    {WRONG}\n"})

    def reported(*flags):
        return [row["message"] for row in box.cli("check", "--format", "json", *flags, MODULE).json]

    expected = ["The docstring of brew does not describe 'lid', 'hot'."]
    assert reported() == []
    assert reported("--enable", "missing-parameter") == expected
    box.write(ENABLED)
    assert reported() == expected
    box.write({"doc-lsp.toml": 'ignore = ["missing-parameter"]'})
    assert reported("--enable", "missing-parameter") == []
    assert "Did you mean 'missing-parameter'?" in box.cli("check", "--enable", "missing-parameters").err
    assert "(information, off by default)" in box.cli("explain", "missing-parameter").out


@pytest.mark.parametrize(
    "code",
    [
        'def f(n):\n    """Tea."""',
        "@logged\ndef f(cups, n):\n    DOC",
        "def f(cup):\n    DOC",
        'def f(n, m):\n    """Tea.\n\n    Args:\n        n: One.\n        {shared}\n    """',
        'class A:\n    DOC\n    def __init__(self, cups, n):\n        """:param n: One."""',
    ],
)
def test_nothing_is_missing(box, code):
    box.write(ENABLED)
    assert messages(box, code.replace("DOC", WRONG), "missing-parameter") == []


@pytest.mark.parametrize(
    "body",
    [
        """
        Args:
        + a: Description.
          b: Two,
            and more.
        + c: Description.

        Returns:
          Tea.
        """,
        """
        Args:
        +   a (int): Description.
            b (str): Two.
        +   c: Description.
        """,
        """
        Parameters
        ----------
        +a : int
        +    Description.
        b : str
            Two.
        +c
        +    Description.
        """,
        """
        +:arg a: Description.
        +:type a: int
        :arg b: Two.
        :type b: str
        +:arg c: Description.
        :return: Tea.
        """,
    ],
)
def test_the_fix_adds_entries_in_the_style_of_the_others(box, body):
    def source(lines):
        text = textwrap.indent("\n".join(lines), "    ")
        return f'def f(a: int, b, c):\n    """Tea.\n\n{text}    """\n'

    lines = dedent(body).split("\n")
    box.conf("extensions += ['sphinx.ext.napoleon']")
    box.write(ENABLED)
    workspace, page, _ = box.open(source(line for line in lines if line[:1] != "+"), MODULE)
    (found,) = check_file(workspace, page.path)
    after = source(line.replace("+", " " if "Args" in body else "") for line in lines)
    assert apply_edits(page.own.text, found.fixes[0].edits) == after


def test_the_fix_stays_inside_the_quotes(box):
    box.write(ENABLED)
    before = 'def f(a, b, c):\n\t""":param b: Two."""\n'
    (found,) = findings(box, before, "missing-parameter")
    assert apply_edits(before, found.fixes[0].edits) == (
        'def f(a, b, c):\n\t""":param a: Description.\n\t:param b: Two.\n\t:param c: Description."""\n'
    )


@pytest.mark.parametrize("code", ["unknown-parameter", "missing-parameter"])
def test_the_example_in_an_explanation_gives_its_code(box, code):
    box.write(ENABLED)
    example = "\n".join(line for line in EXPLANATIONS[code].split("\n") if not line[:1].strip())
    assert len(findings(box, example, code)) == 1

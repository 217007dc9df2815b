"""Completion of parameter names, and skeletons of docstrings."""

import re
import textwrap

import pytest

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.features.completion.complete import complete
from doc_lsp.features.completion.while_typing import fit_to_typing
from doc_lsp.text import Span, apply_edits
from tests.support.sandbox import dedent

MODULE = "kitchen/tea.py"
NAPOLEON = "extensions += ['sphinx.ext.napoleon']"
NUMPYDOC = "extensions += ['numpydoc']\nnumpydoc_show_class_members = False"
HEADER = "def brew(leaves: list[str], minutes=3, *more) -> 'Kettle':\n"


def items(box, text):
    _, page, cursor = box.open(text, MODULE)
    return fit_to_typing(page, cursor, complete(page, cursor), invoked=True).items


def in_docstring(body):
    return f'@logged\n{HEADER}    """Make tea.\n\n{textwrap.indent(body, "    ")}\n    """\n'


def completed(box, text):
    (item,) = items(box, text)
    return apply_edits(box.read(MODULE), [item.edit])


def acted(box, text):
    workspace, page, cursor = box.open(text, MODULE)
    actions = list(code_actions(workspace, page, Span(cursor, cursor), {CodeActionKind.REFACTOR}))
    assert [action.refusal for action in actions if action.refusal] == []
    return apply_edits(page.own.text, actions[0].fix.edits) if actions else None


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Args:\n    $0", ["leaves", "minutes", "*more"]),
        ("Args:\n    leaves: What.\n    $0", ["minutes", "*more", "leaves"]),
        ("Args:\n    minutes: How long.\n    m$0", ["*more", "minutes"]),
        ("Args:\n    le$0fs (list): What.", ["leaves"]),
        ("Parameters\n----------\nleaves : list\n    What.\n$0", ["minutes", "*more", "leaves"]),
        ("Parameters\n----------\nleaves, mi$0 : list", ["minutes"]),
        (":param leaves: What.\n:param $0", ["minutes: ", "more: ", "leaves: "]),
        (":param list of str le$0: What.", ["leaves"]),
        (":param leaves: What.\n:type minutes: int\n:type $0", ["leaves: ", "more: ", "minutes: "]),
        ("Args:\n    leaves: What, in\n        m$0", []),
        ("Args:\n    leaves: What, in m$0", []),
        ("Args:\n    leaves: What.\n\nm$0", []),
        ("Returns:\n    m$0", []),
        ("Parameters\n----------\nleaves : list\n    m$0", []),
        ("Parameters\n----------\nleaves : list\n\nM$0", []),
        ("Parameters\n----------\nleaves : list\n\nm$0 are green", []),
        (":param leaves: What, in m$0", []),
        ("Write :param $0", []),
        ("m$0", []),
    ],
)
def test_names_are_offered_only_where_an_entry_starts(box, body, expected):
    assert [item.edit.text for item in items(box, in_docstring(body))] == expected


def test_a_class_is_offered_the_parameters_of_its_constructor(box):
    text = 'from kitchen import Kettle\nclass Urn(Kettle):\n    """:param $0"""\n'
    assert [(item.label, item.detail) for item in items(box, text)] == [("litres", "float")]


@pytest.mark.parametrize(
    ("conf", "body"),
    [
        (
            "",
            """
            :param leaves: Description.
            :param minutes: Description.
            :param more: Description.
            :return: Description.
            """,
        ),
        (
            NAPOLEON,
            """
            Args:
                leaves: Description.
                minutes: Description.
                *more: Description.

            Returns:
                Description.
            """,
        ),
        (
            NUMPYDOC,
            """
            Parameters
            ----------
            leaves : list[str]
                Description.
            minutes
                Description.
            *more
                Description.

            Returns
            -------
            Kettle
                Description.
            """,
        ),
    ],
)
def test_each_way_to_a_skeleton_gives_the_style_of_conf_py(box, conf, body):
    box.conf(conf)
    rest = '    return 1\n\ndef pour():\n    """Pour."""\n'
    expected = f'{HEADER}    """Summary.\n\n{textwrap.indent(dedent(body), "    ")}    """\n{rest}'
    assert completed(box, f'{HEADER}    """$0"""\n{rest}') == expected
    assert completed(box, f'{HEADER}    """$0\n{rest}') == expected
    assert acted(box, f'{HEADER}    """$0\n    """\n{rest}') == expected
    assert acted(box, f'{HEADER}    """Sum$0mary."""\n{rest}') == expected
    assert acted(box, f'$0{HEADER}    """Summary.\n    """\n{rest}') == expected
    assert acted(box, f"$0{HEADER}{rest}") == expected


def test_the_snippet_has_a_stop_for_each_gap(box):
    box.conf(NUMPYDOC)
    (item,) = items(box, 'def brew(n):\n    """$0')
    assert item.snippet == '${1:Summary.}\n\nParameters\n----------\nn : ${2:}\n    ${3:Description.}\n"""'


def test_the_file_beats_the_package_which_beats_conf_py(box):
    box.conf(NUMPYDOC)
    box.write({"kitchen/pots/urn.py": 'def f(a):\n    """F.\n\n    Arguments:\n      a (int): A.\n    """'})
    new = 'def brew(n: int) -> Iterator[str]:\n    """$0"""\n    yield ""\n'
    assert items(box, new)[0].edit.text.split("\n")[2:-1] == [
        "    Arguments:",
        "      n (int): Description.",
        "",
        "    Yields:",
        "      str: Description.",
    ]
    own = 'def f(a):\n    """:arg a: A."""\n'
    assert items(box, own + new)[0].edit.text.split()[:3] == ["Summary.", ":arg", "n:"]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ('class A:\n    """$0"""\n    def __init__(self, n): ...', ["param n"]),
        ('class A:\n    """$0"""\n    def __init__(self, n):\n        """:param n: N."""', []),
        ('class A:\n    @staticmethod\n    def f(n) -> None:\n        """$0"""', ["param n"]),
        ('class A:\n    @property\n    def f(self) -> int:\n        """$0"""', []),
        ('def f():\n    """$0"""\n    def g(): return 1', []),
        ('def f():\n    """$0"""\n    if x: return 1', ["return"]),
    ],
)
def test_what_a_skeleton_lists(box, code, fields):
    assert re.findall(r":(.+):", items(box, code)[0].edit.text) == fields


@pytest.mark.parametrize(
    "code",
    [
        'def f(n):\n    """$0\n    Tea.\n    """',
        'def f(n):\n    """Tea.\n    """$0',
        'def f(n):\n    n += 1\n    """$0"""',
        'def f(n):\n    text = """$0"""',
        'def f(n): """$0"""',
    ],
)
def test_other_quotes_get_no_skeleton(box, code):
    assert items(box, code) == ()


@pytest.mark.parametrize(
    "code",
    [
        '$0def f(n):\n    """Tea.\n\n    :param n: N.\n    """\n',
        '$0def f():\n    """Tea."""\n',
        '$0def f(n):\n    "Tea."\n',
        "$0def f(n): return n\nx = 1\n",
        "class A:\n    $0def f(n): ...\n    x = 1\n",
        "$0def f(n,\n",
        "$0def f(n):\n",
        "def f(n):\n    $0return n\n",
    ],
)
def test_no_action_where_there_is_nothing_to_add_or_no_room(box, code):
    assert acted(box, code) is None


def test_a_new_docstring_keeps_to_tabs_and_line_ends(box):
    before = "class A:\r\n\t$0def thé(\r\n\t\tself, größe\r\n\t):  # Why.\r\n\t\t# How.\r\n\t\tpass\r\n"
    added = '\t\t"""Summary.\r\n\r\n\t\t:param größe: Description.\r\n\t\t"""\r\n'
    assert acted(box, before) == before.replace("$0", "").replace("\t\t# How", added + "\t\t# How")


AWKWARD = [
    "def a(x: int, /, type_: 'dict[str, int]', *args, _y: Literal['*', '`'] = '*', **kw_) -> int | None:",
    "def b(f: Callable[[int], str], g: Literal['a_', '\"\"\"', ''], h: np.bool_) -> Callable[..., int]:",
    "def c(n):\n    yield n",
    "class D:\n    def __init__(self, n: int, *more): ...",
]
TYPED = {
    "fields": ":param int n: N.",
    "google": "Args:\n        n (int): N.",
    "numpy": "Parameters\n    ----------\n    n : int\n        N.",
}


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("conf", "styles"), [("", ["fields", "google"]), (NAPOLEON, list(TYPED)), (NUMPYDOC, ["numpy"])]
)
def test_skeletons_build_cleanly(box, conf, styles):
    box.conf(conf)
    for style in styles:
        text = f'from __future__ import annotations\ndef z(n):\n    """Z.\n\n    {TYPED[style]}\n    """\n'
        for code in AWKWARD:
            text = acted(box, f"{text}$0{code}\n    pass\n")
        box.write({f"kitchen/{style}.py": text})
    modules = "".join(f".. automodule:: kitchen.{style}\n   :members:\n\n" for style in styles)
    box.write({"docs/index.rst": f"Tea\n===\n\n{modules}"})
    assert box.sphinx(builder="text") == []
    assert box.read("build/index.txt").count("Summary.") == len(AWKWARD) * len(styles)

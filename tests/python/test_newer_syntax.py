"""Source for Python 3.12 to 3.15 reads the same whichever Python runs us, and a fault costs one body."""

import ast
import sys

import pytest

from doc_lsp.python.docstrings import find_docstrings
from doc_lsp.python.newer_syntax import Rewriting
from doc_lsp.python.parser import Fidelity, parse
from tests.support.sandbox import KITCHEN, dedent

FORMS = [
    'x = f"{d["k"]}"',
    'x = "a" f"é{d["é"]!r:>{w["k"]}}{{{y}}}" "b"; z = 1',
    'x = f"{"\\n".join(f"{a["k"]}" for a in b)}"',
    'x = f"a{\n    y  # }"\n    }b"; z = 1',
    'x = f"""{"""a"""}"\n{y:\'^9}"""',
    'x = rf"\\{d["#"]}" f"\\N{BULLET}{d["("]}"',
    'x = f"{d["k"] != y}{(lambda: "a")()}{z = }"',
    'x = t"a{b}", Rt"{d["k"]}"',
    "try:\n    pass\nexcept A, B.c:\n    pass\nexcept (C, D):\n    x = {1: 2}, 3",
    "try:\n    pass\nexcept* A, B:\n    pass",
    "lazy import a.b as c; lazy = 1\nlazy from a import (\n    b,\n)",
    "x = [*a for a in b], {*a for a in b}, f(*a for a, c in b), [*a, *(b for b in c)]",
    "x = {  # All.\n    **a\n    for a in b\n    if a\n}",
    'x = f"{[*a for a in b]}"',
    "type X = list[int]\nfor type in [a, b]: c = (\n    type in [d])",
    "from lazy import a; from b.lazy import c; lazy import d",
    "type X[T: (int, str), *Ts] = list[T]; type = 1\ntype Y = (\n    int\n)",
    '@mark\nclass A[\n    T = dict["]", é],  # ]\n    **P,\n](B):\n    """type X = class B[T]"""',
    "async def f[T](a: T, *b) -> T: return a",
]
BROKEN = [
    "x = $",
    "x = (1,",
    'x = f"{a',
    "if x",
    "try:\n    x = 1",
    "try:\n    x = 1\nexcept A B:\n    pass",
    "for a in b:\n    try:\n        x = 1",
]
PAGE = """
    .. autofunction:: kitchen.brew
    .. autofunction:: kitchen.berw
                              ^^^^ unresolved-name
    .. automethod:: kitchen.Kettle.boill
                                   ^^^^^ unresolved-name
"""


def indented(text, depth):
    return "".join(f"{'    ' * depth}{line}\n" for line in text.split("\n"))


def outline(node):
    """What we read of a tree: its nodes, and where its statements start."""
    if isinstance(node, list):
        return list(map(outline, node))
    if not isinstance(node, ast.AST):
        return node
    kind = type(node).__name__
    fields = [name for name in node._fields if name not in ("type_params", "is_lazy")]
    inner = [] if kind == "TemplateStr" else [outline(getattr(node, name)) for name in fields]
    parameters = [each.name for each in getattr(node, "type_params", ()) if kind != "TypeAlias"]
    place = (node.lineno, node.col_offset, node.end_lineno) if isinstance(node, ast.stmt) else ()
    return kind, inner, parameters, bool(getattr(node, "is_lazy", 0)), place


@pytest.mark.skipif(sys.version_info < (3, 15), reason="only Python 3.15 can judge")
@pytest.mark.parametrize("form", FORMS)
def test_the_rewritten_text_gives_the_tree_that_python_gives(form):
    rewriting = Rewriting(form)
    restored = rewriting.restore(ast.parse(rewriting.text, feature_version=(3, 11)))
    assert rewriting.text != form
    assert outline(restored) == outline(parse(form)[0])


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_whole_and_keeps_its_lines(form):
    tree, fidelity = parse(f"{form}\nlast = 1")
    assert fidelity is Fidelity.EXACT
    assert tree.body[-1].lineno == form.count("\n") + 2


@pytest.mark.parametrize("form", FORMS)
def test_each_form_leaves_its_module_known(box, form):
    box.write({"kitchen/__init__.py": f"{KITCHEN}\n{form}\n"})
    box.check(PAGE)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_leaves_the_docstrings_after_it_in_sight(form):
    text = f'{form}\nlast = 1\n"""Found."""\n'
    assert "Found." in [text[each.start : each.end] for each in find_docstrings(text)]


def test_newer_forms_have_their_values(box):
    box.write(
        {
            "pantry.py": """
                lazy from kitchen import Kettle
                lazy import absent
                names = {"k": "flour"}
                globals()[f"{names["k"]}_bin"] = 1
                type Amount[T] = int  #: How much.
                class Jar[T]:
                    def fill(self): ...
                """
        }
    )
    box.check(
        """
        .. autodata:: pantry.flour_bin
        .. autodata:: pantry.Amount
        .. automethod:: pantry.Kettle.boil
        .. automethod:: pantry.Jar.__class_getitem__
        .. automethod:: pantry.Jar.__len__
                                   ^^^^^^^ unresolved-name
        """
    )


@pytest.mark.parametrize(
    "setting",
    [
        'autodoc_mock_imports = [f"{"".join(["pan", "try"])}"]',
        "autodoc_mock_imports = [*each for each in (['a'], ['b', 'pantry'])]",
        "autodoc_mock_imports = list({**each for each in ({'a': 1}, {'pantry': 2})})",
        "lazy import absent\ntry:\n    autodoc_mock_imports = ['pantry']\nexcept A, B:\n    raise",
        "autodoc_mock_imports = ['pantry']\ntitle = t'{project}'",
    ],
)
def test_conf_py_in_newer_syntax_is_evaluated(box, setting):
    box.conf(setting)
    workspace, page, _ = box.open("")
    mocked = workspace.project_of(page.path).conf.autodoc_mock_imports
    assert mocked.complete
    assert "pantry" in mocked.known
    assert (box.cli("check", "--fail-on-unchecked").status) == 0


@pytest.mark.parametrize(
    ("version", "form", "is_wrong"),
    [
        ("3.11", "type X = int", True),
        ("3.12", "type X = int", False),
        ("3.13", "x = t''", True),
        ("3.14", "x = t''", False),
        ("3.15", "x = t''\ny = (", True),
        ("3.99", "x = $", False),
    ],
)
def test_conf_py_must_parse_in_the_python_of_the_project(box, version, form, is_wrong):
    site = f".venv/lib/python{version}/site-packages"
    box.write({".venv/pyvenv.cfg": f"version = {version}.0", f"{site}/sphinx/application.py": ""})
    box.write({"docs/index.rst": "", "docs/conf.py": form})
    assert ("does not parse" in box.cli("check").out) == is_wrong


@pytest.mark.parametrize("fault", BROKEN)
def test_a_fault_in_a_function_costs_only_that_function(box, fault):
    tail = "__all__ = ['Kettle']\ndef helper():\n" + indented(fault, 1) + "__all__ += ['brew']\n"
    box.write({"cooking.py": KITCHEN + tail, "kitchen/__init__.py": "from cooking import *"})
    box.check(PAGE)


@pytest.mark.parametrize("fault", BROKEN)
def test_a_fault_in_a_class_costs_only_that_class(box, fault):
    box.write({"kitchen/__init__.py": f"{KITCHEN}\nclass Oven:\n    door = 1\n{indented(fault, 1)}"})
    box.check(dedent(PAGE) + ".. automethod:: kitchen.Oven.bake\n")


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def fit():\n    Kettle.descale = $\nfit()", "Kettle.descale"),
        ("def fit(cls):\n    $\n    return cls\n@fit\nclass Oven: ...", "Oven.bake"),
        ("def make():\n    if $: return Appliance\n    return Kettle\nOven = make()", "Oven.bake"),
        ("def fit():\n    global toast\n    toast = $", "toast"),
        ("def fit():\n    $\n    globals()['toast'] = 1\nfit()", "toast"),
        ("class Oven:\n    def __init__(self):\n        self.heat: int = $", "Oven.heat"),
        ('def fit():\n    """Fit\ndef toast():\n    """Toast it."""\ndef last():\n    """End."""', "toast"),
        ("toast = $", "toast"),
    ],
)
def test_what_lost_code_may_have_made_is_not_called_absent(box, code, name):
    box.write({"kitchen/__init__.py": f"{KITCHEN}\n{code}\n"})
    box.check(f".. {'autoattribute' if '.' in name else 'autodata'}:: kitchen.{name}\n")


def test_a_fault_in_a_function_of_conf_py_leaves_its_settings_known(box):
    box.conf("def helper():\n    $\nautodoc_mock_imports = ['pantry']")
    workspace, page, _ = box.open(PAGE)
    assert workspace.project_of(page.path).conf.autodoc_mock_imports.complete

"""A fix has the same effect on a docstring however that is written, and none on the code around it."""

import ast
import os
import warnings
from random import Random

import pytest

from doc_lsp.edits.change import EditError
from doc_lsp.edits.guard import guard_edits
from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.text import Edit, Offsets, Span, apply_edits
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE

FILE = "cafe/__init__.py"
NAPOLEON = "nitpicky = True\nextensions.append('sphinx.ext.napoleon')"
API = ".. automodule:: cafe\n   :members:\n\n.. automodule:: kitchen\n   :members:\n"
TABLE = "Tools.\n\n.. autosummary::\n\n   kitchen.brew\n{}   kitchen.Kettle\n\nThe end."
MISTAKES = [
    "See :func:`kitchen.brw`.",
    "Café ☕ \\d and :fucn:`kitchen.brew`.",
    "Pass *args on.",
    "Steps:\n\n- one\n- two\nThen pour.",
    "Stew.\n\nHeat the water\nuntil it boils\n    and pour.",
    "Stew.\n\n.. note: Hot.",
    "Stew.\n\nArgs:\n    *pots: See :class:`kitchen.Ketle`.",
    TABLE.format("   kitchen.brew\n"),
]


@pytest.fixture
def box(box):
    box.conf(NAPOLEON)
    box.write({PAGE: API})
    return box


def opened(box, source):
    box.write({FILE: source.encode()})
    workspace = Workspace(Settings())
    return workspace, workspace.page(box.root / FILE)


def fixes(box, source):
    """Return the file after each quick fix, by its title. One that is refused gives None."""
    workspace, page = opened(box, source)
    spans = [found.span for found in check_file(workspace, page.path)]
    actions = (a for span in spans for a in code_actions(workspace, page, span, {CodeActionKind.QUICK_FIX}))
    return {a.fix.title: None if a.refusal else apply_edits(source, a.fix.edits) for a in actions}


def function(text, quote='"""', prefix="", indent="    ", line_end="\n"):
    body = text if prefix else text.replace("\\", "\\\\")
    lines = [indent + line if line else "" for line in f"{prefix}{quote}{body}\n{quote}".split("\n")]
    return line_end.join(["def stew(*pots):", *lines, f"{indent}return pots  # *sic", ""])


def comment(text):
    return "".join(f"#: {line}".rstrip() + "\n" for line in text.split("\n")) + "SIZE = 1\n"


def parsed(source):
    """Return the code, and the docstrings as Python has them. An invalid escape is an error."""
    with warnings.catch_warnings(action="error"):
        tree = ast.parse(source)
    texts = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            texts.append(ast.get_docstring(node).rstrip())
            del node.body[0]
    return ast.dump(tree), texts


STYLES = {
    "raw": {"prefix": "r"},
    "single quotes": {"quote": "'''"},
    "tabs": {"indent": "\t"},
    "CRLF": {"line_end": "\r\n"},
}


@pytest.mark.parametrize("text", MISTAKES)
def test_every_way_of_writing_a_docstring_gets_the_same_fixes(box, text):
    plain = {title: parsed(after) for title, after in fixes(box, function(text)).items()}
    code, docstrings = parsed(function(text))
    assert plain and all(after[0] == code and after[1] != docstrings for after in plain.values())
    for name, style in STYLES.items():
        found = fixes(box, function(text, **style))
        assert {title: parsed(after) for title, after in found.items()} == plain, name
        assert all(after.count("\r\n") in (0, after.count("\n")) for after in found.values())
    if "Args:" not in text:
        assert fixes(box, comment(text)) == {title: comment(after[1][0]) for title, after in plain.items()}


def guarded(box, source, old, new):
    _, page = opened(box, source)
    start, position = source.index(old), Offsets(source).position
    edit = Edit(Span(position(start), position(start + len(old))), new)
    return apply_edits(source, guard_edits(page, [edit]))


@pytest.mark.parametrize(
    ("written", "old", "new", "value"),
    [
        ('"""Pass *args."""', "*args", "\\*args", "Pass \\*args."),
        ('r"""Pass *args."""', "*args", "\\*args", "Pass \\*args."),
        ('"""Pass *a\\_b."""', "*a\\_b", "\\*a\\_b", "Pass \\*a\\_b."),
        ('"""Say it"""', "it", '"it"', 'Say "it"'),
        ("'Say it'", "it", "it's", "Say it's"),
        ('"""A\\tB, \\N{DEGREE SIGN} it"""', "it", "C", "A       B, ° C"),
    ],
)
def test_new_text_is_escaped_for_its_string(box, written, old, new, value):
    assert parsed(guarded(box, f"def stew():\n    {written}\n", old, new))[1] == [value]


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ('def stew(pot: "Ketle"):\n    """Stew."""\n', "Ketle", "Kettle"),
        ('def stew(pot: Ketle):\n    """Stew."""\n', "Ketle", "Kettle"),
        ('TEXT = ":class:`Ketle`"\n', "Ketle", "Kettle"),
        ("# :class:`Ketle`\nSIZE = 1\n", "Ketle", "Kettle"),
        ('def stew():\n    "One line."\n', " line", "\n    line"),
        ('def stew():\n    r"""Ends here"""\n', "here", "here\\"),
        ('def stew():\n    r"""Ends here"""\ndef half(:\n', "here", "here\\"),
        ('def stew():\n    """Say "it"x"""\n', "x", ""),
        ('def stew():\n    """A \\d."""\n', "d.", "n."),
        ("#: One two.\nSIZE = 1\n", " two", "\ntwo"),
        ("#: One two.\nSIZE = 1\n", " two", "\n\n#: two"),
        ("SIZE = 1  #: One two.\nMORE = 2\n", " two", "\n#: two"),
    ],
)
def test_what_would_change_code_or_leave_the_docstring_is_refused(box, source, old, new):
    with pytest.raises(EditError):
        guarded(box, source, old, new)


def test_an_edit_is_judged_as_docutils_gets_it(box):
    source = function("Stew.\n\nArgs:\n    pots: Any.")
    assert "*pots: Any." in guarded(box, source, "pots: Any", "*pots: Any")
    with pytest.raises(EditError, match="Inline emphasis"):
        guarded(box, source, "Any", "*Any")
    box.conf("")
    with pytest.raises(EditError, match="Inline emphasis"):
        guarded(box, source, "pots: Any", "*pots: Any")


@pytest.mark.parametrize(
    ("row", "text", "is_allowed"),
    [
        (1, '    """Stew."""\n', True),
        (1, '    """Stew."""\n    pots = 1\n', False),
        (1, '    """Stew.""" + x\n', False),
        (2, '    """Stew."""\n', False),
        (3, '    """Again."""\n', False),
    ],
)
def test_only_a_function_without_a_docstring_can_be_given_one(box, row, text, is_allowed):
    _, page = opened(box, 'def stew(pots):\n    pass\ndef pour():\n    """Pour."""\n')
    edits = [Edit(Span.on_line(row, 0, 0), text)]
    if is_allowed:
        assert guard_edits(page, edits) == edits
    else:
        with pytest.raises(EditError):
            guard_edits(page, edits)


def test_a_safe_fix_spares_a_docstring_that_two_classes_show(box):
    source = '''
        class Pot:
            def fill(self):
                """
                .. autosummary::

                   cafe.Pot.fill
                """

        class Urn(Pot):
            def fill(self): ...
    '''
    box.write({FILE: source, PAGE: ".. automodule:: cafe\n   :members:\n   :undoc-members:\n"})
    before = box.read(FILE)
    assert "redundant-prefix" in box.cli("check", "--fix", "cafe").out
    assert box.read(FILE) == before
    box.write({PAGE: ".. automethod:: cafe.Pot.fill\n"})
    box.cli("check", "--fix", "cafe")
    assert box.read(FILE) == before.replace("cafe.Pot", "Pot")


def test_a_docstring_that_no_page_shows_can_be_spared(box):
    workspace, page = opened(box, function(MISTAKES[-1]).replace("stew", "_stew"))
    assert fixed_text(workspace, page, only_shown=True) == page.own.text != fixed_text(workspace, page)


ENDINGS = ["", "\n", "\n\n"]
ROWS = [
    "kitchen.brew",
    "kitchen.brew",
    "kitchen.Kettle",
    "cafe.f0",
    "f0",
    "kitchen.\\\nbrew",
    "kitchen.br\\x65w",
]
CODE = ["", "x = '''\n.. autosummary::\n\n   f0\n   f0\n'''", "y = 1  # é\f", "z = (\n1)"]


def generated_module(random):
    step, parts = random.choice(["    ", "  ", "\t"]), []
    for number in range(6):
        rows = "".join(f"\n   {random.choice(ROWS)}" for _ in range(random.randint(2, 5)))
        text = f"{random.choice(['', 'Thé.' + chr(10) * 2, chr(10)])}.. autosummary::\n{rows}"
        quote, prefix = random.choice(['"""', "'''"]), random.choice(["", "", "r", "u"])
        string = f"{prefix}{quote}{text}{random.choice(ENDINGS)}{quote}{random.choice(['', '  # Sic.'])}"
        parts += [f"def f{number}():", step + string.replace("\n", f"\n{step}"), f"{step}return {number}"]
        parts += [random.choice(CODE), comment(text).replace("SIZE", f"N{number}")]
    encoding, mark = random.choice([("utf-8", ""), ("utf-8-sig", ""), ("latin-1", "# coding: latin-1\n")])
    return (mark + "\n".join(parts)).replace("\n", random.choice(["\n", "\r\n"])).encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("DOC_LSP_TEST_SEEDS", "8"))))
def test_fixing_a_package_only_takes_repeats_out_of_its_docstrings(box, seed):
    box.write({FILE: (before := generated_module(Random(seed)))})
    assert "internal error" not in box.cli("check", "--fix", "cafe").err
    after = (box.root / FILE).read_bytes()
    assert after != before and parsed(after)[0] == parsed(before)[0]

    def kept(content):
        """Return the lines of the file, but for the rows of tables."""
        rows = (b"kitchen.", b"cafe.f0", b"f0")
        lines = content.splitlines(keepends=True)
        ends = (line.partition(b"f0")[2] for line in lines if b"f0'''" in line or b'f0"""' in line)
        return [line for line in lines if not line.lstrip(b"#: \t").startswith(rows)], list(ends)

    def entries(content):
        return [{word.removeprefix("cafe.") for word in text.split()} for text in parsed(content)[1]]

    assert kept(after) == kept(before)
    assert entries(after) == entries(before)
    box.cli("check", "--fix", "cafe")
    assert (box.root / FILE).read_bytes() == after

"""Docstrings in Python files get what pages get, at their true positions, and the code gets nothing."""

import ast
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.python.docstrings import find_docstrings
from tests.support.editor import open_editor
from tests.support.sandbox import KITCHEN

INIT = "cafe/__init__.py"
CODE = "from kitchen import Kettle, brew\n"
SHOWN = {"docs/index.rst": ".. automodule:: cafe\n   :members:\n"}


def test_findings_are_at_their_true_positions(box):
    box.write(SHOWN)
    box.check(
        '''
        # .. autoclass:: Nothing
        r"""Café :fucn:`brew`.
                  ^^^^ unknown-role

        .. autosummary::
           :toctre:
            ^^^^^^ unknown-option

           Kettle.boill
                  ^^^^^ unresolved-name
           brew
        """
        from kitchen import Kettle, brew

        TEXT = """
        .. autoclass:: Nothing
        """

        class Urn:
            """Holds *more.
                     ^ syntax

            .. currentmodule:: kitchen
            .. autofunction:: Urn
                              ^^^ unresolved-name
            """

            size = 1
            ":mth:`fill`"
              ^^^ unknown-role

            def fill(self):
                """
                .. autosummary::

                   fill
                   Urn.size
                   emty"""
                   ^^^^ unresolved-name
                ":nothing:`here`"
        ''',
        INIT,
    )


def test_a_reexported_object_may_be_documented_beside_other_names(box):
    box.write({INIT: CODE + "from .urns import Urn"})
    page = '''
        class Urn:
            """
            .. autosummary::

               brew
               kitchen.brwe
                       ^^^^ unresolved-name
            """
    '''
    box.check(page, "cafe/urns.py")


def test_names_that_python_rewrites_are_left_alone(box):
    page = '''
        """\\
        .. autosummary::

           %(names)s
           {name}
           Kett\\
           le

        .. autoclass:: {klass}
        """
    '''
    box.write({INIT: page.replace("           le\n", "")})
    assert box.cli("check", INIT, "--format", "json").json == []


def labels(box, text):
    _, page, cursor = box.open(text, INIT)
    return [item.label for item in complete(page, cursor).items]


def test_completion_in_a_file_that_does_not_parse(box):
    text = f'"""\n.. autosummary::\n\n   Kettle.bo$0"""\n{CODE}\ndef half(:\n'
    assert labels(box, text)[0] == "boil"


@pytest.mark.parametrize(
    "text", ["# :func:`$0`", 'x = """\n.. auto$0\n"""', '"""\n.. autosummary::\n"""\n   $0', '"""|a"""$0']
)
def test_nothing_is_offered_outside_docstrings(box, text):
    assert labels(box, text) == []


def test_hover(box):
    _, page, cursor = box.open(f'"""See :func:`br$0ew`."""\n{CODE}', INIT)
    assert "Make tea." in hover(page, cursor).text


def test_check_takes_the_python_files_that_it_is_given(box):
    source = '# coding: latin-1\r\n"""é :fucn:`brew`"""\r\n'
    box.write({INIT: source.encode("latin-1"), "docs/index.rst": ""})
    [row] = box.cli("check", INIT, "--format", "json").json
    assert (row["path"], row["line"], row["column"]) == (INIT, 2, 7)
    assert box.cli("check", ".").status == 0


def test_a_fix_never_reaches_the_code(box):
    table = '"""\n.. autosummary::\n\n   brew\n   brew\n   Kettle\n   Kettle"""\n'
    box.write({INIT: table + CODE})
    box.cli("check", INIT, "--fix")
    assert box.read(INIT) == table.replace("   brew\n", "", 1) + CODE


@pytest.mark.process
async def test_over_the_protocol(box):
    name = "kitchen/__init__.py"
    async with open_editor(box) as editor:
        editor.show(KITCHEN.replace("Make tea.", "See :mth:`Kettle.boil`.") + "$0", name)
        await editor.findings([("mth", "unknown-role")], name)
        found = await editor.client.text_document_completion_async(
            types.CompletionParams(**editor.at_cursor(name))
        )
        assert not found.items


@pytest.mark.parametrize("module", ["argparse", "asyncio/tasks", "dataclasses", "doctest", "typing"])
def test_every_docstring_that_python_sees_is_found(module):
    text = (Path(sysconfig.get_path("stdlib")) / f"{module}.py").read_text(encoding="utf-8")
    owners = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    documented = (
        node for node in ast.walk(ast.parse(text)) if isinstance(node, owners) and ast.get_docstring(node)
    )
    theirs = {node.body[0].lineno: getattr(node, "name", None) for node in documented}
    ours = {
        text.count("\n", 0, d.start) + 1: d.owners[-1].name if d.owners else None
        for d in find_docstrings(text)
    }
    assert ours == theirs


PIECES = [*"\n\r\t\f \"'\\#():=rx", '"""', "'''", "def f", "class C", "\n    ", ":func:`a`", ".. note::", "é"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_ranges_inside_it(text):
    offsets = [offset for docstring in find_docstrings(text) for offset in (docstring.start, docstring.end)]
    assert offsets == sorted(offsets)
    assert all(0 < offset < len(text) for offset in offsets)


@pytest.mark.sphinx
def test_a_backslash_joins_two_lines_of_a_table(box):
    box.write(SHOWN)
    box.check(
        '''
        """
        .. autosummary::

           brew -- Makes tea from \\
                   water and \\
        `leaves`.
           Kettle -- Boils \\
                     water.
           Ketle
           ^^^^^ unresolved-name
        """
        from kitchen import Kettle, brew
        ''',
        INIT,
    )
    box.write({"docs/index.rst": ".. automodule:: cafe\n"})
    [warning] = box.sphinx()
    assert "Ketle" in warning

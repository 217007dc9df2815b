"""Completion, hover and definition for the names of directives, options and roles."""

import pytest

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition
from doc_lsp.text import apply_edits

EXTENSION = '''
    class Badge:
        """Show a <b>badge</b>.

        More.
        """
        option_spec = {"colour": str, "size": int}

    def setup(app):
        app.add_directive("badge", Badge)
        app.add_role("odd${1}", None)
'''


@pytest.fixture(autouse=True)
def extended(box):
    box.write({"badges.py": EXTENSION})
    box.conf("""
        extensions += ["badges", "sphinx.ext.extlinks"]
        extlinks = {"issue": ("https://example.invalid/%s", "#%s")}
    """)


def offered(box, text):
    _, page, cursor = box.open(text)
    return page, complete(page, cursor).items


@pytest.mark.parametrize(
    ("text", "result", "snippet"),
    [
        (".. code-b$0", ".. code-block:: ", "code-block:: ${1:language}\n\n\t$0"),
        (".. toc$0", ".. toctree::", "toctree::\n\t$1\n\n\t$0"),
        (".. autosu$0", ".. autosummary::", "autosummary::\n\t$1\n\n\t$0"),
        (".. list-t$0", ".. list-table:: ", "list-table::\n\t$1\n\n\t$0"),
        ("1. .. not$0", "1. .. note::", "note::\n\n   \t$0"),
        (".. versiona$0", ".. versionadded:: ", "versionadded:: ${1:version}"),
        (".. autocl$0", ".. autoclass:: ", ""),
        (".. war$0n:: Hot.", ".. warning:: Hot.", ""),
        (".. c:fun$0", ".. c:function:: ", "c:function:: ${1:signature}\n\n\t$0"),
        (".. |a| rep$0", ".. |a| replace:: ", ""),
        (".. bad$0", ".. badge:: ", ""),
        (".. code-block:: c\n   :lineno$0\n\n   x", ".. code-block:: c\n   :linenos:\n\n   x", ""),
        (".. toctree::\n   :$0", ".. toctree::\n   :maxdepth: ", ""),
        (".. figure:: a\n   :ali$0", ".. figure:: a\n   :align: ", "align: ${1|left,center,right|}"),
        (".. figure:: a\n   :align: c$0", ".. figure:: a\n   :align: center", ""),
        (".. badge::\n   :colour: red\n   :$0", ".. badge::\n   :colour: red\n   :size:", ""),
        (".. code-block:: pyth$0", ".. code-block:: python", ""),
        ("See (:fu$0", "See (:func:`", "func:`$1`$0"),
        ("See :py:me$0", "See :py:meth:`", "py:meth:`$1`$0"),
        ("See :me$0hod:`a`", "See :meth:`a`", ""),
        (":iss$0", ":issue:`", "issue:`$1`$0"),
        (":odd$0", ":odd${1}:`", "odd\\${1\\}:`$1`$0"),
        (".. note::\n   :fun$0", ".. note::\n   :func:`", "func:`$1`$0"),
        (".. role:: red\n\n:re$0", ".. role:: red\n\n:red:`", "red:`$1`$0"),
        (".. default-domain:: c\n\n:mac$0", ".. default-domain:: c\n\n:macro:`", "macro:`$1`$0"),
    ],
)
def test_the_first_item(box, text, result, snippet):
    page, items = offered(box, text)
    assert (apply_edits(page.own.text, [items[0].edit]), items[0].snippet) == (result, snippet)


@pytest.mark.parametrize(
    "text",
    [
        "Like this:$0",
        "Like this ::$0",
        "``a :fu$0``",
        ":math:`a :fu$0`",
        "Code::\n\n   :fu$0",
        ".. code-block:: rst\n\n   .. no$0",
        ".. _lab$0",
        ".. todolis$0",
        ".. replac$0",
    ],
)
def test_where_nothing_is_offered(box, text):
    assert not offered(box, text)[1]


def test_languages_come_from_the_environment(box):
    table = "LEXERS = {\n    'TeaLexer': ('pygments.lexers.tea', 'Tea', ('tea', 'chai'), ('*.tea',), ()),\n}"
    files = {"__init__.py": "", "lexers/__init__.py": "", "lexers/_mapping.py": table}
    box.write({f"{box.site}/pygments/{name}": text for name, text in files.items()})
    assert [item.label for item in offered(box, ".. highlight:: cha$0")[1]] == ["chai"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".. ima$0ge:: a.png", "`.. image:: path`\n\nShow an image.\n\nOptions: `alt`, `width`"),
        (".. cla$0ss:: Urn", "Describe a Python class"),
        (".. default-domain:: c\n.. cla$0ss:: wide", "Give CSS classes"),
        (".. toctree::\n   :gl$0ob:", "Let entries be patterns"),
        (".. figure:: a\n   :ali$0gn: left", "One of `left`, `center`, `right`."),
        (":k$0bd:`Esc`", "Keys to press"),
        (":iss$0ue:`1`", "Link to https://example.invalid/%s\n\nFrom conf.py."),
        (".. bad$0ge::", "Show a \\<b>badge\\</b>.\n\nFrom badges.\n\nOptions: `colour`, `size`"),
    ],
)
def test_hover(box, text, expected):
    assert expected in hover(*box.open(text)[1:]).text


@pytest.mark.parametrize(
    ("text", "place"),
    [(".. bad$0ge::", ("badges.py", 0)), ("\n\n.. role:: red\n\n:re$0d:`a`", ("index.rst", 1))],
)
def test_definition(box, text, place):
    found = definition(*box.open(text)[1:])
    assert (found.path.name, found.span.start.line) == place

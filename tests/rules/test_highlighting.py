"""Languages that Pygments lacks, and code that it rejects."""

import shutil
import sys
from pathlib import Path

import pygments.plugin
import pytest

from doc_lsp.rules import highlighting_failure
from doc_lsp.rules.checker import check_page
from doc_lsp.syntax import lexing
from doc_lsp.text import apply_edits
from tests.rules.verdicts import assert_sphinx_agrees, findings

UNKNOWN, FAILURE = [("unknown-language", "warning")], [("highlighting-failure", "warning")]


@pytest.fixture(autouse=True)
def installed_pygments(box):
    box.write({f"{box.site}/pygments/{name}": "" for name in ("__init__.py", "lexers/__init__.py")})
    for name in ("_mapping.py", "data.py", "python.py"):
        shutil.copy(Path(pygments.__file__).parent / "lexers" / name, box.root / box.site / "pygments/lexers")


def code(language, text="a", mark=""):
    carets = f"{' ' * 16}{'^' * len(language)} {mark}\n" if mark else ""
    return f".. code-block:: {language}\n{carets}\n   {text}\n"


PAGES = [
    code("pyhton", mark="unknown-language"),
    code("None", mark="unknown-language"),
    *map(code, ["Python", "yml", "none", "default", "guess", "py3", "rest", "pycon3"]),
    code("json", "{...}", "highlighting-failure"),
    code("python", "$ ls", "highlighting-failure"),
    code("python", "a?", "highlighting-failure"),
    code("python", ">>> a\n   $ b?"),
    code("python", "'$' # why?"),
    code("default", "$ ls"),
    ".. code:: json\n   :force:\n\n   {...}\n",
    "::\n\n   $ ls\n",
    ".. highlight:: json\n\n::\n\n   {...}\n   ^^^^^ highlighting-failure\n",
    ".. highlight:: json\n   :force:\n\n::\n\n   {...}\n",
    ".. highlight:: json\n   :force:\n\n.. code::\n   ^^^^ highlighting-failure\n\n   {...}\n",
    ".. highlight:: json\n\n.. include:: plain.inc\n\n::\n\n   {...}\n",
    ".. highlight:: json\n\n.. parsed-literal::\n\n   *a*\n\n>>> a\n",
    ".. highlight:: jsno\n",
    ".. highlight:: jsno\n               ^^^^ unknown-language\n\n::\n\n   1\n",
    ".. only:: latex\n\n   .. code:: jsno\n\n      1\n",
    ".. literalinclude:: plain.inc\n   :language: json\n              ^^^^ highlighting-failure\n",
    ".. literalinclude:: plain.inc\n   :language: jsno\n              ^^^^ unknown-language\n",
    ".. role:: a(code)\n   :language: jsno\n",
    ".. role:: b(code)\n   :language: jsno\n              ^^^^ unknown-language\n\n:b:`1`\n",
]


@pytest.mark.sphinx
def test_sphinx_agrees(box):
    box.write({"docs/plain.inc": ".. highlight:: text\n"})
    assert_sphinx_agrees(box, PAGES, "html")


def test_fixes(box):
    assert box.fix(code("txt", mark="unknown-language")) == code("text")
    assert box.fix(code("python", "$ ls", "highlighting-failure")) == code("console", "$ ls")
    [found] = box.check(code("json", "{...}", "highlighting-failure"))
    assert apply_edits(box.read(), found.fixes[1].edits) == ".. code-block:: json\n   :force:\n\n   {...}\n"


def test_the_language_of_the_project(box):
    box.conf("highlight_language = 'python'")
    assert findings(box, "::\n\n   $ ls\n") == FAILURE


def test_suppressed(box):
    box.conf("suppress_warnings = ['misc.highlighting_failure']")
    assert findings(box, code("jsno") + "\n" + code("json", "{...}")) == []


def test_a_plugin_is_read_and_not_run(box):
    source = "raise SystemExit\nclass Tea:\n    aliases = ['tea', 'chai']\n"
    points = "[pygments.lexers]\nleaf = leaves:Tea\n"
    box.write({f"{box.site}/leaves.py": source, f"{box.site}/leaves-1.dist-info/entry_points.txt": points})
    assert findings(box, code("chai")) == []
    assert findings(box, code("mocha")) == UNKNOWN


@pytest.mark.parametrize(
    "conf",
    [
        "def setup(app):\n    app.add_lexer('chai', Tea)\n    app.add_lexer('json', Tea)",
        "from sphinx.highlighting import lexers\nlexers['chai'] = lexers['json'] = Tea()",
    ],
)
def test_a_lexer_of_the_project(box, conf):
    box.conf(conf)
    assert findings(box, code("chai") + "\n" + code("json", "{...}")) == []
    assert findings(box, code("mocha")) == UNKNOWN


def test_code_that_a_handler_fills_in(box):
    handler = "def fill(app, name, text):\n    text[0] = text[0].replace('$N', '1')\n"
    box.conf(handler + "def setup(app):\n    app.connect('source-read', fill)")
    assert findings(box, code("json", "$N")) == []
    assert findings(box, code("json", "$M")) == FAILURE


def test_lexing_loads_no_plugin(monkeypatch):
    monkeypatch.setattr(pygments.plugin, "iter_entry_points", pytest.fail)
    assert lexing.rejection("chai", "a") is None
    assert lexing.rejection("markdown", "```chai\na\n```\n") is None


@pytest.mark.parametrize("extension", ["not_installed", "IPython.sphinxext.ipython_console_highlighting"])
def test_only_slips_while_an_extension_is_absent(box, extension):
    box.conf(f"extensions += ['{extension}']")
    assert findings(box, code("ipython")) == []
    assert findings(box, code("pyhton")) == UNKNOWN


def test_another_version_of_the_lexer_makes_it_a_note(box):
    box.write({f"{box.site}/pygments/lexers/data.py": "# Newer.\n"})
    assert findings(box, code("json", "{...}")) == [("highlighting-failure", "information")]


def test_an_answer_at_once_has_what_was_lexed_before(box):
    page = box.open(code("json", "{...}"))[1]
    assert check_page(page, at_once=True) == []
    [step] = highlighting_failure.pending(page)
    step()
    assert len(check_page(page, at_once=True)) == 1
    assert highlighting_failure.pending(page) == []


@pytest.mark.parametrize("text", ["Tea.\n", code("python", "a != 'b'"), code("json", "." * 2_000)])
def test_pygments_is_not_needed(box, monkeypatch, text):
    monkeypatch.setitem(sys.modules, lexing.__name__, None)
    box.check(text)

"""The faults of conf.py. The environment is that of the tests, which has Sphinx."""

import sys

import pytest

from doc_lsp.rules.checker import check_file
from doc_lsp.rules.invalid_conf import report
from doc_lsp.settings import Settings
from doc_lsp.text import apply_edits
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE

CONF = "docs/conf.py"
SPHINX = f"[tool.doc-lsp]\npython = '{sys.prefix}'\n"
INTERSPHINX = "extensions = ['sphinx.ext.intersphinx']\nintersphinx_mapping = "
EXTLINKS = "extensions = ['sphinx.ext.extlinks']\nextlinks = "
# Each has the word that is marked, the severity, and what the first fix puts in its place.
FAULTS = [
    ("extensions = ['sphinx.ext.napolean']", "sphinx.ext.napolean", "error", "sphinx.ext.napoleon"),
    ("extensions = ['autodoc']", "autodoc", "error", "sphinx.ext.autodoc"),
    ("extensions = ['sphinx.ext.pngmath']", "sphinx.ext.pngmath", "error", "sphinx.ext.imgmath"),
    ("extensions = ['sphinxcontrib-jsmath']", "sphinxcontrib-jsmath", "error", "sphinxcontrib.jsmath"),
    ("extensions = []\nextensions += ['pantry']", "pantry", "error", None),
    (
        "extensions = ['sphinx.ext.todo' 'sphinx.ext.doctest']",
        "'sphinx.ext.todo' 'sphinx.ext.doctest'",
        "error",
        None,
    ),
    ("extensions = 'sphinx.ext.todo'", "sphinx.ext.todo", "error", "['sphinx.ext.todo']"),
    ("import sys\nsys.path.append('..')\nextensions = ['idna']", "idna", "warning", None),
    ("import nbsphinx\nextensions = ['nbsphinx.a', 'nbsphinx.b']", "nbsphinx", "error", None),
    ("import os, pantry.shelf", "pantry.shelf", "error", None),
    ("from pygmnets import lexers", "pygmnets", "error", "pygments"),
    ("html_theme = 'alabastre'", "alabastre", "error", "alabaster"),
    ("root_doc = 'start'", "start", "error", "index"),
    ("master_doc = 'index.rst'", "index.rst", "error", "index"),
    ("root_doc = 'index'\nexclude_patterns = ['in*']", "index", "error", None),
    ("html_static_path = ['art', '_static']", "_static", "warning", None),
    ("import os\nhtml_extra_path = [os.path.join(os.getcwd(), 'extra')]", "extra", "warning", None),
    ("title = 'é'; html_logo = 'art/lgo.svg'", "art/lgo.svg", "warning", "art/logo.svg"),
    ("language = None", "None", "warning", '"en"'),
    ("needs_sphinx = '99.0'", "99.0", "error", None),
    ("html_sidebars = {'**': 'searchbox.html'}", "searchbox.html", "error", "['searchbox.html']"),
    (INTERSPHINX + "{'../pantry/': None}", "../pantry/", "error", "\"pantry\": ('../pantry/', None)"),
    (INTERSPHINX + "{'a': ('../a', 'a.inv'), 'b': ('../a', 'b.inv')}", "b", "error", None),
    (EXTLINKS + "{'bug': ('bugs/%s', 'bug ')}", "bug ", "error", "bug %s"),
    ("def setup(app):\n    app.add_stylesheet('a.css')", "add_stylesheet", "error", "add_css_file"),
    ("def setup(app):\n    app.conect('build-finished', print)", "conect", "error", "connect"),
    ("project = 'a'\nextensions = [\n", "[", "error", None),
]


@pytest.fixture(autouse=True)
def project(box):
    box.write({"pyproject.toml": SPHINX, PAGE: "Tea\n===\n", "docs/art/logo.svg": "<svg/>"})


def findings(box, text, files=None):
    box.write({CONF: text.encode(), **(files or {})})
    return report(Workspace(Settings()).project(box.root / "docs"))


def with_page(text):
    return {PAGE: "Tea\n===\n\n:bug:`1`\n"} if "extlinks" in text else {}


@pytest.mark.parametrize(("text", "word", "severity", "fixed"), FAULTS)
def test_a_fault_is_marked_on_its_word(box, text, word, severity, fixed):
    (found,) = findings(box, text, with_page(text))
    (line, start), (_, end) = found.span
    assert (text.split("\n")[line][start:end], found.severity) == (word, severity)
    assert [fix.edits[0].text for fix in found.all_fixes[:1]] == ([fixed] if fixed else [])
    if fixed:
        assert not findings(box, apply_edits(text, found.all_fixes[0].edits))


@pytest.mark.sphinx
@pytest.mark.slow
@pytest.mark.parametrize(("text", "severity"), [(text, severity) for text, _, severity, _ in FAULTS])
def test_sphinx_stops_at_an_error_and_warns_of_a_warning(box, text, severity):
    box.write({CONF: text, **with_page(text)})
    if severity == "warning":
        assert box.sphinx(builder="html")
    else:
        with pytest.raises(AssertionError):
            box.sphinx(builder="html")


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("extensions = []\nif tags.has('a'):\n    extensions.append('pantry')", {}),
        ("extensions = ['pantry']\nif tags.has('a'):\n    extensions.remove('pantry')", {}),
        ("extensions = ['pantry']\nextensions.remove('pantry')", {}),
        ("try:\n    import pantry\n    extensions = ['pantry']\nexcept ImportError:\n    pass", {}),
        ("import sys\nsys.path.append(where())\nimport pantry\nextensions = ['pantry']", {}),
        ("import sys\nsys.path.append('vendor')\nextensions = ['pantry']", {}),
        ("import sys\nsys.modules['pantry'] = stand_in()\nimport pantry", {}),
        ("import os\nos.system('pip install pantry')\nimport pantry", {}),
        ("extensions = ['pantry']", {"docs/pantry.py": "def setup(app): ..."}),
        ("extensions = ['pantry']", {"docs/Makefile": "export PYTHONPATH = ../tools"}),
        ("extensions = ['pantry']", {"pyproject.toml": SPHINX + "no-targets = ['pantry']"}),
        ("import kitchen", {}),
        ("import made_version", {".gitignore": "made_version.py"}),
        ("html_theme = 'own'\nhtml_theme_path = ['themes']", {"docs/themes/own/theme.toml": ""}),
        ("html_theme = 'own'\nhtml_theme_path = [where()]", {}),
        ("html_theme = 'own'\ndef setup(app):\n    app.add_html_theme('own', 'art')", {}),
        ("html_theme = 'own' if tags.has('a') else 'nature'", {}),
        ("html_static_path = ['_static']", {".gitignore": "_static/"}),
        ("html_static_path = ['_static']", {"docs/Makefile": "html:\n\tmkdir -p _static"}),
        ("import os\nos.makedirs('_static')\nhtml_static_path = ['_static']", {}),
        ("import subprocess\nsubprocess.call('doxygen')\nhtml_extra_path = ['html']", {}),
        ("import os\nhtml_static_path = ['_static'] if os.path.isdir('_static') else []", {}),
        ("import shutil\nshutil.copy('../a.svg', 'logo.svg')\nhtml_logo = 'logo.svg'", {}),
        ("html_logo = 'https://example.org/logo.svg'\nhtml_favicon = None", {}),
        ("root_doc = 'start'", {"docs/start.md": ""}),
        ("root_doc = 'start'\nopen('start.rst', 'w').write('Tea')", {}),
        ("intersphinx_mapping = {'../pantry/': None}", {}),
        ("def setup(app):\n    if hasattr(app, 'add_stylesheet'):\n        app.add_stylesheet('a.css')", {}),
        ("language = None  # doc-lsp: ignore", {}),
        ("# doc-lsp: ignore[syntax, invalid-conf]\nextensions = [\n    'pantry',\n]", {}),
        ("language = None", {"pyproject.toml": SPHINX + "ignore = ['invalid-conf']"}),
    ],
)
def test_what_is_not_certain_or_is_silenced_is_not_reported(box, text, files):
    assert findings(box, text, files) == []


def test_without_sphinx_only_a_slip_in_a_bundled_name_is_reported(box):
    text = "import pantry\nextensions = ['pantry', 'sphinx.ext.tood', 'sphinx.ext.future']\nhtml_theme = 'a'"
    (found,) = findings(box, text, {"pyproject.toml": ""})
    assert found.suggestions == ("sphinx.ext.todo",)


def test_an_obsolete_form_is_judged_by_the_version_in_the_environment(box):
    old = {
        "__init__.py": "__version__ = '4.5.0'",
        "application.py": "class A:\n    def add_stylesheet(): ...",
    }
    files = {"pyproject.toml": "", **{f"{box.site}/sphinx/{name}": text for name, text in old.items()}}
    assert findings(box, "language = None\ndef setup(app):\n    app.add_stylesheet('a.css')", files) == []


def test_an_extlink_that_no_page_uses_is_only_advice(box):
    (found,) = findings(box, EXTLINKS + "{'bug': ('bugs/', None)}")
    assert (found.severity, found.suggestions) == ("information", ("bugs/%s",))


def test_the_unsaved_text_is_checked(box):
    workspace = Workspace(Settings())
    workspace.edit(box.root / CONF, "extensions = ['sphinx.ext.tood']")
    assert [found.code for found in check_file(workspace, box.root / CONF)] == ["invalid-conf"]

"""Unknown directives, roles and options, in projects whose extensions can and cannot be read."""

import re

import pytest

from doc_lsp.spelling import is_slip

MISSING = 'extensions += ["not_installed"]'
BADGES = '''
from docutils import nodes
from docutils.parsers.rst import Directive, directives, roles
from sphinx.domains import Domain
from sphinx.ext.autodoc import FunctionDocumenter

from .names import BADGE

class Badge(Directive):
    """Show a badge."""
    has_content = True
    option_spec = {"colour": directives.unchanged}
    def run(self):
        return []

class Medal(Badge):
    pass

def role(name, raw, text, *rest, **more):
    return [nodes.Text(text)], []

class Recipes(Domain):
    name = "recipe"
    directives = {"dish": Badge}
    roles = {"dish": role}

class Task(FunctionDocumenter):
    objtype = "task"
    directivetype = "function"

roles.register_local_role("imported", role)

def later(app):
    app.add_role("late", role)

def setup(application):
    from helper import register

    def add(name):
        application.add_directive(name, Medal)

    add("medal")
    application.add_directive(BADGE, Badge)
    for colour in ("red", "green"):
        application.add_role(f"badge-{colour}", role)
    for name, function in {"shield": role}.items():
        application.add_role(name, function)
    application.add_generic_role("small", nodes.inline)
    application.add_role_to_domain("py", "fixture", role)
    application.add_object_type("setting", "set")
    application.add_domain(Recipes)
    application.add_autodocumenter(Task)
    application.setup_extension("sphinx.ext.todo")
    application.connect("builder-inited", later)
    register(application)
'''


@pytest.fixture
def badges(box):
    helper = """
        from badges import role
        def register(target):
            target.add_role("helped", role)
    """
    box.write({"badges/__init__.py": BADGES, "badges/names.py": 'BADGE = "badge"', "helper.py": helper})
    box.conf("""
        extensions += ["badges", "sphinx.ext.extlinks", "sphinx.ext.intersphinx"]
        extlinks = {"issue": ("https://example.invalid/%s", "#%s")}
        rst_prolog = ".. role:: early"
        def setup(app):
            app.add_crossref_type("hook", "hook")
    """)
    return box


@pytest.mark.sphinx
def test_the_findings_are_those_of_sphinx(badges):
    badges.write({"docs/a.dot": ""})
    badges.write({"docs/a.rst": ":orphan:\n\n.. role:: leaked\n", "docs/a.png": b""})
    found = badges.check("""
        .. role:: own(strong)

        :badge-red:`a` :shield:`a` :small:`a` :fixture:`a` :py:fixture:`a` :set:`a` :recipe:dish:`a`
        :imported:`a` :late:`a` :helped:`a` :issue:`1` :early:`a` :own:`a` :leaked:`a` :hook:`a`
        :FUNC:`a` :c:func:`a` :std:term:`!a` `a`:sup: ``:nothing:`a```

        :badge-blue:`a`
         ^^^^^^^^^^ unknown-role

        :method:`a`
         ^^^^^^ unknown-role

        :py:clas:`a`
         ^^^^^^^ unknown-role

        :macro:`a`
         ^^^^^ unknown-role

        .. badge::
           :colour: red

        .. medal::
           :size: 3
            ^^^^ unknown-option

        .. setting:: a
        .. hook:: b
        .. recipe:dish::
        .. autotask:: kitchen.brew
        .. todo:: Later.
        .. trophy::
           ^^^^^^ unknown-directive

           .. unread::

        .. graphviz:: a.dot
           ^^^^^^^^ unknown-directive

        .. code-block:: rst
           :linenumbers:
            ^^^^^^^^^^^ unknown-option

           .. shown:: :only:`a`

        .. image:: a.png
           :align: middel
                   ^^^^^^ unknown-option

        .. default-domain:: c

        :macro:`a` :meth:`a`
                    ^^^^ unknown-role
    """)
    warnings = [line for line in badges.sphinx() if re.search("Unknown|Error in", line)]
    assert len(found) == len(warnings)
    assert [diagnostic.suggestions[:1] for diagnostic in found[1:3]] == [("meth",), ("py:class",)]
    assert "It needs 'sphinx.ext.graphviz'" in found[6].message


def test_a_misspelt_directive_is_mended(box):
    page = """
        .. code-blok:: python
           ^^^^^^^^^ unknown-directive
    """
    assert box.fix(page) == ".. code-block:: python\n"


@pytest.mark.parametrize(
    "conf",
    [
        MISSING,
        "extensions += discover()",
        "from elsewhere import *",
        "from elsewhere import setup",
        "html_theme = 'not_installed'",
        "def setup(app):\n    plugin().setup(app)",
    ],
)
def test_beside_code_that_cannot_be_read_only_slips_are_reported(box, conf):
    box.conf(conf)
    box.check("""
        :doi:`a` :xref:`a` :cite:p:`a` :cs:func:`a` :fucn:`a`
                                                     ^^^^ unknown-role

        .. mdinclude:: a.md
        .. tabs::
        .. todo:: Later.
        .. toctre::
           ^^^^^^ unknown-directive

        .. autoclass:: kitchen.Kettle
           :inherit-members:
            ^^^^^^^^^^^^^^^ unknown-option

        .. code-block:: python
           :force:
           :tabbed:
           :linenoss:
            ^^^^^^^^ unknown-option

           pass
    """)


def test_a_computed_name_silences_only_what_it_could_be(box):
    box.conf("""
        def setup(app):
            for colour in app.config.colours:
                app.add_role("badge-" + colour, None)
    """)
    box.check("""
        :badge-red:`a` :medal:`a`
                        ^^^^^ unknown-role

        .. badge-red::
           ^^^^^^^^^ unknown-directive
    """)


@pytest.mark.parametrize(
    "code",
    [
        "def setup(app):\n    app.add_directive('toctree', Mine, override=True)",
        "from sphinx.directives.other import TocTree\nTocTree.option_spec['sorted'] = bool",
    ],
)
def test_an_extension_may_add_options(box, code):
    box.conf(code)
    box.check(".. toctree::\n   :sorted:\n")


def test_a_theme_is_read_through_its_entry_point(box):
    box.write(
        {
            f"{box.site}/looks-1.dist-info/entry_points.txt": "[sphinx.html_themes]\nplain = looks\n",
            f"{box.site}/looks.py": "def setup(app):\n    app.add_directive('margin', None)",
        }
    )
    box.conf("html_theme = 'plain'")
    box.check("""
        .. margin::
        .. gutter::
           ^^^^^^ unknown-directive
    """)


def test_a_page_without_conf_py_may_use_any_extension(box):
    box.check(".. todo:: Later.\n.. plot::\n\n:issue:`1` :external:py:class:`a`", "notes/a.rst")


def test_a_fragment_may_get_its_roles_and_domain_from_its_includer(box):
    box.check(":red:`a` :macro:`a`", "docs/part.inc")


def test_the_role_inside_an_external_one_is_checked(box):
    box.conf("extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = unknown()")
    box.check("""
        :external+py:py:class:`a` :external:fnuc:`a`
                                            ^^^^ unknown-role
    """)


def test_names_in_the_language_of_the_project(box):
    box.conf("language = 'de'")
    box.check(".. warnung:: Heiß.\n\n:tiefgestellt:`2`")


def test_java_roles_are_no_mistakes(box):
    box.write({"pyproject.toml": "[tool.doc-lsp]\njavadoc-roles = ['jdk']"})
    box.check(":javadoc:`a.B` :javaref:`a.B` :java:ref:`B` :jdk:`a.B`\n\n.. java:import:: a B\n")


@pytest.mark.parametrize(
    "pair", ["fucn func", "mth meth", "reff ref", "warnings warning", "code_block code-block"]
)
def test_slips(pair):
    assert is_slip(*pair.split())


@pytest.mark.parametrize("pair", ["doi doc", "xref ref", "date data", "pr pep", "figure2 figure", "docs doc"])
def test_names_in_their_own_right(pair):
    assert not is_slip(*pair.split())


def test_everyday_directives_that_misfire(box):
    box.check("""
        .. code-block: python
        ^^^^^^^^^^^^^^ malformed-directive

           boil()

        ..note:: Hot.
        ^^^^^^^^ malformed-directive

        Text.
        .. versionadded:: 2
        ^^^^^^^^^^^^^^^^^ malformed-directive

        .. note: this comment is for whoever edits the page
        .. todo:
        .. currentmodule:: kitchen
           ^^^^^^^^^^^^^ malformed-directive

           Text.
    """)

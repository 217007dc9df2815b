"""Handlers and directives of a project's own hide only the mistakes that they may mend."""

import re
import textwrap
import time

import pytest

from tests.support.published import inventory
from tests.support.sandbox import dedent, marked

API = """
.. _top:

Kitchen
=======

.. automodule:: kitchen
   :members:

"""
NITPICKY = """
nitpicky = True
extensions.append("sphinx.ext.intersphinx")
intersphinx_mapping = {"shop": ("https://example.invalid", "shop.inv")}
"""


def connected(event, code):
    return f"{dedent(code)}\ndef setup(app):\n    app.connect({event!r}, handle)\n"


def resolving(code):
    return connected("missing-reference", code)


def rewriting(code):
    return connected("source-read", code)


CASES = {
    "a table of names": (
        resolving("""
        from docutils import nodes
        LINKS = {"Till": "https://example.invalid"}
        def handle(app, env, node, contnode):
            if (url := LINKS.get(node["reftarget"])) is not None:
                return nodes.reference("", "", contnode, refuri=url)
        """),
        """
        :class:`Till` :class:`Safe` :ref:`gone` |unset|
                              ^^^^ unresolved-reference
                                          ^^^^ unresolved-reference
                                                 ^^^^^ unresolved-reference
        """,
    ),
    "one role, whatever the name": (
        resolving("""
        def handle(app, env, node, contnode):
            if (node.get("refdomain"), node["reftype"]) != ("py", "func"):
                return None
            return contnode
        """),
        """
        :func:`kitchen.brwe` :class:`kitchen.Ketle`
                                             ^^^^^ unresolved-reference
        """,
    ),
    "every link, but no entry or path": (
        resolving("def handle(app, env, node, contnode):\n    return contnode"),
        """
        :ref:`gone` :class:`kitchen.Ketle`

        .. toctree::

           gone
           ^^^^ unresolved-reference

        .. image:: gone.png
                   ^^^^^^^^ unresolved-reference
        """,
    ),
    "a name that is looked up again": (
        resolving("""
        from sphinx.ext.intersphinx import missing_reference
        def full_name(name):
            return "shop." + name[2:] if name.startswith("s.") else None
        def handle(app, env, node, contnode):
            if name := full_name(node["reftarget"]):
                node["reftarget"] = name
                return missing_reference(app, env, node, contnode)
        """),
        """
        :class:`s.Till` :class:`s.Safe`
                                ^ unresolved-reference
        """,
    ),
    "another type in the project": (
        resolving("""
        ALIASES = {"Pot": "kitchen.Kettle", "Pan": "kitchen.Wok"}
        def handle(app, env, node, contnode):
            try:
                name = ALIASES[node["reftarget"]]
            except KeyError:
                return None
            return env.get_domain("py").resolve_xref(env, "index", app.builder, "obj", name, node, contnode)
        """),
        """
        :class:`Pot` :class:`Pan`
                             ^^^ unresolved-reference
        """,
    ),
    "patterns from a setting": (
        """
        import re
        foreign = [r"numpy\\..*"]
        def handle(app, domain, node):
            return any(re.fullmatch(pattern, node["reftarget"]) for pattern in app.config.foreign) or None
        def setup(app):
            app.add_config_value("foreign", [], "env")
            app.connect("warn-missing-reference", handle)
        """,
        """
        :class:`numpy.ndarray` :class:`scipy.Matrix`
                                       ^^^^^ unresolved-reference
        """,
    ),
    "a condition that we cannot follow": (
        resolving("""
        import importlib.util
        def handle(app, env, node, contnode):
            if "." not in node["reftarget"] and importlib.util.find_spec(node["reftarget"]):
                return contnode
        """),
        """
        :mod:`sqlite3` :ref:`tpo` :func:`kitchen.toast`
                             ^^^ unresolved-reference
                                                 ^^^^^ unresolved-reference
        """,
    ),
    "aliases put in while reading": (
        connected(
            "doctree-read",
            """
            from sphinx.addnodes import pending_xref
            ALIASES = {"kitchen._impl.Kettle": "kitchen.Kettle"}
            def handle(app, doctree):
                for node in doctree.findall(pending_xref):
                    if node.get("reftarget") in ALIASES:
                        node["reftarget"] = ALIASES[node["reftarget"]]
            """,
        ),
        """
        :class:`kitchen._impl.Kettle` :class:`kitchen.Oven`
                                                      ^^^^ unresolved-reference
        """,
    ),
    "words that are replaced": (
        """
        words = {"@PAGE@": "index", ":shop:`tea`": "tea", "@LABEL@": ".. _made:"}
        def handle(app, docname, source):
            text = source[0]
            for old, new in app.config.words.items():
                text = text.replace(old, new)
            source[0] = text
        def setup(app):
            app.add_config_value("words", {}, "env")
            app.connect("source-read", handle)
        """,
        """
        @LABEL@

        :doc:`@PAGE@` :shop:`tea` :ref:`it <made>` :ref:`gone` :shop:`coffee`
                                                         ^^^^ unresolved-reference
                                                                ^^^^ unknown-role
        """,
    ),
    "a pattern, line by line": (
        rewriting("""
        import re
        PRICES = re.compile(r"^\\.\\. prices::(.*)")
        OPTION = re.compile(r":(\\w+):.*")
        def handle(app, docname, source):
            lines = []
            for line in source[0].split("\\n"):
                match = PRICES.match(line)
                lines.append(OPTION.sub("", match[1]).strip() if match else line)
            source[0] = "\\n".join(lines)
        """),
        """
        .. prices:: tea

        :ref:`gone`
              ^^^^ unresolved-reference
        """,
    ),
    "another page": (
        rewriting("""
        def handle(app, docname, source):
            if docname == "news":
                source[0] = source[0].replace(":ref:`gone`", "")
        """),
        """
        :ref:`gone`
              ^^^^ unresolved-reference
        """,
    ),
    "Jinja": (
        rewriting("""
        import jinja2
        def handle(app, docname, source):
            source[0] = jinja2.Template(source[0]).render(drinks=["tea"])
        """),
        """
        {% for drink in drinks %}
        .. _drink-{{ drink }}:

        About {{ drink }}
        {% endfor %}
        {% if false %}:ref:`never`{% endif %}

        :ref:`it <drink-tea>` :ref:`gone`
                                    ^^^^ unresolved-reference
        """,
    ),
    "a written page": (
        """
        from pathlib import Path
        def handle(app):
            text = "".join(f".. _dish-{name}:\\n\\n{name}\\n====\\n\\n" for name in ["soup"])
            (Path(app.srcdir) / "menu.rst").write_text(text)
            (Path(app.outdir) / "sweets.rst").write_text(text)
        def setup(app):
            app.connect("builder-inited", handle)
        """,
        """
        :ref:`dish-soup` :ref:`dish-zabaione`
                               ^^^^^^^^^^^^^ unresolved-reference

        .. toctree::

           menu
           sweets
           ^^^^^^ unresolved-reference
        """,
    ),
}
DISH = """
from docutils import nodes
from sphinx.util.docutils import SphinxDirective
class Dish(SphinxDirective):
    required_arguments = 1
    has_content = True
    def run(self):
        target = nodes.target("", "", names=["dish-" + self.arguments[0]])
        self.state.document.note_explicit_target(target)
        return [target, *self.parse_content_to_nodes()]
class Shown(SphinxDirective):
    has_content = True
    def run(self):
        return [nodes.literal_block("", "\\n".join(self.content))]
def setup(app):
    app.add_directive("dish", Dish)
    app.add_directive("shown", Shown)
"""
CASES["a directive that is used"] = (
    DISH,
    """
    .. dish:: soup

       :ref:`it <dish-soup>` :ref:`soup`
                                   ^^^^ unresolved-reference

    .. shown::

       :ref:`gone`
    """,
)
CASES["a directive that is not used"] = (
    DISH,
    """
    Soup: :ref:`it <dish-soup>`
                    ^^^^^^^^^ unresolved-reference
    """,
)


@pytest.fixture(params=CASES)
def page(request, box):
    code, text = CASES[request.param]
    box.conf(NITPICKY + dedent(code))
    box.write({"docs/shop.inv": inventory("shop.Till py:class 1 $ -")})
    return API + dedent(text)


def test_only_what_the_code_may_mend_is_passed_over(box, page):
    box.check(page)


@pytest.mark.sphinx
def test_sphinx_warns_of_the_same(box, page):
    text = marked(page)
    box.write({"docs/index.rst": text.text})
    lines, warnings = text.text.split("\n"), box.sphinx()
    words = [lines[line][start:end] for line, start, end, _ in text.findings]
    assert len(warnings) == len(words), warnings
    assert all(re.search(re.escape(word), "\n".join(warnings)) for word in words), warnings


def test_a_handler_without_end_is_given_up(box):
    branches = "    if app.flag(node):\n        app.count()\n" * 30
    box.conf(
        resolving(f"def handle(app, env, node, contnode):\n{branches}    return handle(app, env, node, 0)")
    )
    box.check(":ref:`gone`")


def test_a_slip_outweighs_an_absent_extension_and_an_absent_inventory(box):
    box.conf("nitpicky = True\nextensions.append('absent')")
    box.write({"doc-lsp.toml": "inventories = ['https://example.invalid/objects.inv']"})
    box.check(
        API
        + dedent("""
        .. _step-1:
        .. _brewing-tea:
        .. _kettles:

        Steps
        -----

        :ref:`step-2` :ref:`kettle` :ref:`unlike` :class:`shop.Till`
        :ref:`brewnig-tea` :func:`kitchen.toast`
              ^^^^^^^^^^^ unresolved-reference
                                          ^^^^^ unresolved-reference
        """)
    )


def test_a_name_that_stands_nowhere_else_gets_a_note(box):
    [note] = box.check("""
        :class:`.Ketle` :class:`.Kettle` :obj:`leaves`
                 ^^^^^ unresolved-reference
    """)
    assert note.severity == "information"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("docs/Makefile", "api:\n\tsphinx-apidoc -f \\\n\t-o $(SOURCE)/api ../kitchen\n"),
        ("docs/conf.py", "from sphinx.ext import apidoc\napidoc.main(['-o', 'api', '../kitchen'])"),
        ("docs/conf.py", "import shutil, os\nshutil.copytree('../made', os.path.join(os.getcwd(), 'api'))"),
    ],
)
def test_a_generator_writes_only_its_folder(box, file, text):
    box.write({file: text})
    box.check("""
        .. toctree::

           api/kitchen
           kitchen
           ^^^^^^^ unresolved-reference
    """)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_handler_gets_line_feeds_however_the_page_is_saved(box, line_end):
    box.conf(
        rewriting("""
        import re
        def handle(app, docname, source):
            source[0] = re.sub(r"(?m)^\\.\\. prices::$", "Ask us.", source[0])
        """)
    )
    text = "Shop\n====\n\n.. prices::\n\n:ref:`gone`\n"
    (box.root / "docs/index.rst").write_text(text, newline=line_end)
    out = box.cli("check").out
    assert "No page has the label 'gone'" in out
    assert "prices" not in out


@pytest.mark.parametrize(
    "body",
    [
        "a = b = 1\n" + "a, b = [a, a], [b, b]\n" * 60 + "return a == b",
        "a = [1, 2]\n" + "a = a + a\n" * 15 + "for b in a:\n for c in a:\n  pass",
        "a = 'ab'\n" + "a = a.replace('a', a)\n" * 40,
        "a = []\na.append(a)\nreturn node['reftarget'] in a",
    ],
)
@pytest.mark.parametrize("event", ["missing-reference", "source-read"])
def test_a_handler_that_makes_huge_values_ends_quickly(box, event, body):
    box.conf(connected(event, "def handle(app, env, node, *rest):\n" + textwrap.indent(body, "    ")))
    box.write({"docs/index.rst": ":ref:`gone`"})
    began = time.process_time()
    assert box.cli("check").status < 2
    assert time.process_time() - began < 5

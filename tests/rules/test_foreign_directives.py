"""Directives from extensions do as they like with their content, their options and their output."""

import pytest

pytestmark = pytest.mark.sphinx

CARDS = """
import re
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

class Card(SphinxDirective):
    has_content = True
    def run(self):
        card, rows = nodes.container(), list(enumerate(self.content))
        cuts = [n for n, line in rows if re.fullmatch(r"\\^{3,}", line)][:1]
        cuts += [n for n, line in rows if re.fullmatch(r"\\+{3,}", line)][-1:]
        for start, end in zip([-1, *cuts], [*cuts, None]):
            self.state.nested_parse(self.content[start + 1 : end], self.content_offset + start + 1, card)
        return [card]

def setup(app):
    app.add_directive("card", Card)
"""
DIALECTS = """
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

class Dialect(SphinxDirective):
    option_spec = {"name": str}
    def run(self):
        return [nodes.rubric("", self.options["name"])]

def setup(app):
    app.add_directive("dialect", Dialect)
"""
DOCUMENTERS = """
from sphinx.ext.autodoc import FunctionDocumenter

class Blocking(FunctionDocumenter):
    option_spec = {**FunctionDocumenter.option_spec, "with": str}

def setup(app):
    app.connect("builder-inited", lambda app: app.add_autodocumenter(Blocking, override=True))
"""
MENUS = '''
"""Use it in place of::

    .. _example:

    .. glossary::
"""
from sphinx.util.docutils import SphinxDirective

class Menu(SphinxDirective):
    def run(self):
        dish = "soup"
        lines = [f".. _dish-{dish}:", "", f".. rubric:: {dish}", "", f".. py:data:: {dish}"]
        return self.parse_text_to_nodes("\\n".join(lines))

def setup(app):
    app.add_directive("menu", Menu)
'''


def extend(box, source, settings=""):
    box.write({"extra.py": source})
    box.conf(f"extensions += ['extra']\n{settings}")


def test_a_card_is_cut_into_header_body_and_footer(box):
    extend(box, CARDS)
    box.check("""
        .. card::

           Kettles
           ^^^^
           .. toctree::
              :maxdepth: 1

           Boil *water.
                ^ syntax
           +++
           See :ref:`nowhere`.
                     ^^^^^^^ unresolved-reference

        .. note::

           Toasters
           ^^^^^^^^
           ^^^^^^^^ syntax
    """)
    assert [line.split(":")[1] for line in box.sphinx()] == ["8", "15", "10"]


def test_a_name_option_need_not_be_a_label_and_any_output_may_lend_a_title(box):
    extend(box, DIALECTS)
    box.check("""
        See :ref:`scots`.

        .. _scots:

        .. dialect::
           :name: scots

        .. _welsh:

        .. note::
           :name: welsh
                  ^^^^^ duplicate-target

           Text.
    """)
    [warning] = box.sphinx()
    assert "welsh" in warning


def test_a_documenter_that_extends_one_of_autodocs_takes_its_name(box):
    extend(box, DOCUMENTERS, "autodoc_use_legacy_class_based = True")
    box.check("""
        .. autofunction:: kitchen.brew
           :with: tea

        .. autoclass:: kitchen.Kettle
           :with: tea
            ^^^^ unknown-option

        .. autobrew:: kitchen.brew
           ^^^^^^^^ unknown-directive
    """)
    assert [line.split(":")[1] for line in box.sphinx()] == ["4", "7"]


def test_a_theme_that_an_extension_brings_along_hides_no_unknown_name(box):
    source = """
        import os
        def setup(app):
            app.add_html_theme("plain", os.path.join(os.path.dirname(__file__), "themes", "plain"))
    """
    box.write({"house/__init__.py": source, "house/themes/plain/theme.conf": "[theme]\ninherit = basic\n"})
    box.conf("extensions += ['house']\nhtml_theme = 'plain'")
    box.check("""
        .. trophy::
           ^^^^^^ unknown-directive
    """)
    [warning] = box.sphinx(builder="html")
    assert "trophy" in warning


def test_a_directive_may_write_markup_that_makes_targets(box):
    extend(box, MENUS, "nitpicky = True")
    box.check("""
        .. menu::

        :ref:`dish-soup` :data:`soup` :ref:`example` :term:`soup`
                                            ^^^^^^^ unresolved-reference
                                                            ^^^^ unresolved-reference
    """)
    assert [warning.split("'")[1] for warning in box.sphinx()] == ["example", "soup"]


def test_labels_in_an_included_file_that_another_parser_reads(box):
    box.conf("extensions += ['myst_parser']")
    box.write({"README.md": "(welcome)=\n# Welcome\n"})
    box.check("""
        .. include:: ../README.md
           :parser: myst_parser.sphinx_

        :ref:`welcome` :ref:`farewell`
                             ^^^^^^^^ unresolved-reference
    """)
    [warning] = box.sphinx()
    assert "farewell" in warning

"""Link names, notes and substitutions belong to the whole document that shows a docstring."""

import pytest

INIT = "cafe/__init__.py"
PAGE = """
    Café
    ====

    .. _menu: https://example.org
    .. |cup| replace:: cup

    .. automodule:: cafe
       :members:
"""
SOURCE = '''
    def brew():
        """See menu_, Café_, beans_, grounds_ and [1]_.
                                     ^^^^^^^ syntax

        A |cup| of |size| for |x|.
                               ^ unresolved-reference

        Also [2]_ and [Ada1843]_.
              ^ syntax
                       ^^^^^^^ unresolved-reference
        """

    def grind():
        """Grind.

        .. _beans: https://example.org
        .. |size| replace:: large
        .. [1] A note.
        .. [*] Another.
            ^ unreferenced-note
        """
'''


def test_the_page_and_its_other_docstrings_may_define_a_name(box):
    box.write({"docs/index.rst": PAGE})
    box.check(SOURCE, INIT)


@pytest.mark.sphinx
def test_sphinx_warns_of_as_much(box):
    box.write({"docs/index.rst": PAGE})
    assert len(box.check(SOURCE, INIT)) == len(warnings := box.sphinx()), warnings


def test_another_document_does_not(box):
    box.write(
        {"docs/index.rst": PAGE.partition(".. automodule")[0], "docs/api.rst": ".. autofunction:: cafe.f"}
    )
    box.check('def f():\n    """See menu_.\n           ^^^^ syntax\n    """\n', INIT)


def test_a_docstring_that_no_page_shows_may_end_up_anywhere(box):
    box.write({"docs/index.rst": "Café\n====\n"})
    assert box.check('def f():\n    """See menu_, |cup| and [1]_."""\n', INIT) == []


def test_a_generated_page_has_a_title_and_its_template(box):
    box.conf("templates_path = ['_templates']")
    template = "{{ name }}\n=====\n\n.. _menu: https://example.org\n\n.. autofunction:: {{ fullname }}\n"
    table = ".. autosummary::\n   :toctree:\n\n   cafe.brew\n"
    box.write({"docs/index.rst": table, "docs/_templates/autosummary/base.rst": template})
    box.check(
        'def brew():\n    """Do.\n\n    brew_, menu_, beans_\n                  ^^^^^ syntax\n    """\n', INIT
    )


def test_a_handler_may_add_the_target(box):
    box.write({"docs/index.rst": PAGE})
    box.conf("""
        def add(app, what, name, obj, options, lines):
            lines.append(".. _beans: https://example.org")

        def setup(app):
            app.connect("autodoc-process-docstring", add)
    """)
    box.check('def f():\n    """See beans_ and milk_.\n                      ^^^^ syntax\n    """\n', INIT)


@pytest.mark.parametrize(
    ("extension", "section"),
    [
        (
            "sphinx.ext.napoleon",
            "Args:\n        coef_ (int): A weight.\n\n    Attributes:\n        size_: A size.",
        ),
        ("sphinx.ext.napoleon", ":param coef_: A weight.\n    :type coef_: int"),
        ("numpydoc", "Parameters\n    ----------\n    coef_ : int\n        A weight."),
        ("numpydoc", "References\n    ----------\n    .. [1] Unused.\n    .. [Ada1843] Unused."),
    ],
)
@pytest.mark.sphinx
def test_what_an_extension_keeps_from_being_a_link(box, extension, section):
    box.write({"docs/index.rst": PAGE})
    box.conf(f"extensions += ['{extension}']")
    assert len(box.check(f'def f(coef_):\n    """Do.\n\n    {section}\n    """\n', INIT)) == len(box.sphinx())

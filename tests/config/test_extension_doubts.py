"""Code that only resembles the making of Python targets hides no dead link."""

import pytest


@pytest.mark.parametrize(
    "code",
    [
        "gallery = {'folder': 'modules'}\ngallery['plot'] = False\ndomain = 'py'",
        "from sphinx.domains.python import PyObject\nPyObject.doc_field_types = []",
    ],
)
def test_conf_makes_no_targets(box, code):
    box.conf(f"nitpicky = True\n{code}")
    box.check("""
        :class:`kitchen.Kettle`
                ^^^^^^^^^^^^^^ unresolved-reference
    """)


def test_the_smart_resolver_spares_only_private_classes_and_methods(box):
    box.conf("nitpicky = True\nextensions += ['sphinx_automodapi.smart_resolver']")
    box.check("""
        :class:`shop._Till` :class:`shop._impl.Till` :meth:`Till.__init__` :func:`_count`
                                    ^^^^ unresolved-reference
                                                            ^^^^ unresolved-reference
                                                                                  ^^^^^^ unresolved-reference
    """)


def test_the_words_of_a_known_extension_are_no_targets_of_another(box):
    setup = "def setup(app):\n    app.env.domains['py'].note_object(app.name, 'class', '')"
    box.write({f"{box.site}/numpydoc/__init__.py": "ALIASES = {'Decimal': 'decimal.Decimal'}"})
    box.conf(f"nitpicky = True\nextensions += ['numpydoc']\n{setup}")
    box.check("""
        :class:`decimal.Decimal`
                ^^^^^^^^^^^^^^^ unresolved-reference
    """)

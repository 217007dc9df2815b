"""sphinx-gallery, autoapi and apidoc, which write whole pages."""

import pytest
from installed import assert_agrees, install

EXAMPLES = {
    "demos/README.txt": ".. _all-demos:\n\nDemos\n=====\n",
    "demos/plot_Tea.py": '"""\nTea\n===\n"""\n\n# %%\n# .. _steeping:\n#\n# Steeping\n# --------\n',
    "demos/cakes/README.txt": "Cakes\n=====\n",
    "demos/cakes/scones.py": '"""\nScones\n======\n\n.. glossary::\n\n   crumb\n      A bit.\n"""\n',
}
PANTRY = {
    "pantry/__init__.py": '"""Stores."""\nfrom pantry.jars import Jar\n',
    "pantry/jars.py": '''
        """Jars.

        .. _glassware:

        Glassware
        ---------
        """
        SIZE = 1

        class Jar:
            """Glass.

            Attributes:
                tint: Set by the maker.
            """

            def __init__(self):
                self.lid = None

            def fill(self): ...
    ''',
}


@pytest.mark.sphinx
def test_a_gallery_has_a_page_and_labels_for_each_example(box):
    settings = {
        "examples_dirs": "../demos",
        "gallery_dirs": "shown",
        "image_scrapers": (),
        "reset_modules": (),
    }
    install(box, "sphinx_gallery.gen_gallery", f"sphinx_gallery_conf = {settings}")
    box.write(EXAMPLES)
    assert_agrees(
        box,
        """
        .. toctree::

           shown/index

        :ref:`sphx_glr_shown_plot_Tea.py` :ref:`steeping` :ref:`all-demos`
        :doc:`shown/cakes/scones` :term:`crumb`

        :ref:`sphx_glr_shown_scones.py`
              ^^^^^^^^^^^^^^^^^^^^^^^^ unresolved-reference

        :doc:`shown/plot_coffee`
              ^^^^^^^^^^^^^^^^^ unresolved-reference

        .. image:: shown/images/thumb/sphx_glr_plot_Tea_thumb.png
        """,
    )


def test_a_gallery_has_the_figures_of_its_examples_only(box):
    box.conf("extensions.append('sphinx_gallery.gen_gallery')")
    box.write({"examples/plot_tea.py": ""})
    box.check(
        """
        .. image:: auto_examples/images/sphx_glr_plot_tea_002.png
        .. image:: auto_examples/images/sphx_glr_plot_coffee_001.png
                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unresolved-reference
        """
    )


@pytest.mark.sphinx
def test_autoapi_describes_what_the_source_spells_out(box):
    install(
        box, "autoapi.extension", "autoapi_dirs = ['../pantry']\nextensions.append('sphinx.ext.napoleon')"
    )
    box.write(PANTRY)
    assert_agrees(
        box,
        """
        .. toctree::

           autoapi/index

        :attr:`.lid` :data:`.SIZE` :class:`pantry.Jar` :ref:`glassware` :doc:`autoapi/pantry/jars/index`

        :func:`kitchen.brew`
               ^^^^^^^^^^^^ unresolved-reference

        :meth:`pantry.Jar.fil`
                          ^^^ unresolved-reference

        :doc:`autoapi/pantry/jar/index`
              ^^^^^^^^^^^^^^^^^^^^^^^^ unresolved-reference
        """,
    )


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("extension", "settings"),
    [
        ("sphinx.ext.apidoc", "apidoc_modules = [{'path': '../pantry', 'destination': 'api'}]"),
        ("sphinxcontrib.apidoc", "apidoc_module_dir = '../pantry'\napidoc_separate_modules = True"),
    ],
)
def test_apidoc_documents_each_module(box, extension, settings):
    install(box, extension, settings)
    box.write(PANTRY)
    assert_agrees(
        box,
        """
        .. toctree::

           api/modules

        :meth:`.fill` :mod:`pantry.jars` :ref:`glassware` :doc:`api/pantry`

        :func:`kitchen.brew`
               ^^^^^^^^^^^^ unresolved-reference

        :doc:`api/pantry.jar`
              ^^^^^^^^^^^^^^ unresolved-reference
        """,
    )


def test_a_list_of_backreferences_defines_nothing(box):
    settings = {"backreferences_dir": "back"}
    box.conf(f"extensions.append('sphinx_gallery.gen_gallery')\nsphinx_gallery_conf = {settings}")
    box.write({"examples/plot_tea.py": ""})
    box.check(
        """
        .. include:: back/kitchen.brew.examples

        :ref:`nowhere`
              ^^^^^^^ unresolved-reference
        """
    )

"""sphinx-click and sphinx-argparse."""

import pytest
from installed import assert_agrees, install

CLICK = '''
    import click

    @click.group()
    @click.option("--slow", envvar="SLOW")
    def main(slow):
        """Spin."""

    @main.command()
    @click.option("--ply")
    def twist(ply): ...
'''
ARGPARSE = """
    import argparse

    def parser():
        made = argparse.ArgumentParser()
        made.add_argument("--slow")
        return made
"""


@pytest.mark.sphinx
def test_click_makes_options_and_labels_under_its_program(box):
    install(box, "sphinx_click")
    box.write({"loom.py": CLICK})
    warnings = assert_agrees(
        box,
        """
        .. click:: loom:main
           :prog: spin
           :nested: full

        .. click:: loom:mian
                        ^^^^ unresolved-name
           :prog: spin

        :option:`spin twist --ply` :ref:`SLOW <spin-slow-SLOW>`

        :ref:`nowhere`
              ^^^^^^^ unresolved-reference

        :option:`spin --slwo`
                 ^^^^^^^^^^^ unresolved-reference
        """,
    )
    assert any('has no attribute "mian"' in line for line in warnings)


@pytest.mark.sphinx
def test_argparse_makes_no_targets_but_the_labels_of_its_headings(box):
    install(box, "sphinxarg.ext")
    box.write({"loom.py": ARGPARSE})
    page = """
        .. argparse::
           :module: loom
           :func: parser
           :prog: spin

        .. argparse::
           :ref: loom.praser
                      ^^^^^^ unresolved-name

        :ref:`Named Arguments`
              ^^^^^^^^^^^^^^^ unresolved-reference
        """
    assert_agrees(box, page)
    install(box, "sphinxarg.ext", "extensions.append('sphinx.ext.autosectionlabel')")
    assert_agrees(box, page.rpartition("\n              ^")[0])

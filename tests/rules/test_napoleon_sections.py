"""Findings and fixes inside Google and NumPy sections."""

import pytest

from doc_lsp.edits.guard import guard_edits
from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.text import apply_edits
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import marked

SOURCE = "loom.py"
MISTAKES = '''
    def weave(warp, weft, *threads):
        """Cross the threads.

        Args:
            warp (list[str]): Those along, such as *threads.
                                                   ^ syntax
            weft: Those across, which are either

                - plain, or
                - twisted, and then
                wound twice.
                ^^^^^^^^^^^^ syntax
            *threads: More of them.

        Raises:
            ValueError: If there are none,
                or **too many.
                   ^^ syntax
        Returns:
            str: The cloth.
        """

    def spin(fibre, twist):
        """Twist the fibres.
        Note:
        ^^^^ malformed-directive
            Wool only.

        Parameters
        ----------
        fibre, twist : str
            What to spin, and
            how, as in::
                spin("wool", "S")
                ^^^^^^^^^^^^^^^^^ syntax
        """
'''


@pytest.fixture(autouse=True)
def shown(box):
    box.conf("extensions.append('sphinx.ext.napoleon')")
    box.write({"docs/index.rst": "Loom\n====\n\n.. automodule:: loom\n   :members:\n"})


@pytest.mark.sphinx
def test_the_fixes_leave_nothing_for_sphinx_to_warn_of(box):
    found = box.check(MISTAKES, SOURCE)
    assert len(box.sphinx()) == 5
    _, page, _ = box.open(MISTAKES, SOURCE)
    edits = [edit for each in found for edit in guard_edits(page, each.all_fixes[0].edits)]
    box.check(apply_edits(page.own.text, edits), SOURCE)
    assert box.sphinx() == []


def test_other_line_ends_and_tabs_change_nothing(box):
    def findings(text):
        box.write({SOURCE: text.encode()})
        return [(d.span.start.line, d.message) for d in check_file(Workspace(Settings()), box.root / SOURCE)]

    text = marked(MISTAKES).text
    assert findings(text.replace("\n    ", "\n\t").replace("\n", "\r\n")) == findings(text) != []


def test_a_directive_that_napoleon_makes_is_marked_at_its_title(box):
    source = '''
        class Cloth:
            """A piece of cloth.

            Attributes:
                nowhere (int): The class need not have it.

            Methods:
                nor_this(a): Nor this.

            Todo:
            ^^^^ unknown-directive
                Load the extension.
            """
    '''
    box.check(source, SOURCE)


@pytest.mark.parametrize(
    ("setting", "matters"),
    [
        ("napoleon_use_param", True),
        ("napoleon_custom_sections", True),
        ("napoleon_google_docstring", True),
        ("napoleon_use_ivar", False),
        ("napoleon_numpy_docstring", False),
        ("napoleon_type_aliases", False),
    ],
)
def test_an_unknown_setting_counts_only_where_it_changes_the_text(box, setting, matters):
    box.conf(f"extensions.append('sphinx.ext.napoleon')\n{setting} = eval(input())")
    source = '''
        def weave(warp):
            """Cross the threads.

            Args:
                warp (str): Some *threads.
                                 ^ syntax
            """
    '''
    box.check(source.replace("^ syntax", "") if matters else source, SOURCE)

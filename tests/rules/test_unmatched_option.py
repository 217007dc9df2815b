"""Options that do not fit the text they are about."""

import ast
import inspect

import pytest
from sphinx.pycode.parser import DefinitionFinder

from doc_lsp.python.definitions import definitions
from tests.rules.verdicts import assert_sphinx_agrees

SAMPLE = """\
# begin
@cached
def brew():
    def stir():
        pass
    return 1
# end


class Pot:
    def fill(self): pass

    if True:
        async def pour(self):
            return 2
"""


@pytest.fixture(autouse=True)
def sample(box):
    box.write({"docs/tea.py": SAMPLE, "docs/part.inc": "One\n\nSTART\n\nTwo\n", "docs/old.txt": b"caf\xe9\n"})


def shown(*options, wrong="", directive="literalinclude:: tea.py"):
    """A directive whose last line has a finding on `wrong`."""
    lines = [f".. {directive}", *(f"   {option}" for option in options)]
    carets = [f"{' ' * lines[-1].rindex(wrong)}{'^' * len(wrong)} unmatched-option"] if wrong else []
    return "\n".join([*lines, *carets, ""])


def block(option, wrong=""):
    return shown(option, wrong=wrong, directive="code-block:: text") + "\n     a\n      b\n"


PAGES = [
    shown(":pyobject: berw", wrong="berw"),
    shown(":pyobject: fill", wrong="fill"),
    shown(":pyobject: brew.stir", wrong="brew.stir"),
    shown(":pyobject: Pot.pour"),
    shown(":pyobject: brew", ":lines: 5"),
    shown(":pyobject: brew", ":lines: 6", wrong="6"),
    shown(":pyobject: brew", ":start-at: class", wrong="class"),
    shown(":start-after: # start", wrong="# start"),
    shown(":start-after: # end", ":end-before: # begin", wrong="# begin"),
    shown(":end-before: # begin", wrong="# begin"),
    shown(":end-at: # begin"),
    shown(":start-at: def", ":end-at: return", ":emphasize-lines: 4"),
    shown(":start-at: def", ":end-before: return", ":emphasize-lines: 4", wrong="4"),
    shown(":start-at: a", ":start-after: b", wrong="start-after"),
    shown(":lines: 1,3-4,10-"),
    shown(":lines: -15"),
    shown(":lines: 3-16", wrong="3-16"),
    shown(":lines: 16-", wrong="16-"),
    shown(":lines: 4-2", wrong="4-2"),
    shown(":lines: 1 2", wrong="1 2"),
    shown(":lines: 1,2-3", ":lineno-match:"),
    shown(":lines: 1,3", ":lineno-match:", wrong="lineno-match"),
    shown(":lines: 1", ":prepend: a", ":append: b", ":emphasize-lines: 3"),
    shown(":pyobject: Pot.fill", ":dedent: 4"),
    shown(":pyobject: Pot.fill", ":dedent: 5", wrong="5"),
    shown(":diff: part.inc"),
    shown(":diff: part.inc", ":lines: 1", wrong="lines"),
    shown(directive="literalinclude:: old.txt", wrong="old.txt"),
    shown(":encoding: latin-1", directive="literalinclude:: old.txt"),
    shown(":start-after: TAR", ":end-before: Two", directive="include:: part.inc"),
    shown(":start-after: STOP", directive="include:: part.inc", wrong="STOP"),
    shown(":start-line: 3", ":end-before: One", directive="include:: part.inc", wrong="One"),
    block(":emphasize-lines: 1-2"),
    block(":emphasize-lines: 3", "3"),
    block(":dedent:"),
    block(":dedent: 2"),
    block(":dedent: 3", "3"),
]


@pytest.mark.sphinx
def test_sphinx_agrees(box):
    assert_sphinx_agrees(box, PAGES)


@pytest.mark.parametrize(
    ("option", "wrong", "right"),
    [
        ("pyobject", "berw", "brew"),
        ("pyobject", "fill", "Pot.fill"),
        ("start-after", "# begni", "# begin"),
        ("start-after", '"# end"', "# end"),
    ],
)
def test_fixes(box, option, wrong, right):
    assert box.fix(shown(f":{option}: {wrong}", wrong=wrong)) == shown(f":{option}: {right}")


def test_a_file_that_the_build_writes_may_be_out_of_date(box):
    box.write({".git/HEAD": "", ".gitignore": "tea.py\n"})
    box.check(shown(":pyobject: berw"))


def test_a_file_that_does_not_parse_is_searched_as_text(box):
    box.write({"docs/tea.py": "def brew(:\n"})
    box.check(shown(":pyobject: brew"))
    box.check(shown(":pyobject: stew", wrong="stew"))


@pytest.mark.parametrize("text", [SAMPLE, inspect.getsource(ast), inspect.getsource(inspect)], ids=len)
def test_definitions_have_the_lines_that_sphinx_finds(text):
    finder = DefinitionFinder(text.splitlines(keepends=True))
    finder.parse()
    theirs = {name: range(start - 1, end) for name, (_, start, end) in finder.definitions.items()}
    assert definitions(text.splitlines()) == theirs

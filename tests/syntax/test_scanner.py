"""The scanner sees the directives that docutils would run, and survives any text."""

import docutils.core
import pytest
from docutils.parsers import rst
from hypothesis import given, settings
from hypothesis import strategies as st
from sphinx.util.docutils import docutils_namespace

from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.text import split_lines

# Each puts its content, in place of the last line, somewhere that is or is not parsed.
CONTAINERS = (
    "Text.\n\n@",
    "Text.\n\n   @",
    "Text::\n\n   @",
    "Text.\n@",
    "Title\n=====\n@",
    "term\n   @",
    "- @",
    "- Text.\n\n  @",
    "(a) @",
    ":field: @",
    ":field:\n   @",
    ".. [1] @",
    ".. note:: @",
    ".. note::\n\n   @",
    ".. container:: box\n\n\t@",
    ".. code:: rst\n\n   @",
    ".. a comment\n\n   @",
    "..\n\n   @",
    ">>> 1\n@",
)
PIECES = [
    *"\n\r\t\f\u2028\ufeff ~.:`*_|-=+é",
    "\n\n",
    "   ",
    ".. ",
    "::",
    "autosummary",
    "autoclass",
    ":members:",
]


def nested(containers):
    text = ".. autofunction:: wanted"
    for container in containers:
        before = container.rpartition("\n")[2][:-1]
        margin = "".join(c if c == "\t" else " " for c in before)
        text = container.replace("@", text.replace("\n", "\n" + margin))
    return text


def docutils_runs(text):
    seen = []

    class Recorder(rst.Directive):
        required_arguments = 1

        def run(self):
            seen.append(self.arguments[0])
            return []

    with docutils_namespace():
        rst.directives.register_directive("autofunction", Recorder)
        quiet = {"report_level": 5, "halt_level": 5, "syntax_highlight": "none"}
        docutils.core.publish_doctree(text, settings_overrides=quiet)
    return seen


@pytest.mark.parametrize("outer", CONTAINERS)
def test_it_agrees_with_docutils_on_every_pair_of_containers(outer):
    for inner in CONTAINERS:
        text = nested([inner, outer])
        if text.startswith(".. note:: :"):
            continue  # The field is an option there, which is an error of its own.
        ours = [
            d.argument.text for d in scan(text).directives if d.kind == "autofunction" and not d.tentative
        ]
        assert ours == docutils_runs(text), text


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_every_word_is_where_it_says(text):
    lines = split_lines(text.replace("\f", " "))
    for directive in scan(text).directives:
        names = [*(entry.name for entry in directive.entries), *(option.name for option in directive.options)]
        for word in (directive.name, *directive.arguments, *names):
            assert lines[word.line][word.column :].startswith(word.text)

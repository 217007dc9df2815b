"""The quick fixes of conf.py's faults, which are the only ones that change code."""

import sys

import pytest

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.text import Span, apply_edits


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("language = None", 'language = "en"'),
        ("extensions = ['sphinx.ext.tood']", "extensions = ['sphinx.ext.todo']"),
        ("def setup(app): app.add_javascript('a.js')", "def setup(app): app.add_js_file('a.js')"),
    ],
)
def test_a_fault_of_conf_is_fixed(box, text, fixed):
    box.write({"pyproject.toml": f"[tool.doc-lsp]\npython = '{sys.prefix}'", "docs/index.rst": "Tea"})
    workspace, page, _ = box.open(text, "docs/conf.py")
    (action,) = code_actions(workspace, page, Span.on_line(0, 0, 0), {CodeActionKind.QUICK_FIX})
    assert apply_edits(text, action.fix.edits) == fixed

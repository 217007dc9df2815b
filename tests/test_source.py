"""The source keeps to the conventions that no linter checks."""

import ast
from collections import Counter
from pathlib import Path

import doc_lsp


def test_no_two_classes_have_one_name():
    trees = (ast.parse(path.read_text()) for path in Path(doc_lsp.__file__).parent.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []

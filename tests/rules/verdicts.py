"""Comparing many small pages with one real build."""

import re

from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE, marked


def assert_sphinx_agrees(box, pages, builder="dummy"):
    """Sphinx warns of exactly the pages that have a marked finding, and the marks are our findings."""
    texts = {f"p{number}": marked(page).text for number, page in enumerate(pages)}
    listing = "".join(f"   {name}\n" for name in texts)
    box.write({PAGE: f"Tea\n===\n\n.. toctree::\n   :hidden:\n\n{listing}"})
    box.write({f"docs/{name}.rst": text.encode() for name, text in texts.items()})
    for name, page in zip(texts, pages, strict=True):
        box.check(page, f"docs/{name}.rst")
    warnings = [line for line in box.sphinx(builder=builder) if "have a title" not in line]
    theirs = {texts[name] for line in warnings for name in re.findall(r"\b(p\d+)(?:\.rst)*:", line)[:1]}
    ours = {marked(page).text for page in pages if marked(page).findings}
    assert theirs == ours, f"missed: {theirs - ours}\nfalse: {ours - theirs}"


def findings(box, text, name=PAGE):
    """The code and severity of each finding."""
    box.write({name: text})
    return [(d.code, d.severity) for d in check_file(Workspace(Settings()), box.root / name)]

"""One way to feed each reader arbitrary bytes. None may raise, and every range must lie inside its file."""

import contextlib
import json
import zlib

from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.outcomes import Found
from doc_lsp.project.files import UnreadableError
from doc_lsp.python.source import decode
from doc_lsp.rules.checker import check_page
from doc_lsp.settings import Settings
from doc_lsp.syntax.myst_settings import EXTENSIONS
from doc_lsp.text import Position, split_lines
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import CONF

PAGE = "docs/index.rst"
# One for all inputs, so that the standard library is parsed once.
WORKSPACE = Workspace(Settings())
INVENTORY = b"# Sphinx inventory version 2\n# Project: x\n# Version: 1\n# The rest is compressed with zlib.\n"
MYST_CONF = f"""{CONF}
extensions += ["myst_nb"]
myst_heading_anchors = 3
myst_enable_extensions = {sorted(EXTENSIONS)}
"""
NAMES = ("a", "b", "f", "A", "A.a", "A.f", "B.b", "a.a", "f.a", "A.A.a", "absent", "A.absent")
ABOUT_MAZE = """\
.. automodule:: maze
   :members:
   :undoc-members:

:func:`f` :class:`maze.B` :attr:`A.absent` :ref:`absent` :doc:`absent` |absent| `a`

.. autoclass:: A
   :members:
   :inherited-members:

   .. rubric:: Methods

   .. autosummary::

      ~A.__init__

.. autosummary::
   :toctree:

""" + "".join(f"   {name}\n" for name in NAMES)


def assert_inside(span, lines):
    assert span.start <= span.end
    for line, column in span:
        assert (line, column) == (len(lines), 0) or 0 <= column <= len(lines[line]), span


def examine(box, files, name=PAGE, cursors=4):
    box.write(files)
    WORKSPACE.refresh()
    with contextlib.suppress(UnreadableError):
        page = WORKSPACE.page(box.root / name)
        lines = {part.path: part.lines for part in page.files}
        for diagnostic in check_page(page):
            for span in (diagnostic.span, *(edit.span for fix in diagnostic.fixes for edit in fix.edits)):
                assert_inside(span, lines[diagnostic.path])
        fixed_text(WORKSPACE, page)
        for number in range(len(page.lines))[-cursors:]:
            position = Position(number, max(0, len(page.lines[number]) - 1))
            for item in complete(page, position).items:
                assert_inside(item.edit.span, page.lines)
            if answer := hover(page, position):
                assert_inside(answer.span, page.lines)
        for outcome in map(page.outcome, page.object_names):
            place = page.library.describe(outcome.value).location if isinstance(outcome, Found) else None
            if place and place.path.is_relative_to(box.root):
                assert_inside(place.span, split_lines(decode(place.path.read_bytes())))


def page(box, content):
    examine(box, {PAGE: content}, cursors=30)


def markdown(box, content):
    examine(box, {"docs/conf.py": MYST_CONF, "docs/page.md": content}, "docs/page.md", cursors=30)


def notebook(box, content):
    """Any bytes are tried as the file, and as the text of its cells."""
    cells = [
        {"cell_type": "markdown", "source": text} for text in content.decode(errors="replace").split("+++")
    ]
    for saved in (content, json.dumps({"cells": cells}).encode()):
        examine(box, {"docs/conf.py": MYST_CONF, "docs/book.ipynb": saved}, "docs/book.ipynb")


def python(box, content):
    examine(box, {"maze.py": content, PAGE: ABOUT_MAZE})
    examine(box, {}, "maze.py")


def conf(box, content):
    examine(box, {"docs/conf.py": content, "maze.py": "class A: ...\n", PAGE: ABOUT_MAZE})


def inventory(box, content):
    settings, text = "inventories = ['a.inv']", ":ref:`a` :external:py:class:`a.b` :any:`a`\n:term:`a\n"
    examine(box, {"a.inv": INVENTORY + zlib.compress(content), "doc-lsp.toml": settings, PAGE: text})


def javadoc(box, content):
    name = "Door.html" if content.startswith(b"<") else "Door.txt"
    text = ":javadoc:`org.ex.Door#open(int)`\n:javadoc:`Door#opne`\n:javadoc:`org.ex.Door#`\n"
    examine(box, {name: content, "doc-lsp.toml": f"javadoc = ['{name}']", PAGE: text})


READERS = {reader.__name__: reader for reader in (page, markdown, notebook, python, conf, inventory, javadoc)}

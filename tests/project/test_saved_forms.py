"""Files as people save them give the same findings, on the same words."""

import pytest

from doc_lsp.text import split_lines
from tests.support.sandbox import KITCHEN, PAGE

TEXT = """\
Thé 🫖
======

Un thé 🫖, :func:`~kitchen.brwe` et :ref:`nulle-part`.

.. currentmodule:: kitchen

.. autoclass:: Kettle
   :members: pour, boill
   :undoc-membrs:

.. autosummary::

   Kettle.pour
   ~Kettle.swtich_on
"""
WORDS = [("brwe", 4), ("nulle-part", 4), ("boill", 9), ("undoc-membrs", 10), ("swtich_on", 15)]
FORMS = {
    "plain": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("\n    ", "\n\t").replace("\n   ", "\n\t").replace("\t    ", "\t\t"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no final newline": lambda text: text.rstrip(),
    "form feeds": lambda text: text.replace("\n\n", "\n\f\n"),
    "U+2028": lambda text: text.replace("Un thé", "Un\u2028thé").replace("Boils water", "Boils\u2028water"),
}


def marked_words(box, name=PAGE):
    lines = split_lines(box.read(name).removeprefix("\ufeff"))
    rows = box.cli("check", "--format", "json").json
    assert {row["path"] for row in rows} == {name}
    return [(lines[row["line"] - 1][row["column"] - 1 : row["end_column"] - 1], row["line"]) for row in rows]


@pytest.mark.parametrize("form", FORMS)
def test_pages(box, form):
    box.write({PAGE: FORMS[form](TEXT).encode()})
    assert marked_words(box) == WORDS


@pytest.mark.parametrize("form", FORMS)
def test_python_files(box, form):
    box.write({PAGE: TEXT, "kitchen/__init__.py": FORMS[form](KITCHEN).encode()})
    box.write({"docs/conf.py": FORMS[form](box.read("docs/conf.py")).encode()})
    assert marked_words(box) == WORDS


def test_non_ascii_names_and_paths_and_a_coding_line(box):
    source = "# -*- coding: latin-1 -*-\nclass Théière:\n    def dépoter(self): ...\n"
    page = ".. autosummary::\n\n   thé.Théière.dépoter\n   thé.Théière.déposer\n"
    box.write({"thé.py": source.encode("latin-1"), "docs/été 🫖/茶.rst": page})
    assert marked_words(box, "docs/été 🫖/茶.rst") == [("déposer", 4)]

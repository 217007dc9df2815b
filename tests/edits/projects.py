"""Generated projects, whose links stand in every kind of place where an edit can do damage."""

import textwrap

from doc_lsp.text import column_width
from tests.support.sandbox import CONF

SETTINGS = "nitpicky = True\nextensions += ['myst_parser']\n"
LINKS = [
    ":ref:`oldlabel`",
    ":ref:`this <oldlabel>`",
    ":term:`oldterm`",
    ":doc:`/olddoc`",
    ":class:`boat.Oar`",
    ":class:`~boat.Oar`",
]
PAGE_LINKS = [*LINKS, "|oldsub|", "oldlink_", ":doc:`olddoc`", ":download:`oldfile.txt`"]
MISTAKEN_LINKS = [":ref:`oldlabl`", ":term:`oldtrm`", ":doc:`/oldoc`", ":class:`boat.Oarr`", ":rf:`oldlabel`"]
WORDS = ["a", "tea", "茶", "é", "it's", "--", "``a|b``", "*hot*"]
MISTAKES = [
    ".. autosummary::\n\n   boat.Oar\n   boat.Oar\n   boat.Oarr",
    ".. autosummary::\n\n   boat.Oar\n   - boat.Boat",
    ".. autosummary::\n\nboat.Oar\nboat.Boat",
    ".. autosummary::\n   boat.Oar",
    ".. autosummary:\n\n   boat.Oar",
    ".. autoclass:: boat.Boat\n   :no-index:\n   :memebers:",
    ".. autoclass:: boat.Boat",
    ".. toctree::\n\n   oldoc",
    ".. noet:: Hot.",
    "Text.\n.. note:: Hot.",
    "- Pour it\nslowly.",
    "- Pour.\nWait.",
]
INDEX = """\
.. _oldlabel:

Boats
=====

.. toctree::

   olddoc
   api
   first
   second
   notes

.. glossary::

   oldterm
      A word.
"""
API = "API\n===\n\n.. module:: boat\n\n.. autoclass:: Oar\n\n.. autoclass:: Boat\n   :members:\n"
DEFINITIONS = ".. |oldsub| replace:: hot\n.. _oldlink: https://boats.invalid/\n"
CODE = """
def after(text="to be or not", mark='='):
    for letter in text:
        if letter:
            print(letter, '''
            ===== =====
            ''')
"""


def padded(text, width):
    return text + " " * (width - column_width(text))


class Writer:
    """Each block is a list of lines."""

    def __init__(self, random, links, tabs=True):
        self.random, self.links, self.tabs = random, links, tabs

    def text(self):
        words = [self.random.choice(self.links), *self.random.sample(WORDS, self.random.randint(0, 2))]
        self.random.shuffle(words)
        return " ".join(["b", *words] if words[0] == "--" else words)

    def paragraph(self, depth=0):
        return [self.text() for _ in range(self.random.randint(1, 2))]

    def heading(self):
        title = f"On {self.text()}"
        # Sphinx crashes on a toctree whose heading holds a download.
        title = title.replace(":download:", ":file:")
        if self.random.random() < 0.5:
            return [title, "-" * (column_width(title) + self.random.choice([0, 0, 3]))]
        rule = "-" * (column_width(title) + 2)
        return [rule, f" {title}", rule]

    def cell(self, depth):
        return self.block(depth + 1) if depth < 2 and self.random.random() < 0.25 else self.paragraph()

    def columns(self, rows):
        slack = self.random.choice([0, 0, 2])
        return [
            max(column_width(line) for cell in column for line in cell) + slack
            for column in zip(*rows, strict=True)
        ]

    def lines_of(self, row, widths):
        for index in range(max(map(len, row))):
            yield [
                padded(cell[index] if index < len(cell) else "", w)
                for cell, w in zip(row, widths, strict=True)
            ]

    def grid(self, depth):
        rows = [[self.cell(depth) for _ in range(2)] for _ in range(self.random.randint(1, 2))]
        widths, spanning = self.columns(rows), self.text()
        widths[1] = max(widths[1], column_width(spanning) - widths[0])
        border = "+" + "".join("-" * (width + 2) + "+" for width in widths)
        lines = [border]
        for row in rows:
            lines += [*(f"| {' | '.join(line)} |" for line in self.lines_of(row, widths)), border]
        bars = [column_width(spanning[:index]) for index, mark in enumerate(spanning) if mark == "|"]
        # A bar below the edge of a column would split the cell.
        if self.random.random() < 0.5 and widths[0] + 1 not in bars:
            lines += [f"| {padded(spanning, sum(widths) + 3)} |", border]
        return lines

    def simple(self, depth):
        rows = [[[self.text()], [self.random.choice(["--", "x"])], self.paragraph()] for _ in range(2)]
        widths = self.columns(rows)
        body = ["  ".join(line).rstrip() for row in rows for line in self.lines_of(row, widths)]
        border = "  ".join("=" * width for width in widths)
        return [border, *body, border]

    def csv(self, depth):
        rows = (", ".join(self.random.choice(["{}", '"{}"']).format(self.text()) for _ in "ab") for _ in "ab")
        return [".. csv-table::", f"   :header: {self.text()}, b", "", *(f"   {row}" for row in rows)]

    def container(self, depth):
        first, *rest = self.block(depth + 1)
        leads = [("- ", 2), ("1. ", 3), ("", 3)]
        # A field takes the indent off its body, so that no line of it could be deeper than the first.
        leads += [(":field: ", 8), (":field: ", 3)] if first[0] in "+=" else []
        lead, indent = self.random.choice(leads)
        head = [lead + first] if lead else [".. note::", "", " " * indent + first]
        return [*head, *((" " * indent + line).rstrip() for line in rest)]

    def block(self, depth=0):
        kinds = [self.paragraph, self.grid, self.simple, self.csv, *[self.container] * (depth < 2)]
        return self.random.choice(kinds)(depth)

    def with_tabs(self, line):
        """The line with a tab for each run of spaces that ends at a tab stop, as docutils counts."""
        chunks = [line[start : start + 8] for start in range(0, len(line), 8)]
        return "".join(c.rstrip() + "\t" if len(c) == 8 and c.endswith("  ") else c for c in chunks)

    def body(self, count, headings=False):
        blocks = [self.block() for _ in range(count)]
        if headings:
            blocks.insert(0, self.heading())
        if self.tabs and self.random.random() < 0.4:
            blocks = [list(map(self.with_tabs, block)) for block in blocks]
        return "\n\n".join("\n".join(block) for block in blocks)


def docstring(random, links, indent):
    body = textwrap.indent(Writer(random, links, tabs=False).body(2), indent)
    quotes, prefix = random.choice(['"""', "'''"]), random.choice(["", "r"])
    end = "" if random.random() < 0.5 and body[-1] not in "\"'" else f"\n{indent}"
    return f"{indent}{prefix}{quotes}Summary.\n\n{body}{end}{quotes}\n"


def library(random, links):
    quote = random.choice("\"'")
    return (
        f"class Boat:\n{docstring(random, [*links, ':class:`Oar`'], ' ' * 4)}\n"
        f"    #: See {random.choice(LINKS)}.\n    speed = 0\n\n"
        f"    def row(self):\n        {quote}Needs {random.choice(LINKS)}{quote}\n\n"
        f"    def turn(self):\n{docstring(random, links, ' ' * 8)}{CODE}"
    )


def saved(random, text):
    """A text as one editor or another would save it."""
    text = text.replace("\n", "\r\n") if random.random() < 0.3 else text
    return text.encode("utf-8-sig" if random.random() < 0.2 else "utf-8")


def write_project(box, random, mistakes=False):
    """Write a project, which Sphinx builds without a warning unless it is to have mistakes."""
    wrong = MISTAKEN_LINKS if mistakes else []
    quotes, prefix = random.choice(["'", '"', "'''"]), random.choice(["", "r", "f"])
    epilog = f"rst_epilog = {prefix}{quotes}.. |rule| replace:: :term:`oldterm`{quotes}\n"
    files = {
        "docs/conf.py": CONF + SETTINGS + epilog,
        "docs/index.rst": INDEX,
        "docs/api.rst": API,
        "docs/olddoc.rst": "Old\n===\n",
        "docs/oldfile.txt": "Text.\n",
        "docs/part.txt": Writer(random, LINKS).body(1) + "\n",
        "boat/__init__.py": "from boat._hull import Boat\nfrom boat._oars import Oar\n",
        "boat/_oars.py": "class Oar:\n    pass\n",
        "boat/_hull.py": library(random, LINKS + wrong),
        "docs/notes.md": (
            "# Notes\n\n{term}`oldterm`, [label](#oldlabel), [page](olddoc.rst), [file](oldfile.txt)\n\n"
            "```{csv-table}\n{term}`oldterm`, b\n```\n\n"
            f"```{{eval-rst}}\n{Writer(random, LINKS, tabs=False).body(1)}\n```\n"
        ),
    }
    for name in ("first", "second"):
        parts = [f"Page\n====\n\n{DEFINITIONS}", Writer(random, PAGE_LINKS + wrong).body(3, headings=True)]
        parts += [
            *random.sample(MISTAKES, 3 if mistakes else 0),
            "End |oldsub| oldlink_.",
            ".. include:: link.txt",
        ]
        files[f"docs/{name}.rst"] = "\n\n".join(parts) + random.choice(["", "\n"])
    box.write({name: saved(random, text) for name, text in files.items()})
    (box.root / "docs/link.txt").symlink_to("part.txt")
    box.write({"docs/olddoc.rst": "Old\n===\n\n.. include:: part.txt\n"})

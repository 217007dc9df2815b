"""A small MyST project, whose page under test is `docs/page.md`."""

import json

PAGE = "docs/page.md"
SETTINGS = """
extensions += ["{parser}"]
suppress_warnings = ["toc.not_included"]
myst_heading_anchors = 2
myst_substitutions = {{"brand": "Acme"}}
myst_enable_extensions = ["attrs_block", "colon_fence", "substitution"]
"""
FILES = {
    "docs/index.md": "# Home\n",
    "docs/guide/water.md": "(boiling)=\n# Boiling water\n\nFill it *first*.\n\n## Hard water\n\nDescale.\n",
    "docs/guide/steam cloud.png": "",
    "docs/api.rst": """
        API
        ===

        .. autoclass:: kitchen.Kettle
           :members:

        .. autofunction:: kitchen.brew
        """,
}


def write_project(box, settings="", parser="myst_parser"):
    box.conf(SETTINGS.format(parser=parser) + settings)
    box.write(FILES)


def notebook(*cells, **style):
    """The JSON that Jupyter would save. A cell that starts with `>>>` is code."""

    def cell(source):
        kind = "code" if source.startswith(">>>") else "markdown"
        return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}

    style = {"indent": 1, "ensure_ascii": False} | style
    return json.dumps({"cells": list(map(cell, cells)), "metadata": {}, "nbformat": 4}, **style) + "\n"

"""Directives for the body of a page: admonitions, code, images and tables."""

from dataclasses import replace

from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, OptionType, former, number, text

CLASS = {"class": text("CSS classes for the element, separated by spaces.")}
NAME = {"name": text("A label by which `:ref:` can link here.")}
COMMON = {**CLASS, **NAME}
CAPTION = {"caption": text("A caption to show with it.")}
ALIGN = {"align": text("Where it sits across the page.", "left center right")}
ADMONITION = {
    **COMMON,
    "collapsible": OptionSpec("Let the reader fold it away.", OptionType.OPTIONAL, ("open", "closed")),
}
ENCODING = {"encoding": text("The encoding of the file.")}
SOURCE = {
    "file": text("Take the content from this file."),
    "url": text("Take the content from this address."),
    **ENCODING,
}
FORCE = {"force": OptionSpec("Highlight the code even if the lexer finds errors in it.")}
NUMBER_LINES = {
    "number-lines": OptionSpec("Number the lines, from 1 or from this number.", OptionType.OPTIONAL)
}
TAB_WIDTH = {"tab-width": number("The number of columns between tab stops.")}
_CODE = {
    **CAPTION,
    "linenos": OptionSpec("Number the lines."),
    "lineno-start": number("Number the lines, starting from this number."),
    "emphasize-lines": text("Lines to make stand out, such as `1,4-6`."),
    "dedent": OptionSpec(
        "Remove this many columns of indent, or all that the lines share.", OptionType.OPTIONAL
    ),
    **FORCE,
    **COMMON,
}
_IMAGE = {
    "alt": text("Text for readers who cannot see the image."),
    "width": text("The width, as a length or a percentage."),
    "height": text("The height, as a length."),
    "scale": text("A percentage by which to scale both sides."),
    "align": text("Where it sits on the page or in the line.", "left center right top middle bottom"),
    "target": text("Make the image a link to this address or `name_`."),
    "loading": text("How an HTML page gets the image.", "embed link lazy"),
    **COMMON,
}
_TABLE = {
    "widths": text("The relative widths of the columns, or `auto`."),
    "width": text("The width of the table, as a length or a percentage."),
    **ALIGN,
    **COMMON,
}
_HEADED_TABLE = {
    "header-rows": number("How many rows at the top are headings."),
    "stub-columns": number("How many columns at the left are headings."),
    **_TABLE,
}


def _block(summary: str, options: dict[str, OptionSpec] | None = None, usage: str = "") -> DirectiveSpec:
    return DirectiveSpec(summary, options or {}, usage, Content.REQUIRED)


def _version(summary: str) -> DirectiveSpec:
    return DirectiveSpec(summary, usage="version [explanation...]")


_CODE_BLOCK = DirectiveSpec("Show highlighted code.", _CODE, "[language]", Content.EXPECTED)
_ADDED = _version("Say which version introduced this feature.")
_CHANGED = _version("Say which version changed this feature, and how.")
_DEPRECATED = _version("Say which version deprecated this feature, and what to use instead.")
_REMOVED = _version("Say which version removed this feature.")

BODY = {
    "note": _block("A box for something that the reader should know.", ADMONITION),
    "warning": _block("A box for something that can go wrong.", ADMONITION),
    "seealso": _block("A box that points to related material.", ADMONITION),
    **{
        name: _block(f'A box with the title "{name.title()}".', ADMONITION)
        for name in ("attention", "caution", "danger", "error", "hint", "important", "tip")
    },
    "admonition": _block("A box with a title of your own.", ADMONITION, "title..."),
    "versionadded": _ADDED,
    "versionchanged": _CHANGED,
    "deprecated": _DEPRECATED,
    "versionremoved": _REMOVED,
    "version-added": _ADDED,
    "version-changed": _CHANGED,
    "version-deprecated": _DEPRECATED,
    "version-removed": _REMOVED,
    "code-block": _CODE_BLOCK,
    "sourcecode": _CODE_BLOCK,
    "code": _block(
        "Show highlighted code. `code-block` has more options.",
        {**NUMBER_LINES, **FORCE, **COMMON},
        "[language]",
    ),
    "literalinclude": DirectiveSpec(
        "Show a file, or part of one, as highlighted code.",
        {
            "language": text("The language to highlight it as."),
            "lines": text("Show only these lines, such as `1,4-6,20-`."),
            "pyobject": text("Show only this class, function or method of a Python file."),
            "start-after": text("Start below the first line that holds this text."),
            "start-at": text("Start at the first line that holds this text."),
            "end-before": text("Stop above the first line that holds this text."),
            "end-at": text("Stop at the first line that holds this text."),
            "prepend": text("A line to show first."),
            "append": text("A line to show last."),
            "diff": text("Show the changes from this other file."),
            "lineno-match": OptionSpec("Number the lines as they are numbered in the file."),
            **_CODE,
            **TAB_WIDTH,
            **ENCODING,
        },
        "path...",
        Content.NONE,
    ),
    "highlight": DirectiveSpec(
        "Set the language of the literal blocks that follow in this page.",
        {"linenothreshold": number("Number the lines of blocks that have at least this many."), **FORCE},
        "language",
        Content.NONE,
    ),
    "parsed-literal": _block("Show text as it is laid out, with its inline markup in effect.", COMMON),
    "line-block": replace(
        _block("Keep the line breaks of the text. Lines that start with `|` do the same.", COMMON),
        deprecated=True,
    ),
    "math": DirectiveSpec(
        "Display equations written in LaTeX. A blank line separates two.",
        {
            "label": text("Number the equation, so that `:eq:` can link to it by this name."),
            "no-wrap": OptionSpec("Add no math environment: the content brings its own."),
            "nowrap": former("no-wrap"),
            **COMMON,
        },
        "[equation...]",
        Content.EXPECTED,
    ),
    "image": DirectiveSpec("Show an image.", _IMAGE, "path...", Content.NONE),
    "figure": DirectiveSpec(
        "Show an image with a caption, which is the first paragraph of the content.",
        {
            **_IMAGE,
            **ALIGN,
            "figwidth": text("The width of the whole figure, or `image` for that of the image."),
            "figclass": text("CSS classes for the whole figure."),
            "figname": text("A label for the whole figure."),
        },
        "path...",
        Content.EXPECTED,
    ),
    "table": _block("Give a grid or simple table a caption and options.", _TABLE, "[caption...]"),
    "list-table": _block(
        "A table written as a list of rows, each a list of cells.", _HEADED_TABLE, "[caption...]"
    ),
    "csv-table": DirectiveSpec(
        "A table written as comma-separated values, here or in a file.",
        {
            "header": text("A row of headings, in the same format."),
            **_HEADED_TABLE,
            **SOURCE,
            "delim": text("The character between cells, or `tab` or `space`."),
            "quote": text("The character that quotes a cell."),
            "escape": text("The character that escapes a delimiter or a quote."),
            "keepspace": OptionSpec("Keep the spaces that follow a delimiter."),
        },
        "[caption...]",
        Content.EXPECTED,
    ),
    "tabularcolumns": DirectiveSpec(
        "Set the LaTeX column layout of the next table.", usage="layout...", content=Content.NONE
    ),
    "rubric": DirectiveSpec(
        "A heading that starts no section and stays out of tables of contents.",
        {"heading-level": text("Show it as a heading of this level.", "1 2 3 4 5 6"), **COMMON},
        "title...",
        Content.NONE,
    ),
    "topic": _block("A titled passage that stands apart from the flow of the page.", COMMON, "title..."),
    "sidebar": _block(
        "A box beside the main text.", {"subtitle": text("A line below the title."), **COMMON}, "[title...]"
    ),
    "epigraph": _block("A quotation that opens a page or section. `-- Name` credits it."),
    "highlights": _block("A block that sums up the main points."),
    "pull-quote": _block("A quotation from the text, set large to draw the eye."),
    "compound": _block("Treat several blocks as one paragraph.", COMMON),
    "container": _block("Wrap blocks in an element with CSS classes.", NAME, "[classes...]"),
    "hlist": DirectiveSpec(
        "Lay a bullet list out in columns.", {"columns": number("How many columns.")}, "", Content.EXPECTED
    ),
    "acks": DirectiveSpec("A bullet list of people to thank.", usage="", content=Content.EXPECTED),
    "centered": DirectiveSpec("A centred line in bold.", {}, "text...", Content.NONE, deprecated=True),
}

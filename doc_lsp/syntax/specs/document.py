"""Directives that shape a page or the site: tables of contents, inclusion, substitutions and defaults."""

from doc_lsp.syntax.specs.body import CAPTION, CLASS, COMMON, ENCODING, NAME, NUMBER_LINES, SOURCE, TAB_WIDTH
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, OptionType, number, text


def _line(summary: str, usage: str, options: dict[str, OptionSpec] | None = None) -> DirectiveSpec:
    return DirectiveSpec(summary, options or {}, usage, Content.NONE)


_CLASSES = DirectiveSpec("Give CSS classes to the content, or else to the next element.", usage="classes...")
_SECTNUM = _line(
    "Number the sections of this page. `:numbered:` on a toctree numbers a whole site.",
    "",
    {
        "depth": number("How many levels to number."),
        "start": number("The first number."),
        "prefix": text("Text before each number."),
        "suffix": text("Text after each number."),
    },
)

DOCUMENT = {
    "toctree": DirectiveSpec(
        "Make the listed pages children of this one, and show their table of contents.",
        {
            "maxdepth": number("How many levels of headings to show."),
            **CAPTION,
            "hidden": OptionSpec("Add the pages to the navigation without listing them here."),
            "glob": OptionSpec("Let entries be patterns, such as `guide/*`."),
            "titlesonly": OptionSpec("Show the title of each page and none of its other headings."),
            "numbered": OptionSpec("Number the sections, to any depth or to this one.", OptionType.OPTIONAL),
            "includehidden": OptionSpec("Also show the entries of hidden toctrees in these pages."),
            "reversed": OptionSpec("List the entries in reverse order."),
            **COMMON,
        },
        "",
        Content.EXPECTED,
    ),
    "contents": _line(
        "A table of contents of this page.",
        "[title...]",
        {
            "local": OptionSpec("List only what is below the current section."),
            "depth": number("How many levels of headings to show."),
            "backlinks": text("Where each heading links back to.", "entry top none"),
            **CLASS,
        },
    ),
    "include": _line(
        "Read another file as if it stood here. A leading `/` means the source folder.",
        "path...",
        {
            "start-after": text("Start after the first place that holds this text."),
            "end-before": text("Stop at the first place that holds this text."),
            "start-line": number("Start at this line, counting from 0."),
            "end-line": number("Stop before this line, counting from 0."),
            "literal": OptionSpec("Show the file as it is."),
            "code": OptionSpec("Show the file as code in this language.", OptionType.OPTIONAL),
            "parser": text("Read the file with this parser, such as `myst_parser.sphinx_`."),
            **NUMBER_LINES,
            **TAB_WIDTH,
            **ENCODING,
            **COMMON,
        },
    ),
    "raw": DirectiveSpec(
        "Pass text unchanged to one kind of output, such as `html` or `latex`.",
        {**SOURCE, **CLASS},
        "format...",
        Content.EXPECTED,
    ),
    "only": DirectiveSpec(
        "Keep the content only in builds whose tags match, as in `html and not draft`.",
        usage="tags...",
        content=Content.EXPECTED,
    ),
    "index": _line("Add entries that point here to the general index.", "entries...", NAME),
    "meta": DirectiveSpec("HTML `<meta>` tags, written as a field list.", usage="", content=Content.REQUIRED),
    "title": _line("Set the page's title as metadata, without showing it.", "title..."),
    "class": _CLASSES,
    "rst-class": _CLASSES,
    "cssclass": _CLASSES,
    "role": DirectiveSpec(
        "Define a role: `name` for a CSS class, or `name(base)` to build on another role.", usage=""
    ),
    "default-role": _line("Set what bare backquotes mean in the rest of this page.", "[role]"),
    "default-domain": _line("Set the domain of unprefixed names in the rest of this page.", "domain"),
    "replace": DirectiveSpec("The text that a `|substitution|` stands for.", {}, "", Content.REQUIRED),
    "unicode": _line(
        "Make a `|substitution|` stand for characters given by code, such as `U+2014`.",
        "codes...",
        {
            "trim": OptionSpec("Remove the spaces on both sides of each use."),
            "ltrim": OptionSpec("Remove the space before each use."),
            "rtrim": OptionSpec("Remove the space after each use."),
        },
    ),
    "date": DirectiveSpec("Make a `|substitution|` stand for the date, in `strftime` format.", usage=""),
    "sectnum": _SECTNUM,
    "section-numbering": _SECTNUM,
    "header": DirectiveSpec("Text for the top of the page.", usage="", content=Content.REQUIRED),
    "footer": DirectiveSpec("Text for the bottom of the page.", usage="", content=Content.REQUIRED),
    "target-notes": _line("List the page's external links here, as footnotes.", "", COMMON),
    **{
        f"{part}author": _line(f"Name the author of this {part}. Shown only with `show_authors`.", "name...")
        for part in ("section", "module", "code")
    },
}

"""What myst-parser and myst-nb add to Sphinx's directives, options and roles."""

from collections.abc import Mapping

from doc_lsp.syntax.specs.body import ALIGN, COMMON
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, RoleSpec, number, text

EVAL_RST_SPEC = DirectiveSpec(
    "Read the content as reStructuredText, which autodoc and autosummary need.", {}, "", Content.EXPECTED
)
INCLUDE_OPTIONS: Mapping[str, OptionSpec] = {
    "relative-docs": text("Links that start with this text lead from the included file."),
    "relative-images": OptionSpec("The paths of images start from the included file."),
    "heading-offset": number("Lower the file's headings by this many levels."),
}
MYST_DIRECTIVES = {
    "figure-md": DirectiveSpec(
        "A figure made of a Markdown image and, after a blank line, its caption.",
        {"width": text("The width of the figure, such as `200px` or `80%`."), **ALIGN, **COMMON},
        "[label...]",
        Content.REQUIRED,
    )
}
CELL_DIRECTIVES = {
    "code-cell": DirectiveSpec(
        "Code that myst-nb runs, and shows with its output.", {}, "[language]", Content.EXPECTED
    ),
    "raw-cell": DirectiveSpec(
        "A notebook's cell that is passed on as it stands.", {}, "[format]", Content.EXPECTED
    ),
}
MYST_ROLES = {"sub-ref": RoleSpec("Put in one of Sphinx's substitutions, such as `release`.", "name")}

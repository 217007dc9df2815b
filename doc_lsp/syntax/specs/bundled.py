"""What each extension that comes with Sphinx adds, and the few others whose directives we describe."""

from collections.abc import Mapping
from dataclasses import replace

from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, FORMER_AUTODOC, OWN_AUTODOC
from doc_lsp.syntax.specs.body import ADMONITION, ALIGN, CAPTION, COMMON
from doc_lsp.syntax.specs.extensions import (
    AUTODOCSUMM,
    AUTODOCSUMM_OPTIONS,
    AUTOMODAPI,
    AUTOMODSUMM,
    PYDANTIC,
)
from doc_lsp.syntax.specs.myst import CELL_DIRECTIVES, MYST_DIRECTIVES, MYST_ROLES
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, OptionType, RoleSpec, number, text

_SKIP = {"skipif": text("Skip it if this Python expression is true.")}
_TEST = {
    "hide": OptionSpec("Run it without showing it."),
    "pyversion": text("Run it only on these versions of Python, such as `>= 3.12`."),
    **_SKIP,
    "trim-doctest-flags": OptionSpec("Hide `# doctest:` comments and `<BLANKLINE>`."),
    "no-trim-doctest-flags": OptionSpec("Show `# doctest:` comments and `<BLANKLINE>`."),
}
_COMPARED = {"options": text("Flags for comparing the output, such as `+ELLIPSIS`."), **_TEST}
_GRAPH = {
    "alt": text("Text for readers who cannot see the graph."),
    **CAPTION,
    **ALIGN,
    "layout": text("The Graphviz program that lays it out, such as `neato`."),
    "graphviz_dot": OptionSpec("The older spelling of `layout`.", OptionType.TEXT, deprecated=True),
    **COMMON,
}


def _test(summary: str, options: Mapping[str, OptionSpec]) -> DirectiveSpec:
    return DirectiveSpec(summary, options, "[groups...]", Content.EXPECTED)


BUNDLED_DIRECTIVES: dict[str, Mapping[str, DirectiveSpec]] = {
    "sphinx.ext.autodoc": OWN_AUTODOC | FORMER_AUTODOC,
    "sphinx.ext.autosummary": {"autosummary": API_DIRECTIVES["autosummary"]},
    "sphinx.ext.doctest": {
        "doctest": _test("An interactive session that the doctest builder runs.", _COMPARED),
        "testcode": _test("Code that the doctest builder runs.", _TEST),
        "testoutput": _test("What the `testcode` above must print.", _COMPARED),
        "testsetup": _test("Hidden code that runs before the tests of its groups.", _SKIP),
        "testcleanup": _test("Hidden code that runs after the tests of its groups.", _SKIP),
    },
    "sphinx.ext.graphviz": {
        "graphviz": DirectiveSpec(
            "Draw a graph from Graphviz source, here or in a file.", _GRAPH, "[path]", Content.EXPECTED
        ),
        "graph": DirectiveSpec("Draw an undirected graph from its edges.", _GRAPH, "name", Content.EXPECTED),
        "digraph": DirectiveSpec("Draw a directed graph from its edges.", _GRAPH, "name", Content.EXPECTED),
    },
    "sphinx.ext.ifconfig": {
        "ifconfig": DirectiveSpec(
            "Keep the content only if a Python expression over conf.py's values is true.",
            usage="condition...",
            content=Content.EXPECTED,
        )
    },
    "sphinx.ext.inheritance_diagram": {
        "inheritance-diagram": DirectiveSpec(
            "Draw the ancestry of the named classes, or of all classes in the named modules.",
            {
                "parts": number("How many parts of each name to keep, or if negative to drop."),
                "top-classes": text("Go no higher than these classes."),
                "private-bases": OptionSpec("Also draw bases whose names start with `_`."),
                "include-subclasses": OptionSpec("Also draw the subclasses."),
                **CAPTION,
            },
            "names...",
            Content.NONE,
        )
    },
    "sphinx.ext.todo": {
        "todo": DirectiveSpec(
            "A reminder, shown only with `todo_include_todos`.", ADMONITION, "", Content.REQUIRED
        ),
        "todolist": DirectiveSpec("List every `todo` of the project.", usage="", content=Content.NONE),
    },
}
THIRD_PARTY_DIRECTIVES: dict[str, Mapping[str, DirectiveSpec]] = {
    "autodocsumm": {kind: API_DIRECTIVES[kind] for kind in AUTODOCSUMM}
    | {
        base: replace(OWN_AUTODOC[base], options={**OWN_AUTODOC[base].options, **AUTODOCSUMM_OPTIONS})
        for base, _, _ in AUTODOCSUMM.values()
    },
    "myst_nb": MYST_DIRECTIVES | CELL_DIRECTIVES,
    "myst_parser": MYST_DIRECTIVES,
    "sphinx_automodapi.automodapi": AUTOMODAPI | AUTOMODSUMM,
    "sphinx_automodapi.automodsumm": AUTOMODSUMM,
    "sphinxcontrib.autodoc_pydantic": {kind: API_DIRECTIVES[kind] for kind in PYDANTIC},
}
BUNDLED_ROLES: dict[str, Mapping[str, RoleSpec]] = {
    **dict.fromkeys(("myst_nb", "myst_parser"), MYST_ROLES),
    "sphinx.ext.autosummary": {
        "autolink": RoleSpec(
            "Link to a Python object if there is one by this name, or else emphasise.", "name"
        )
    },
}
# The extensions that each one loads in turn.
LOADS = {
    "sphinx.ext.apidoc": ("sphinx.ext.autodoc",),
    "sphinx.ext.autosummary": ("sphinx.ext.autodoc",),
    "sphinx.ext.napoleon": ("sphinx.ext.autodoc",),
    "sphinx.ext.inheritance_diagram": ("sphinx.ext.graphviz",),
}

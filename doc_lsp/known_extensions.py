"""All that we know of extensions by name, so that they need be neither installed nor read."""

from dataclasses import dataclass

from doc_lsp.targets import DOCUMENT, FILE, LABEL, LISTING, OTHER


@dataclass(frozen=True, slots=True)
class KnownExtension:
    """By default, whatever targets it makes stand in the pages, where we read them."""

    suffixes: tuple[str, ...] = ()
    """The suffixes of the documents that it parses."""
    targets: tuple[tuple[str, str], ...] = ()
    """The namespaces in which it makes targets that we cannot list, each with what their names start with."""
    folders_setting: str = ""
    """The setting that names the folders into which it generates pages."""
    skips_members: bool = False
    literal: tuple[str, ...] = ()
    """Its directives whose content is shown or run as it stands."""
    panels: tuple[str, ...] = ()
    """Its directives whose content is parsed."""
    titled: tuple[str, ...] = ()
    """Its directives whose argument is parsed too."""
    cards: tuple[str, ...] = ()
    """Its titled directives whose content is cut into a header, a body and a footer."""
    includes: tuple[str, ...] = ()
    """Its directives that bring in a Markdown file."""
    keeps_options: bool = False
    """Whether it gives other directives no options but those that we describe."""
    directives_setting: str = ""
    """The setting that names all the directives whose names its code computes."""


_PLAIN = """alabaster autodocsumm furo hoverxref jupyterlite_sphinx nb2plots notfound numpydoc
    pydata_sphinx_theme sphinx_autodoc_typehints sphinx_automodapi sphinx_autosummary_accessors
    sphinx_book_theme sphinx_click sphinx_copybutton sphinx_favicon sphinx_gallery sphinx_inline_tabs
    sphinx_issues sphinx_llm sphinx_panels sphinx_remove_toctrees sphinx_reredirects sphinx_rtd_theme
    sphinx_sitemap sphinx_togglebutton sphinxcontrib.autodoc_pydantic sphinxcontrib.jquery
    sphinxcontrib.log_cabinet sphinxcontrib.spelling sphinxext.opengraph sphinxext.rediraffe texext"""

KNOWN_EXTENSIONS = {
    **dict.fromkeys(_PLAIN.split(), KnownExtension()),
    **dict.fromkeys(("m2r", "m2r2"), KnownExtension((".md",), includes=("mdinclude",))),
    "IPython": KnownExtension(literal=("ipython",)),
    "ablog": KnownExtension(targets=((LABEL, ""), (DOCUMENT, "blog"), (LISTING, ""))),
    "autoapi": KnownExtension(folders_setting="autoapi_root"),
    "breathe": KnownExtension(targets=((OTHER, ""), (LABEL, ""))),
    "exhale": KnownExtension(targets=tuple((space, "") for space in (OTHER, LABEL, DOCUMENT, FILE, LISTING))),
    "jupyter_sphinx": KnownExtension(literal=("jupyter-execute",)),
    "matplotlib": KnownExtension(literal=("plot",)),
    "myst_nb": KnownExtension((".md", ".ipynb"), literal=("code-cell", "raw-cell"), keeps_options=True),
    "myst_parser": KnownExtension((".md",), panels=("figure-md",), keeps_options=True),
    "nbsphinx": KnownExtension((".ipynb",), ((LABEL, "/"),)),
    "nbsphinx_link": KnownExtension((".nblink",)),
    "pallets_sphinx_themes": KnownExtension(skips_members=True),
    "recommonmark": KnownExtension((".md",), ((LISTING, ""),)),
    "sphinx.ext.apidoc": KnownExtension(folders_setting="apidoc_modules"),
    "sphinx_design": KnownExtension(
        panels=("grid", "grid-item", "tab-set"),
        titled=("dropdown", "tab-item"),
        cards=("card", "grid-item-card"),
        directives_setting="sd_custom_directives",
    ),
    "sphinx_external_toc": KnownExtension(targets=((LISTING, ""),)),
    "sphinx_gallery.gen_gallery": KnownExtension(
        targets=((LABEL, "sphx_glr_backref"),), folders_setting="gallery_dirs"
    ),
    "sphinx_tabs": KnownExtension(panels=("tabs",), titled=("tab", "group-tab")),
    "sphinxarg": KnownExtension(targets=((LABEL, "commands-"), (DOCUMENT, "commands-"))),
    "sphinxcontrib.apidoc": KnownExtension(folders_setting="apidoc_output_dir"),
    "sphinxcontrib.bibtex": KnownExtension(targets=((OTHER, ""),)),
    "sphinxcontrib.mermaid": KnownExtension(literal=("mermaid",)),
}

# Their handlers add to a docstring, or rename its fields, in more ways than are worth following.
_KEEP_DOCSTRINGS = frozenset("scanpydoc sphinx_codeautolink sphinx_paramlinks sphinx_toolbox".split())


def keeps_docstrings(module: str) -> bool:
    """Return whether an extension whose code we read leaves the markup of docstrings as it is."""
    return module.partition(".")[0] in _KEEP_DOCSTRINGS


def known_extension(module: str) -> KnownExtension | None:
    """Return the record of an extension, or of the package that holds it."""
    return KNOWN_EXTENSIONS.get(module) or KNOWN_EXTENSIONS.get(module.partition(".")[0])

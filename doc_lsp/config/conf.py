"""The settings of `conf.py`, each a value or Unknown. An unknown one must never add a finding."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from doc_lsp.known_extensions import known_extension
from doc_lsp.outcomes import Unknown
from doc_lsp.syntax.dialect import MARKDOWN_SUFFIXES, NOTEBOOK_SUFFIX
from doc_lsp.syntax.myst_settings import MystSettings

T = TypeVar("T", covariant=True)

RST = "restructuredtext"
_MYST_PARSERS = ("", "markdown", "md", "myst", "myst-nb")
_ALWAYS_EXCLUDED = ("**/_sources", ".#*", "**/.#*", "*.lproj/**")


@dataclass(frozen=True, eq=False)
class PartlyKnown(Generic[T]):
    """The items of a list or dictionary that could be worked out, and whether they are all of them."""

    known: T
    complete: bool = True

    def covers(self: "PartlyKnown[Iterable[str]]", module: str) -> bool:
        """Return whether a module is listed, or lies in a package that is."""
        return any(module == name or module.startswith(f"{name}.") for name in self.known)


Flag = bool | Unknown
Text = str | Unknown
Names = PartlyKnown[tuple[str, ...]]
Pairs = PartlyKnown[tuple[tuple[str, str], ...]]
Aliases = PartlyKnown[Mapping[str, Text]]
PairsByName = PartlyKnown[Mapping[str, tuple[Text, Text]]]

_AUTOAPI_OPTIONS = (
    "undoc-members",
    "private-members",
    "special-members",
    "imported-members",
    "show-inheritance",
)


@dataclass(frozen=True)
class _ConfFile:
    """What `conf.py` does apart from assigning settings."""

    path: Path | None = None
    source_dir: Path | None = None
    """The folder of the documents, if it is not that of `conf.py`."""
    path_before: tuple[Path, ...] = ()
    path_after: tuple[Path, ...] = ()
    path_complete: bool = True
    imports: frozenset[str] = field(default=frozenset(), repr=False)
    shared_modules: tuple[str, ...] = ()
    """The modules that are a part of it, as through a chain of `from base_conf import *`."""
    replaced_modules: Names = PartlyKnown(())
    """The modules that it puts into `sys.modules` itself, as projects did before autodoc had mocks."""
    prepares_imports: bool = False
    """Whether it does something, such as `django.setup()`, that an import may depend on."""
    exclusions_vary: bool = False
    """Whether it excludes files under a condition."""
    is_whole: bool = True
    """False if code that we could not read may have set anything."""
    problem: str = ""
    _exclusions: dict[Path, bool] = field(default_factory=dict, init=False, compare=False, repr=False)


@dataclass(frozen=True)
class Config(_ConfFile):
    """The fields have Sphinx's names. Their defaults describe a page that belongs to no Sphinx project."""

    extensions: Names = PartlyKnown(())
    root_doc: Text = "index"
    source_suffix: PartlyKnown[Mapping[str, str]] = PartlyKnown({})
    """For each suffix, its parser. That is empty where an extension decides it."""
    source_encoding: Text = "utf-8"
    exclude_patterns: Names = PartlyKnown(())
    include_patterns: Names = PartlyKnown(())
    templates_path: Names = PartlyKnown(())
    rst_prolog: Text = ""
    rst_epilog: Text = ""
    primary_domain: Text = "py"
    default_role: Text = ""
    language: Text = "en"
    add_function_parentheses: Flag = True
    numfig: Flag = False
    highlight_language: Text = "default"
    suppress_warnings: Names = PartlyKnown(())
    nitpicky: Flag = False
    nitpick_ignore: Pairs = PartlyKnown(())
    nitpick_ignore_regex: Pairs = PartlyKnown(())
    html_theme: Text = "alabaster"
    html_theme_path: Names = PartlyKnown(())
    html_extra_path: Names = PartlyKnown(())

    autodoc_mock_imports: Names = PartlyKnown(())
    autodoc_default_options: Mapping[str, str | bool] | Unknown = field(default_factory=dict)
    autodoc_class_signature: Text = "mixed"
    autodoc_inherit_docstrings: Flag = True
    autoclass_content: Text = "class"
    autodoc_docstring_signature: Flag = True
    autodoc_preserve_defaults: Flag = False
    autodoc_typehints: Text = "signature"
    autodoc_typehints_description_target: Text = "all"
    autodoc_type_aliases: Aliases = PartlyKnown({})
    napoleon_google_docstring: Flag = True
    napoleon_numpy_docstring: Flag = True
    napoleon_use_ivar: Flag = False
    napoleon_use_param: Flag = True
    napoleon_use_keyword: Flag = True
    napoleon_use_rtype: Flag = True
    napoleon_use_admonition_for_examples: Flag = False
    napoleon_use_admonition_for_notes: Flag = False
    napoleon_use_admonition_for_references: Flag = False
    napoleon_preprocess_types: Flag = False
    napoleon_attr_annotations: Flag = True
    napoleon_type_aliases: Aliases = PartlyKnown({})
    napoleon_custom_sections: Pairs = PartlyKnown(())
    """Each title, with the section or style that it stands for, if any."""
    napoleon_include_init_with_doc: Flag = False
    napoleon_include_private_with_doc: Flag = False
    napoleon_include_special_with_doc: Flag = False

    autosummary_mock_imports: Names = PartlyKnown(())
    autosummary_generate: Flag | tuple[str, ...] = True
    autosummary_generate_overwrite: Flag = True
    autosummary_ignore_module_all: Flag = True
    autosummary_imported_members: Flag = False
    autosummary_filename_map: PartlyKnown[Mapping[str, str]] = PartlyKnown({})
    autosummary_context: PartlyKnown[Mapping[str, object]] = PartlyKnown({})

    autosectionlabel_prefix_document: Flag = False
    autosectionlabel_maxdepth: int | Unknown = 0
    extlinks: PairsByName = PartlyKnown({})
    intersphinx_mapping: PartlyKnown[Mapping[str, tuple[str, tuple[str, ...]]]] = PartlyKnown({})
    """For each name, the address of the site, if it is known, and the known places of its inventory."""
    intersphinx_disabled_reftypes: Names = PartlyKnown(("std:doc",))
    intersphinx_resolve_self: Text = ""

    apidoc_modules: Names = PartlyKnown(())
    """The destination of each."""
    apidoc_paths: Names = PartlyKnown(())
    """The path of each of `apidoc_modules`."""
    apidoc_module_dir: Names = PartlyKnown(())
    apidoc_output_dir: Names = PartlyKnown(("api",))
    apidoc_toc_file: Text = ""
    apidoc_extra_args: Names = PartlyKnown(())
    autoapi_dirs: Names = PartlyKnown(())
    autoapi_root: Names = PartlyKnown(("autoapi",))
    autoapi_generate_api_docs: Flag = True
    autoapi_own_page_level: Text = "module"
    autoapi_options: Names = PartlyKnown(_AUTOAPI_OPTIONS)
    autoapi_ignore: Names = PartlyKnown(())
    autoapi_python_class_content: Text = "class"
    autoapi_template_dir: Text = ""
    autoapi_python_use_implicit_namespaces: Flag = False
    automodapi_toctreedirnm: Text = "api"
    automodsumm_inherited_members: Flag = False
    automodsumm_included_members: Names = PartlyKnown(("__init__", "__call__"))
    numpydoc_show_class_members: Flag = True
    numpydoc_show_inherited_class_members: Flag = True
    numpydoc_class_members_toctree: Flag = True
    numpydoc_citation_re: Text = "[a-z0-9_.-]+"
    numpydoc_use_plots: Flag = False
    numpydoc_attributes_as_param_list: Flag = True
    numpydoc_xref_param_type: Flag = False
    numpydoc_xref_aliases: Aliases = PartlyKnown({})
    numpydoc_xref_ignore: Names = PartlyKnown(())
    """The word `all` if it is set to that."""
    always_document_param_types: Flag = False
    """This and the next three are those of sphinx-autodoc-typehints."""
    typehints_document_rtype: Flag = True
    typehints_use_signature: Flag = False
    typehints_use_signature_return: Flag = False
    gallery_dirs: Names = PartlyKnown(("auto_examples",))
    """This and the next two are keys of `sphinx_gallery_conf`."""
    examples_dirs: Names = PartlyKnown(("../examples",))
    backreferences_dir: Names = PartlyKnown(())
    myst_enable_extensions: Names = PartlyKnown(())
    myst_disable_syntax: Names = PartlyKnown(())
    myst_all_links_external: Flag = False
    myst_url_schemes: Names = PartlyKnown(MystSettings.url_schemes)
    myst_ref_domains: Names | None = None
    myst_fence_as_directive: Names = PartlyKnown(())
    myst_title_to_header: Flag = False
    myst_heading_anchors: int | Unknown = 0
    myst_heading_slug_func: Text = ""
    myst_substitutions: PartlyKnown[Mapping[str, str | None]] = PartlyKnown({})
    myst_sub_delimiters: Names = PartlyKnown(MystSettings.sub_delimiters)
    myst_commonmark_only: Flag = False
    myst_gfm_only: Flag = False
    sd_custom_directives: Names = PartlyKnown(())
    nb_custom_formats: Names = PartlyKnown(())
    nbsphinx_custom_formats: Names = PartlyKnown(())
    javadoc_url_map: PairsByName = PartlyKnown({})
    javadoc_links: PairsByName = PartlyKnown({})
    javalink_docroots: Names = PartlyKnown(())

    @property
    def source_folder(self) -> Path | None:
        return self.source_dir or (self.path and self.path.parent)

    @cached_property
    def suffixes(self) -> tuple[str, ...]:
        """Return the suffixes of reStructuredText."""
        return tuple(suffix for suffix, name in self.source_suffix.known.items() if name == RST) or (".rst",)

    @cached_property
    def myst_suffixes(self) -> tuple[str, ...]:
        """Return the suffixes of the documents that myst-parser or myst-nb reads."""
        listed, parsers = self.extensions.known, self.source_suffix.known
        own = (*parsers, ".md") if "myst_parser" in listed or "myst_nb" in listed else ()
        found = [s for s in own if parsers.get(s, "") in _MYST_PARSERS and (s == ".md" or parsers[s])]
        found += [NOTEBOOK_SUFFIX] if "myst_nb" in listed else []
        converted = self.nb_custom_formats.known
        return tuple(dict.fromkeys(suffix for suffix in found if suffix not in converted))

    @cached_property
    def page_suffixes(self) -> tuple[str, ...]:
        """Return the suffixes of the documents that we check."""
        return self.suffixes + self.myst_suffixes

    def is_markdown(self, path: Path) -> bool:
        """Return whether a file holds Markdown, whichever parser reads it, if any does."""
        return path.name.endswith((*MARKDOWN_SUFFIXES, NOTEBOOK_SUFFIX, *self.myst_suffixes))

    def is_scanned(self, path: Path) -> bool:
        """Return whether we read a document's markup, if only for its targets."""
        return path.name.endswith(self.suffixes) or self.is_markdown(path)

    @cached_property
    def all_suffixes(self) -> tuple[str, ...]:
        """Return the suffixes of documents in any format, those of reStructuredText first."""
        added = (known.suffixes for known in map(known_extension, self.extensions.known) if known)
        custom = self.nb_custom_formats.known + self.nbsphinx_custom_formats.known
        return tuple(dict.fromkeys(chain(self.suffixes, self.source_suffix.known, custom, *added)))

    @property
    def encoding(self) -> str:
        return self.source_encoding if isinstance(self.source_encoding, str) else "utf-8"

    @cached_property
    def knows_documents(self) -> bool:
        """Return whether we can tell which files Sphinx leaves out."""
        return are_known(self.exclude_patterns, self.include_patterns, self.templates_path)

    @property
    def knows_suffixes(self) -> bool:
        return are_known(self.source_suffix, self.nb_custom_formats, self.nbsphinx_custom_formats)

    @property
    def knows_surroundings(self) -> bool:
        return are_known(self.rst_prolog, self.rst_epilog)

    @cached_property
    def knows_autodoc(self) -> bool:
        """Return whether we can tell what auto* directives make. If not, we assume the most, as uncertain."""
        names = (name for name in vars(self) if name.startswith(("autodoc_", "autoclass_", "napoleon_")))
        return are_known(*(getattr(self, name) for name in names if "mock" not in name))

    @cached_property
    def knows_autosummary(self) -> bool:
        """Return whether we can tell which pages autosummary generates, and what their templates get."""
        names = (name for name in vars(self) if name.startswith("autosummary_") and "mock" not in name)
        return are_known(self.templates_path, *(getattr(self, name) for name in names))

    def lists_extension(self, package: str) -> bool:
        """Return whether `extensions` names a package, or a module in it."""
        return any(f"{name}.".startswith(f"{package}.") for name in self.extensions.known)

    def may_suppress(self, *types: str) -> bool:
        """Return whether `suppress_warnings` names, or may name, one of Sphinx's types of warning."""
        families = {type.partition(".")[0] for type in types}
        names, listed = {*types, *families, *(f"{name}.*" for name in families)}, self.suppress_warnings
        return bool(names) and not (listed.complete and names.isdisjoint(listed.known))

    def may_read(self, path: Path) -> bool:
        """Return whether a file in the source folder is a document in some build."""
        if not path.name.endswith(self.all_suffixes):
            return False
        return not self.excludes(path) or (self.exclusions_vary and not self.is_template(path))

    def excludes(self, page: Path) -> bool:
        if page not in self._exclusions:
            excluded = self.exclude_patterns.known + self.templates_path.known + _ALWAYS_EXCLUDED
            included = (self.include_patterns.complete and self.include_patterns.known) or ("**",)
            is_included = _matches(self.source_folder, page, included, folders=False)
            is_excluded = _matches(self.source_folder, page, excluded, folders=True)
            self._exclusions[page] = is_excluded or not is_included
        return self._exclusions[page]

    def is_template(self, page: Path) -> bool:
        folder = self.path and self.path.parent
        return "_templates" in page.parts or _matches(folder, page, self.templates_path.known, folders=True)


SETTINGS = fields(Config)[len(fields(_ConfFile)) :]


def _matches(root: Path | None, page: Path, patterns: tuple[str, ...], folders: bool) -> bool:
    root = root or Path(page.anchor)
    if not page.is_relative_to(root):
        return False
    relative = page.relative_to(root)
    names = [relative, *relative.parents[:-1]] if folders else [relative]
    return any(glob_pattern(pattern).fullmatch(name.as_posix()) for pattern in patterns for name in names)


def are_known(*values: object) -> bool:
    return all(v.complete if isinstance(v, PartlyKnown) else not isinstance(v, Unknown) for v in values)


@cache
def glob_pattern(pattern: str) -> re.Pattern[str]:
    """Compile one of Sphinx's globs, in which `*` stays within a folder and `**` does not."""
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}

    def translate(token: re.Match[str]) -> str:
        if members := token["members"]:
            return ("[^/" if token["negated"] else "[") + re.escape(members).replace(r"\-", "-") + "]"
        return wildcards.get(token[0], re.escape(token[0]))

    try:
        tokens = r"\*\*|\[(?P<negated>!)?(?P<members>[^\]]+)\]|."
        return re.compile(re.sub(tokens, translate, pattern), re.DOTALL)
    except re.error:
        return re.compile(re.escape(pattern))

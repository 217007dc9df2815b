"""What numpydoc makes of a docstring in one project."""

import re
from functools import partial
from itertools import product
from typing import NamedTuple

from doc_lsp.config.conf import Config, Flag
from doc_lsp.mapped_text import MappedText
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.descriptions import Description
from doc_lsp.project.project import Project
from doc_lsp.project.versions import installed_version
from doc_lsp.symbols import Kind
from doc_lsp.syntax.numpydoc.conversion import convert, with_own_citations
from doc_lsp.syntax.numpydoc.layout import ORDER, NumpydocOptions
from doc_lsp.syntax.numpydoc.type_links import TypeLinks

TEMPLATE = "numpydoc_docstring.rst"
_VARIABLE = re.compile(r"\{\{-?\s*(\w+)\s*-?\}\}")
_DEDENTS_SINCE = (1, 11)


class _Setup(NamedTuple):
    dedents: list[bool]
    """Whether each part loses its margin. Both are possible if numpydoc is not installed."""
    order: tuple[str, ...]
    type_links: TypeLinks


def process(project: Project, text: MappedText, description: Description) -> MappedText | None:
    """Return the text that numpydoc hands on, or None if that turns on something unknown."""
    conf, setup = project.conf, project.derived(_setup)
    flags = conf.numpydoc_use_plots, conf.numpydoc_attributes_as_param_list, conf.numpydoc_xref_param_type
    has_own_text, results = partial(_has_own_text, project, description), []
    for dedents, plots, as_list, links in product(setup.dedents, *map(_possible, flags)):
        type_links = setup.type_links if links else None
        options = NumpydocOptions(plots, as_list, type_links, setup.order, has_own_text)
        results.append(convert(text, description.what == "module", options, dedents))
    if any(other.lines != results[0].lines for other in results[1:]):
        return None
    if not re.search(r"\.\. +\[", text.text):
        return results[0]
    if isinstance(pattern := conf.numpydoc_citation_re, Unknown):
        return None
    try:
        return with_own_citations(results[0], description.name, pattern)
    except re.error:
        return None


def _possible(flag: Flag) -> list[bool]:
    return [False, True] if isinstance(flag, Unknown) else [flag]


def _setup(project: Project) -> _Setup:
    version, folders = installed_version(project, "numpydoc"), project.conf.templates_path.known
    templates = filter(project.disk.exists, (project.conf_folder / folder / TEMPLATE for folder in folders))
    variables = _VARIABLE.findall(project.disk.read_text(own)) if (own := next(templates, None)) else ORDER
    dedents = [version >= _DEDENTS_SINCE] if version else [True, False]
    return _Setup(dedents, tuple(name for name in variables if name in ORDER), _type_links(project.conf))


def _type_links(conf: Config) -> TypeLinks:
    given, ignored = conf.numpydoc_xref_aliases, conf.numpydoc_xref_ignore
    aliases = {name: alias for name, alias in given.known.items() if isinstance(alias, str)}
    is_complete = given.complete and ignored.complete and len(aliases) == len(given.known)
    return TypeLinks(aliases, frozenset(ignored.known), ignored.known != ("all",), is_complete)


def _has_own_text(project: Project, description: Description, name: str) -> bool:
    """Return whether an object may have a method or property of some name that has a docstring."""
    if description.what in ("function", "method") or not name.isidentifier():
        return False
    library, outcome = project.library, project.library.find(description.path)
    owner = library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    if owner is None or owner.opaque or owner.kind not in (Kind.CLASS, Kind.EXCEPTION):
        return True
    if (member := library.autodoc_member(owner, name)) is None or member.declared:
        return False
    is_plain = member.kind is Kind.ATTRIBUTE and member.value is None
    return member.vague or (bool(member.docstring.strip()) and not is_plain)

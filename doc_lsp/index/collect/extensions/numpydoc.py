"""numpydoc, which adds a table of methods to the docstring of a class, and renames citations."""

import re
from collections.abc import Iterator

from doc_lsp.config.conf import Config
from doc_lsp.index.collect.autodoc_options import read_selection
from doc_lsp.index.collect.autosummary_toctrees import stub_folder
from doc_lsp.index.collect.generated import prefix_of
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.member_filter import EVERY, Selection, select
from doc_lsp.library.queries import LISTED, MODULE
from doc_lsp.outcomes import Found
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.syntax.docstring_sections import docstring_lines, read_sections
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import LISTING, Doubt

_IMPORT = re.compile(r"(?:import|from) numpydoc")
_CITATION = re.compile(r"(?m)^( *\.\. )\[[\w.-]+\]", re.ASCII)


def without_citations(conf: Config, docstring: str) -> str:
    """Make footnotes of the citations that get a new name, since nothing outside can link to those."""
    renames = conf.lists_extension("numpydoc") and conf.numpydoc_citation_re == Config.numpydoc_citation_re
    return _CITATION.sub(r"\1[#]", docstring) if renames else docstring


def table_doubts(project: Project, name: str, document: str) -> Iterator[Doubt]:
    """Yield the doubt about the pages of members that the tables of a class list."""
    if project.conf.numpydoc_class_members_toctree is not False and project.conf.lists_extension("numpydoc"):
        prefix = prefix_of(stub_folder(document, ""))
        is_renamed = project.conf.autosummary_filename_map.known or not project.conf.knows_autosummary
        yield Doubt(
            LISTING, f"numpydoc may list it under '{name}'", prefix + ("" if is_renamed else f"{name}.")
        )


def wants_stubs(project: Project) -> bool:
    """Return whether the tables surely have a toctree."""
    conf = project.conf
    if not (conf.numpydoc_class_members_toctree is True and conf.lists_extension("numpydoc")):
        return False
    if project.derived(_is_changed):
        return False
    templates = (project.conf_folder / name / "numpydoc_docstring.rst" for name in conf.templates_path.known)
    return (
        conf.knows_autodoc and conf.templates_path.complete and not any(map(project.disk.exists, templates))
    )


def _is_changed(project: Project) -> bool:
    """Return whether other code may patch numpydoc or its settings, as some do to be rid of the tables."""
    others = (path for path in project.extensions.files if "numpydoc" not in path.parts[-3:-1])
    if project.extensions.unread - {"numpydoc"} or "numpydoc" in project.extensions.changers:
        return True
    return any(_IMPORT.search(project.disk.read_text(path)) for path in others)


def linked_methods(page: Page, object_name: ObjectName) -> Iterator[str]:
    """Yield the full names in the tables of methods that a directive surely makes."""
    project, directive, query = page.project, object_name.directive, object_name.query
    if directive.kind not in ("autoclass", MODULE) or query.directive == LISTED or not object_name.checked:
        return
    if not isinstance(outcome := project.library.read(query), Found):
        return
    obj, path = project.library.autodoc_object(outcome.value), outcome.value.route.path
    selection = read_selection(project, directive) or Selection()
    if directive.kind != MODULE:
        classes = [(path, obj)]
    else:
        is_open = project.extensions.skips_members or selection.members != EVERY
        members = () if is_open else select(project.library, obj, selection)
        classes = [((*path, member.name), member) for member, is_sure in members if is_sure]
    # numpydoc also honours `:exclude-members:` where that selects nothing, and without a value lists none.
    if "exclude-members" not in _options(project, directive) or selection.excluded:
        for owner, cls in classes:
            yield from (".".join((*owner, name)) for name in _listed_methods(project, cls, selection))


def _options(project: Project, directive: Directive) -> list[str]:
    defaults = project.conf.autodoc_default_options
    return [
        *(option.name.text for option in directive.options),
        *(defaults if isinstance(defaults, dict) else ()),
    ]


def _listed_methods(project: Project, cls: AutodocObject, selection: Selection) -> Iterator[str]:
    """Yield the methods that the table of a class surely lists."""
    conf, library = project.conf, project.library
    if cls.kind is not Kind.CLASS or cls.vague or cls.is_alias or conf.autoclass_content != "class":
        return
    sections = [s for s in read_sections(docstring_lines(cls.docstring)) if s.title.lower() == "methods"]
    if sections:
        # A name with a signature is no attribute, and so gets no link.
        is_read = sections[0].is_numpy and not cls.borrowed
        names = [item.name.text for item in sections[0].items if item.name and is_read]
    elif conf.numpydoc_show_class_members is True:
        names = sorted(name for name in library.member_names(cls) if name[0] != "_" or name == "__call__")
        # Sphinx adds the lists of special and private members to that of `:members:`.
        chosen = selection.listed if selection.members != EVERY and selection.listed else names
        names = [name for name in names if name in chosen and name not in selection.excluded]
    else:
        return
    for name in filter(str.isidentifier, names):
        member = library.autodoc_member(cls, name)
        if member is None or member.kind is not Kind.METHOD or member.vague or not member.docstring.strip():
            continue
        if not member.inherited_from or conf.numpydoc_show_inherited_class_members is True:
            yield name

"""sphinx-automodapi: a table of a module's objects, and a page for each that describes its members too."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace

from doc_lsp.index.collect import generated, rst
from doc_lsp.index.collect.autosummary_toctrees import stub_folder
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.queries import ENTRY, MODULE, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import PageFile, Scope
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import DOCUMENT, LISTING, PYTHON, Doubt, TargetOrigin

_EXTENSIONS = ("sphinx_automodapi.automodapi", "sphinx_automodapi.automodsumm")
_GROUPS = {
    "functions": (Kind.FUNCTION, Kind.METHOD),
    "classes": (Kind.CLASS, Kind.EXCEPTION),
    "variables": (Kind.DATA,),
}
_HEADINGS = ("{} Package", "{} Module", "Functions", "Classes", "Variables", "Class Inheritance Diagram")


@dataclass(frozen=True, slots=True)
class ObjectPage(GeneratedPage):
    """The page that is generated for one object."""

    inherits: bool
    indexed: bool
    certain: bool


@dataclass(frozen=True, slots=True)
class ModuleTable(GeneratedPage):
    """The pages that are generated for a module's objects."""

    model: ObjectPage
    """What each of those is like, but for its name."""
    kinds: tuple[Kind, ...]
    skipped: frozenset[str]
    included: frozenset[str]
    packages: tuple[str, ...]


def collect_api(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Return what an `automodapi` makes: headings, an `automodule`, and tables."""
    if not (names := page.by_directive[directive]) or directive.parent:
        return Contribution()
    project, module, place = page.project, names[0].word.text, file.location(names[0].word)
    contribution = Contribution()
    if not directive.option("no-main-docstr"):
        text = f".. automodule:: {module}\n"
        requests = rst.collect(Page(project, page.path, text, Scope()), document).requests
        contribution.requests += ((request, place) for request, _ in requests)
        contribution.requests += (
            (request, place) for request, _ in rst.generated_pages(page, text, document)
        )
    for heading in _HEADINGS:
        labels = rst.section_label(project, document, heading.format(module), 1, place)
        contribution.targets += (replace(t, origin=TargetOrigin.IMPLIED, certain=False) for t in labels)
    groups = [*_GROUPS] if directive.option("include-all-objects") else ["functions", "classes"]
    folder = project.conf.automodapi_toctreedirnm
    if not isinstance(folder, str):
        reason = "conf.py computes automodapi_toctreedirnm"
        contribution.doubts += (Doubt(namespace, reason) for namespace in (DOCUMENT, LISTING))
    table = _table(
        project, directive, module, posixpath.normpath(folder) if isinstance(folder, str) else ".", groups
    )
    contribution.requests.append((table, place))
    # automodapi also reads the options below a blank line, which we take for content.
    if directive.content_line is not None:
        contribution.doubt()
    return contribution


def collect_table(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Return what an `automodsumm` makes."""
    names, toctree = page.by_directive[directive], directive.option("toctree")
    if not (names and toctree):
        return Contribution()
    groups = [group for group in _GROUPS if directive.option(f"{group}-only")] or [*_GROUPS]
    table = _table(page.project, directive, names[0].word.text, stub_folder(document, toctree.value), groups)
    return Contribution(requests=[(table, file.location(names[0].word))])


COLLECTORS = {"automodapi": collect_api, "automodsumm": collect_table}


def _table(
    project: Project, directive: Directive, module: str, folder: str, groups: list[str]
) -> ModuleTable:
    def items(name: str) -> list[str]:
        return [word.text for o in directive.options if o.name.text == name for word in o.items]

    default, template = project.conf.automodsumm_inherited_members, "".join(items("template"))
    wants_inherited = default is not False or directive.option("inherited-members") is not None
    inherits = wants_inherited and not directive.option("no-inherited-members")
    certain = isinstance(default, bool) and directive.content_line is None and not directive.tentative
    model = ObjectPage("", folder, template, False, inherits, not directive.option("noindex"), certain)
    kinds = tuple(kind for group in groups for kind in _GROUPS[group])
    choice = frozenset(items("skip")), frozenset(items("include")), tuple(items("allowed-package-names"))
    if directive.content_line is not None:
        model, kinds = replace(model, inherits=True), tuple(Kind)
    return ModuleTable(module, folder, template, False, model, kinds, *choice)


def expand_table(project: Project, table: ModuleTable) -> Contribution:
    path, contribution = tuple(table.name.split(".")), Contribution()
    outcome = project.library.read(Query(MODULE, path))
    if isinstance(outcome, Missing) and project.finder.find(path[0]):
        return contribution
    module = project.library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    exported = project.library.exported(module) if module else None
    reason, prefix = (
        f"automodapi may give it a page, if '{table.name}' has it",
        _document(table, f"{table.name}."),
    )
    if module is None or module.value is None or module.vague or (exported and not exported[1]):
        contribution.doubts.append(Doubt(PYTHON, reason, f"{table.name}.", if_exists=True))
        contribution.doubts += (Doubt(namespace, reason, prefix) for namespace in (DOCUMENT, LISTING))
    elif exported is None:
        contribution.doubts.append(generated.unlisted_members(project, path, module))
    for member, is_sure in _objects(project, table, module) if module else ():
        request = replace(table.model, name=f"{table.name}.{member}", certain=table.model.certain and is_sure)
        contribution.requests.append((request, None))
        contribution.listed.append(_document(table, request.name))
    return contribution


def _objects(project: Project, table: ModuleTable, module: AutodocObject) -> Iterator[tuple[str, bool]]:
    """Yield the names that get a page or may, each with whether that is certain."""
    library, exported = project.library, project.library.exported(module)
    is_exact = exported is not None and exported[1]
    names = set(exported[0] if exported else ())
    names.update(name for name in (() if is_exact else library.member_names(module)) if name[0] != "_")
    for name in sorted((names & table.included if table.included else names) - table.skipped):
        member = library.autodoc_member(module, name)
        if member is None or member.kind is Kind.MODULE:
            continue
        # Autodoc shows a TypeVar as a class, and automodapi takes it for a variable.
        is_unclear = member.opaque or (member.kind is Kind.CLASS and member.value is None)
        if not (is_unclear or member.kind in table.kinds):
            continue
        is_local = not member.home or member.home.startswith(table.packages or table.name)
        if exported is not None or is_local or member.vague:
            is_listed = name in exported[0] if exported else is_local and not member.vague
            yield name, is_listed and not (is_unclear or member.declared)


def strangers(project: Project, directive: Directive, table: ModuleTable) -> Iterator[tuple[str, str]]:
    """Yield the imported names that a table lists and that get no page, each with the page that it wants."""
    library, outcome = project.library, project.library.read(Query(MODULE, tuple(table.name.split("."))))
    module = library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    if (
        module is None
        or module.vague
        or library.exported(module)
        or table.included
        or not table.model.certain
    ):
        return
    names = (name for name in sorted(library.member_names(module)) if name[0] != "_")
    members = filter(None, (library.autodoc_member(module, n) for n in names if n not in table.skipped))
    sure = [member for member in members if member.home and member.kind in table.kinds and not member.vague]
    own = {member.name for member in sure if member.home.startswith(table.packages or table.name)}
    for kinds in (_GROUPS["functions"], _GROUPS["classes"]):
        group = [member.name for member in sure if member.kind in kinds]
        # automodapi has a table only for a kind of which the module has one of its own.
        if directive.kind == "automodsumm" or own.intersection(group):
            yield from ((name, _document(table, f"{table.name}.{name}")) for name in group if name not in own)


def _document(request: GeneratedPage, name: str) -> str:
    return generated.prefix_of(request.folder) + name


def expand_page(project: Project, request: ObjectPage) -> Contribution:
    path, document = tuple(request.name.split(".")), _document(request, request.name)
    # A page that is there already is never written again.
    if project.page_disk.exists(file := generated.file_of(project, document)):
        return Contribution()
    outcome = project.library.read(Query(ENTRY, path))
    obj = project.library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    if obj is None or obj.opaque or request.template or _has_own_templates(project) or not _is_built(project):
        return generated.guess(request.name, document, obj)
    lines = [path[-1], "=" * len(path[-1]), "", f".. currentmodule:: {'.'.join(path[:-1])}", ""]
    lines.append(f".. auto{Kind.FUNCTION if obj.kind is Kind.METHOD else obj.kind}:: {path[-1]}")
    doubts = []
    if obj.kind is Kind.CLASS:
        lines += ["   :show-inheritance:", *([] if request.indexed else ["   :noindex:"])]
        doubts.append(generated.unlisted_members(project, path, obj))
        for member in _members(project, request, obj):
            # A name without a value counts only as a field of a dataclass, and a special one as a method.
            if member.declared or member.opaque or (member.name[0] == "_" and member.kind is not Kind.METHOD):
                reason = f"the page generated for '{request.name}' may describe it"
                doubts.append(Doubt(PYTHON, reason, f"{request.name}.{member.name}", if_exists=True))
            else:
                kind = "method" if member.kind in _GROUPS["functions"] else "attribute"
                lines += ["", f"   .. auto{kind}:: {member.name}"]
    page = Page(project, file, "\n".join(lines), Scope())
    contribution = generated.as_generated(rst.collect(page, document), document, path[-1])
    contribution.doubts += doubts
    if not (request.certain and project.conf.automodsumm_included_members.complete):
        contribution.doubt()
    return contribution


def resolver_doubts(project: Project, canonical: str) -> list[Doubt]:
    """Return the doubt about a class's members under its canonical name, which smart_resolver follows."""
    resolves = "sphinx_automodapi.smart_resolver" in project.extensions.loaded
    return [
        Doubt(PYTHON, "automodapi's smart_resolver may find it", f"{canonical}.", if_exists=True)
    ] * resolves


def _is_built(project: Project) -> bool:
    """Return whether Sphinx surely writes a page, and knows its `currentmodule`, which has no `py:`."""
    knows_domain = project.conf.primary_domain == "py" and isinstance(project.conf.rst_prolog, str)
    return knows_domain and not project.extensions.loaded.isdisjoint(_EXTENSIONS)


def _has_own_templates(project: Project) -> bool:
    listed = project.conf.templates_path
    folders = (project.conf_folder / name / "autosummary_core" for name in listed.known)
    return not listed.complete or any(map(project.disk.listing, folders))


def _members(project: Project, request: ObjectPage, cls: AutodocObject) -> Iterator[AutodocObject]:
    special = project.conf.automodsumm_included_members
    is_dataclass = project.library.autodoc_member(cls, "__dataclass_fields__") is not None
    for name in sorted(project.library.member_names(cls)):
        is_wanted = name[0] != "_" or (name != "__init__" and (name in special.known or not special.complete))
        member = project.library.autodoc_member(cls, name) if is_wanted else None
        if member is None or (member.kind in _GROUPS["classes"] and not member.opaque):
            continue
        if request.inherits or not member.inherited_from:
            yield member
        elif name in cls.adopted or (member.kind is Kind.ATTRIBUTE and is_dataclass):
            # The fields of a dataclass count as its own, wherever they come from.
            yield replace(member, opaque=True)

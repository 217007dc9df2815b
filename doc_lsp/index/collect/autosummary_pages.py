"""The pages that autosummary generates, worked out before they exist."""

import posixpath
from collections.abc import Iterable
from dataclasses import replace

from doc_lsp.index.collect import rst
from doc_lsp.index.collect.autodoc import unlisted_members
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.queries import ENTRY, Dotted, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.targets import DOCUMENT, PYTHON, Doubt, Target, TargetOrigin

_LISTS = {
    "functions": (Kind.FUNCTION,),
    "classes": (Kind.CLASS,),
    "exceptions": (Kind.EXCEPTION,),
    "methods": (Kind.METHOD,),
    "attributes": (Kind.ATTRIBUTE, Kind.PROPERTY, Kind.DATA),
}


def document_of(project: Project, generated: GeneratedPage) -> str:
    name = project.conf.autosummary_filename_map.known.get(generated.name, generated.name)
    return posixpath.normpath(posixpath.join(generated.folder, name))


def expand(project: Project, generated: GeneratedPage) -> Contribution:
    conf, contribution = project.conf, _generated(project, generated)
    if not (conf.templates_path.complete and conf.autosummary_context.complete):
        reason = "conf.py computes what autosummary's templates give"
        contribution.doubts.append(Doubt(PYTHON, reason, if_exists=True))
    if not conf.knows_autosummary:
        contribution.doubt()
        contribution.doubts += _guess(generated, document_of(project, generated), None).doubts
    if not conf.autosummary_filename_map.complete:
        prefix = f"{generated.folder}/".removeprefix("./")
        contribution.doubts.append(Doubt(DOCUMENT, "conf.py computes autosummary_filename_map", prefix))
    return contribution


def _generated(project: Project, generated: GeneratedPage) -> Contribution:
    path, document = tuple(generated.name.split(".")), document_of(project, generated)
    file = project.folder / f"{document}{project.conf.suffixes[0]}"
    if project.conf.autosummary_generate_overwrite is False and project.page_disk.exists(file):
        return Contribution()
    outcome = project.library.read(Query(ENTRY, path))
    if isinstance(outcome, Missing) and project.finder.find(path[0]):
        return Contribution()
    obj = project.library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    text = _text(project, generated, path, obj) if obj else None
    if obj is None or text is None:
        return _guess(generated, document, obj)
    page = Page(project, file, text)
    contribution = rst.collect(page, document)
    contribution.requests += rst.generated_pages(page, text, document, is_generated=True)
    title = contribution.title or generated.name
    contribution.targets.append(Target(DOCUMENT, document, document, title=title))
    contribution.targets = [replace(target, origin=TargetOrigin.GENERATED) for target in contribution.targets]
    if obj.kind is Kind.CLASS and any(isinstance(r, GeneratedPage) for r, _ in contribution.requests):
        contribution.doubts.append(unlisted_members(project, path, obj))
    if obj.opaque or not (project.conf.knows_documents and page.own.contexts[0].domain.sure):
        contribution.doubt()
    if obj.opaque or (obj.vague and obj.kind is Kind.CLASS and project.conf.templates_path.known):
        contribution.doubts += _guess(generated, document, obj).doubts
    return contribution


def _guess(generated: GeneratedPage, document: str, obj: AutodocObject | None) -> Contribution:
    """Return what any template gives: its object, and doubts about what else it describes."""
    reason = f"the page generated for '{generated.name}' may describe it"
    type = f"py:{obj.kind}" if obj else "py:obj"
    targets = [
        Target(DOCUMENT, document, document, title=generated.name, origin=TargetOrigin.GENERATED),
        Target(type, generated.name, document, origin=TargetOrigin.GENERATED, certain=False),
    ]
    doubts = [
        Doubt(PYTHON, reason, f"{generated.name}.", if_exists=True),
        Doubt(DOCUMENT, reason, f"{document}."),
    ]
    return Contribution(targets, doubts=doubts)


def _text(project: Project, generated: GeneratedPage, path: Dotted, obj: AutodocObject) -> str | None:
    """Return the generated page's text, or None if the template cannot be found or followed."""
    length = project.library.module_length(path if obj.kind is Kind.MODULE else path[:-1]) or 1
    module, inner = ".".join(path[:length]), ".".join(path[length:])
    standard = f"autosummary/{obj.kind}.rst", "autosummary/base.rst"
    names = (generated.template,) if generated.template else standard
    folders = [project.conf_folder / folder for folder in project.conf.templates_path.known]
    # Sphinx's own templates for a class and a module come before a project's base.rst.
    own = names[:1] if obj.kind in (Kind.CLASS, Kind.MODULE) else names
    if not any(project.disk.exists(folder / name) for folder in folders for name in own):
        return None if generated.template else _standard_text(project, generated, obj, module, inner)
    from doc_lsp.index.collect.templates import Renderer, UnrenderableError

    values = {
        **project.conf.autosummary_context.known,
        **_member_lists(project, generated, obj),
        "fullname": generated.name,
        "module": module,
        "objname": inner or generated.name,
        "name": inner if obj.kind is Kind.CLASS else path[-1] if inner else generated.name,
        "class": inner.rpartition(".")[0],
        "objtype": obj.kind.value,
        "underline": "=" * len(generated.name),
    }
    try:
        return project.derived(Renderer).fill(generated.template or obj.kind.value, values)
    except UnrenderableError:
        return None


def _standard_text(
    project: Project, generated: GeneratedPage, obj: AutodocObject, module: str, inner: str
) -> str:
    """Return as much of Sphinx's own templates as makes targets."""
    title = f"{generated.name}\n{'=' * len(generated.name)}\n\n"
    if obj.kind is not Kind.MODULE:
        body = "\n   .. automethod:: __init__\n" if obj.kind is Kind.CLASS else ""
        return f"{title}.. currentmodule:: {module}\n\n.. auto{obj.kind}:: {inner}\n{body}"
    entries = "".join(f"   {name}\n" for name in _submodules(project, generated, obj)[0])
    table = f".. autosummary::\n   :toctree:\n   :recursive:\n\n{entries}"
    return f"{title}.. automodule:: {generated.name}\n\n{table}"


def _member_lists(project: Project, generated: GeneratedPage, owner: AutodocObject) -> dict[str, list[str]]:
    if owner.kind not in (Kind.MODULE, Kind.CLASS):
        return {}
    members = _members(project, owner)
    lists = {"members": [member.name for member in members]}
    for name, kinds in _LISTS.items():
        if (name == "methods") == (owner.kind is Kind.CLASS) or name == "attributes":
            chosen = [m.name for m in members if m.kind in kinds and (m.kind is not Kind.DATA or m.noted)]
            lists[name], lists[f"all_{name}"] = _public(chosen), chosen
    if owner.kind is Kind.CLASS:
        lists["inherited_members"] = [member.name for member in members if member.inherited_from]
    else:
        lists["modules"], lists["all_modules"] = _submodules(project, generated, owner)
    return lists


def _public(names: Iterable[str]) -> list[str]:
    return [name for name in names if name == "__init__" or not name.startswith("_")]


def _exported(project: Project, module: AutodocObject) -> frozenset[str] | None:
    ignores_all = project.conf.autosummary_ignore_module_all is True
    exported = None if ignores_all else project.library.exported(module)
    return exported[0] if exported else None


def _members(project: Project, owner: AutodocObject) -> list[AutodocObject]:
    library, exported = project.library, _exported(project, owner)
    names = exported if exported is not None else library.member_names(owner)
    members = filter(None, (library.autodoc_member(owner, name) for name in sorted(names)))
    takes_imported = project.conf.autosummary_imported_members is not False
    if owner.kind is Kind.CLASS or exported is not None or takes_imported:
        return list(members)
    return [
        m for m in members if m.noted or (m.kind is not Kind.MODULE and (m.home == owner.home or m.vague))
    ]


def _submodules(
    project: Project, generated: GeneratedPage, package: AutodocObject
) -> tuple[list[str], list[str]]:
    """Return the public submodules, and all of them."""
    names = (
        sorted(project.library.submodules(tuple(generated.name.split(".")))) if generated.recursive else []
    )
    exported = _exported(project, package)
    return _public(names) if exported is None else [name for name in names if name in exported], names

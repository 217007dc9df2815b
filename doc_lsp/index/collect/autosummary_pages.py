"""The pages that autosummary generates, worked out before they exist."""

from collections.abc import Iterable

from doc_lsp.index.collect import autosummary_templates, pages, rst
from doc_lsp.index.collect.autosummary_toctrees import stub_name
from doc_lsp.index.collect.extensions import pydantic
from doc_lsp.index.collect.generated import as_generated, file_of, guess, prefix_of, unlisted_members
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.queries import ENTRY, Dotted, Outcome, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.targets import DOCUMENT, LISTING, PYTHON, Doubt

_LISTS = {
    "functions": (Kind.FUNCTION,),
    "classes": (Kind.CLASS,),
    "exceptions": (Kind.EXCEPTION,),
    "methods": (Kind.METHOD,),
    "attributes": (Kind.ATTRIBUTE, Kind.PROPERTY, Kind.DATA),
}


def document_of(project: Project, generated: GeneratedPage) -> str:
    return stub_name(project, generated.folder, generated.name)


def expand(project: Project, generated: GeneratedPage) -> Contribution:
    conf, contribution = project.conf, _generated(project, generated)
    if not (conf.templates_path.complete and conf.autosummary_context.complete):
        reason = "conf.py computes what autosummary's templates give"
        contribution.doubts.append(Doubt(PYTHON, reason, if_exists=True))
    if not conf.knows_autosummary:
        contribution.doubt()
        contribution.doubts += guess(generated.name, document_of(project, generated), None).doubts
    if not conf.autosummary_filename_map.complete:
        prefix = prefix_of(generated.folder)
        contribution.doubts.append(Doubt(DOCUMENT, "conf.py computes autosummary_filename_map", prefix))
    return contribution


def _generated(project: Project, generated: GeneratedPage) -> Contribution:
    path, document = tuple(generated.name.split(".")), document_of(project, generated)
    outcome = project.library.read(Query(ENTRY, path))
    if isinstance(outcome, Missing) and project.finder.find(path[0]):
        # Sphinx's search for entries may have put the wrong module before the name.
        reason = f"the entry '{generated.name}' may be meant for it"
        return Contribution(doubts=[Doubt(LISTING, reason, prefix_of(generated.folder), suffix=path[-1])])
    contribution = Contribution(listed=[document])
    is_kept = project.conf.autosummary_generate_overwrite is False
    if not (is_kept and project.page_disk.exists(file_of(project, document))):
        contribution.add(_written(project, generated, outcome))
    return contribution


def _written(project: Project, generated: GeneratedPage, outcome: Outcome) -> Contribution:
    path, document = tuple(generated.name.split(".")), document_of(project, generated)
    obj = project.library.autodoc_object(outcome.value) if isinstance(outcome, Found) else None
    text = _text(project, generated, path, obj) if obj else None
    if obj is None or text is None:
        return guess(generated.name, document, obj)
    page = Page(project, file_of(project, document), text)
    stubs = rst.generated_pages(page, text, document, is_generated=True)
    contribution = as_generated(pages.collect(page, document, stubs), document, generated.name)
    if obj.kind is Kind.CLASS and any(isinstance(r, GeneratedPage) for r, _ in contribution.requests):
        contribution.doubts.append(unlisted_members(project, path, obj))
    if obj.opaque or not (project.conf.knows_documents and page.own.contexts[0].domain.sure):
        contribution.doubt()
    has_vague_members = obj.vague and obj.kind is Kind.CLASS and bool(project.conf.templates_path.known)
    if obj.opaque or has_vague_members or pydantic.is_model(project, obj):
        contribution.doubts += guess(generated.name, document, obj).doubts
    return contribution


def _text(project: Project, generated: GeneratedPage, path: Dotted, obj: AutodocObject) -> str | None:
    """Return the generated page's text, or None if the template cannot be found or followed."""
    length = project.library.module_length(path if obj.kind is Kind.MODULE else path[:-1]) or 1
    module, inner = ".".join(path[:length]), ".".join(path[length:])
    template = autosummary_templates.find(project, generated.template or obj.kind.value)
    if template is None and generated.template:
        # It has a finding, and the links to what it would describe need none.
        return None
    template = template or autosummary_templates.find(project, "base")
    if isinstance(template, str):
        return _standard_text(project, generated, obj, template, module, inner)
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
    project: Project, generated: GeneratedPage, obj: AutodocObject, template: str, module: str, inner: str
) -> str:
    """Return as much of Sphinx's own templates as makes targets."""
    title = f"{generated.name}\n{'=' * len(generated.name)}\n\n"
    if template == "class":
        return (
            f"{title}.. currentmodule:: {module}\n\n.. autoclass:: {inner}\n\n   .. automethod:: __init__\n"
        )
    if template == "base":
        return f"{title}.. currentmodule:: {module}\n\n.. auto{obj.kind}:: {inner or generated.name}\n"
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

"""The pages that autosummary generates, worked out before they exist."""

import posixpath
from collections.abc import Iterable
from dataclasses import replace

from doc_lsp.index.collect import rst
from doc_lsp.index.collect.autodoc import unlisted_members
from doc_lsp.index.contribution import Stub, Summary
from doc_lsp.library.autodoc_object import Facts
from doc_lsp.library.queries import ENTRY, Dotted, Query
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.targets import DOCUMENT, PYTHON, Doubt, Source, Target

_LISTS = {
    "functions": (Kind.FUNCTION,),
    "classes": (Kind.CLASS,),
    "exceptions": (Kind.EXCEPTION,),
    "methods": (Kind.METHOD,),
    "attributes": (Kind.ATTRIBUTE, Kind.PROPERTY, Kind.DATA),
}


def document_of(project: Project, stub: Stub) -> str:
    name = project.conf.autosummary_filename_map.known.get(stub.name, stub.name)
    return posixpath.normpath(posixpath.join(stub.folder, name))


def expand(project: Project, stub: Stub) -> Summary:
    conf, summary = project.conf, _generated(project, stub)
    if not (conf.templates_path.complete and conf.autosummary_context.complete):
        reason = "conf.py computes what autosummary's templates give"
        summary.doubts.append(Doubt(PYTHON, reason, if_exists=True))
    if not conf.knows_autosummary:
        summary.doubt()
        summary.doubts += _guess(stub, document_of(project, stub), None).doubts
    if not conf.autosummary_filename_map.complete:
        prefix = f"{stub.folder}/".removeprefix("./")
        summary.doubts.append(Doubt(DOCUMENT, "conf.py computes autosummary_filename_map", prefix))
    return summary


def _generated(project: Project, stub: Stub) -> Summary:
    path, document = tuple(stub.name.split(".")), document_of(project, stub)
    file = project.folder / f"{document}{project.conf.suffixes[0]}"
    if project.conf.autosummary_generate_overwrite is False and project.pages.exists(file):
        return Summary()
    outcome = project.library.read(Query(ENTRY, path))
    if isinstance(outcome, Missing) and project.finder.find(path[0]):
        return Summary()
    facts = project.library.facts(outcome.value) if isinstance(outcome, Found) else None
    text = _text(project, stub, path, facts) if facts else None
    if facts is None or text is None:
        return _guess(stub, document, facts)
    page = Page(project, file, text)
    summary = rst.summarise(page, document)
    summary.requests += rst.stubs(page, text, document, generated=True)
    summary.targets.append(Target(DOCUMENT, document, document, title=summary.title or stub.name))
    summary.targets = [replace(target, source=Source.GENERATED) for target in summary.targets]
    if facts.kind is Kind.CLASS and any(isinstance(request, Stub) for request, _ in summary.requests):
        summary.doubts.append(unlisted_members(project, path, facts))
    if facts.opaque or not (project.conf.knows_documents and page.own.contexts[0].domain.sure):
        summary.doubt()
    if facts.opaque or (facts.vague and facts.kind is Kind.CLASS and project.conf.templates_path.known):
        summary.doubts += _guess(stub, document, facts).doubts
    return summary


def _guess(stub: Stub, document: str, facts: Facts | None) -> Summary:
    """Any template describes its object. What else it describes, only a build could tell."""
    reason = f"the page generated for '{stub.name}' may describe it"
    type = f"py:{facts.kind}" if facts else "py:obj"
    targets = [
        Target(DOCUMENT, document, document, title=stub.name, source=Source.GENERATED),
        Target(type, stub.name, document, source=Source.GENERATED, certain=False),
    ]
    doubts = [Doubt(PYTHON, reason, f"{stub.name}.", if_exists=True), Doubt(DOCUMENT, reason, f"{document}.")]
    return Summary(targets, doubts=doubts)


def _text(project: Project, stub: Stub, path: Dotted, facts: Facts) -> str | None:
    """None if the template cannot be found or followed."""
    length = project.library.module_length(path if facts.kind is Kind.MODULE else path[:-1]) or 1
    module, inner = ".".join(path[:length]), ".".join(path[length:])
    names = (stub.template,) if stub.template else (f"autosummary/{facts.kind}.rst", "autosummary/base.rst")
    folders = [project.folder / folder for folder in project.conf.templates_path.known]
    # Sphinx's own templates for a class and a module come before a project's base.rst.
    own = names[:1] if facts.kind in (Kind.CLASS, Kind.MODULE) else names
    if not any(project.disk.exists(folder / name) for folder in folders for name in own):
        return None if stub.template else _standard_text(project, stub, facts, module, inner)
    from doc_lsp.index.collect.templates import Renderer, UnrenderableError

    values = {
        **project.conf.autosummary_context.known,
        **_member_lists(project, stub, facts),
        "fullname": stub.name,
        "module": module,
        "objname": inner or stub.name,
        "name": inner if facts.kind is Kind.CLASS else path[-1] if inner else stub.name,
        "class": inner.rpartition(".")[0],
        "objtype": facts.kind.value,
        "underline": "=" * len(stub.name),
    }
    try:
        return project.derived(Renderer).fill(stub.template or facts.kind.value, values)
    except UnrenderableError:
        return None


def _standard_text(project: Project, stub: Stub, facts: Facts, module: str, inner: str) -> str:
    """As much of Sphinx's own templates as makes targets."""
    title = f"{stub.name}\n{'=' * len(stub.name)}\n\n"
    if facts.kind is not Kind.MODULE:
        body = "\n   .. automethod:: __init__\n" if facts.kind is Kind.CLASS else ""
        return f"{title}.. currentmodule:: {module}\n\n.. auto{facts.kind}:: {inner}\n{body}"
    entries = "".join(f"   {name}\n" for name in _submodules(project, stub, facts)[0])
    return (
        f"{title}.. automodule:: {stub.name}\n\n.. autosummary::\n   :toctree:\n   :recursive:\n\n{entries}"
    )


def _member_lists(project: Project, stub: Stub, owner: Facts) -> dict[str, list[str]]:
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
        lists["modules"], lists["all_modules"] = _submodules(project, stub, owner)
    return lists


def _public(names: Iterable[str]) -> list[str]:
    return [name for name in names if name == "__init__" or not name.startswith("_")]


def _exported(project: Project, module: Facts) -> frozenset[str] | None:
    ignores_all = project.conf.autosummary_ignore_module_all is True
    exported = None if ignores_all else project.library.exported(module)
    return exported[0] if exported else None


def _members(project: Project, owner: Facts) -> list[Facts]:
    library, exported = project.library, _exported(project, owner)
    names = exported if exported is not None else library.member_names(owner)
    members = filter(None, (library.member_facts(owner, name) for name in sorted(names)))
    takes_imported = project.conf.autosummary_imported_members is not False
    if owner.kind is Kind.CLASS or exported is not None or takes_imported:
        return list(members)
    return [
        m for m in members if m.noted or (m.kind is not Kind.MODULE and (m.home == owner.home or m.vague))
    ]


def _submodules(project: Project, stub: Stub, package: Facts) -> tuple[list[str], list[str]]:
    """The public ones, and all."""
    names = sorted(project.library.submodules(tuple(stub.name.split(".")))) if stub.recursive else []
    exported = _exported(project, package)
    return _public(names) if exported is None else [name for name in names if name in exported], names

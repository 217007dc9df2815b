"""The packages whose API a project should document, and their public modules."""

from collections.abc import Iterator

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.project.ownership import NOT_PUBLIC, is_library, is_third_party, own_libraries
from doc_lsp.project.project import Project
from doc_lsp.recorded_io import is_link


def api_packages(project: Project) -> list[str]:
    """Return the packages of the project's own that it documents or ships, or else any that it documents."""
    finder, root = project.finder, project.root
    specs = {name: spec for name in target_index(project).packages() if (spec := finder.find(name))}
    documented = {
        n for n, spec in specs.items() if is_library(project, spec) and not is_third_party(project, n)
    }
    own = list(filter(None, map(finder.find, own_libraries(project))))
    shipped = {spec.name for spec in own if spec.place.is_relative_to(root / "src")}
    installed = (name for name, spec in specs.items() if is_library(project, spec))
    packages = (spec.name for spec in own if spec.folders)
    return sorted((documented | shipped) or set(packages) or {spec.name for spec in own} or set(installed))


def _is_public(module: Dotted) -> bool:
    return not any(map(NOT_PUBLIC.fullmatch, module[1:]))


def public_children(project: Project, package: Dotted) -> Iterator[Dotted]:
    """Yield a package's public submodules. A folder without `__init__.py` counts only in another such."""
    parent = project.finder.find(".".join(package))
    for name in sorted(project.library.submodules(package)):
        spec = project.finder.find(".".join((*package, name))) if _is_public((*package, name)) else None
        # A linked folder can form a cycle.
        if (
            parent
            and spec
            and (parent.is_namespace or not spec.is_namespace)
            and not any(map(is_link, spec.folders))
        ):
            yield (*package, name)


def public_modules(project: Project, package: Dotted) -> Iterator[Dotted]:
    yield package
    for child in public_children(project, package):
        yield from public_modules(project, child)


def modules_exposing(project: Project, module: Dotted) -> list[Dotted]:
    """Return the public modules that are likely to offer what a module defines, without reading the rest."""
    above = [module[:end] for end in range(1, len(module) + 1) if _is_public(module[:end])]
    if module in above:
        return above
    # Tests and vendored code are nobody's API.
    if any(NOT_PUBLIC.fullmatch(part) and part[0] != "_" for part in module[1:]):
        return []
    specs = ((child, project.finder.find(".".join(child))) for child in public_children(project, above[-1]))
    mention = rf"\b{module[len(above)]}\b"
    return above + [
        child
        for child, spec in specs
        if spec and spec.source and project.python_files.findall(spec.source, mention)
    ]

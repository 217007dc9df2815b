"""Which Python files are the project's own, and which are installed beside it."""

import re
from pathlib import Path

from doc_lsp.project.project import Project
from doc_lsp.python.finder import ModuleSpec

_INSTALLED = frozenset({"site-packages", "dist-packages"})
NOT_PUBLIC = re.compile(r"_.*|tests?|test_.*|.*_test|conftest|setup|vendor(ed)?|extern(als?)?|third_?party")
"""The names of the modules that are private, tests, or another project's code."""
_CHORES = frozenset("bench benchmarks doc docs examples scripts tasks tools".split())


def is_installed(path: Path) -> bool:
    return not _INSTALLED.isdisjoint(path.parts)


def is_own_file(project: Project, path: Path) -> bool:
    if is_installed(path) or path.is_relative_to(project.environment.stdlib):
        return False
    return any(map(path.is_relative_to, project.derived(_own_folders)))


def own_source(project: Project, path: Path) -> Path:
    """Return the project's file of which `path` is an installed copy, or else `path`."""
    site = next((folder for folder in path.parents if folder.name in _INSTALLED), None)
    inner = path.relative_to(site) if site else None
    if inner is None or inner.parts[0].removesuffix(".py") not in project.derived(Project.own_packages):
        return path
    return next(filter(project.disk.exists, (project.root / inner, project.root / "src" / inner)), path)


def is_third_party(project: Project, package: str) -> bool:
    """Return whether a top-level package is found, and none of it lies in the project."""
    spec = project.finder.find(package)
    places = [*spec.folders, *filter(None, (spec.source, spec.compiled))] if spec else []
    return bool(places) and not any(is_own_file(project, own_source(project, each)) for each in places)


def is_library(project: Project, spec: ModuleSpec) -> bool:
    """Return whether a top-level module is for users: no test, helper of the docs or part of Python."""
    is_standard = spec.place.is_relative_to(project.environment.stdlib) and not is_installed(spec.place)
    is_with_docs = project.conf_folder != project.root and spec.place.is_relative_to(project.conf_folder)
    return not (is_standard or is_with_docs or spec.name in _CHORES or NOT_PUBLIC.fullmatch(spec.name))


def own_libraries(project: Project) -> frozenset[str]:
    specs = filter(None, map(project.finder.find, project.own_packages()))
    return frozenset(spec.name for spec in specs if is_library(project, spec))


def _own_folders(project: Project) -> list[Path]:
    """Return the root, the source roots, and the repository, whose docs can have a root of their own."""
    above = project.disk.up_to_repository(project.root)
    repository = (folder for folder in above if project.disk.exists(folder / ".git"))
    return [project.root, *(project.settings.source_roots or ()), *repository]

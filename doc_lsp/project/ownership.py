"""Which Python files are the project's own, and which are installed beside it."""

from pathlib import Path

from doc_lsp.project.project import Project

_INSTALLED = frozenset({"site-packages", "dist-packages"})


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


def _own_folders(project: Project) -> list[Path]:
    """Return the root, the source roots, and the repository, whose docs can have a root of their own."""
    above = project.disk.up_to_repository(project.root)
    repository = (folder for folder in above if project.disk.exists(folder / ".git"))
    return [project.root, *(project.settings.source_roots or ()), *repository]

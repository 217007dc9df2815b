"""The versions of the packages in a project's environment."""

import re

from doc_lsp.project.project import Project
from doc_lsp.syntax.specs.versions import Version, Versions


def versions(project: Project) -> Versions:
    """Return the versions of Sphinx and docutils that build a project."""
    return project.derived(_read)


def _read(project: Project) -> Versions:
    def of(package: str) -> Version:
        return project.finder.version_of(package) or installed_version(project, package) or ()

    return Versions(of("sphinx"), of("docutils"))


def installed_version(project: Project, package: str) -> tuple[int, int] | None:
    pattern = re.compile(rf"{package}-(\d+)\.(\d+).*\.(?:dist|egg)-info", re.IGNORECASE)
    names = (name for site in project.environment.sites.folders for name in project.disk.listing(site))
    return next(((int(match[1]), int(match[2])) for match in map(pattern.fullmatch, names) if match), None)

"""The versions of the packages in a project's environment."""

import re

from doc_lsp.project.project import Project


def installed_version(project: Project, package: str) -> tuple[int, int] | None:
    pattern = re.compile(rf"{package}-(\d+)\.(\d+).*\.(?:dist|egg)-info", re.IGNORECASE)
    names = (name for site in project.environment.sites.folders for name in project.disk.listing(site))
    return next(((int(match[1]), int(match[2])) for match in map(pattern.fullmatch, names) if match), None)

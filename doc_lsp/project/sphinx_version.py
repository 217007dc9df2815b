"""The version of Sphinx that builds a project."""

import re

from doc_lsp.project.project import Project
from doc_lsp.python.finder import Finder

_VERSION = re.compile(r"""^__version__\b[^=\n]*= *["'](\d+)\.(\d+)""", re.MULTILINE)


def sphinx_version(project: Project) -> tuple[int, ...]:
    """Return the version in the project's environment. Without one it is empty, and so below any other."""
    return project.derived(_read)


def _read(project: Project) -> tuple[int, ...]:
    return version_found_by(project.finder)


def version_found_by(finder: Finder) -> tuple[int, ...]:
    spec = finder.find("sphinx")
    found = _VERSION.search(finder.disk.read_text(spec.source)) if spec and spec.source else None
    return tuple(map(int, found.groups())) if found else ()

"""What a project's conf.py and extensions register."""

from doc_lsp.project.project import Project
from doc_lsp.sources.extensions.reader import Extensions, Reader


def read_extensions(project: Project) -> Extensions:
    """For `Project.derived`. It parses third-party code, so ask only when the answer depends on it."""
    return Reader(project.finder, project.conf, project.sources).found

"""The page that a preview opens with. Sphinx is not asked, since its start can take minutes."""

import contextlib
from pathlib import Path

from doc_lsp.project.documents import possible_name, source_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.workspace.includers import includers_of
from doc_lsp.workspace.workspace import Workspace


def start_document(workspace: Workspace, project: Project, path: Path) -> str | None:
    """Return the document that shows a file, if any. For a folder or for code it is the root document."""
    conf = project.conf
    if path.is_dir() or path.suffix == ".py":
        return conf.root_doc if isinstance(conf.root_doc, str) else ""
    if name := possible_name(project, path):
        return name
    with contextlib.suppress(UnreadableError):
        for page in includers_of(workspace, workspace.page(path)):
            return page.document
    name = source_path(project, path.with_suffix(""))
    return name if name and not (conf.knows_suffixes and conf.extensions.complete) else None

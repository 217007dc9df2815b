"""What `conf.py` needs before an auto* directive can work, and a whole project where there is none."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from doc_lsp.edits.change import FileEdits
from doc_lsp.edits.missing_names.additions import new_file
from doc_lsp.file_names import relative_path
from doc_lsp.project import registry
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.ownership import is_installed
from doc_lsp.project.project import Project
from doc_lsp.text import Edit, Offsets, Span, column_width

_AUTODOC, _NAPOLEON = "sphinx.ext.autodoc", "sphinx.ext.napoleon"


def new_project(project: Project, packages: Sequence[str]) -> Iterator[FileEdits]:
    """Yield a `conf.py` and, unless there is one, a root document."""
    present = (project.root / name for name in ("docs", "doc") if project.disk.exists(project.root / name))
    folder, title = next(present, project.root / "docs"), packages[0]
    settings = [f"project = {_quoted(title)}", f"extensions = [{_quoted(_AUTODOC)}, {_quoted(_NAPOLEON)}]"]
    yield new_file(folder / "conf.py", "\n".join([*_search_path(project, folder, packages), *settings, ""]))
    if not project.disk.exists(folder / "index.rst"):
        yield new_file(folder / "index.rst", f"``{title}``\n{'=' * (column_width(title) + 4)}\n")


def has_autodoc(project: Project) -> bool:
    return registry.directives(project).find("autofunction", "py") is not None


def conf_problem(project: Project) -> str:
    """Return why no build can work with `conf.py`, if it cannot even be read."""
    try:
        project.text_of(project.conf_folder / "conf.py")
    except UnreadableError as error:
        return f"conf.py cannot be read. {error}"
    return project.conf.problem


def conf_addition(project: Project, packages: Sequence[str], is_first_api: bool) -> FileEdits | None:
    """Return the lines to add to `conf.py`, if it lacks autodoc or the way to a package yet undocumented."""
    conf, path = project.conf, project.conf_folder / "conf.py"
    uninstalled = [name for name in packages if is_first_api and project.finder.fallback_of(name)]
    lines, text = _search_path(project, project.conf_folder, uninstalled), project.text_of(path)
    if not has_autodoc(project):
        has_list = (
            conf.extensions.known or not conf.extensions.complete or re.search(r"(?m)^extensions\b", text)
        )
        names = [*(["*extensions"] if has_list else []), _quoted(_AUTODOC)]
        # Docstrings in the styles of Google and NumPy are not valid without it.
        names += (
            []
            if conf.lists_extension(_NAPOLEON) or conf.lists_extension("numpydoc")
            else [_quoted(_NAPOLEON)]
        )
        lines.append(f"extensions = [{', '.join(names)}]")
    end, gap = Offsets(text).position(len(text)), "\n" if text.endswith(("\n", "\r")) else "\n\n"
    addition = gap + "\n".join(lines).rstrip() + "\n"
    return FileEdits(path, text, [Edit(Span(end, end), addition)]) if lines else None


def _search_path(project: Project, conf_folder: Path, packages: Sequence[str]) -> list[str]:
    """Return the lines that let a build import some packages from the repository."""
    specs = filter(None, map(project.finder.find, packages))
    folders = {(spec.folders[0] if spec.folders else spec.place).parent for spec in specs}
    own = sorted(
        folder for folder in folders if folder.is_relative_to(project.root) and not is_installed(folder)
    )
    ways = (_quoted(relative_path(folder, conf_folder).as_posix()) for folder in own)
    lines = [f"sys.path.insert(0, os.path.abspath({way}))" for way in ways]
    return ["import os", "import sys", "", *lines, ""] if lines else []


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

"""The files other than documents whose markup can end up in a page."""

from collections.abc import Iterator

from doc_lsp.project.discovery import files_under
from doc_lsp.project.project import Project


def markup_sources(project: Project) -> Iterator[str]:
    """Yield the text of the templates, of the code beside conf.py, and of the project's own packages."""
    disk = project.disk
    yield from template_texts(project)
    yield from map(disk.read_text, files_under(project.conf_folder, ".py") if project.conf.path else ())
    for spec in map(project.finder.find, sorted(project.own_packages())):
        if spec and spec.source:
            is_package = spec.source.stem == "__init__"
            paths = disk.files_below(spec.source.parent, endings=(".py",)) if is_package else [spec.source]
            yield from map(disk.read_text, paths)


def template_texts(project: Project) -> Iterator[str]:
    tops = project.folder, project.conf_folder
    for folder in dict.fromkeys(top / name for name in project.conf.templates_path.known for top in tops):
        yield from map(project.disk.read_text, files_under(folder, ""))

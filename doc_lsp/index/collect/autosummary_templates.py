"""Finding the template that autosummary fills in."""

from pathlib import Path

from doc_lsp.project.project import Project

STANDARD = {f"autosummary/{name}.rst": name for name in ("base", "class", "module")}


def template_folders(project: Project) -> list[Path]:
    """Return where a project has its own. Unlike a theme, autosummary starts from the source folder."""
    return [project.folder / name for name in project.conf.templates_path.known]


def find(project: Project, name: str) -> Path | str | None:
    """Return the project's file for a name, or else the name of one of Sphinx's own templates, if any."""
    for spelling in (name, f"autosummary/{name}.rst"):
        # Jinja passes over empty steps and `.`, so a leading slash does no harm.
        relative = "/".join(step for step in spelling.removeprefix("!").split("/") if step not in ("", "."))
        folders = [] if spelling.startswith("!") else template_folders(project)
        for path in (folder / relative for folder in folders):
            if project.disk.listing(path.parent).get(path.name) is False:
                return path
        if relative in STANDARD:
            return STANDARD[relative]
    return None

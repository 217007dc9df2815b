"""How a project is to be built."""

from doc_lsp.builder.records import BuildSpec
from doc_lsp.project.project import Project
from doc_lsp.resolve.intersphinx.lookup import inventories


def build_spec(project: Project) -> BuildSpec | None:
    """Return None for pages without a `conf.py`."""
    if project.conf.path is None:
        return None
    host, sites = project.host, inventories(project).sites
    found = filter(None, map(project.finder.find, sorted(project.own_packages())))
    packages = (path for spec in found for path in spec.folders or filter(None, [spec.source]))
    return BuildSpec(
        project.environment.executable,
        project.conf.path,
        project.folder,
        project.root,
        tuple(host.source_roots),
        tuple(host.fallbacks),
        tuple((site.entry.name, site.path) for site in sites if site.inventory and site.path),
        project.settings.nitpicky,
        tuple(path for path in packages if path.is_relative_to(project.root)),
        tuple(project.environment.sites.folders),
    )

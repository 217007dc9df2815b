"""Whether we know how a build finds modules. Findings about imports rest on that."""

from doc_lsp.config.host import has_sphinx
from doc_lsp.library import import_hooks
from doc_lsp.project.project import Project

_MOCKS = ("autodoc_mock_imports", "autosummary_mock_imports")


def may_know_imports(project: Project) -> bool:
    """Return whether the environment may be the one that builds, and conf.py's path and mocks are known."""
    conf = project.conf
    lists = (conf.autodoc_mock_imports, conf.autosummary_mock_imports, conf.replaced_modules, conf.extensions)
    is_known = conf.path is not None and conf.path_complete and all(names.complete for names in lists)
    return is_known and has_sphinx(project.finder)


def knows_imports(project: Project) -> bool:
    """Return whether no code of the build may change that. It reads the extensions, so ask it last."""
    conf, extensions, disk = project.conf, project.extensions, project.disk
    packages = {name.partition(".")[0] for name in conf.extensions.known}
    if conf.prepares_imports or extensions.unread or not all(map(project.finder.find, packages)):
        return False
    if conf.path is None or import_hooks.adds_modules(disk.read_text(conf.path)):
        return False
    own = project.own_packages() & (packages | {name.partition(".")[0] for name in conf.imports})
    others = (disk.read_text(path) for path in extensions.files if path != conf.path)
    return not (
        any(name in extensions.changers for name in _MOCKS)
        or any(map(import_hooks.changes_imports, others))
        or any(map(project.library.changes_imports, sorted(own)))
    )

"""Whether we know how a build finds modules. Findings about imports rest on that."""

from doc_lsp.config.host import has_sphinx
from doc_lsp.known_extensions import known_extension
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
    conf, library, own = project.conf, project.library, project.own_packages()
    # Without one of the extensions, this is not the environment that builds.
    named = (name for name in conf.extensions.known if not name.startswith("sphinx."))
    if not all(map(project.finder.find, named)) or library.conf_changes_imports(own):
        return False
    loaded = own & {name.partition(".")[0] for name in (*conf.extensions.known, *conf.imports)}
    return not (any(map(library.changes_imports, sorted(loaded))) or _extensions_change_imports(project))


def _extensions_change_imports(project: Project) -> bool:
    conf, extensions = project.conf, project.extensions
    # What the well-known extensions change, they change only while they run an example.
    specs = (
        project.finder.find(name.partition(".")[0]) for name in extensions.loaded if known_extension(name)
    )
    trusted = [folder for spec in specs if spec for folder in spec.folders]
    files = (path for path in extensions.files if not any(map(path.is_relative_to, trusted)))
    texts = (project.disk.read_text(path) for path in files if path != conf.path)
    return any(name in extensions.changers for name in _MOCKS) or any(
        map(import_hooks.changes_imports, texts)
    )

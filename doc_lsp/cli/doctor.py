"""`doc-lsp doctor`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from doc_lsp import __version__
from doc_lsp.cli.run_check import as_unchecked
from doc_lsp.cli.terminal import printable
from doc_lsp.java.links.presence import has_javadoc
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.python.environment import other_environments
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.rules.checker import check_file
from doc_lsp.rules.unchecked import Tally, absent_extensions
from doc_lsp.settings import Settings
from doc_lsp.spelling import plural
from doc_lsp.workspace.workspace import Workspace


def doctor(path: Path, flags: Settings) -> int:
    workspace = Workspace(flags)
    projects: dict[Project, list[Path]] = {}
    for page in workspace.pages_under(path) if path.is_dir() else [path]:
        projects.setdefault(workspace.project_of(page), []).append(page)
    projects = projects or {workspace.project(path): []}
    print(f"doc-lsp {__version__}")
    for project, pages in projects.items():
        print()
        folder = max(path, project.folder, key=lambda each: len(each.parts)) if path.is_dir() else None
        for title, lines in _facts(workspace, project, pages, folder):
            for index, line in enumerate(lines):
                print(f"{'' if index else title:<14}{printable(line)}")
    return 0


def _facts(
    workspace: Workspace, project: Project, pages: Sequence[Path], folder: Path | None
) -> Iterator[tuple[str, list[str]]]:
    conf, environment = project.conf, project.environment
    yield "Project", [str(project.root)]
    yield "Sphinx", [str(conf.path or "no conf.py at or above the pages"), *filter(None, [conf.problem])]
    yield "Pages", [str(len(pages))]
    yield "Settings", [str(project.settings_file or "none")]
    version = ".".join(map(str, environment.version))
    yield "Interpreter", [f"{environment.executable} (Python {version}, {environment.reason})"]
    others = other_environments(project.disk, project.conf_folder, environment)
    yield "Not in use", [f"{prefix} ({reason})" for prefix, reason in others.items()]
    origins = {
        **dict.fromkeys(environment.sites.folders, "environment"),
        environment.stdlib: "standard library",
        **dict.fromkeys(project.settings.source_roots or (), "source-roots"),
        **dict.fromkeys(conf.path_before + conf.path_after, "conf.py"),
    }
    path = [f"{folder} ({origins.get(folder, 'PYTHONPATH')})" for folder in project.finder.path]
    redirects = environment.sites.redirects.items()
    listed = (pair for pair in redirects if pair[0].rpartition(".")[0] not in environment.sites.redirects)
    path += [f"{target} (editable install of {name})" for name, target in listed]
    path += [
        f"{folder} (for packages found nowhere else)"
        for folder in project.finder.fallbacks
        if folder.is_dir()
    ]
    yield "Search path", path + ([] if conf.path_complete else ["and whatever conf.py adds by running code"])
    yield "Mocked", sorted({*conf.autodoc_mock_imports.known, *conf.autosummary_mock_imports.known})
    yield "Extensions", [f"{name} is not installed" for name in absent_extensions(project)]
    yield "Inventories", list(_inventories(project))
    if has_javadoc(project):
        from doc_lsp.java.commands import sources

        yield "Javadoc", list(sources(project))
    yield "Packages", list(_packages(workspace, project, pages))
    yield "Not checked", list(_unchecked(workspace, pages, folder))


def _unchecked(workspace: Workspace, pages: Sequence[Path], folder: Path | None) -> Iterator[str]:
    tally = Tally()
    for path in pages:
        check_file(workspace, path, on_fault=lambda *_: None, at_once=True, tally=tally)
    if folder:
        tally.add_other_formats(workspace, folder)
    return (as_unchecked(cause).line for cause in tally.causes())


def _packages(workspace: Workspace, project: Project, pages: Sequence[Path]) -> Iterator[str]:
    names: set[str] = set()
    for path in pages:
        try:
            object_names = workspace.page(path).object_names
        except UnreadableError:
            continue
        names.update((n.query.module or n.query.name)[0] for n in object_names)
    for name in sorted(filter(str.isidentifier, names)):
        spec = project.finder.find(name)
        place = spec and next(iter(spec.folders), spec.source or spec.compiled or spec.stub)
        yield f"{name}: {place or 'not found'}"


def _inventories(project: Project) -> Iterator[str]:
    known = inventories(project)
    for site in known.sites:
        if site.inventory is None:
            yield f"{site.entry.name} {site.problem}. {site.unknown.remedy}"
        else:
            yield f"{site.entry.name}: {site.path} ({plural(len(site.inventory), 'target')})"
    if not known.complete:
        yield "and whatever conf.py adds by running code (list those in the 'inventories' setting)"

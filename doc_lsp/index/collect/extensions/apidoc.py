"""apidoc, as an extension or as a step of the build: an `automodule` for each module under a folder.

Their options only leave modules and members out, or join pages. So we take the most that they may make.
"""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.config.extensions.written_files import BUILD_FILES
from doc_lsp.index.collect import generated, scripts
from doc_lsp.index.collect.extensions.packages import modules_under, unlisted_doubts, with_packages
from doc_lsp.index.contribution import Autodoc, Contribution
from doc_lsp.library.member_filter import EVERY, Selection
from doc_lsp.library.queries import MODULE, Query
from doc_lsp.page.cache import page_cache
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import ANY, DOCUMENT, LABEL, LISTING, PYTHON, Basis, Doubt, Target, TargetOrigin

_REASON = "apidoc may make it"
_TESTS = frozenset({"test", "tests"})
_MEMBERS = Selection(EVERY, hooked=True)


def collect_bundled(project: Project) -> Contribution:
    paths, folders = project.conf.apidoc_paths, project.conf.apidoc_modules
    if not (paths.complete and folders.complete and len(paths.known) == len(folders.known)):
        return _unknown(project, folders.known if folders.complete else (".",))
    contribution = Contribution()
    for path, folder in zip(paths.known, folders.known, strict=True):
        contribution.add(_run(project, project.conf_folder / path, folder, "modules"))
    return contribution


def collect_contrib(project: Project) -> Contribution:
    conf = project.conf
    paths, folders, arguments = conf.apidoc_module_dir, conf.apidoc_output_dir, conf.apidoc_extra_args
    if not (paths.known and paths.complete and folders.known and folders.complete):
        return _unknown(project, folders.known if folders.complete else (".",))
    toc = conf.apidoc_toc_file
    name = toc if isinstance(toc, str) and toc else "modules"
    contribution = _run(project, project.folder / paths.known[0], folders.known[0], name)
    renames = any(word.startswith(("--toc", "--full", "-F", "-o", "--out")) for word in arguments.known)
    if renames or not (arguments.complete and isinstance(toc, str)):
        contribution.doubts.append(Doubt(DOCUMENT, _REASON, generated.prefix_of(folders.known[0])))
    return contribution


def collect_by_build_step(project: Project) -> Contribution:
    """Return what conf.py or a Makefile may show of the project's own modules, until it has written that."""
    endings = project.extensions.api_folders if _is_mentioned(project) else []
    folders = [posixpath.dirname(end) if end.endswith(project.conf.suffixes) else end for end in endings]
    named = [folder for folder in folders if folder and ANY not in folder]
    contribution = Contribution()
    if not folders or _has_pages(project, named):
        return contribution
    prefix = f"{posixpath.basename(named[0])}/" if named else ""
    for package in sorted(project.own_packages()):
        for name in project.finder.modules_below(package, _TESTS):
            if "._" not in f".{name}":
                contribution.requests += ((request, None) for request in _automodule(name, prefix + name))
    return contribution


def _has_pages(project: Project, folders: list[str]) -> bool:
    """Return whether pages stand in one of the folders or, if none is known, under a module's name."""
    paths = page_cache(project).documents
    if folders:
        return any(f"/{folder}/" in f"{path.parent.as_posix()}/" for path in paths for folder in folders)
    prefixes = tuple(f"{package}." for package in project.own_packages())
    return any(path.stem.startswith(prefixes) for path in paths)


def _is_mentioned(project: Project) -> bool:
    """Return whether a search of the build's files gives a reason to parse the extensions this early."""
    home, disk = project.conf_folder, project.disk
    code = (home / name for name in project.page_disk.listing(home) if name.endswith(".py"))
    steps = (folder / name for folder in (home, project.root) for name in BUILD_FILES)
    return any("apidoc" in text or "automodule::" in text for text in map(disk.read_text, (*code, *steps)))


def _automodule(name: str, document: str) -> Iterator[Autodoc]:
    query = Query(MODULE, tuple(name.split(".")))
    return (Autodoc(query, document, True, False, members) for members in (None, _MEMBERS))


def _unknown(project: Project, folders: tuple[str, ...]) -> Contribution:
    doubts = [
        Doubt(space, _REASON, generated.prefix_of(folder))
        for folder in folders
        for space in (DOCUMENT, LISTING)
    ]
    return Contribution(doubts=doubts + unlisted_doubts(project, _REASON))


def _run(project: Project, source: Path, folder: str, toc: str) -> Contribution:
    prefix, modules = generated.prefix_of(folder), dict(_modules(project, source))
    if not modules:
        return _unknown(project, (folder,))
    contribution = Contribution([generated.document_target(prefix + toc, source.name)])
    for name in with_packages(modules):
        document, path = prefix + name, modules.get(name)
        contribution.targets.append(generated.document_target(document, name))
        contribution.listed.append(document)
        contribution.targets.append(Target("py:module", name, document, origin=TargetOrigin.GENERATED))
        if path and project.finder.find(name):
            contribution.requests += ((request, Location(path)) for request in _automodule(name, document))
        elif path:
            contribution.targets += scripts.labels(path, project.python_files.text(path), document)
        # Its options, templates and an environment variable may take inherited and imported members too.
        contribution.doubts.append(Doubt(PYTHON, _REASON, f"{name}.", if_exists=True))
    if project.conf.lists_extension("sphinx.ext.autosectionlabel"):
        by_document = project.conf.autosectionlabel_prefix_document is True
        contribution.doubts.append(
            Doubt(LABEL, _REASON, prefix.lower() if by_document else "", basis=Basis.COMPUTED)
        )
    contribution.doubt()
    return contribution


def _modules(project: Project, source: Path) -> Iterator[tuple[str, Path]]:
    """Yield the modules, and those of a namespace package if that can be imported."""
    yield from modules_under(project, source, is_namespace=False)
    yield from (m for m in modules_under(project, source, is_namespace=True) if project.finder.find(m[0]))

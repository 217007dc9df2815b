"""The real build behind `check --allow-build`."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from doc_lsp.builder.builder import Builder
from doc_lsp.builder.folders import build_folder
from doc_lsp.builder.records import BuildError, BuildReport, BuildSpec, NoSphinxError
from doc_lsp.builder.spec import build_spec
from doc_lsp.cli.terminal import StatusLine, with_progress
from doc_lsp.diagnostics import Code
from doc_lsp.project.project import Project
from doc_lsp.rules.second_opinion import SecondOpinion
from doc_lsp.workspace.shown_sources import ShownSource
from doc_lsp.workspace.workspace import Workspace


class BuildCheck:
    """What Sphinx says of the files of one project that lie at or under some paths."""

    def __init__(self, workspace: Workspace, spec: BuildSpec, paths: Collection[Path]) -> None:
        self._workspace, self._spec, self._paths = workspace, spec, paths
        self._report, self._errors = BuildReport({}, []), list[BuildError]()

    @property
    def project(self) -> Project:
        return self._workspace.project(self._spec.source_folder)

    def run(self) -> None:
        """Build from nothing, as `sphinx-build -E` does, and give the workspace the real settings."""
        self._report, self._errors = BuildReport({}, []), []
        with self._noting_errors(), build_folder(self._spec, is_kept=False) as folder, StatusLine() as status:
            builder = Builder(self._spec, folder, status.show)
            try:
                start = builder.start(is_live=False)
                self._workspace.take_built(self._spec.conf, start.config)
                self._report = BuildReport(builder.documents, start.absent_inventories, start.warnings)
                self._check_documents(builder)
            finally:
                builder.stop()
        # It may have generated pages.
        self._workspace.refresh()

    def _check_documents(self, builder: Builder) -> None:
        for name in with_progress(builder.documents_using_any(self._paths)):
            with self._noting_errors():
                builder.check(name, self._report)
            if builder.has_ended:
                return
        builder.finish()

    def opinion(self, sources: Iterable[ShownSource]) -> SecondOpinion:
        """Return the build's findings. `sources` are the Python files that we have seen pages show."""
        is_whole = self._covers(self._spec.source_folder) or self._covers(self._spec.conf)
        if is_whole and self._report.documents and not self._errors:
            # Sphinx misses the file of a class whose `__module__` has been changed.
            self._report.files.update(
                each.path for each in sources if each.project.conf.path == self._spec.conf
            )
        opinion = SecondOpinion(self.project, self._spec, self._report, self._errors)
        if not is_whole:
            pages = {name for name, path in self._report.documents.items() if self._covers(path)}
            opinion.findings = [
                each
                for each in opinion.findings
                if each.warning.document in pages
                or self._covers(each.diagnostic.path)
                or each.diagnostic.code is Code.BUILD_FAILURE
            ]
        return opinion

    def _covers(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._paths))

    @contextlib.contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except NoSphinxError as error:
            if (note := f"no build was run: {error}") not in self._workspace.notes:
                self._workspace.note(note)
        except BuildError as error:
            self._errors.append(error)


def run_builds(workspace: Workspace, paths: Collection[Path]) -> list[BuildCheck]:
    """Build each Sphinx project that a check of some pages and folders covers."""
    projects = [workspace.project_of(path) for path in paths if not path.is_dir()]
    for folder in filter(Path.is_dir, paths):
        projects += workspace.projects_under(folder) or [workspace.project_around(folder)]
    specs = {spec.conf: spec for spec in filter(None, map(build_spec, projects))}
    if not specs:
        workspace.note("no build was run: there is no conf.py")
    builds = [BuildCheck(workspace, spec, paths) for spec in specs.values()]
    for build in builds:
        build.run()
    return builds

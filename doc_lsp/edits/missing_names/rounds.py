"""Documenting all that is missing, in rounds: a module gets its page, then its objects, then their members.

Each round is tried out on unsaved text. An addition is dropped if its objects stay undocumented, or if a
page gains a warning by it. So a second run finds nothing more that it could add.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.diagnostics import Diagnostic, Severity
from doc_lsp.edits.change import Change, EditError, FileEdits
from doc_lsp.edits.guard import guard_change
from doc_lsp.edits.missing_names import sphinx_setup
from doc_lsp.edits.missing_names.additions import ObjectAddition, additions
from doc_lsp.edits.missing_names.new_pages import NewPages
from doc_lsp.edits.missing_names.placement import ObjectPlacer
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found
from doc_lsp.project.project import Project
from doc_lsp.resolve.coverage import Coverage, PublicObject, project_coverage
from doc_lsp.rules.build_imports import may_know_imports
from doc_lsp.rules.checker import check_file
from doc_lsp.rules.import_failure import failure_of
from doc_lsp.symbols import Location
from doc_lsp.text import Span
from doc_lsp.workspace.workspace import Workspace

_MAX_ROUNDS = 30


@dataclass(slots=True)
class Documentation:
    """Nothing of this is on disk yet."""

    coverage: Coverage
    """As it is with the new texts."""
    saved: dict[Path, str | None] = field(default_factory=dict)
    """The text of each file before, or None for a new one."""
    texts: dict[Path, str] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    """For the name of each object that could not be added, why."""


def document_all(workspace: Workspace, coverage: Coverage, path: Path) -> Documentation:
    """Return the texts with which all is documented that can be. They stay in the workspace, unsaved."""
    rounds = _Rounds(workspace, coverage, path)
    for _ in range(_MAX_ROUNDS):
        if not rounds.run():
            break
    return rounds.result


def _order(place: Location) -> tuple[Path, Span]:
    return place.path, place.span


class _Rounds:
    def __init__(self, workspace: Workspace, coverage: Coverage, path: Path) -> None:
        self.result = Documentation(coverage)
        self._workspace, self._path = workspace, path
        self._folder = coverage.project.folder

    @property
    def _project(self) -> Project:
        return self._workspace.project(self._folder)

    def run(self) -> bool:
        """Make one round of additions, and return whether there were any to try."""
        coverage, refusals = self.result.coverage, self.result.refusals
        wanted = [public for public in coverage.undocumented if public.dotted not in refusals]
        if not wanted:
            return False
        packages = coverage.packages
        if self._project.conf.path is None:
            self._set_up(list(sphinx_setup.new_project(self._project, packages)))
            return True
        if problem := sphinx_setup.conf_problem(self._project):
            self._refuse(wanted, problem.rstrip("."))
            return False
        planned = self._plan(sorted(wanted, key=lambda public: _order(coverage.location(public))))
        is_first = not any(isinstance(public.outcome, Found) for public in coverage.objects)
        may_need_more = (
            any(each.needs_autodoc for each in planned) and self._project.conf.path not in self.result.texts
        )
        if may_need_more and (conf := sphinx_setup.conf_addition(self._project, packages, is_first)):
            self._set_up([conf])
        else:
            self._try_out(planned)
        return True

    def _set_up(self, files: Sequence[FileEdits]) -> None:
        conf, *pages = files
        self._keep(files)
        for page in pages:
            self._workspace.edit(page.path, page.applied())
        self._workspace.assume_conf(conf.path, conf.applied())
        self._folder = self._folder if self._project.conf.path else conf.path.parent
        self._measure()

    def _plan(self, wanted: Sequence[PublicObject]) -> list[ObjectAddition]:
        placer = ObjectPlacer(self._workspace, self.result.coverage)
        placements, by_module = [], defaultdict[Dotted, list[PublicObject]](list)
        for public in wanted:
            if (placement := placer.place(public)) and placement.is_excluded:
                self._refuse([public], "':exclude-members:' names it. List it in 'coverage-ignore'")
            elif placement:
                placements.append(placement)
            elif public.owners:
                self._refuse([public], "no page that can be added to shows its siblings")
            elif may_know_imports(self._project) and failure_of(self._project, ".".join(public.module)):
                self._refuse([public], "its module has an import that fails in this environment")
            else:
                by_module[public.module].append(public)
        planned = list(additions(placements))
        try:
            planned += NewPages(self._workspace, placer).additions(by_module) if by_module else ()
        except EditError as error:
            self._refuse((public for group in by_module.values() for public in group), str(error))
        return planned

    def _try_out(self, planned: Sequence[ObjectAddition]) -> None:
        """Keep the additions. If some fail, those are refused, and the rest wait for the next round."""
        files = [file for each in planned for file in each.files]
        has_file = self._project.page_disk.has_file
        present = [file for file in files if has_file(file.path)]
        guarded = guard_change(self._project, Change(present), adds_markup=True)
        kept = {file.path: file for file in (*guarded.files, *(f for f in files if not has_file(f.path)))}
        if failed := [each for each in planned if any(file.path not in kept for file in each.files)]:
            self._refuse(
                (public for each in failed for public in each.objects), guarded.refusals[0].rstrip(".")
            )
            return
        known = Counter(key for file in guarded.files for key, _ in self._warnings(file.path))
        texts = {path: file.applied() for path, file in kept.items()}
        for path, text in texts.items():
            self._workspace.edit(path, text)
        self._measure()
        if self._refuse_failures(planned, texts, known):
            for path in texts:
                self._workspace.edit(path, self.result.texts.get(path))
            self._measure()
        else:
            self._keep(kept.values())

    def _refuse_failures(
        self, planned: Sequence[ObjectAddition], paths: Iterable[Path], known: Counter[object]
    ) -> bool:
        count = len(self.result.refusals)
        for path in paths:
            own = [(each, file) for each in planned for file in each.files if file.path == path]
            for key, (found, line) in self._warnings(path):
                known[key] -= 1
                if known[key] < 0:
                    writers = [each for each, file in own if any(line in edit.text for edit in file.edits)]
                    for each in writers or [each for each, _ in own]:
                        self._refuse(
                            each.objects, f'its page would gain the finding "{found.message.rstrip(".")}"'
                        )
        missing = {public.name.key: public for public in self.result.coverage.undocumented}
        placer = ObjectPlacer(self._workspace, self.result.coverage)
        for each in planned if len(self.result.refusals) == count else ():
            left = [missing[public.name.key] for public in each.objects if public.name.key in missing]
            # On a new page they need only have a place by now.
            self._refuse(
                (p for p in left if each.documents or not placer.place(p)),
                "Sphinx would not describe it there",
            )
        return len(self.result.refusals) > count

    def _warnings(self, path: Path) -> Iterator[tuple[object, tuple[Diagnostic, str]]]:
        """Yield a file's warnings and errors, each with its line, under a key that outlives new lines."""
        lines = self._project.lines_of(path)
        for found in check_file(self._workspace, path):
            if found.path == path and found.severity is not Severity.INFORMATION:
                line = "".join(lines[found.span.start.line :][:1]).strip()
                yield (path, found.code, line), (found, line)

    def _measure(self) -> None:
        self.result.coverage = project_coverage(self._project, self.result.coverage.packages, self._path)

    def _keep(self, files: Iterable[FileEdits]) -> None:
        for file in files:
            self.result.saved.setdefault(file.path, file.text if recorded_io.exists(file.path) else None)
            self.result.texts[file.path] = file.applied()

    def _refuse(self, objects: Iterable[PublicObject], why: str) -> None:
        for public in objects:
            self.result.refusals.setdefault(public.dotted, why)

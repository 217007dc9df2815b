"""The work of `doc-lsp coverage`: comparing the public API with the index."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from doc_lsp.cli.analysis import analysing
from doc_lsp.cli.patches import patch_for
from doc_lsp.cli.reports import shown_path
from doc_lsp.cli.result import CoverageResult, ModuleCount, Unchecked, UndocumentedName
from doc_lsp.cli.run_check import as_unchecked
from doc_lsp.cli.terminal import StatusLine
from doc_lsp.edits.missing_names.rounds import Documentation, document_all
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.project.files import ChangedError, create_page, write_page
from doc_lsp.project.project import Project
from doc_lsp.resolve.coverage import Coverage, project_coverage
from doc_lsp.resolve.public_modules import api_packages
from doc_lsp.rules.unchecked import NAME, Tally
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.text import Position
from doc_lsp.workspace.workspace import Workspace


def run_coverage(path: Path, flags: Settings, *, fix: bool, diff: bool, cached: bool) -> CoverageResult:
    workspace = Workspace(flags, cached=cached)
    with analysing(workspace), StatusLine() as status:
        status.show("Reading the pages and the source")
        project = _project(workspace, path)
        if not (packages := api_packages(project)):
            root = shown_path(project.root)
            raise SettingsError(
                f"found no package in '{root}' or its src. 'source-roots' names other folders"
            )
        coverage = project_coverage(project, packages, path)
        result = _result(coverage)._replace(notes=workspace.notes)
        if fix or diff:
            status.show("Trying out the additions")
            return _with_additions(result, document_all(workspace, coverage, path), diff)
        return result


def _project(workspace: Workspace, path: Path) -> Project:
    """Return the project that documents a place, wherever below that its `conf.py` lies."""
    project = workspace.project_around(path)
    below = [] if project.conf.path else workspace.projects_under(project.root)
    if below[1:]:
        folders = ", ".join(shown_path(each.conf_folder) for each in below)
        raise SettingsError(f"there are several Sphinx projects. Name one of them: {folders}")
    return next(iter(below), project)


def _with_additions(before: CoverageResult, added: Documentation, diff: bool) -> CoverageResult:
    """Write the new texts, or make patches of them. New pages come first, so that no entry is left dead."""
    encoding, patches, changed = added.coverage.project.conf.encoding, list[str](), list[str]()
    notes = [*before.notes, *_refusal_notes(added.refusals)]
    for path in sorted(added.texts, key=lambda path: (added.saved[path] is not None, path)):
        old, new = added.saved[path], added.texts[path]
        try:
            if diff:
                patches.append(patch_for(path, old, new, encoding))
                continue
            if old is None:
                create_page(path, new, encoding)
            else:
                write_page(path, old, new, encoding)
        except (ChangedError, OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or str(error) or "it was changed during the run"
            return before._replace(changed=changed, troubles=[f"cannot write {shown_path(path)}: {cause}"])
        changed.append(shown_path(path))
    result = before if diff else _result(added.coverage)
    return result._replace(notes=notes, changed=changed, patches=patches)


def _refusal_notes(refusals: Mapping[str, str]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for name, reason in refusals.items():
        by_reason[reason].append(name)
    for reason, (first, *others) in by_reason.items():
        yield f"left out {first}{f' and {len(others):,} more' if others else ''}: {reason}"


def _result(coverage: Coverage) -> CoverageResult:
    counts: dict[str, Counter[type]] = defaultdict(Counter)
    for public in coverage.objects:
        counts[".".join(public.module)][type(public.outcome)] += 1
    modules = [ModuleCount(name, own[Found], own[Missing], own[Unknown]) for name, own in counts.items()]
    return CoverageResult(sorted(modules), sorted(_undocumented(coverage)), _unchecked(coverage))


def _undocumented(coverage: Coverage) -> Iterator[UndocumentedName]:
    for public in coverage.undocumented:
        place = coverage.location(public)
        row, column = place.span.start
        yield UndocumentedName(public.dotted, public.name.kind, shown_path(place.path), row + 1, column + 1)


def _unchecked(coverage: Coverage) -> list[Unchecked]:
    tally, finder = Tally(), coverage.project.finder
    for number, public in enumerate(coverage.objects):
        if isinstance(public.outcome, Unknown):
            place = coverage.location(public)
            # Several can lack a place of their own, and the column only tells them apart.
            tally.note(NAME, place.path, Position(place.span.start.line, number), public.outcome)
    unknown = Unknown("it is compiled and has no stub, or is too intricate to follow")
    for spec in filter(None, (finder.find(".".join(module)) for module in coverage.unreadable)):
        tally.note("module", spec.place, Position(0, 0), unknown)
    return list(map(as_unchecked, tally.causes()))

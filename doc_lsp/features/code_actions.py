"""Edits that an author can ask for: fixes for findings, and ways to fill tables and docstrings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from doc_lsp.diagnostics import Diagnostic, Fix
from doc_lsp.edits.change import Change, EditError, shown_name
from doc_lsp.edits.guard import guard_change, guard_edits
from doc_lsp.edits.insertions import STEP, append_inside
from doc_lsp.edits.missing_names.additions import additions
from doc_lsp.edits.missing_names.placement import ObjectPlacement, ObjectPlacer
from doc_lsp.edits.missing_names.sphinx_setup import has_autodoc
from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.features.docstring_skeleton import skeleton_fix
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.class_tables import ATTRIBUTES, METHODS
from doc_lsp.library.public_names import Wanted
from doc_lsp.library.public_objects import public_names
from doc_lsp.library.queries import ENTRY, Dotted
from doc_lsp.outcomes import Found
from doc_lsp.page import summary_tables
from doc_lsp.page.page import Page
from doc_lsp.resolve.coverage import Coverage
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.rules.checker import check_file
from doc_lsp.rules.hints import are_hints_ready, find_hints
from doc_lsp.rules.undocumented_name import exposing_modules, undocumented_in
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import PYTHON
from doc_lsp.text import Span, line_edits, split_lines
from doc_lsp.workspace.workspace import Workspace

# Each fix is tried out on the whole page, and a selection can hold any number of findings.
_MAX_FINDINGS = 10


class CodeActionKind(StrEnum):
    QUICK_FIX = "quickfix"
    REFACTOR = "refactor.rewrite"
    FIX_ALL = "source.fixAll"


@dataclass(frozen=True, slots=True)
class CodeAction:
    kind: CodeActionKind
    fix: Fix
    diagnostic: Diagnostic | None = None
    preferred: bool = False
    refusal: str = ""
    """Why it cannot be applied. Its fix then has no edits."""
    elsewhere: Change | None = None
    """Its edits, if they are to other files."""


def code_actions(
    workspace: Workspace, page: Page, span: Span, kinds: set[CodeActionKind]
) -> Iterator[CodeAction]:
    rows = range(span.start.line, span.end.line + 1)
    # The directive at the cursor is the last one that starts before it.
    directive = next((d for d in reversed(page.own.markup.directives) if d.name.line <= rows[0]), None)
    directive = directive if directive and rows[0] <= directive.last_line else None
    if CodeActionKind.QUICK_FIX in kinds:
        # A faulty rule was reported with the diagnostics, and must not take the others' fixes with it.
        found = check_file(workspace, page.path, lambda code, error: None, at_once=True)
        found = [diagnostic for diagnostic in found if diagnostic.path == page.path]
        near = [diagnostic for diagnostic in found if diagnostic.span.start.line in rows]
        # A finding about a whole table can be fixed from anywhere in it.
        near += [d for d in found if directive and d.span == directive.name.span and d not in near]
        for diagnostic in sorted(near, key=lambda d: not d.span.overlaps(span))[:_MAX_FINDINGS]:
            for index, fix in enumerate(diagnostic.all_fixes):
                preferred = index == 0 and bool(diagnostic.suggestions or fix.safe)
                yield _guarded(page, CodeAction(CodeActionKind.QUICK_FIX, fix, diagnostic, preferred))
        yield from _documenting(workspace, page, rows) if page.is_python else ()
    if CodeActionKind.REFACTOR in kinds and directive:
        for fix in filter(None, (_member_tables(page, directive), _unlisted_names(page, directive))):
            yield _guarded(page, CodeAction(CodeActionKind.REFACTOR, fix))
    # A selection of several lines of Python is meant for the refactorings of its own server.
    is_in_line = page.is_python and span.start.line == span.end.line
    if CodeActionKind.REFACTOR in kinds and is_in_line and (new := skeleton_fix(page, span.start)):
        yield _guarded(page, CodeAction(CodeActionKind.REFACTOR, new))
    if CodeActionKind.FIX_ALL in kinds and (text := fixed_text(workspace, page)) != page.own.text:
        yield CodeAction(
            CodeActionKind.FIX_ALL, Fix("Apply all safe fixes", line_edits(page.lines, split_lines(text)))
        )


def _documenting(workspace: Workspace, page: Page, rows: range) -> Iterator[CodeAction]:
    """Yield for each undocumented definition on some lines the action that adds it to its siblings."""
    # An editor asks at each move of the cursor, and a hint that it does not show yet is not worth the wait.
    is_ready = are_hints_ready(workspace, page.path)
    hints = find_hints(workspace, page.path, lambda code, error: None) if is_ready else []
    if not (near := {hint.span: hint for hint in hints if hint.span.start.line in rows}):
        return
    by_key = {public.name.key: near[span] for public, span in undocumented_in(page) if span in near}
    coverage = Coverage(page.project, exposing_modules(page), page.path)
    wanted = [public for public in coverage.undocumented if public.name.key in by_key]
    for placement in filter(None, map(ObjectPlacer(workspace, coverage).place, wanted[:_MAX_FINDINGS])):
        for addition in () if placement.is_excluded else additions([placement]):
            if has_autodoc(page.project) or not addition.needs_autodoc:
                yield _adding(placement, Change(addition.files), by_key[placement.public.name.key])


def _adding(placement: ObjectPlacement, change: Change, hint: Diagnostic) -> CodeAction:
    project, path = placement.site.page.project, placement.site.file.path
    fix = Fix(f"Document '{placement.name.path[-1]}' in {shown_name(project, path)}", ())
    change = guard_change(project, change, adds_markup=True)
    if change.refusals:
        return CodeAction(CodeActionKind.QUICK_FIX, fix, hint, refusal=change.refusals[0])
    return CodeAction(CodeActionKind.QUICK_FIX, fix, hint, preferred=True, elsewhere=change)


def _guarded(page: Page, action: CodeAction) -> CodeAction:
    try:
        return replace(action, fix=replace(action.fix, edits=tuple(guard_edits(page, action.fix.edits))))
    except EditError as error:
        refusal = f"This file cannot be changed so: {error}."
        return replace(action, fix=Fix(action.fix.title, ()), preferred=False, refusal=refusal)


def _may_list(page: Page, path: Dotted) -> bool:
    """Return whether a table can list an object. Under `nitpicky` a row is a link, which needs a target."""
    index, name = target_index(page.project), ".".join(path)
    is_on = page.project.derived(Nitpick).is_on
    return not is_on or bool(index.find(PYTHON, name, Effort.ALL)) or any(index.why_unknown(PYTHON, name))


def _member_tables(page: Page, directive: Directive) -> Fix | None:
    cls = summary_tables.class_of(page, directive)
    if cls is None or directive.dialect is Dialect.MYST:
        return None
    children = (other for other in page.own.markup.directives if other.parent is directive)
    present = {other.argument.text for other in children if other.kind == "rubric" and other.argument}
    scope = page.inner_scopes[directive]
    owner = ".".join(scope.cls)
    rows = [r for r in page.library.class_rows(cls) if _may_list(page, (*scope.module, *scope.cls, r.name))]
    texts: list[str] = []
    for rubric in (METHODS, ATTRIBUTES):
        entries = [f"{STEP}~{owner}.{row.name}" for row in rows if row.rubric == rubric]
        if entries and rubric not in present:
            texts += ["", f".. rubric:: {rubric}", "", ".. autosummary::", "", *entries]
    return Fix("Insert member tables", (append_inside(page.own, directive, texts[1:]),)) if texts else None


def _unlisted_names(page: Page, directive: Directive) -> Fix | None:
    scope = page.scopes[directive]
    if directive.kind != ENTRY or scope.cls or directive.dialect is Dialect.MYST:
        return None
    paths = [outcome.value.route.path for _, outcome in page.verdicts.values() if isinstance(outcome, Found)]
    own = [page.outcome(object_name) for object_name in page.by_directive[directive]]
    # The module is the one that the last entry is in, and new entries are spelt like that entry.
    last = next((outcome.value.route for outcome in reversed(own) if isinstance(outcome, Found)), None)
    module, prefix = (last.path[:-1], last.path[last.supplied : -1]) if last else (scope.module, ())
    listed = {path[-1] for path in paths if path[:-1] == module}
    tilde = "~" if directive.entries and directive.entries[-1].shortened else ""
    public = public_names(
        page.library, module, len(module), Wanted(frozenset({*module[:1], *page.project.own_packages()}))
    )
    names = (each.path[-1] for each in public or () if not each.doubt and each.path[-1] not in listed)
    makes_pages = directive.option("toctree") is not None
    texts = [tilde + ".".join((*prefix, n)) for n in names if makes_pages or _may_list(page, (*module, n))]
    if not texts:
        return None
    if directive.entries and summary_tables.stands_alone(page.lines, directive.entries[-1]):
        edit = summary_tables.insert_after(page.lines, directive.entries[-1], texts)
    else:
        edit = append_inside(page.own, directive, texts)
    return Fix(f"Add the unlisted public names of {'.'.join(module)}", (edit,))

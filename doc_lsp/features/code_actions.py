"""Edits that an author can ask for: fixes for findings, and ways to fill tables and docstrings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from doc_lsp.diagnostics import Diagnostic, Fix
from doc_lsp.edits.change import EditError
from doc_lsp.edits.guard import guard_edits
from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.features.docstring_skeleton import skeleton_fix
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.class_tables import ATTRIBUTES, METHODS
from doc_lsp.library.queries import ENTRY, Dotted
from doc_lsp.outcomes import Found
from doc_lsp.page import summary_tables
from doc_lsp.page.page import Page
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.rules.checker import check_file
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import PYTHON
from doc_lsp.text import Edit, Position, Span, indent_of, line_edits, split_lines
from doc_lsp.workspace.workspace import Workspace

_STEP = " " * 3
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


def _guarded(page: Page, action: CodeAction) -> CodeAction:
    try:
        return replace(action, fix=replace(action.fix, edits=tuple(guard_edits(page, action.fix.edits))))
    except EditError as error:
        refusal = f"This file cannot be changed so: {error}."
        return replace(action, fix=Fix(action.fix.title, ()), preferred=False, refusal=refusal)


def _append(page: Page, directive: Directive, texts: list[str]) -> Edit:
    """Add lines to the end of a directive's body."""
    lines, marker = page.lines, directive.marker
    written = [row for row in range(marker.line, directive.last_line + 1) if lines[row].strip()]
    margins = (lines[row][: indent_of(lines[row])] for row in written[1:])
    space = min(margins, key=len, default=summary_tables.margin(lines, marker.line, marker.column) + _STEP)
    end = Position(written[-1], len(lines[written[-1]]))
    is_followed = any(directive.last_line + 1 in passage.rows for passage in page.own.markup.passages)
    closing = "\n" if written[-1] == directive.last_line and is_followed else ""
    return Edit(
        Span(end, end), "".join(f"\n{space}{text}" if text else "\n" for text in ["", *texts]) + closing
    )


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
        entries = [f"{_STEP}~{owner}.{row.name}" for row in rows if row.rubric == rubric]
        if entries and rubric not in present:
            texts += ["", f".. rubric:: {rubric}", "", ".. autosummary::", "", *entries]
    return Fix("Insert member tables", (_append(page, directive, texts[1:]),)) if texts else None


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
    names = (name for name in page.library.public_names(module) if name not in listed)
    makes_pages = directive.option("toctree") is not None
    texts = [tilde + ".".join((*prefix, n)) for n in names if makes_pages or _may_list(page, (*module, n))]
    if not texts:
        return None
    if directive.entries and summary_tables.stands_alone(page.lines, directive.entries[-1]):
        edit = summary_tables.insert_after(page.lines, directive.entries[-1], texts)
    else:
        edit = _append(page, directive, texts)
    return Fix(f"Add the unlisted public names of {'.'.join(module)}", (edit,))

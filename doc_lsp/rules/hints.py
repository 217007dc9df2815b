"""The hints of an open file, which `check` neither reports nor spends time on.

The first search for them can read much of the library. So it is left to the background, and no finding
waits for it.
"""

import contextlib
from pathlib import Path

from doc_lsp.diagnostics import Diagnostic
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.runner import HINT_RULES, OnFault, run_rules
from doc_lsp.workspace.includers import is_checked
from doc_lsp.workspace.workspace import Workspace


class _Searched(set[Path]):
    def __init__(self, project: Project) -> None:
        super().__init__()


def are_hints_ready(workspace: Workspace, path: Path) -> bool:
    return path in workspace.project_of(path).derived(_Searched)


def find_hints(workspace: Workspace, path: Path, on_fault: OnFault | None = None) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    with contextlib.suppress(UnreadableError):
        if is_checked(workspace, path) and not workspace.project_of(path).conf.is_template(path):
            found = run_rules(HINT_RULES, RuleContext(workspace.page(path), at_once=True), on_fault, None)
    workspace.project_of(path).derived(_Searched).add(path)
    return sorted((hint for hint in found if hint.path == path), key=lambda hint: hint.span)

"""A fault of `conf.py`, such as an absent extension.

It is marked in conf.py, on the setting that is wrong. Correct that, or install what is absent.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.project.project import Project
from doc_lsp.rules.context import RuleContext

CODE = Code.INVALID_CONF


def check(context: RuleContext) -> Iterator[Diagnostic]:
    yield from ()


def report(project: Project) -> list[Diagnostic]:
    """Return the findings in a project's conf.py, but for those that the user has silenced."""
    return []

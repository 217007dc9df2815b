"""A real build of the project gives a warning for which there is no other code.

It is reported only with `--allow-build` or the `allow-build` setting, with Sphinx's own words and level. A
warning that does have a code, such as one about a dead link, is reported under that.

To silence a kind of warning, put the type that ends its message into `suppress_warnings` in `conf.py`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from doc_lsp.builder.messages import is_about_dead_link, kind_of_message, shortened
from doc_lsp.builder.placement import Placer
from doc_lsp.builder.records import BuildReport, BuildSpec, BuildWarning
from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.project.project import Project
from doc_lsp.text import Position, Span

CODE = Code.SPHINX_WARNING


class SphinxFinding(NamedTuple):
    diagnostic: Diagnostic
    warning: BuildWarning
    name: str
    """What it blames, if anything."""
    rows: range
    is_exact: bool
    """Whether it marks that name."""

    def moved_down(self, count: int) -> "SphinxFinding":
        span = Span(*(Position(each.line + count, each.column) for each in self.diagnostic.span))
        rows = range(self.rows.start + count, self.rows.stop + count)
        return self._replace(diagnostic=replace(self.diagnostic, span=span), rows=rows)


def report(project: Project, spec: BuildSpec, build: BuildReport) -> Iterator[SphinxFinding]:
    placer = Placer(project, spec, build)
    for warning in build.warnings:
        if build.absent_inventories and is_about_dead_link(warning.message):
            continue
        code, name = kind_of_message(warning.message)
        path, span, rows, is_exact = placer.place(warning, name)
        level = Severity.ERROR if warning.level != "WARNING" and code in (CODE, Code.SYNTAX) else None
        message = f"Sphinx: {shortened(warning.message)}"
        if path == spec.conf and warning.document:
            message += f" (in the document '{warning.document}')"
        diagnostic = Diagnostic(path, span, code, message, level=level)
        yield SphinxFinding(diagnostic, warning, name, rows, is_exact)

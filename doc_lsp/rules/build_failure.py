"""A real build of the project stops with an error, ends its process, or hangs.

It is reported only with `--allow-build` or the `allow-build` setting, with Sphinx's own words. It stands at
the project's own line that is nearest to the cause, or else at the top of `conf.py` or of the page. What the
build would have settled stays unchecked.

Run `sphinx-build -T` for the whole traceback.
"""

import re

from doc_lsp.builder.messages import shortened
from doc_lsp.builder.placement import line_span
from doc_lsp.builder.records import BuildError, BuildSpec, BuildWarning
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.project.project import Project
from doc_lsp.rules.sphinx_warning import SphinxFinding

CODE = Code.BUILD_FAILURE


def report(project: Project, spec: BuildSpec, error: BuildError) -> SphinxFinding:
    path, row = error.place or (spec.conf, 0)
    text = shortened(re.sub(r"\n\n+", "\n", str(error)))
    diagnostic = Diagnostic(path, line_span(project.lines_of(path), row), CODE, f"The build fails. {text}")
    warning = BuildWarning("", "", "", "ERROR", str(error))
    return SphinxFinding(diagnostic, warning, "", range(row, row + 1), is_exact=False)

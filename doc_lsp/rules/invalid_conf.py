"""A fault of `conf.py`. It is an error if Sphinx stops there, and a warning if it goes on.

    extensions = ["sphinx.ext.napolean"]
    html_static_path = ["_static"]  # There is no such folder.

It covers an extension, theme or imported package that the environment lacks, a missing root document,
static folder, logo or icon, a file that does not parse, and what the environment's version of Sphinx no
longer takes. An environment without Sphinx is not the one that builds, so nothing is absent from it. What
depends on a condition, and what a build step or `.gitignore` says is made, is not reported.

Correct the setting, or install what is absent. To silence one finding, end its line with the comment
`# doc-lsp: ignore[invalid-conf]`, or put that comment on the line above.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.config.host import has_sphinx
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.python.newer_syntax import NEWEST
from doc_lsp.python.parser import Fidelity, syntax_error
from doc_lsp.python.source import SourceFile, declared_encoding
from doc_lsp.rules.conf import modules, obsolete, paths
from doc_lsp.rules.conf.conf_file import ConfFile
from doc_lsp.rules.context import RuleContext
from doc_lsp.text import Span

CODE = Code.INVALID_CONF

_CHECKS = (
    modules.wrong_modules,
    modules.absent_theme,
    paths.absent_root_doc,
    paths.absent_paths,
    obsolete.wrong_values,
    obsolete.wrong_inventories,
    obsolete.wrong_extlinks,
    obsolete.removed_methods,
)
_SUPPRESSION = re.compile(r"#\s*doc-lsp:\s*ignore(?:\[([^\]]*)\])?(?:\s|$)")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    if page.path == page.project.conf.path:
        yield from _findings(page.project, page.path, page.own.text)


def report(project: Project) -> list[Diagnostic]:
    """Return the findings in a project's conf.py, but for those that the user has silenced."""
    path, settings = project.conf.path, project.settings
    if path is None or CODE in (settings.ignore or ()) or settings.excludes(path):
        return []
    try:
        return _findings(project, path, project.text_of(path))
    except UnreadableError as error:
        return [Diagnostic(path, Span(error.position, error.position), CODE, str(error))]


def _findings(project: Project, path: Path, text: str) -> list[Diagnostic]:
    source = SourceFile(path, text.encode(declared_encoding(text.encode(errors="replace")), "replace"))
    found = list(_syntax_error(project, source))
    if not found and source.fidelity is Fidelity.EXACT:
        file = ConfFile(project, source)
        found = [diagnostic for check_part in _CHECKS for diagnostic in check_part(file)]
    kept = (each for each in dict.fromkeys(found) if not _is_suppressed(source, each.span.start.line))
    return sorted(kept, key=lambda diagnostic: diagnostic.span)


def _syntax_error(project: Project, source: SourceFile) -> Iterator[Diagnostic]:
    # An environment without Sphinx is not the one that builds.
    version = project.environment.version if has_sphinx(project.finder) else NEWEST
    is_known = version <= max(NEWEST, sys.version_info[:2])
    if error := syntax_error(source.text, version) if is_known else None:
        row = min(error.lineno or 1, len(source.lines)) - 1
        line = source.lines[row]
        start = min(max((error.offset or 1) - 1, 0), max(len(line) - 1, 0))
        end = error.end_offset - 1 if error.end_offset and error.end_lineno == error.lineno else len(line)
        span = Span.on_line(row, start, min(max(end, start + 1), len(line)))
        yield Diagnostic(source.path, span, CODE, f"conf.py does not parse: {error.msg}.")


def _is_suppressed(source: SourceFile, row: int) -> bool:
    """Return whether a comment ends a line, or stands alone above it or above its statement."""
    firsts = {row, *(statement.lineno - 1 for statement in source.statements_at(row + 1))}
    above = [source.lines[first - 1].lstrip() for first in firsts if first > 0]
    comments = [_SUPPRESSION.search(source.lines[row]), *map(_SUPPRESSION.match, above)]
    return any(not match[1] or CODE in re.split(r"[,\s]+", match[1]) for match in comments if match)

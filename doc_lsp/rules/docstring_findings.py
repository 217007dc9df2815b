"""From the findings in each reading of a docstring to those in its Python file."""

from collections.abc import Iterable
from dataclasses import replace

from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.docstrings import PLACEHOLDER

_ABOUT_FORM = (
    Code.SYNTAX,
    Code.MALFORMED_TEXT,
    Code.UNMATCHED_OPTION,
    Code.UNKNOWN_LANGUAGE,
    Code.HIGHLIGHTING_FAILURE,
)


def in_file(readings: Iterable[tuple[DocstringPage, list[Diagnostic]]]) -> list[Diagnostic]:
    """Return each finding once, at its place in the file, and as grave as its gravest reading."""
    kept: dict[object, Diagnostic] = {}
    for docstring, findings in readings:
        for found in (each for each in findings if not _is_at_placeholder(docstring, each)):
            placed = docstring.in_file(found) if found.path == docstring.page.path else found
            placed = _weighed(docstring.description, placed)
            first = kept.setdefault(key := (placed.path, placed.span, placed.code), placed)
            kept[key] = min(first, placed, key=lambda each: list(Severity).index(each.severity))
    return list(kept.values())


def _is_at_placeholder(docstring: DocstringPage, found: Diagnostic) -> bool:
    """Return whether a finding is on a line that code may fill in, as a decorator does on import."""
    page, description = docstring.page, docstring.description
    may_change = description.document is None or any(each.vague for each in description.docstrings)
    return (
        may_change and found.path == page.path and bool(PLACEHOLDER.search(page.lines[found.span.start.line]))
    )


def _weighed(description: Description, found: Diagnostic) -> Diagnostic:
    """Make a note of a finding that no build may meet."""
    is_note = found.code in _ABOUT_FORM if description.document is None else not description.certain
    return replace(found, level=Severity.INFORMATION) if is_note else found

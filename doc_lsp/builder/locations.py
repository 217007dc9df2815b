"""The places that Sphinx's locations stand for. It counts a docstring's lines from its start."""

import re
from pathlib import Path
from typing import NamedTuple

from doc_lsp.builder.records import BuildSpec
from doc_lsp.outcomes import Found
from doc_lsp.project.ownership import is_own_file, own_source
from doc_lsp.project.project import Project
from doc_lsp.python.docstrings import find_docstrings
from doc_lsp.text import Offsets

_LOCATION = re.compile(
    r"(?P<file>.*?)(?:(?:^|:)docstring of (?P<owner>[^:]*))?(?::(?P<line>\d*)(?P<made>:<.*)?)?", re.DOTALL
)


class SphinxLocation(NamedTuple):
    path: Path | None
    row: int | None
    """From the start of the file, or of the docstring."""
    owner: str
    """The object whose docstring it is in, if any."""
    is_in_summary: bool = False
    """Whether it is in a row of autosummary, for which Sphinx gives the end of the directive."""


class DocstringRows(NamedTuple):
    path: Path
    rows: range
    definition: int
    """The row of its `def` or `class`, or else its own first."""
    has_more: bool
    """Whether the object's signature may go on after these rows, as that of a class does."""

    def row(self, location: SphinxLocation) -> int:
        return min(self.rows.start + (location.row or 0), self.rows[-1])


def parse_location(spec: BuildSpec, location: str) -> SphinxLocation:
    match = _LOCATION.fullmatch(location)
    assert match
    path = spec.spelt(match["file"]) if match["file"] and not match["file"].startswith("<") else None
    return SphinxLocation(
        path,
        max(int(match["line"]) - 1, 0) if match["line"] else None,
        match["owner"] or "",
        "autosummary" in (match["made"] or ""),
    )


def source_of(project: Project, location: SphinxLocation) -> tuple[Path, int] | None:
    """Return the file and row of a location. Napoleon or a handler can shift the rows within a docstring."""
    if not location.owner:
        return (location.path, location.row or 0) if location.path and location.path.is_file() else None
    found = docstring_rows(project, location)
    return found and (found.path, found.row(location))


def docstring_rows(project: Project, location: SphinxLocation) -> DocstringRows | None:
    """Return the project's own rows of a docstring, or else of its object. Sphinx may name another file."""
    names = tuple(location.owner.split("."))
    candidates = [(location.path, names[start:]) for start in range(1, len(names) + 1)]
    if isinstance(found := project.library.look_up_quickly(names), Found):
        place = project.library.autodoc_object(found.value).place
        candidates = [place] if place else candidates[:-1]
    for path, inner in candidates:
        own = path and own_source(project, path)
        if own and is_own_file(project, own) and (rows := _rows_in(own, project.lines_of(own), inner)):
            return rows
    defined = project.library.describe(found.value).location if isinstance(found, Found) else None
    if defined and is_own_file(project, defined.path):
        row = defined.span.start.line
        return DocstringRows(defined.path, range(row, row + 1), row, has_more=True)
    return None


def _rows_in(path: Path, lines: list[str], names: tuple[str, ...]) -> DocstringRows | None:
    text = "\n".join(lines)
    if (docstring := next((each for each in find_docstrings(text) if each.names == names), None)) is None:
        return None
    first, last = (each.line for each in map(Offsets(text).position, (docstring.start, docstring.end)))
    heading = re.compile(
        rf"\s*(?:(?:async\s+)?def\s+|class\s+|self\.)?{re.escape(names[-1])}\s*[(:=[]" if names else ""
    )
    definition = next((row for row in range(first, -1, -1) if heading.match(lines[row])), first)
    definition = first if docstring.attribute else definition
    return DocstringRows(
        path, range(first, last + 1), definition, lines[definition].lstrip().startswith("class ")
    )

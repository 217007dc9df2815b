"""One docstring as a page of its own, which holds just what docutils gets of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from pathlib import Path

from doc_lsp.diagnostics import Diagnostic, Fix
from doc_lsp.mapped_text import MappedText
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_processing import Processed, process
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.syntax.docstring_sections import dedented
from doc_lsp.syntax.docstring_signatures import signature_rows
from doc_lsp.text import Edit, Position, Span


@dataclass(eq=False)
class DocstringPage:
    project: Project
    path: Path
    """The Python file."""
    span: Span
    """Where the docstring stands in it."""
    written: MappedText
    """The docstring before any extension has changed it."""
    description: Description

    @cached_property
    def processed(self) -> Processed:
        written, description = self.written, self.description
        is_read = description.what not in ("module", "data", "attribute") and not description.has_signature
        names = [*description.path[-1:], *(["__init__"] if description.what == "class" else [])]
        is_read &= self.project.conf.autodoc_docstring_signature is not False
        if not (count := signature_rows(written.words, *names) if is_read else 0):
            return process(self.project, written, description)
        rest = list(dropwhile(lambda line: not line.text.strip(), dedented(written.words[count:])))
        processed = process(
            self.project, MappedText([[line] for line in rest] or [[]], written.lines), description
        )
        return processed._replace(stages=[written, *processed.stages])

    @property
    def stages(self) -> list[MappedText]:
        return self.processed.stages

    @cached_property
    def page(self) -> Page:
        """Return the last stage as a fragment beside its document, where its relative paths start."""
        path = self.project.folder / f"{self.description.document or 'index'}.docstring"
        description = replace(self.description, is_final=self.processed.doubt is None)
        return Page(self.project, path, self.stages[-1].text, description=description)

    def position_of(self, place: Position) -> Position | None:
        """Return the position in the page of a place in the Python file."""
        position: Position | None = place
        for stage in self.stages:
            position = position and stage.position_of(position)
        return position

    def source_span(self, span: Span) -> Span:
        """Return where a span of the page stands in the Python file."""
        return _source_span(self.stages, span) or Span(self.span.start, self.span.start)

    def in_file(self, found: Diagnostic, *, as_written: bool = False) -> Diagnostic:
        """Return a finding about the page, or about the written text, at its place in the Python file."""
        stages = self.stages[:1] if as_written else self.stages
        span = _source_span(stages, found.span) or Span(self.span.start, self.span.start)
        is_copied = _source_edit(stages, Edit(found.span, "?")) is not None
        fixes = tuple(_source_fixes(stages, found.fixes))
        return replace(
            found, path=self.path, span=span, suggestions=found.suggestions if is_copied else (), fixes=fixes
        )


def _source_span(stages: Sequence[MappedText], span: Span | None) -> Span | None:
    for stage in reversed(stages):
        span = span and stage.source_span(span)
    return span


def _source_edit(stages: Sequence[MappedText], edit: Edit | None) -> Edit | None:
    for stage in reversed(stages):
        edit = edit and stage.source_edit(edit)
    return edit


def _source_fixes(stages: Sequence[MappedText], fixes: Sequence[Fix]) -> Iterator[Fix]:
    """Yield the fixes all of whose edits can be made in the file."""
    for fix in fixes:
        edits = tuple(filter(None, (_source_edit(stages, edit) for edit in fix.edits)))
        if len(edits) == len(fix.edits):
            yield replace(fix, edits=edits)

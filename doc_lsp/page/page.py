"""A page with a verdict on each of its names. The editor and `check` both work from this."""

import copy
import os
from functools import cached_property
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.diagnostics import Fix
from doc_lsp.library.queries import LISTED, MODULE, Absence, Outcome, Query, Route, path_of
from doc_lsp.outcomes import Missing, Unknown
from doc_lsp.page.context import Context, Reference, Scope
from doc_lsp.page.reader import Reading
from doc_lsp.page.xrefs import Xref, read_xrefs
from doc_lsp.project.documents import document_name
from doc_lsp.project.project import Project
from doc_lsp.syntax.arguments import parse_argument
from doc_lsp.syntax.nodes import Directive, RoleDefinition
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.text import Position, Span


class Page:
    def __init__(self, project: Project, path: Path, text: str, scope: Scope | None = None) -> None:
        reading = Reading(project, path, text, scope)
        self.project = project
        self.library = project.library
        self.path = path
        self.parts = reading.parts
        self.references = reading.references
        self.scopes = reading.scopes
        self.inner_scopes = reading.inner_scopes
        self.unread = reading.unread
        self.foreign = reading.foreign
        self.own = self.parts[0]
        """The file in view, to which positions refer."""

    def viewing(self, path: Path) -> "Page":
        """Return this page with one of its included files in view."""
        page = copy.copy(self)
        page.own = next(part for part in self.parts if part.path == path)
        return page

    @cached_property
    def files(self) -> set[Path]:
        """Those that it includes, or tries to."""
        return {*(part.path for part in self.parts[1:]), *self.unread, *self.foreign}

    @cached_property
    def document(self) -> str:
        """Its name in toctrees. For a file that is no document, the name it would have."""
        outside = os.path.relpath(self.path.with_suffix(""), self.project.folder).replace(os.sep, "/")
        return document_name(self.project, self.path) or outside

    @cached_property
    def is_fragment(self) -> bool:
        """Whether Sphinx reads it only as part of another page, if at all."""
        return document_name(self.project, self.path) is None

    @property
    def is_python(self) -> bool:
        return self.own.markup.docstrings is not None

    @cached_property
    def defined_roles(self) -> dict[str, RoleDefinition]:
        return {role.name.text.lower(): role for part in self.parts for role in part.markup.role_definitions}

    def allows(self, fix: Fix) -> bool:
        return all(self.own.markup.covers(edit.span) for edit in fix.edits)

    def has_markup_at(self, position: Position) -> bool:
        return self.own.markup.covers(Span(position, position))

    @property
    def lines(self) -> list[str]:
        return self.own.lines

    @cached_property
    def by_directive(self) -> dict[Directive, list[Reference]]:
        grouped: dict[Directive, list[Reference]] = {directive: [] for directive in self.scopes}
        for reference in self.references:
            grouped[reference.directive].append(reference)
        return grouped

    def reference_at(self, position: Position) -> Reference | None:
        return next(
            (r for r in self.references if r.part is self.own and r.word.span.touches(position)), None
        )

    def context_at(self, position: Position) -> Context:
        return self.own.context_at(position)

    @cached_property
    def xrefs(self) -> list[Xref]:
        return [xref for part in self.parts for xref in read_xrefs(part)]

    def xref_at(self, position: Position) -> Xref | None:
        return next((x for x in self.xrefs if x.part is self.own and x.span.touches(position)), None)

    def outcome(self, reference: Reference) -> Outcome:
        return self.verdict(reference)[1]

    def verdict(self, reference: Reference) -> tuple[Query, Outcome]:
        """The outcome, and the query behind it: under a misspelt module or class, the one that was meant."""
        checkpoint()
        query, scope = reference.query, reference.scope
        if fault := _shape_fault(reference):
            return query, Missing(Absence(Route(query.name), 0, note=fault))
        outcome = self.library.look_up(query)
        if not isinstance(outcome, Missing) or query.role == MODULE:
            return query, outcome
        if scope.intended:
            meant = scope.intended.query(query.role, query.name, query.module_length)
            second = self.library.look_up(meant)
            if not isinstance(second, Missing) or second.cause.index >= outcome.cause.index:
                query, outcome = meant, second
        is_unplaced = isinstance(outcome, Missing) and outcome.cause.index <= 0 and not scope.sure
        if is_unplaced and _is_relative(query):
            return query, Unknown("the current module is not known here", path_of(outcome))
        return query, outcome

    @cached_property
    def verdicts(self) -> dict[Reference, tuple[Query, Outcome]]:
        return {reference: self.verdict(reference) for reference in self.references}


def _is_relative(query: Query) -> bool:
    routes = query.routes()
    return not routes or not routes[0].module_length or routes[0].supplied > 0


def _shape_fault(reference: Reference) -> str:
    """Why Sphinx rejects an auto* argument before it looks anything up."""
    directive = reference.directive
    if directive.kind not in AUTODOC or reference.query.role == LISTED or directive.argument is None:
        return ""
    argument = parse_argument(directive.argument)
    if argument is None:
        if len(directive.arguments) > 1 and "(" in directive.argument.text:
            return "A signature must fit on one line"
        return f"'{directive.argument.text}' is not a name that {directive.kind} accepts"
    return "automodule takes no signature" if directive.kind == MODULE and argument.has_signature else ""

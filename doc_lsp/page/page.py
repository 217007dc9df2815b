"""A page with a verdict on each of its names. The editor and `check` both work from this."""

import copy
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import Answers
from doc_lsp.diagnostics import Fix
from doc_lsp.file_names import relative_path
from doc_lsp.library.queries import LISTED, MODULE, Absence, Outcome, Query, Route, path_of
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page import design_links, hyperlinks
from doc_lsp.page.context import Context, ObjectName, PageFile, Scope
from doc_lsp.page.descriptions import Description
from doc_lsp.page.reader import PageReader
from doc_lsp.page.type_names import TypeReader
from doc_lsp.page.xrefs import Xref, read_xrefs
from doc_lsp.project.documents import document_name
from doc_lsp.project.project import Project
from doc_lsp.syntax.arguments import parse_argument
from doc_lsp.syntax.nodes import Directive, RoleDefinition
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.text import Position, Span


class Page:
    def __init__(
        self,
        project: Project,
        path: Path,
        text: str,
        scope: Scope | None = None,
        texts: Mapping[Path, str] | None = None,
        description: Description | None = None,
        only_code: bool = False,
    ) -> None:
        """Read a page. `scope` is for text that does not start one, such as a docstring.

        `texts` stands in for the files that it includes, to try out an edit. With `description`, the text is
        a docstring of that object. With `only_code`, the docstrings of a Python file are located, but read
        only for the comments that silence findings.
        """
        scope, defaults = (description.scope, description.defaults) if description else (scope, None)
        reader = PageReader(project, path, text, scope, texts or {}, defaults, only_code)
        self.description = description
        self.project = project
        self.library = project.library
        self.path = path
        self.files = reader.files
        self.object_names = reader.object_names
        self.scopes = reader.scopes
        self.inner_scopes = reader.inner_scopes
        self.unread = reader.unread
        self.foreign = reader.foreign
        self._verdicts = Answers[None, dict[ObjectName, tuple[Query, Outcome]]](project.tracker)
        self.own = self.files[0]
        """The file in view, to which positions refer."""

    def viewing(self, path: Path) -> "Page":
        """Return this page with one of its included files in view."""
        page = copy.copy(self)
        page.own = next(file for file in self.files if file.path == path)
        return page

    @cached_property
    def included_paths(self) -> set[Path]:
        """Return the files that it includes, or tries to."""
        return {*(file.path for file in self.files[1:]), *self.unread, *self.foreign}

    @cached_property
    def document(self) -> str:
        """Return its name in toctrees or, for a file that is no document, the name it would have."""
        outside = relative_path(self.path.with_suffix(""), self.project.folder).as_posix()
        return document_name(self.project, self.path) or outside

    @cached_property
    def is_fragment(self) -> bool:
        """Return whether Sphinx reads it only as part of another page, if at all."""
        return document_name(self.project, self.path) is None

    @property
    def is_python(self) -> bool:
        return self.own.markup.docstrings is not None

    @cached_property
    def defined_roles(self) -> dict[str, RoleDefinition]:
        return {role.name.text.lower(): role for file in self.files for role in file.markup.role_definitions}

    @cached_property
    def directives(self) -> list[tuple[PageFile, Directive]]:
        return [(file, directive) for file in self.files for directive in file.markup.directives]

    def allows(self, fix: Fix) -> bool:
        return all(self.own.markup.covers(edit.span) for edit in fix.edits)

    def has_markup_at(self, position: Position) -> bool:
        return self.own.markup.covers(Span(position, position))

    @property
    def lines(self) -> list[str]:
        return self.own.lines

    @cached_property
    def by_directive(self) -> dict[Directive, list[ObjectName]]:
        grouped: dict[Directive, list[ObjectName]] = {directive: [] for directive in self.scopes}
        for object_name in self.object_names:
            grouped[object_name.directive].append(object_name)
        return grouped

    def object_name_at(self, position: Position) -> ObjectName | None:
        return next(
            (n for n in self.object_names if n.file is self.own and n.word.span.touches(position)), None
        )

    def context_at(self, position: Position) -> Context:
        return self.own.context_at(position)

    @cached_property
    def xrefs(self) -> list[Xref]:
        return [xref for file in self.files for xref in sorted(self._xrefs(file), key=lambda xref: xref.span)]

    def _xrefs(self, file: PageFile) -> Iterator[Xref]:
        description = self.description if file is self.files[0] else None
        types = TypeReader(self.project, file, self.scopes, self.inner_scopes, description)
        for xref in read_xrefs(file):
            xref.checked &= not types.drops(xref)
            yield xref
        yield from types.xrefs()
        yield from hyperlinks.read(file)
        if self.project.conf.lists_extension("sphinx_design"):
            yield from design_links.read(file)

    def xref_at(self, position: Position) -> Xref | None:
        return next((x for x in self.xrefs if x.file is self.own and x.span.touches(position)), None)

    def outcome(self, object_name: ObjectName) -> Outcome:
        return self.verdict(object_name)[1]

    def verdict(self, object_name: ObjectName) -> tuple[Query, Outcome]:
        """Return the query and its outcome. Under a misspelt module or class, it is the one meant."""
        checkpoint()
        query, scope = object_name.query, object_name.scope
        if fault := _shape_fault(object_name):
            return query, Missing(Absence(Route(query.name), 0, note=fault))
        outcome = self.library.look_up(query)
        if isinstance(outcome, Found) and (fault := self._export_fault(object_name)):
            route = outcome.value.route
            return query, Missing(Absence(route, route.supplied, note=fault))
        if not isinstance(outcome, Missing) or query.directive == MODULE:
            return query, outcome
        if scope.intended:
            meant = scope.intended.query(query.directive, query.name, query.module_length)
            second = self.library.look_up(meant)
            if not isinstance(second, Missing) or second.cause.index >= outcome.cause.index:
                query, outcome = meant, second
        is_unplaced = isinstance(outcome, Missing) and outcome.cause.index <= 0 and not scope.sure
        if is_unplaced and _is_relative(query):
            return query, Unknown("the current module is not known here", path_of(outcome))
        return query, outcome

    def _export_fault(self, object_name: ObjectName) -> str:
        """Return why automodapi does not know a name that its module has."""
        query = object_name.query
        if query.directive != LISTED or object_name.directive.kind not in ("automodapi", "automodsumm"):
            return ""
        module = self.library.read(Query(MODULE, query.module))
        exported = isinstance(module, Found) and self.library.exported(
            self.library.autodoc_object(module.value)
        )
        is_absent = exported and exported[1] and query.name[0] not in exported[0]
        return f"'{query.name[0]}' is not in the __all__ of '{'.'.join(query.module)}'" if is_absent else ""

    @property
    def verdicts(self) -> dict[ObjectName, tuple[Query, Outcome]]:
        return self._verdicts.get(None, lambda: {name: self.verdict(name) for name in self.object_names})


def _is_relative(query: Query) -> bool:
    routes = query.routes()
    return not routes or not routes[0].module_length or routes[0].supplied > 0


def _shape_fault(object_name: ObjectName) -> str:
    """Return why Sphinx rejects an auto* argument before it looks anything up."""
    directive = object_name.directive
    if directive.kind not in AUTODOC or object_name.query.directive == LISTED or directive.argument is None:
        return ""
    argument = parse_argument(directive.argument)
    if argument is None:
        if len(directive.arguments) > 1 and "(" in directive.argument.text:
            return "A signature must fit on one line"
        return f"'{directive.argument.text}' is not a name that {directive.kind} accepts"
    return "automodule takes no signature" if directive.kind == MODULE and argument.has_signature else ""

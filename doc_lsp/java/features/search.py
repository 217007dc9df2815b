"""Java names for a search of the workspace."""

import heapq
from collections.abc import Iterator

from doc_lsp.answers import WorkspaceSymbol, matches
from doc_lsp.java.features.completion import KINDS
from doc_lsp.java.features.places import location_of
from doc_lsp.java.javadoc.members import member_of
from doc_lsp.java.links.resolver import declared_in, javadoc_of
from doc_lsp.java.lookup.javadoc import Javadoc
from doc_lsp.java.lookup.outcomes import Entity
from doc_lsp.java.lookup.paths import own_members
from doc_lsp.project.project import Project

# Each costs the reading of a page, and for an archive a copy of it.
_MAX_FROM_JAVADOC = 50

_IndexEntry = tuple[str, str, str, str]
"""A simple name, its package, its type, and a member's anchor or name."""


def workspace_symbols(project: Project, query: str) -> Iterator[WorkspaceSymbol]:
    for declaration in declared_in(project).all:
        name = f"{declaration.owner}.{declaration.spelling}".lstrip(".")
        yield WorkspaceSymbol(name, KINDS[declaration.sort], declaration.location)
    javadoc = javadoc_of(project)
    separator = "#" if "#" in query else "."
    owner, _, wanted = query.lower().partition("(")[0].rpartition(separator)

    def rank(entry: _IndexEntry) -> tuple[object, ...]:
        simple = entry[0].lower()
        return simple != wanted, not simple.startswith(wanted), bool(entry[3]), len(simple), entry

    entries = (e for e in _entries(javadoc, wanted) if matches(owner, f"{e[1]}.{e[2]}"))
    for _, package, name, anchor in heapq.nsmallest(_MAX_FROM_JAVADOC, entries, key=rank):
        owner_type = javadoc.types(package).get(name)
        member = member_of(anchor, name) if anchor else None
        entity = Entity(package, owner_type, member)
        title = owner_type.full_name if owner_type else package
        if member:
            listed = "" if member.parameters is None else f"({','.join(member.parameters)})"
            title += f"{separator}{member.name}{listed}"
        line = owner_type.line_of(member) if owner_type and member else 0
        if location := location_of(javadoc, entity, line):
            yield WorkspaceSymbol(title, KINDS[entity.sort], location)


def _entries(javadoc: Javadoc, wanted: str) -> Iterator[_IndexEntry]:
    """Yield matches from the indexes alone. Members are too many to match as loosely as types."""
    for package in javadoc.packages:
        if matches(wanted, simple := package.rpartition(".")[2]):
            yield simple, package, "", ""
    for name, packages in javadoc.homes.items():
        if matches(wanted, simple := name.rpartition(".")[2]):
            yield from ((simple, package, name, "") for package in packages)
    indexed = [source.index.anchors for source in javadoc.sources]
    for single in javadoc.singles:
        names = (
            f"{m.name}({','.join(m.parameters or ())})" if m.is_method else m.name
            for m in own_members(single)
        )
        indexed.append({(single.package, single.name): list(names)})
    for (package, name), anchors in (pair for index in indexed for pair in index.items()):
        for anchor in anchors:
            if wanted in anchor.lower() and wanted in (simple := anchor.split("(")[0].split("-")[0]).lower():
                yield simple, package, name, anchor

"""Where a Java name is defined, and where pages link to it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from doc_lsp.answers import DocumentLink, Reference
from doc_lsp.java.features.cursor import thing_at
from doc_lsp.java.features.descriptions import details_of
from doc_lsp.java.javadoc.stores import FetchedSite, Store
from doc_lsp.java.links.presence import may_hold_java
from doc_lsp.java.links.resolver import Resolver
from doc_lsp.java.links.roles import JavaDialect, extlinks, is_about_java, named_roles
from doc_lsp.java.lookup.javadoc import Javadoc
from doc_lsp.java.lookup.outcomes import Declaration, Entity, Identity, Thing
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.page import Page
from doc_lsp.symbols import Location
from doc_lsp.text import Position, Span
from doc_lsp.workspace.search import SearchedFile, holding, other_files


def _known_at(resolver: Resolver, position: Position) -> Thing | None:
    found = thing_at(resolver, position)
    return None if found is None or isinstance(found[0], Unknown) else found[0]


def _page_of(javadoc: Javadoc, entity: Entity) -> tuple[Store | None, str]:
    if entity.type or entity.package not in javadoc.packages:
        return (entity.type.store, entity.type.file) if entity.type else (None, "")
    source = javadoc.packages[entity.package][0]
    return source.store, source.package_page(entity.package)


def location_of(javadoc: Javadoc, entity: Entity, line: int) -> Location | None:
    store, file = _page_of(javadoc, entity)
    path = store.path(file) if store else None
    return Location(path, Span.on_line(line, 0, 0)) if path else None


def definition(page: Page, position: Position) -> Location | None:
    resolver = Resolver(page)
    thing = _known_at(resolver, position)
    if thing is None or isinstance(thing, Declaration):
        return thing.location if thing else None
    entity = resolver.javadoc.declared(thing)
    details = details_of(resolver.javadoc, entity)
    return location_of(resolver.javadoc, entity, details.line if details else 0)


def find_references(
    page: Page, position: Position, pages: Iterable[Page], widely: bool
) -> list[Reference] | None:
    thing, project = _known_at(Resolver(page), position), page.project
    if thing is None:
        return None
    files: Iterable[SearchedFile] = (SearchedFile(p.path, p) for p in filter(may_hold_java, pages))
    if widely:
        roles = (*project.derived(named_roles), *project.derived(extlinks))
        words = {"java", *(role for role in roles if is_about_java(project, role))}
        files = chain(files, other_files(project, holding(words)))
    return [
        Reference(file.locate(reference.location), reference.defines)
        for file in files
        for reference in _references(Resolver(file.page), thing)
    ]


def _references(resolver: Resolver, wanted: Thing) -> Iterator[Reference]:
    def identity(thing: Thing) -> Identity:
        return (resolver.javadoc.declared(thing) if isinstance(thing, Entity) else thing).identity

    def is_wanted(thing: Thing) -> bool:
        return thing.sort is wanted.sort and identity(thing) == identity(wanted)

    yield from (Reference(d.location, defines=True) for d in resolver.java.declarations if is_wanted(d))
    for link, verdict in resolver.verdicts():
        spans = [link.span(word) for word, thing in verdict.trail if is_wanted(thing)]
        if not spans and isinstance(verdict.outcome, Found) and is_wanted(verdict.outcome.value):
            spans = [link.phrase.span]
        yield from (Reference(Location(link.file.path, span)) for span in spans if span)


def web_links(page: Page) -> Iterator[DocumentLink]:
    """Yield the links into Javadoc that has an address. A path's role already says where it leads."""
    resolver = Resolver(page)
    if not any(isinstance(source.store, FetchedSite) for source in resolver.javadoc.sources):
        return
    for link, verdict in resolver.verdicts():
        thing = verdict.outcome.value if isinstance(verdict.outcome, Found) else None
        if isinstance(thing, Entity) and link.file is page.own and link.dialect is not JavaDialect.PATH:
            entity = resolver.javadoc.declared(thing)
            store, file = _page_of(resolver.javadoc, entity)
            if isinstance(store, FetchedSite):
                member = entity.member
                anchor = f"#{member.anchor}" if member and member.inherited_from is None else ""
                yield DocumentLink(link.phrase.span, store.address(file) + anchor)

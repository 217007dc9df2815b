"""Javadoc's part in `doc-lsp fetch` and `doc-lsp doctor`."""

from collections.abc import Callable, Iterator

from doc_lsp.download import DownloadError, Fetched, cached_copy
from doc_lsp.java.javadoc.fetching import fetch_indexes, fetch_pages
from doc_lsp.java.javadoc.places import find_places
from doc_lsp.java.javadoc.source import JavadocSource
from doc_lsp.java.javadoc.stores import FetchedSite
from doc_lsp.java.links.resolver import Resolver, javadoc_of
from doc_lsp.java.lookup.javadoc import FETCH_HINT
from doc_lsp.java.lookup.outcomes import Entity
from doc_lsp.outcomes import Found
from doc_lsp.page.cache import page_cache
from doc_lsp.project.project import Project
from doc_lsp.recorded_io import exists
from doc_lsp.spelling import plural

_NAME = "Javadoc"


def sources(project: Project) -> Iterator[str]:
    for source in javadoc_of(project).sources:
        if source.awaits_fetch:
            yield f"{source.address} is not downloaded ({FETCH_HINT})"
        elif source.packages or source.single:
            yield f"{source.address} ({_summary(source)})"
        yield from source.damage


def _summary(source: JavadocSource) -> str:
    if source.single:
        return f"the page of {source.single.full_name}"
    types = sum(len(source.types(package)) for package in source.packages)
    return f"{plural(len(source.packages), 'package')}, {plural(types, 'type')}"


def fetch_javadoc(project: Project, reopen: Callable[[], Project]) -> Iterator[Fetched]:
    """Fetch the indexes, then the linked pages. `reopen` gives the project with what has come."""
    places = find_places(project.disk, project.folder, project.conf, project.settings)
    pages: dict[str, set[str]] = {place: set() for place in places if isinstance(place, str)}
    counts, errors = dict.fromkeys(pages, 0), {}
    for url in pages:
        try:
            fetch_indexes(url)
        except DownloadError as error:
            errors[url] = error
    # Only a type's page tells where its inherited members are described, so this takes a few rounds.
    is_growing = len(errors) < len(pages)
    while is_growing:
        project, is_growing = reopen(), False
        for site, names in _wanted_pages(project).items():
            url = site.root.rstrip("/")
            if url in pages and url not in errors and (new := names - pages[url]):
                pages[url] |= new
                is_growing = True
                try:
                    counts[url] += fetch_pages(url, sorted(new))
                except DownloadError as error:
                    errors[url] = error
    for place, source in zip(places, javadoc_of(project).sources, strict=True):
        if not isinstance(place, str):
            continue
        if problem := errors.get(place) or next(iter(source.damage), None):
            kept = "; the old copy is kept" if place in errors and source.packages else ""
            yield Fetched(_NAME, place, error=f"failed: {problem}{kept}")
        else:
            linked = f", {plural(counts[place], 'page')}" if isinstance(source.store, FetchedSite) else ""
            yield Fetched(_NAME, place, _summary(source) + linked)


def _wanted_pages(project: Project) -> dict[FetchedSite, set[str]]:
    """Return the pages that links need, and those that have an older copy."""
    javadoc = javadoc_of(project)
    sites = {source.store: source for source in javadoc.sources if isinstance(source.store, FetchedSite)}
    names: set[str] = set()
    packages: set[str] = set()
    for page in page_cache(project).pages() if sites else ():
        for _, verdict in Resolver(page).verdicts():
            names.update(owner.full_name for owner in verdict.types)
            if isinstance(verdict.outcome, Found) and isinstance(thing := verdict.outcome.value, Entity):
                names.add(thing.member.inherited_from or "" if thing.member else "")
                packages.add("" if thing.type else thing.package)
    wanted = {}
    for site, source in sites.items():
        types = (owner for package in source.packages for owner in source.types(package).values())
        wanted[site] = {
            t.file for t in types if t.full_name in names or exists(cached_copy(site.url(t.file)))
        }
        wanted[site].update(map(source.package_page, packages & source.packages))
    return wanted

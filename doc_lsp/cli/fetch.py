"""`doc-lsp fetch`."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from doc_lsp.cli.terminal import printable
from doc_lsp.download import DownloadError, Fetched, cached_copy, download, without_credentials
from doc_lsp.java.links.presence import has_javadoc
from doc_lsp.project.project import Project
from doc_lsp.resolve.intersphinx.inventory import Inventory, parse_inventory
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.intersphinx.mapping import MappingEntry
from doc_lsp.settings import Settings
from doc_lsp.spelling import plural
from doc_lsp.workspace.workspace import Workspace

_AT_ONCE = 8


def fetch(paths: Sequence[Path], flags: Settings) -> int:
    workspace = Workspace(flags)
    folders = []
    for path in paths:
        pages = workspace.pages_under(path) if path.is_dir() else [path]
        folders += [page.parent for page in pages] or [path]
    results = []
    for project, folder in {workspace.project(folder): folder for folder in folders}.items():
        for result in chain(_fetch_inventories(project), _fetch_javadoc(project, folder, flags)):
            results.append(result)
            line = f"{result.name}: {result.error or result.summary} ({without_credentials(result.url)})"
            print(printable(line), file=sys.stderr if result.error else sys.stdout, flush=True)
        if not inventories(project).complete:
            note = (
                f"{project.conf.path} computes intersphinx_mapping. List its 'inventories' in the settings."
            )
            print(printable(note), file=sys.stderr)
    failures = sum(bool(result.error) for result in results)
    if not results:
        print("Nothing to fetch.")
    else:
        print(f"Fetched {len(results) - failures} of {len(results)}.")
    return 1 if failures else 0


def _fetch_javadoc(project: Project, folder: Path, flags: Settings) -> Iterator[Fetched]:
    if has_javadoc(project):
        from doc_lsp.java.commands import fetch_javadoc

        yield from fetch_javadoc(project, lambda: Workspace(flags).project(folder))


def _fetch_inventories(project: Project) -> Iterator[Fetched]:
    entries = [site.entry for site in inventories(project).sites if site.entry.urls]
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield from pool.map(_fetch_inventory, entries)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _fetch_inventory(entry: MappingEntry) -> Fetched:
    """Download from the first address that works, as Sphinx does."""
    parsed: list[Inventory] = []
    errors = []
    for url in entry.urls:
        try:
            download(url, lambda content: parsed.append(parse_inventory(content)))
        except DownloadError as error:
            errors.append(str(error))
        else:
            return Fetched(entry.name, url, plural(len(parsed[-1]), "target"))
    kept = "; the old copy is kept" if any(cached_copy(url).exists() for url in entry.urls) else ""
    return Fetched(entry.name, entry.urls[0], error=f"failed: {errors[0]}{kept}")

"""Which inventories a project links to, and where a copy of each is on this machine."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.download import cached_copy, without_credentials
from doc_lsp.outcomes import Unknown
from doc_lsp.recorded_io import Stamp, read_file
from doc_lsp.resolve.intersphinx.inventory import Inventory, InventoryError, parse_inventory
from doc_lsp.settings import PathOrUrl, Settings

FETCH = "Run 'doc-lsp fetch'."
_FILE = "objects.inv"
_BUILDS = ("_build", "build", "../_build", "../build")
_DOCTREES = ("doctrees", ".doctrees", "html/.doctrees", "dirhtml/.doctrees")


@dataclass(frozen=True, slots=True)
class MappingEntry:
    """An entry of `intersphinx_mapping` or of the `inventories` setting."""

    name: str
    base: str
    """The address of the published site. Empty if it is not known."""
    places: tuple[PathOrUrl, ...]
    """Where its inventory is, first choice first."""

    @property
    def urls(self) -> list[str]:
        return [place for place in self.places if isinstance(place, str)]


class Site:
    """Another project's documentation. Its inventory is read when it is first needed."""

    def __init__(self, entry: MappingEntry, disk: Disk, sphinx_copy: Path | None) -> None:
        self.entry = entry
        self._disk = disk
        self._sphinx_copy = sphinx_copy

    def _copies(self) -> Iterator[Path]:
        for place in self.entry.places:
            copies = [place] if isinstance(place, Path) else [cached_copy(place), self._sphinx_copy]
            stamps = {path: stamp for path in copies if path and (stamp := self._disk.watch(path))}
            yield from sorted(stamps, key=stamps.__getitem__, reverse=True)
        # Sphinx's copy also serves where we could not work out the address.
        if self._sphinx_copy and not self.entry.places:
            yield self._sphinx_copy

    @cached_property
    def _loaded(self) -> tuple[Path | None, Inventory | str]:
        results = ((path, _load(path, self._disk.watch(path))) for path in self._copies())
        failures: list[tuple[Path | None, Inventory | str]] = []
        for path, result in results:
            if isinstance(result, Inventory):
                return path, result
            failures.append((path, f"cannot be read from {path}: {result}"))
        if failures:
            return failures[0]
        if self.entry.urls:
            return None, "is not downloaded"
        if self.entry.places:
            return None, f"is missing from {self.entry.places[0]}"
        return None, "has an address that conf.py computes"

    @property
    def path(self) -> Path | None:
        return self._loaded[0]

    @property
    def inventory(self) -> Inventory | None:
        result = self._loaded[1]
        return result if isinstance(result, Inventory) else None

    @property
    def problem(self) -> str:
        """Return what completes "the inventory ...". It is empty if the inventory was read."""
        result = self._loaded[1]
        return result if isinstance(result, str) else ""

    @property
    def unknown(self) -> Unknown:
        """Return why a link that it may hold cannot be judged, if it has a problem."""
        remedy = FETCH if self.entry.urls else "Give its place in the 'inventories' setting."
        return Unknown(f"the inventory '{self.entry.name}' {self.problem}", remedy=remedy)

    def url(self, address: str) -> str:
        base = without_credentials(self.entry.base)
        return f"{base.rstrip('/')}/{address}" if base else ""


@lru_cache(maxsize=64)
def _load(path: Path, stamp: Stamp) -> Inventory | str:
    """Parse an inventory once, although saving any Python file renews the project."""
    try:
        return parse_inventory(read_file(path))
    except OSError as error:
        return error.strerror or str(error)
    except InventoryError as error:
        return str(error)


def find_sites(disk: Disk, folder: Path, conf: Config, settings: Settings) -> tuple[list[Site], bool]:
    """Return the sites, and whether they are all that there are."""
    mapping = conf.intersphinx_mapping
    entries = {
        name: MappingEntry(name, base, tuple(place if "://" in place else folder / place for place in places))
        for name, (base, places) in mapping.known.items()
    }
    # The setting is how a user lists the inventories of a mapping that we cannot evaluate.
    complete = mapping.complete or settings.inventories is not None
    for name, place in settings.inventories or ():
        name = name or _name_of(place, entries)
        base = posixpath.dirname(place) if isinstance(place, str) else ""
        entry = entries.get(name, MappingEntry(name, base, ()))
        entries[name] = replace(entry, places=tuple(dict.fromkeys((place, *entry.places))))
    copies = dict(_sphinx_copies(disk, folder)) if entries or not complete else {}
    if not complete:
        entries = {name: MappingEntry(name, "", ()) for name in copies} | entries
    return [Site(entry, disk, copies.get(name)) for name, entry in sorted(entries.items())], complete


def _name_of(place: PathOrUrl, entries: dict[str, MappingEntry]) -> str:
    """Name an item of a plain list: `numpy.inv`, `numpy_objects.inv` and `numpy/objects.inv` are 'numpy'."""
    if mapped := next((entry for entry in entries.values() if place in entry.places), None):
        return mapped.name
    if isinstance(place, str):
        return without_credentials(place)
    name = place.parent.name if place.name == _FILE else place.stem.removesuffix("_objects")
    # Two builds can both be called `html`.
    taken = name in entries and not entries[name].base
    return str(place) if taken else name


def _sphinx_copies(disk: Disk, folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield what builds into the usual folders have downloaded, oldest first."""
    caches = (
        folder / build / doctrees / "__intersphinx_cache__" for build in _BUILDS for doctrees in _DOCTREES
    )
    paths = [cache / name for cache in caches for name in disk.listing(cache) if name.endswith(f"_{_FILE}")]
    for path in sorted(paths, key=lambda path: disk.watch(path) or ()):
        yield path.name.removesuffix(f"_{_FILE}"), path

"""Which Javadoc a project links to: what the settings name, and what conf.py tells its extensions."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

from doc_lsp.disk import Disk
from doc_lsp.settings import Settings, Source, is_url
from doc_lsp.sources.javadoc.stores import PACKAGE_LISTS
from doc_lsp.sources.sphinx_conf import SphinxConf

_FRONT_PAGES = ("index.html", "overview-summary.html")


def find_places(disk: Disk, folder: Path, conf: SphinxConf, settings: Settings) -> list[Source]:
    places = list(settings.javadoc or ())
    for address in _addresses(conf):
        places += [address] if is_url(address) else _local_trees(disk, folder, conf, address)[:1]
    return list(dict.fromkeys(map(_top, places)))


def _top(place: Source) -> Source:
    """People copy the address of a tree's front page."""
    if isinstance(place, Path):
        return place.parent if place.name in _FRONT_PAGES else place
    top, _, name = place.rpartition("/")
    return (top if name in _FRONT_PAGES else place).rstrip("/")


def url_map(conf: SphinxConf) -> dict[str, tuple[Any, Any]]:
    """javasphinx's address and format for each prefix of packages."""
    mapping = conf.value("javadoc_url_map", {})
    entries = mapping.items() if isinstance(mapping, dict) else ()
    return {
        prefix: (entry[0], entry[1]) if isinstance(entry, list) and len(entry) == 2 else (None, None)
        for prefix, entry in entries
        if isinstance(prefix, str)
    }


def _addresses(conf: SphinxConf) -> Iterator[str]:
    links, roots = conf.value("javadoc_links", {}), conf.value("javalink_docroots", [])
    addresses = [address for address, form in url_map(conf).values() if form != "sphinx"]
    addresses += links if isinstance(links, dict) else ()
    for root in roots if isinstance(roots, list) else ():
        addresses.append(root.get("root") if isinstance(root, dict) else root)
    return (str(address) for address in addresses if isinstance(address, str | PurePath))


def _local_trees(disk: Disk, folder: Path, conf: SphinxConf, address: str) -> list[Path]:
    """Such an address is relative to the built site, so a tree that is not here is no mistake."""
    extras = conf.value("html_extra_path", [])
    bases = [
        folder,
        *(folder / e for e in (extras if isinstance(extras, list) else ()) if isinstance(e, str)),
    ]
    address = unquote(address.removeprefix("file://"))
    paths = (Path(os.path.normpath(base / name)) for base in bases for name in (address, address.lstrip("/")))
    return [path for path in paths if any(disk.exists(path / name) for name in PACKAGE_LISTS)]

"""Which Javadoc a project links to: what the settings name, and what conf.py tells its extensions."""

import os
from pathlib import Path
from urllib.parse import unquote

from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.java.javadoc.stores import PACKAGE_LISTS
from doc_lsp.settings import PathOrUrl, Settings, is_url

_FRONT_PAGES = ("index.html", "overview-summary.html")


def find_places(disk: Disk, folder: Path, conf: Config, settings: Settings) -> list[PathOrUrl]:
    places = list(settings.javadoc or ())
    for address in _addresses(conf):
        places += [address] if is_url(address) else _local_trees(disk, folder, conf, address)[:1]
    return list(dict.fromkeys(map(_top, places)))


def _top(place: PathOrUrl) -> PathOrUrl:
    """Return the top of a tree, since people copy the address of its front page."""
    if isinstance(place, Path):
        return place.parent if place.name in _FRONT_PAGES else place
    top, _, name = place.rpartition("/")
    return (top if name in _FRONT_PAGES else place).rstrip("/")


def _addresses(conf: Config) -> list[str]:
    mapped = (url for url, form in conf.javadoc_url_map.known.values() if form != "sphinx")
    urls = (*mapped, *conf.javadoc_links.known, *conf.javalink_docroots.known)
    return [url for url in urls if isinstance(url, str)]


def _local_trees(disk: Disk, folder: Path, conf: Config, address: str) -> list[Path]:
    """Return the trees at an address relative to the built site. One that is not here is no mistake."""
    home = conf.path.parent if conf.path else folder
    bases = [folder, *(home / extra for extra in conf.html_extra_path.known)]
    address = unquote(address.removeprefix("file://"))
    paths = (Path(os.path.normpath(base / name)) for base in bases for name in (address, address.lstrip("/")))
    return [path for path in paths if any(disk.exists(path / name) for name in PACKAGE_LISTS)]

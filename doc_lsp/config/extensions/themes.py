"""The themes that a build has, and the module behind `html_theme`."""

import re
from collections.abc import Iterator

from doc_lsp.config.conf import Config
from doc_lsp.python.finder import Finder

_BUILT_IN = frozenset(
    "alabaster agogo basic bizstyle classic default epub haiku nature nonav pyramid scrolls sphinxdoc "
    "traditional".split()
)
_ENTRY_POINTS = re.compile(r"^\[sphinx\.html_themes\]([^\[]*)", re.MULTILINE)


def theme_module(finder: Finder, conf: Config) -> str | None:
    """Return the theme's module, None if it has no code, or if it is absent a name that cannot import."""
    theme, disk = conf.html_theme, finder.disk
    if not isinstance(theme, str):
        return "the theme"
    if theme in _BUILT_IN:
        return None
    if conf.path and any(theme in disk.listing(conf.path.parent / f) for f in conf.html_theme_path.known):
        return None
    if (spec := finder.find(theme.replace("-", "_"))) and spec.source and "theme" in theme:
        return spec.name
    if module := next((module for name, module in _entry_points(finder) if name == theme), None):
        return module
    # An extension can bring themes along, and its code is read anyway.
    specs = filter(None, map(finder.find, conf.extensions.known))
    if any(theme in disk.listing(folder / "themes") for spec in specs for folder in spec.folders):
        return None
    return f"the theme {theme}"


def theme_names(finder: Finder, conf: Config) -> set[str]:
    """Return the themes that Sphinx finds by itself. An extension can add others."""
    folders = [conf.path.parent / folder for folder in conf.html_theme_path.known if conf.path]
    local = (name.removesuffix(".zip") for folder in folders for name in finder.disk.listing(folder))
    return {*_BUILT_IN, *local, *(name for name, _ in _entry_points(finder))}


def _entry_points(finder: Finder) -> Iterator[tuple[str, str]]:
    """Yield each installed theme with its module."""
    disk = finder.disk
    for site in finder.path:
        for name in (name for name in disk.listing(site) if name.endswith("-info")):
            if section := _ENTRY_POINTS.search(disk.read_text(site / name / "entry_points.txt")):
                yield from re.findall(r"^(\S+?)\s*=\s*([\w.]+)", section[1], re.MULTILINE)

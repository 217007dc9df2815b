"""What `site-packages` adds to the search path. Import lines of `.pth` files are read, never run."""

import ast
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doc_lsp.disk import Disk

_IMPORT = re.compile(r"import\s+(\w+)")
_SETUPTOOLS_MAPPING = re.compile(r"^MAPPING\b[^=\n]*= *(\{.*\})$", re.MULTILINE)
_EDITABLES_CALL = re.compile(r"\.map_module(\(.*\))$", re.MULTILINE)


@dataclass(slots=True)
class Sites:
    folders: list[Path] = field(default_factory=list)
    redirects: dict[str, Path] = field(default_factory=dict)
    """Modules that an editable install's import hook maps to a folder, or to a file without its suffix."""


def read_sites(disk: Disk, folders: Sequence[Path]) -> Sites:
    sites = Sites()
    for site in folders:
        sites.folders.append(site)
        for name in sorted(disk.listing(site)):
            if name.endswith((".pth", ".egg-link")) and not name.startswith("."):
                for line in disk.read_text(site / name).splitlines():
                    _read_line(disk, site, line.rstrip(), sites)
    sites.folders = list(dict.fromkeys(sites.folders))
    return sites


def _read_line(disk: Disk, site: Path, line: str, sites: Sites) -> None:
    if not (hook := _IMPORT.match(line)):
        if line and not line.startswith("#"):
            sites.folders.append(Path(os.path.normpath(site / line)))
        return
    redirects = dict(_redirects(disk.read_text(site / f"{hook[1]}.py")))
    sites.redirects.update(redirects)
    if not redirects and "editable" in hook[1]:
        # A build backend's own hook. The install record says which source tree it serves.
        for tree in _editable_trees(disk, site, hook[1]):
            sites.folders += [tree / "src", tree]


def _redirects(source: str) -> Iterator[tuple[str, Path]]:
    try:
        pairs = [ast.literal_eval(call) for call in _EDITABLES_CALL.findall(source)]
        for mapping in _SETUPTOOLS_MAPPING.findall(source):
            pairs += ast.literal_eval(mapping).items()
        for name, target in pairs:
            path = Path(target.removesuffix(".py"))
            yield str(name), path.parent if path.name == "__init__" else path
    except (SyntaxError, ValueError, TypeError, AttributeError):
        return


def _editable_trees(disk: Disk, site: Path, hook: str) -> Iterator[Path]:
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    for name in disk.listing(site):
        if name.endswith(".dist-info") and name.partition("-")[0].lower() in hook.lower():
            try:
                record = json.loads(disk.read_text(site / name / "direct_url.json"))
                if record["dir_info"]["editable"]:
                    yield Path(url2pathname(urlparse(record["url"]).path))
            except (ValueError, KeyError, TypeError):
                continue

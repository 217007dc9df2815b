"""Where the import hook of an editable install sends each module. The hook is read, never run."""

import ast
import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from doc_lsp.disk import Disk
from doc_lsp.python.parser import parse_whole

_SETUPTOOLS_MAPPING = re.compile(r"^MAPPING\b[^=\n]*= *(\{.*\})$", re.MULTILINE)
_EDITABLES_CALL = re.compile(r"\.map_module(\(.*\))$", re.MULTILINE)
_SCIKIT_BUILD_CALL = re.compile(r"^ *install(\(\{.*\))$", re.MULTILINE)
_MESON_PLAN = "meson-info/intro-install_plan.json"
_MESON_SITES = ("{py_platlib}", "{py_purelib}")
_MODULE_SUFFIXES = (".py", ".so", ".pyd")


def redirects(disk: Disk, hook: Path) -> dict[str, Path]:
    """Return the folder of each package, and the file of each module without its suffix."""
    source, found = disk.read_text(hook), {}
    with contextlib.suppress(SyntaxError, ValueError, TypeError, AttributeError, LookupError):
        for name, file in _meson(disk, source) if "MesonpyMetaFinder" in source else _listed(source):
            path = hook.parent / file
            if path.suffix in _MODULE_SUFFIXES:
                path = path.with_name(path.name.partition(".")[0])
            found[str(name)] = path.parent if path.name == "__init__" else path
    return found


def _listed(source: str) -> Iterator[tuple[str, str]]:
    yield from map(ast.literal_eval, _EDITABLES_CALL.findall(source))
    for mapping in _SETUPTOOLS_MAPPING.findall(source):
        yield from ast.literal_eval(mapping).items()
    for arguments in _SCIKIT_BUILD_CALL.findall(source):
        in_source, installed, *_ = ast.literal_eval(arguments)
        yield from (*in_source.items(), *installed.items())


def _meson(disk: Disk, source: str) -> Iterator[tuple[str, str]]:
    """Yield what Meson would install. The hook's last statement names the folder that it builds in."""
    tree = parse_whole(source)
    nodes = ast.walk(tree.body[-1]) if tree else ()
    strings = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    plans = (disk.read_text(Path(text, _MESON_PLAN)) for text in strings if Path(text).is_absolute())
    for section, entries in json.loads(next(filter(None, plans), "{}")).items():
        for file, entry in entries.items():
            destination = PurePosixPath(entry["destination"].replace("\\", "/"))
            site, *parts = destination.parts
            is_module = destination.suffix in _MODULE_SUFFIXES or section == "install_subdirs"
            if site in _MESON_SITES and parts and is_module:
                yield ".".join((*parts[:-1], parts[-1].partition(".")[0])).removesuffix(".__init__"), file


def source_trees(disk: Disk, hook: Path) -> Iterator[Path]:
    """Yield the project that an unknown hook serves, as its install record gives it."""
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    for name in disk.listing(hook.parent):
        if name.endswith(".dist-info") and name.partition("-")[0].lower() in hook.stem.lower():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                record = json.loads(disk.read_text(hook.parent / name / "direct_url.json"))
                if record["dir_info"]["editable"]:
                    yield Path(url2pathname(urlparse(record["url"]).path))

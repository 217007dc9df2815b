"""The modules under a folder, as autoapi and apidoc find them: by their files, and not by importing."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from doc_lsp.project.project import Project
from doc_lsp.targets import LABEL, PYTHON, Basis, Doubt

_SUFFIXES = (".py", ".pyi", ".pyx")


def modules_under(project: Project, folder: Path, is_namespace: bool) -> Iterator[tuple[str, Path]]:
    """Yield the name and file of each module. With `is_namespace`, every folder counts as a package."""
    top = Path(os.path.normpath(folder))
    for path in project.disk.files_below(top, endings=_SUFFIXES):
        root = top.parent if is_namespace else path.parent
        while root != top.parent and any(f"__init__{s}" in project.disk.listing(root) for s in _SUFFIXES):
            root = root.parent
        parts = path.relative_to(root).with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__"), path


def with_packages(modules: Iterable[str]) -> list[str]:
    """Return some modules and the packages above them."""
    paths = [module.split(".") for module in modules]
    return sorted({".".join(path[: end + 1]) for path in paths for end in range(len(path))})


def unlisted_doubts(project: Project, reason: str) -> list[Doubt]:
    """Return the doubts for modules that we cannot list. Napoleon describes names that no code has."""
    must_exist = not project.conf.lists_extension("sphinx.ext.napoleon")
    return [Doubt(PYTHON, reason, if_exists=must_exist), Doubt(LABEL, reason, basis=Basis.COMPUTED)]

"""The folders of examples that sphinx-gallery turns into pages."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from doc_lsp.config.conf import Config
from doc_lsp.disk import Disk
from doc_lsp.file_names import relative_path

GALLERY = "sphinx_gallery.gen_gallery"


class GalleryFolder(NamedTuple):
    target: str
    """Where its pages go, from the source folder."""
    files: list[Path]


def gallery_folders(disk: Disk, conf: Config) -> list[GalleryFolder] | None:
    """Return the galleries and the folders directly in them, or None unless we can list them all."""
    top, sources, targets = conf.source_folder, conf.examples_dirs, conf.gallery_dirs
    if not (top and sources.complete and targets.complete):
        return None
    found = []
    for source, target in zip(sources.known, targets.known, strict=False):
        gallery = Path(os.path.normpath(top / source))
        if not (listing := disk.listing(gallery)):
            return None
        name = relative_path(top / target, top).as_posix()
        for inner in (".", *(n for n, is_folder in listing.items() if is_folder and n != "__pycache__")):
            files = [
                gallery / inner / n for n, is_folder in disk.listing(gallery / inner).items() if not is_folder
            ]
            found.append(GalleryFolder(posixpath.normpath(f"{name}/{inner}"), files))
    return found


def is_backreference(conf: Config, path: Path) -> bool:
    """Return whether a file is a list of the examples that use an object. Such a list holds only links."""
    return path.suffix == ".examples" and GALLERY in conf.extensions.known

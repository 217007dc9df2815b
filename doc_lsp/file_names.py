"""Comparing and relating paths, which Windows and macOS make harder than it looks."""

import os
import sys
from pathlib import Path


def relative_path(path: Path, start: Path) -> Path:
    """Return the way from a folder to a path. To another drive, that is the path itself."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return path


def are_spelt_alike(one: Path, other: Path) -> bool:
    """Return whether two paths are equal in letter case too, which `==` ignores on Windows."""
    return one.parts[1:] == other.parts[1:] and one == other


def as_listed(path: Path) -> Path:
    """Return an existing absolute path in the letter case of the disk, which Sphinx names documents by."""
    if sys.platform == "linux":
        return path
    listed = Path(path.anchor)
    for part in path.parts[1:]:
        try:
            names = os.listdir(listed)
        except OSError:
            names = []
        listed /= part if part in names else next((n for n in names if n.casefold() == part.casefold()), part)
    return listed

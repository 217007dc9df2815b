"""Comparing and relating paths, which Windows and macOS make harder than it looks."""

import os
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

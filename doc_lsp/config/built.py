"""The settings that `conf.py` has given when a build really ran it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class BuiltConfig(NamedTuple):
    values: Mapping[str, object]
    """Those that it assigns, and that are plain data."""
    search_path: tuple[Path, ...]
    """The folders that it and the extensions have added to `sys.path`."""

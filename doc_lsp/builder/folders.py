"""The folders in our cache that builders write to. Each has one builder at a time."""

import contextlib
import itertools
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from doc_lsp.builder.records import BuildError, BuildSpec
from doc_lsp.cache import cache_folder
from doc_lsp.plain_data import digest

MAX_FOLDERS = 8


@contextlib.contextmanager
def build_folder(spec: BuildSpec, *, is_kept: bool) -> Iterator[Path]:
    """Yield a folder that nobody else uses. One that `is_kept` may hold an earlier build of the project."""
    home = cache_folder() / "builds-1"
    name = digest((spec.executable, spec.conf, spec.source_folder, is_kept))
    with contextlib.ExitStack() as stack:
        try:
            folder = next(f for n in itertools.count() if _take(f := home / f"{name}-{n}", stack))
            if not is_kept:
                shutil.rmtree(folder, ignore_errors=True)
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
            folder.mkdir(exist_ok=True)
            os.utime(folder, ns=(now := time.time_ns(), now))
            _trim(home)
        except OSError as error:
            remedy = "Set DOC_LSP_CACHE_DIR to a folder that can be written"
            raise BuildError(f"Sphinx cannot write to {home}: {error.strerror}. {remedy}.") from None
        yield folder


def _take(folder: Path, stack: contextlib.ExitStack) -> bool:
    try:
        stack.enter_context(FileLock(f"{folder}.lock", blocking=False, thread_local=False))
    except Timeout:
        return False
    return True


def _trim(home: Path) -> None:
    # Another process may be removing one of them.
    with contextlib.suppress(FileNotFoundError):
        folders = sorted(filter(Path.is_dir, home.iterdir()), key=lambda folder: -folder.stat().st_mtime_ns)
        for folder in folders[MAX_FOLDERS:]:
            with contextlib.ExitStack() as stack:
                if _take(folder, stack):
                    shutil.rmtree(folder, ignore_errors=True)

"""The life of a command's workspace."""

import contextlib
import gc
from collections.abc import Iterator

from doc_lsp.workspace.workspace import Workspace


@contextlib.contextmanager
def analysing(workspace: Workspace) -> Iterator[None]:
    """Run a block that asks much of a workspace, then store its results and close it."""
    # Syntax trees are millions of objects that stay alive, and collecting would only rescan them.
    gc.disable()
    try:
        yield
        workspace.save()
    finally:
        workspace.close()
        gc.freeze()
        gc.enable()

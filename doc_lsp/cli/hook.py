"""`doc-lsp check` as the pre-commit hook.

pre-commit activates the environment that it made for doc-lsp, which does not hold the user's library.
"""

import os
import sys
from pathlib import Path

from doc_lsp.cli.commands import run


def leave_own_environment() -> None:
    own = os.environ.pop("VIRTUAL_ENV", None)
    folders = [Path(folder) for folder in os.get_exec_path()]
    folders = [folder for folder in folders if str(folder.parent) != own and not _is_tool(folder.parent)]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))
    # pre-commit has overwritten the variable, but an environment that the user activated is still on PATH.
    prefixes = (folder.parent for folder in folders if folder.is_absolute())
    if active := next((prefix for prefix in prefixes if os.path.exists(prefix / "pyvenv.cfg")), None):
        os.environ["VIRTUAL_ENV"] = str(active)


def _is_tool(prefix: Path) -> bool:
    """Return whether it is an environment that `uvx` runs a tool in, such as pre-commit itself."""
    is_cached = Path(os.path.realpath(prefix)).parent.name.startswith("archive-v")
    return is_cached or os.path.exists(prefix / "uv-receipt.toml")


if __name__ == "__main__":
    leave_own_environment()
    sys.exit(run(["check", *sys.argv[1:]]))

"""`doc-lsp check` as the pre-commit hook.

pre-commit activates the environment that it made for doc-lsp, which does not hold the user's library.
"""

import os
import sys
from pathlib import Path

from doc_lsp.cli.commands import run


def _leave_own_environment() -> None:
    own = os.environ.pop("VIRTUAL_ENV", None)
    folders = [folder for folder in os.get_exec_path() if str(Path(folder).parent) != own]
    os.environ["PATH"] = os.pathsep.join(folders)
    # pre-commit has overwritten the variable, but an environment that the user activated is still on PATH.
    prefixes = (Path(folder).parent for folder in folders if os.path.isabs(folder))
    if active := next((prefix for prefix in prefixes if os.path.exists(prefix / "pyvenv.cfg")), None):
        os.environ["VIRTUAL_ENV"] = str(active)


if __name__ == "__main__":
    _leave_own_environment()
    sys.exit(run(["check", *sys.argv[1:]]))

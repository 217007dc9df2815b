"""The `doc-lsp` command."""

import gc
import os
import sys


def main() -> int:
    # Imports make many objects and no garbage. The commands that run long enough turn it on again.
    gc.disable()
    from doc_lsp.cli.commands import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    # `python -m` puts the working directory first, where a repository's files would shadow our imports.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    sys.exit(main())

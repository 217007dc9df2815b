"""Starts the bundled `doc-lsp`. Under `python -I -S` nothing installed in that Python takes part."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "packages"))
    from doc_lsp.__main__ import main

    sys.exit(main())

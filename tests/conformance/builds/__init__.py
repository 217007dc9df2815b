"""Score doc-lsp against builds of real projects with their own conf.py. Needs Linux, uv and unshare.

  prepare [NAME...]   download, build, plant mistakes, and build again (minutes, once)
  check   [NAME...]   mistakes caught by `doc-lsp check`, and findings that Sphinx does not confirm

Sphinx runs as `sphinx-build -n -b dummy --keep-going`, without a network. Lines are added to conf.py that
give it and doc-lsp the same inventories: Python's, and an empty one for each other project.
Everything is kept under $DOC_LSP_BUILDS, by default ~/.cache/doc-lsp-builds.
The last line printed is the total, as JSON.
"""

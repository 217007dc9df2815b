"""Compares `doc-lsp coverage` with the imported public API and the `objects.inv` of a real build.

The projects are those of projects.toml and of builds.toml. Their conf.py is run, so never with a network.
"""

"""Following links, toctree entries and paths as Sphinx does. It reports nothing."""

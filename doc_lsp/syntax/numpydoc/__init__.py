"""A docstring as numpydoc reads and rewrites it. Nothing here knows of a project or of live objects."""

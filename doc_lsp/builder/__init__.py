"""The project's Sphinx, in a process of its own. It runs the project's code, so the user must allow it."""

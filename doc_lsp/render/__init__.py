"""Docstrings as Markdown. Text from a docstring stays text: it never becomes HTML, an image or a command."""

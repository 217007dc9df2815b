"""Completion, hover and navigation for Java links. Only `providers` is imported for a project without."""

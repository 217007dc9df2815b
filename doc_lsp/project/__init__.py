"""One Sphinx project: its settings, its files, and the directives and roles that it has."""

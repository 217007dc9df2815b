"""The scanner of reStructuredText, and the check of its syntax by docutils."""

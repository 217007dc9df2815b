"""Hover and definition, for each kind of name."""

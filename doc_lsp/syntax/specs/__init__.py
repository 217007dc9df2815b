"""The directives and roles of docutils, Sphinx and its bundled extensions, in our own words."""

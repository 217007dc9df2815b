"""The reStructuredText that `sphinx.ext.napoleon` makes of Google and NumPy docstrings.

Its accidents are kept, since they decide what docutils complains of.
"""

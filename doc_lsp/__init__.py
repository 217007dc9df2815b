"""A language server and checker for Sphinx API pages.

Only what this module exports is Python API. Every submodule is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]

"""reStructuredText as written: blocks and their exact ranges. Knows nothing of Python source."""

"""One page as Sphinx reads it: with its includes, and with the context of each name and link."""

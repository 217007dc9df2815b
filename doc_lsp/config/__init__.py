"""The settings of `conf.py` and the effects of its extensions, as plain data. No source text leaves it."""
